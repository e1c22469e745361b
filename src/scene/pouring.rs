//! One step's work of all the sources.
//!
//! A query sorts the whole world into its grid, so the sources share theirs. That query cannot see the bodies of this
//! same step, which are kept apart here.

use super::area_index::AreaIndex;
use super::check_room;
use super::lattice::Area;
use super::outline;
use super::source::{Progress, Source};
use crate::geometry::shortest;
use crate::space::{NO_SPIN, Vector, Widen};
use crate::{Body, BodyId, Pending, Region, Result, Settings, World};

/// Within the world's limit on one call's queries.
const QUERIES_PER_BATCH: usize = 1 << 16;

/// What the sources have due in one step, while the world is asked where there is room.
pub(super) struct Pouring {
    /// By world.
    offers: Vec<Vec<Offer>>,
    occupancy: Occupancy,
    before: Vec<Progress>,
}

impl Pouring {
    /// Lets a step pass for each world's sources.
    pub fn begin(mut sources: Vec<&mut [Source]>, world: &mut World) -> Result<Self> {
        let before = sources.iter().flat_map(|own| own.iter()).map(Source::progress).collect();
        let mut pouring = Self { offers: Vec::new(), occupancy: Occupancy::default(), before };
        match pouring.ask(&mut sources, world) {
            Ok(()) => Ok(pouring),
            Err(error) => {
                pouring.cancel(sources);
                Err(error)
            }
        }
    }

    fn ask(&mut self, sources: &mut [&mut [Source]], world: &mut World) -> Result<()> {
        let dt = world.settings().get_dt();
        let dues: Vec<u64> =
            sources.iter_mut().flat_map(|own| own.iter_mut()).map(|source| source.fall_due(dt)).collect();
        check_room(0, dues.iter().sum())?;
        let mut dues = dues.into_iter();
        self.offers = (sources.iter_mut())
            .map(|own| own.iter_mut().zip(&mut dues).map(|(source, due)| (due, source.candidates(due))).collect())
            .collect();
        let regions = (0..).zip(&self.offers).flat_map(|(number, offers)| {
            offers.iter().flat_map(|(_, candidates)| candidates).map(move |body| (number, region(body)))
        });
        self.occupancy = Occupancy::request(world, regions)?;
        Ok(())
    }

    pub fn reads_nothing(&self) -> bool {
        self.occupancy.0.is_empty()
    }

    pub fn is_under_way(&self) -> bool {
        self.occupancy.0.iter().any(Pending::is_under_way)
    }

    /// Puts the sources back, after a step that was not taken.
    pub fn cancel(self, sources: Vec<&mut [Source]>) {
        sources.into_iter().flatten().zip(self.before).for_each(|(source, before)| source.go_back_to(before));
    }

    /// Each world's bodies that have room, once the answers have arrived.
    pub fn finish(&mut self, sources: Vec<&mut [Source]>, world: &mut World) -> Result<Vec<Vec<Body>>> {
        check_room(world.len(), self.offers.iter().flatten().map(|(due, _)| due).sum())?;
        let mut is_clear = std::mem::take(&mut self.occupancy).are_clear(world)?.into_iter();
        let by_world = sources.into_iter().zip(self.offers.drain(..));
        Ok(by_world.map(|(own, offers)| chosen(own, offers, &mut is_clear, world.settings())).collect())
    }
}

/// How many bodies a source has due, and those to pick them from.
type Offer = (u64, Vec<Body>);

/// What one world's sources pour. Earlier ones choose first.
fn chosen(
    sources: &mut [Source],
    offers: Vec<Offer>,
    is_clear: &mut impl Iterator<Item = bool>,
    settings: &Settings,
) -> Vec<Body> {
    let period = settings.get_periodic();
    let (mut poured, mut index) = (Vec::<Body>::new(), AreaIndex::new(period.widened()));
    for (source, (due, mut candidates)) in sources.iter_mut().zip(offers) {
        candidates.retain(|_| is_clear.next() == Some(true));
        // One source's bodies are each in a cell of their own, so only those of earlier sources can be in the way.
        let has_room = |body: &Body| !index.any_near(bounds(body), |other: usize| blocks(&poured[other], body, period));
        let chosen: Vec<Body> = candidates.into_iter().filter(has_room).take(due as usize).collect();
        source.count_poured(chosen.len() as u64);
        for body in chosen {
            if !body.sensor {
                index.insert(bounds(&body), poured.len());
            }
            // Rotation may have been turned off since the start, which stops the spin of the other bodies too.
            poured.push(if body.can_spin(settings) { body } else { body.omega(NO_SPIN) });
        }
    }
    poured
}

/// Queued reads of the bodies in some regions.
#[derive(Default)]
struct Occupancy(Vec<Pending<Vec<Vec<BodyId>>>>);

impl Occupancy {
    /// Each region comes with its world of a batch.
    fn request(world: &mut World, mut regions: impl Iterator<Item = (u32, Region)>) -> Result<Self> {
        let mut reads = Vec::new();
        loop {
            let batch: Vec<_> = regions.by_ref().take(QUERIES_PER_BATCH).collect();
            if batch.is_empty() {
                return Ok(Self(reads));
            }
            reads.push(world.request_overlaps_in(&batch)?);
        }
    }

