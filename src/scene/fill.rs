//! Many bodies from one entry: a filled region, or a wall of circles or spheres.

use oorandom::Rand32;

use super::check_room;
use super::lattice::{Area, Lattice, ROUNDING};
use super::pouring::are_clear;
use super::template::Template;
use crate::space::{Narrow, Vector, Widen};
use crate::{Backend, Body, Error, MAX_BODIES, Region, Result, Settings, Shape, World};

/// A fill that avoids other bodies gives up on its count at this many cells for each body, or at the next.
const MOST_CELLS_PER_BODY: u64 = 64;
const CELLS_ALWAYS_TRIED: u64 = 1 << 16;

pub(super) struct Fill {
    pub template: Template,
    pub area: Area,
    /// With none, as many as fit with some play.
    pub count: Option<u64>,
    pub seed: u64,
}

impl Fill {
    /// Appends its bodies. None overlaps another of them.
    pub fn spread(&self, bodies: &mut Vec<Body>) -> Result<()> {
        let lattice = self.lattice()?;
        let count = self.count.unwrap_or(lattice.cells());
        check_room(bodies.len(), count)?;
        self.draw(lattice, 0..count, bodies);
        Ok(())
    }

    /// The same, in the cells that no body is in yet. Whole cells are tried, since small bodies would find room more often.
    pub fn spread_between(&self, bodies: &mut Vec<Body>, period: Vector) -> Result<()> {
        let mut lattice = self.lattice()?;
        check_room(0, lattice.cells())?;
        let mut obstacles = Obstacles::new(bodies, period, self.template.body.mask)?;
        let mut free = obstacles.free_cells(lattice)?;
        if let Some(count) = self.count {
            let (largest, mut most_free) = (self.template.largest(), 0);
            let most = (count * MOST_CELLS_PER_BODY).clamp(CELLS_ALWAYS_TRIED, MAX_BODIES as u64);
            let most = most.min(Lattice::tightest(self.area, largest)?.cells());
            while (free.len() as u64) < count {
                most_free = most_free.max(free.len());
                if lattice.cells() >= most || (most_free == 0 && lattice.cells() >= CELLS_ALWAYS_TRIED) {
                    let needed = format!("at most {most_free}, to fit the region beside the bodies that are there");
                    return Err(Error::invalid("count", count, needed));
                }
                let growth = (count as f64 / free.len() as f64).clamp(1.02, 4.0);
                let cells = (lattice.cells() as f64 * growth).ceil() as u64;
                lattice = Lattice::holding(cells.min(most), self.area, largest)?;
                free = obstacles.free_cells(lattice)?;
            }
            free.truncate(count as usize);
        } else if free.is_empty() {
            return Err(Error::invalid("the region", "full", "partly clear of the bodies that are there"));
        }
        check_room(bodies.len(), free.len() as u64)?;
        self.draw(lattice, free.into_iter(), bodies);
        Ok(())
    }

    fn lattice(&self) -> Result<Lattice> {
        match self.count {
            Some(count) => Lattice::holding(count, self.area, self.template.largest()),
            None => Lattice::roomy(self.area, self.template.largest()),
        }
    }

    fn draw(&self, lattice: Lattice, cells: impl Iterator<Item = u64>, bodies: &mut Vec<Body>) {
        let mut random = Rand32::new(self.seed);
        bodies.extend(cells.map(|index| self.template.draw(lattice.cell(index), &mut random)));
    }
}

/// Still copies of the solid bodies that a fill's own would meet.
struct Obstacles(World);

impl Obstacles {
    /// Of a cell's sides. It lets a cell lie against a floor or a wall.
    const SHARE_TRIED: f64 = 0.999;

    fn new(bodies: &[Body], period: Vector, mask: u32) -> Result<Self> {
        let builder = World::builder().backend(Backend::Cpu).threads(1);
        let mut world = builder.settings(Settings::default().periodic(period)).build()?;
        let still =
            |&Body { shape, position, orientation, .. }| Body { position, orientation, ..Body::new(shape).fixed() };
        world.add_all(bodies.iter().filter(|body| !body.sensor && body.layer & mask != 0).map(still))?;
        Ok(Self(world))
    }

    fn free_cells(&mut self, lattice: Lattice) -> Result<Vec<u64>> {
        let region = |index| {
            let cell = lattice.cell(index);
            (0, Region::shape(cell.centre().narrowed(), Shape::block((Self::SHARE_TRIED * cell.size()).narrowed())))
        };
        let is_clear = are_clear(&mut self.0, (0..lattice.cells()).map(region))?;
        Ok((0..).zip(is_clear).filter_map(|(index, is_clear)| is_clear.then_some(index)).collect())
    }
}

/// Appends evenly spaced copies of `body`, at most `spacing` apart, with one on each end.
pub(super) fn line(bodies: &mut Vec<Body>, body: Body, ends: [Vector; 2], spacing: f32) -> Result<()> {
    let [from, to] = ends.map(|end| end.widened());
    let gaps = (from.distance(to) / f64::from(spacing) * (1.0 - ROUNDING)).ceil() as u64;
    check_room(bodies.len(), gaps.saturating_add(1))?;
    let place = |index| from.lerp(to, index as f64 / gaps.max(1) as f64).narrowed();
    bodies.extend((0..=gaps).map(|index| Body { position: place(index), ..body }));
    Ok(())
}
