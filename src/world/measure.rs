//! Bulk measurements. The backend sums them, so only the sums come back from a GPU.

use super::World;
use super::contacts::Load;
use super::read::Pending;
use crate::backend::{Gauge, Read, Survey};
use crate::error::{Error, Result};
use crate::layout::{
    CELL_SUMS, SUM_CONTACTS, SUM_COUNT, SUM_ELASTIC, SUM_IMPULSE, SUM_KINETIC, SUM_MASS, SUM_MOMENT, SUM_MOMENTUM,
    SUM_POTENTIAL, SUM_STRESS, SUM_VOLUME, WALL_SUMS,
};
use crate::space::{DIMENSIONS, SPIN_AXES, Vector, Widen, per_axis};
use crate::{BodyId, range};

/// In one call. Their sums fit any device's binding.
pub(crate) const MOST_CELLS: usize = 1 << 19;
pub(crate) const MOST_GRIDS: usize = 1024;

/// An upright box to measure in, whole or in equal cells. A cell has the bodies whose centres lie in it or on its low faces.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Grid {
    low: Vector,
    high: Vector,
    cells: [u32; DIMENSIONS],
}

impl Grid {
    /// The box between two opposite corners, as one cell.
    pub fn new(from: Vector, to: Vector) -> Self {
        let [low, high] = if from.is_finite() && to.is_finite() { [from.min(to), from.max(to)] } else { [from, to] };
        Self { low, high, cells: [1; DIMENSIONS] }
    }

    /// Cuts it into this many cells along each axis.
    pub fn cells(self, cells: [u32; DIMENSIONS]) -> Self {
        Self { cells, ..self }
    }

    /// Its lowest corner.
    pub fn low(&self) -> Vector {
        self.low
    }

    /// Its highest corner.
    pub fn high(&self) -> Vector {
        self.high
    }

    /// The cells along each axis.
    pub fn get_cells(&self) -> [u32; DIMENSIONS] {
        self.cells
    }

    /// The extents of a cell.
    pub fn cell_size(&self) -> Vector {
        (self.high - self.low) / self.counts()
    }

    fn counts(&self) -> Vector {
        self.cells.map(|count| count as f32).into()
    }

    fn cell_count(&self) -> u64 {
        self.cells.iter().fold(1, |all, &count| all.saturating_mul(count.into()))
    }

    /// Checks that it has a volume, and from 1 to 524,288 cells.
    pub fn validate(&self) -> Result<()> {
        [self.low, self.high].into_iter().try_for_each(|corner| range::vector(per_axis!("a corner's "), corner))?;
        if self.cells.contains(&0) {
            return Err(Error::invalid("cells", format!("{:?}", self.cells), "at least 1 along each axis"));
        }
        check_cells(self.cell_count())?;
        let mut extents = per_axis!("the extent along ").into_iter().zip((self.high - self.low).to_array());
        extents.try_for_each(|(field, extent)| range::between(field, extent, range::SMALLEST, 2.0 * range::LARGEST))
    }
}

fn check_cells(needed: u64) -> Result<()> {
    if needed > MOST_CELLS as u64 {
        return Err(Error::Limit { what: "cells in one measurement", needed, limit: MOST_CELLS as u64 });
    }
    Ok(())
}

/// Sums over the dynamic bodies whose centres are in a region, but for held walls. An empty region has all zeros.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Measurement {
    /// How many there are.
    pub count: u64,
    /// Their mass.
    pub mass: f64,
    /// Their area or volume, over the region's.
    pub packing: f64,
    /// Their mean velocity, weighted by mass.
    pub velocity: Vector,
    /// The contact stress, as a mean over the last step: each contact's force times its arm from the centre, over the
    /// region's area or volume. It is symmetric, and positive in compression.
    pub stress: [[f64; DIMENSIONS]; DIMENSIONS],
    /// Their mean number of contacts, those with walls included.
    pub coordination: f64,
    /// That of their motion and their spin.
    pub kinetic_energy: f64,
    /// That of gravity, from the origin.
    pub potential_energy: f64,
    /// What their contacts' normal and tangential springs hold, under Hertz's law. Two bodies share their pair's.
    pub elastic_energy: f64,
}

/// Some sums from `first` on, over a divisor.
fn scaled<const N: usize>(sums: &[f64], first: u32, divisor: f64) -> [f32; N] {
    std::array::from_fn(|k| if divisor > 0.0 { (sums[first as usize + k] / divisor) as f32 + 0.0 } else { 0.0 })
}

impl Measurement {
    /// The mean of the normal stresses.
    pub fn pressure(&self) -> f64 {
        (0..DIMENSIONS).map(|axis| self.stress[axis][axis]).sum::<f64>() / DIMENSIONS as f64
    }

    fn of(sums: &[f64], volume: f64, dt: f32) -> Self {
        let sum = |place: u32| sums[place as usize] + 0.0;
        let mut stress = [[0.0; DIMENSIONS]; DIMENSIONS];
        let places = (0..DIMENSIONS).map(|i| (i, i)).chain((0..SPIN_AXES).map(|i| (i, (i + 1) % DIMENSIONS)));
        for ((i, j), place) in places.zip(SUM_STRESS..) {
            stress[i][j] = sum(place) / (volume * f64::from(dt)) + 0.0;
            stress[j][i] = stress[i][j];
        }
        Self {
            count: sum(SUM_COUNT).round() as u64,
            mass: sum(SUM_MASS),
            packing: sum(SUM_VOLUME) / volume,
            velocity: scaled(sums, SUM_MOMENTUM, sum(SUM_MASS)).into(),
            stress,
            coordination: sum(SUM_CONTACTS) / sum(SUM_COUNT).max(1.0),
            kinetic_energy: sum(SUM_KINETIC),
            potential_energy: sum(SUM_POTENTIAL),
            elastic_energy: sum(SUM_ELASTIC),
        }
    }
}

