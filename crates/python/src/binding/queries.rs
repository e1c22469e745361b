//! Batches of rays, casts and regions.

use pyo3::prelude::*;

use super::fields::Fields;
use super::library::scene::{Batch, Simulation};
use super::library::{BodyId, Nearest, Ray, RayHit, Region, ShapeCast, Vector};
use super::{BALL_REGION, BOX_REGION, TURN_CAST, TURN_REGION};
use crate::columns::{Table, Values};
use crate::failure::Result;

/// The id in the row of a ray that hit nothing.
const MISS: i64 = -1;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Rays {
    rows: usize,
    origin: Values<f32>,
    direction: Values<f32>,
    length: Values<f32>,
    mask: Values<u32>,
    sensors: Values<bool>,
    /// With these, it is shapes that are cast.
    shape: Option<Fields>,
    orientation: Values<f32>,
}

type Hits = Vec<Option<(u64, RayHit)>>;

fn with_ids(batch: &Batch, hits: Vec<Option<RayHit>>) -> Hits {
    hits.into_iter().map(|hit| Some((batch.id_of(hit?.body)?.1, hit?))).collect()
}

impl Rays {
    fn ray(&self, row: usize) -> Ray {
        let ray = Ray::new(self.origin.vector_at(row), self.direction.vector_at(row), self.length.at(row));
        if self.sensors.at(row) { ray.with_sensors() } else { ray }.mask(self.mask.at(row))
    }

    /// Each world has as many of the rows, and they come one world after another.
    pub fn cast_in_each(&self, batch: &mut Batch) -> Result<Hits> {
        let each = self.rows.div_ceil(batch.world_count());
        let hits = batch.cast_rays(&Vec::from_iter((0..self.rows).map(|row| (row / each, self.ray(row)))))?;
        Ok(with_ids(batch, hits))
    }

    pub fn cast(&self, simulation: &mut Simulation) -> Result<Hits> {
        let ray = |row| self.ray(row);
        let hits = match &self.shape {
            Some(shape) => {
                let cast = |(row, shape)| TURN_CAST(ShapeCast::new(shape, ray(row)), self.orientation.vector_at(row));
                simulation.cast_shapes(&shape.shapes(self.rows)?.into_iter().enumerate().map(cast).collect::<Vec<_>>())
            }
            None => simulation.cast_rays(&(0..self.rows).map(ray).collect::<Vec<_>>()),
        };
        Ok(with_ids(simulation.as_mut(), hits?))
    }
}

pub fn hit_table<'py>(py: Python<'py>, hits: &[Option<(u64, RayHit)>]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put("id", hits.iter().map(|hit| hit.map_or(MISS, |(id, _)| id.cast_signed())))?;
    table.put("distance", hits.iter().map(|hit| hit.map_or(f32::INFINITY, |(_, hit)| hit.distance)))?;
    table.put_vectors("", hits.iter().map(|hit| hit.map_or(Vector::ZERO, |(_, hit)| hit.point)))?;
    table.put_vectors("n", hits.iter().map(|hit| hit.map_or(Vector::ZERO, |(_, hit)| hit.normal)))?;
    Ok(table)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Regions {
    rows: usize,
    centre: Values<f32>,
    radius: Values<f32>,
    size: Option<Values<f32>>,
    shape: Option<Fields>,
    orientation: Values<f32>,
    mask: Values<u32>,
    sensors: Values<bool>,
}

impl Regions {
    /// The ids in each region.
    pub fn search(&self, simulation: &mut Simulation) -> Result<Vec<Vec<u64>>> {
        let shapes = self.shape.as_ref().map(|shape| shape.shapes(self.rows)).transpose()?;
        let region = |row: usize| {
            let (centre, orientation) = (self.centre.vector_at(row), self.orientation.vector_at(row));
            let region = match (&shapes, &self.size) {
                (Some(shapes), _) => TURN_REGION(Region::shape(centre, shapes[row]), orientation),
                (_, Some(size)) => TURN_REGION(BOX_REGION(centre, size.vector_at(row)), orientation),
                _ => BALL_REGION(centre, self.radius.at(row)),
            };
            if self.sensors.at(row) { region.with_sensors() } else { region }.mask(self.mask.at(row))
        };
        let found = simulation.overlaps(&(0..self.rows).map(region).collect::<Vec<_>>())?;
        Ok(found.iter().map(|handles| sorted_ids(simulation, handles)).collect())
    }

    /// The nearest point within each one's radius.
    pub fn nearest(&self, simulation: &mut Simulation) -> Result<Hits> {
        let point = |row| {
            let point = Nearest::new(self.centre.vector_at(row), self.radius.at(row));
            if self.sensors.at(row) { point.with_sensors() } else { point }.mask(self.mask.at(row))
        };
        let hits = simulation.nearest_points(&(0..self.rows).map(point).collect::<Vec<_>>())?;
        Ok(with_ids(simulation.as_mut(), hits))
    }
}

pub fn overlap_table(py: Python<'_>, found: Vec<Vec<u64>>) -> PyResult<Table<'_>> {
    let table = Table::new(py);
    table.put("region", (0_i64..).zip(&found).flat_map(|(row, ids)| std::iter::repeat_n(row, ids.len())))?;
    table.put_ids("id", found.into_iter().flatten())?;
    Ok(table)
}

pub fn sorted_ids(simulation: &Simulation, handles: &[BodyId]) -> Vec<u64> {
    let mut ids: Vec<u64> = handles.iter().filter_map(|&handle| simulation.id_of(handle)).collect();
    ids.sort_unstable();
    ids
}