    /// Bodies that have left since the request are in nobody's way.
    fn are_clear(self, world: &mut World) -> Result<Vec<bool>> {
        let mut is_clear = Vec::new();
        for mut read in self.0 {
            let found = world.try_take(&mut read)?.unwrap_or_default();
            is_clear.extend(found.iter().map(|bodies| !bodies.iter().any(|&body| world.contains(body))));
        }
        Ok(is_clear)
    }
}

/// Whether each region has no body in it, in the world of a batch that it comes with.
pub(super) fn are_clear(world: &mut World, regions: impl Iterator<Item = (u32, Region)>) -> Result<Vec<bool>> {
    let occupancy = Occupancy::request(world, regions)?;
    world.wait()?;
    occupancy.are_clear(world)
}

fn region(body: &Body) -> Region {
    let region = Region::shape(body.position, body.shape).mask(body.mask);
    #[cfg(dim2)]
    return region.angle(body.orientation);
    #[cfg(dim3)]
    region.orientation(body.orientation)
}

fn bounds(body: &Body) -> Area {
    let (origin, around) = (body.position.widened(), outline::around(body));
    Area { low: origin + around.low, high: origin + around.high }
}

/// Whether a query of `body`'s outline would find `other`.
fn blocks(other: &Body, body: &Body, period: Vector) -> bool {
    other.layer & body.mask != 0 && outline::meet(body, other, shortest(other.position - body.position, period))
}

#[cfg(all(test, dim2))]
mod tests {
    use oorandom::Rand32;

    use super::*;
    use crate::Backend;
    use crate::scene::{Scene, Simulation};

    /// Sources of every shape on two layers, turned and not, which overlap each other and a periodic edge.
    fn crowd(seed: u64) -> Scene {
        let mut random = Rand32::new(seed);
        let mut text = "[world]\ngravity = [0, 0]\nperiodic = [12, 0]\n".to_owned();
        for number in 0..12 {
            let (x, y, size) = (12.0 * random.rand_float(), 4.0 * random.rand_float(), 0.1 + random.rand_float());
            let shape = [
                format!("radius = {}", 0.5 * size),
                format!("width = {size}\nheight = 0.4"),
                format!("radius = 0.1\nlength = {size}"),
                format!("points = [[0, 0], [{size}, 0], [0, 0.5]]"),
                format!("parts = [{{ radius = 0.1 }}, {{ radius = 0.2, x = {size} }}]"),
            ];
            text += &format!(
                "[[source]]\nfrom = [{x}, {y}]\nto = [{}, {}]\nrate = 400\nseed = {number}\n{}\n",
                x + 4.0,
                y + 3.0,
                shape[number % 5]
            );
            text += &format!("layer = {}\nmask = {}\n", random.rand_range(1..3), random.rand_range(1..4));
            text += if number % 3 == 0 { "" } else { "angle = [-3, 3]\n" };
            text += if number == 3 { "sensor = true\n" } else { "" };
        }
        Scene::from_toml(&text, "crowd").unwrap()
    }

    fn due_bodies(sources: &mut [Source], world: &mut World) -> Result<Vec<Body>> {
        let mut pouring = Pouring::begin(vec![sources], world)?;
        world.wait()?;
        Ok(pouring.finish(vec![sources], world)?.concat())
    }

    #[test]
    fn sources_pour_together_what_they_would_pour_by_turns() -> Result<()> {
        for (backend, seeds) in [(Backend::Cpu, 0..20), (Backend::Gpu, 20..21)] {
            for scene in seeds.map(crowd) {
                let mut world = World::builder().backend(backend).settings(scene.settings.clone()).build()?;
                let (mut together, mut by_turns) = (scene.sources.clone(), scene.sources);
                for _ in 0..3 {
                    let poured = due_bodies(&mut together, &mut world)?;
                    let mut expected = Vec::new();
                    for source in by_turns.chunks_mut(1) {
                        let bodies = due_bodies(source, &mut world)?;
                        world.add_all(bodies.iter().copied())?;
                        expected.extend(bodies);
                    }
                    assert!(!poured.is_empty() && poured == expected && together == by_turns);
                }
            }
        }
        Ok(())
    }

    #[test]
    fn five_thousand_sources_give_the_backend_as_many_jobs_as_one() -> Result<()> {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let jobs = |count: usize| -> Result<u32> {
                let source = |x| format!("[[source]]\nfrom = [{x}, 0]\nto = [{x}.9, 1]\nrate = 60\nradius = 0.1\n");
                let scene = Scene::from_toml(&(0..count).map(source).collect::<String>(), "row")?;
                let mut simulation = Simulation::new(&scene, World::builder().backend(backend))?;
                simulation.step_by(2)?;
                assert_eq!(simulation.world().len(), 2 * count);
                Ok(simulation.world().jobs_queued())
            };
            assert_eq!(jobs(5000)?, jobs(1)?);
        }
        Ok(())
    }
}