/// The measurements in each cell of a grid.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Where they were taken.
    pub grid: Grid,
    /// One for each cell. x runs fastest, and then y.
    pub cells: Vec<Measurement>,
}

impl World {
    /// Measures the bodies and the last step's contacts in each cell of up to 1,024 grids.
    pub fn measure(&mut self, grids: &[Grid]) -> Result<Vec<Field>> {
        self.now(|world| world.request_measure(grids))
    }

    /// Queues [`measure`](Self::measure).
    pub fn request_measure(&mut self, grids: &[Grid]) -> Result<Pending<Vec<Field>>> {
        self.request_measure_each(&[grids])
    }

    /// The same with some grids for each world of a batch. Their fields follow one another.
    pub(crate) fn request_measure_each(&mut self, grids: &[&[Grid]]) -> Result<Pending<Vec<Field>>> {
        let most = grids.iter().map(|grids| grids.len()).max().unwrap_or(0);
        if most > MOST_GRIDS {
            return Err(Error::Limit { what: "grids or probes", needed: most as u64, limit: MOST_GRIDS as u64 });
        }
        let all = || grids.iter().copied().flatten();
        all().try_for_each(Grid::validate)?;
        check_cells(all().map(Grid::cell_count).sum())?;
        self.request_fields(grids)
    }

    /// Measures the box between two opposite corners.
    pub fn probe(&mut self, from: Vector, to: Vector) -> Result<Measurement> {
        Ok(self.measure(&[Grid::new(from, to)])?[0].cells[0])
    }

    /// Measures the whole world. It has no volume, so the packing and the stress are 0.
    pub fn totals(&mut self) -> Result<Measurement> {
        Ok(self.totals_of_each()?[0])
    }

    pub(crate) fn totals_of_each(&mut self) -> Result<Vec<Measurement>> {
        let beyond = Vector::splat(2.0 * range::LARGEST);
        let (everywhere, worlds) = ([Grid::new(-beyond, beyond)], self.slots.dealing.worlds as usize);
        let fields = self.now(|world| world.request_fields(&vec![&everywhere[..]; worlds]))?;
        Ok(fields
            .iter()
            .map(|field| Measurement { packing: 0.0, stress: Default::default(), ..field.cells[0] })
            .collect())
    }

    fn request_fields(&mut self, by_world: &[&[Grid]]) -> Result<Pending<Vec<Field>>> {
        let (mut gauges, mut end) = (Vec::new(), 0);
        let each = by_world.iter().map(|grids| grids.len()).max().unwrap_or(0);
        for grids in by_world {
            for grid in *grids {
                let (first_cell, cell_count) = (end, grid.cell_count() as u32);
                end += cell_count;
                gauges.push(Gauge { low: grid.low, high: grid.high, cells: grid.counts(), first_cell, cell_count });
            }
            // A world with fewer grids gets some that nothing is inside.
            gauges.extend((grids.len()..each).map(|_| Gauge { first_cell: end, ..bytemuck::Zeroable::zeroed() }));
        }
        let grids = by_world.concat();
        let (keys, dt) = (if gauges.is_empty() { Vec::new() } else { self.slots.shapes.volumes() }, self.stepped_dt);
        self.request(Read::Survey(Survey { gauges, keys }), move |answer, _| {
            let mut sums = answer.sums.chunks(CELL_SUMS as usize);
            let field = |grid: Grid| {
                let volume = (grid.high.widened() - grid.low.widened()).element_product() / grid.cell_count() as f64;
                let cells = sums.by_ref().take(grid.cell_count() as usize);
                Field { grid, cells: cells.map(|sums| Measurement::of(sums, volume, dt)).collect() }
            };
            grids.into_iter().map(field).collect()
        })
    }

    /// The static, kinematic and held bodies, in slot order.
    pub(super) fn walls(&self) -> Vec<BodyId> {
        self.ids().filter(|id| self.slots.all[id.slot()].body.is_wall()).collect()
    }

    pub(super) fn request_summed_loads(&mut self, walls: Vec<BodyId>) -> Result<Pending<Vec<Load>>> {
        let (keys, dt) = (walls.iter().map(|wall| [wall.slot, 0]).collect(), f64::from(self.stepped_dt));
        self.request(Read::Survey(Survey { gauges: Vec::new(), keys }), move |answer, _| {
            let load = |(body, sums)| {
                let torque = bytemuck::cast(scaled::<SPIN_AXES>(sums, SUM_MOMENT, dt));
                Load { body, force: scaled(sums, SUM_IMPULSE, dt).into(), torque }
            };
            let all = walls.into_iter().zip(answer.sums.chunks(WALL_SUMS as usize));
            all.filter(|(_, sums)| sums[SUM_COUNT as usize] > 0.0).map(load).collect()
        })
    }
}
