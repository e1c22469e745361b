//! Probes, grids, totals and sinks as tables, with the columns that files have.

use pyo3::prelude::*;
use pyo3::types::PyString;

use super::library::scene::{Drained, Simulation};
use super::library::{DIMENSIONS, Field, Grid, Measurement};
use crate::columns::{Table, Values};
use crate::components::AXES;
use crate::failure::{Failure, Result};

/// Upright boxes, each between two opposite corners and cut into the same cells.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Boxes {
    rows: usize,
    corner: Values<f32>,
    opposite: Values<f32>,
    cells: [u32; DIMENSIONS],
}

impl Boxes {
    pub fn measure(&self, simulation: &mut Simulation) -> Result<Vec<Field>> {
        Ok(simulation.measure(&self.grids()?)?)
    }

    pub fn grids(&self) -> Result<Vec<Grid>> {
        let grid = |row| {
            let grid = Grid::new(self.corner.vector_at(row), self.opposite.vector_at(row)).cells(self.cells);
            let place = if self.rows > 1 { format!("row {row}: ") } else { String::new() };
            grid.validate().map(|()| grid).map_err(|error| Failure::value(format!("{place}{error}")))
        };
        (0..self.rows).map(grid).collect()
    }
}

/// A row for each cell of each field.
pub fn cells<'py>(py: Python<'py>, fields: &[Field]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    put(&table, fields.iter().flat_map(|field| &field.cells))?;
    Ok(table)
}

pub fn probes<'py>(py: Python<'py>, rows: &[(String, Measurement)]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put("name", rows.iter().map(|(name, _)| PyString::new(py, name).into_any().unbind()))?;
    put(&table, rows.iter().map(|(_, found)| found))?;
    Ok(table)
}

/// The whole world has no volume, and so no packing and no stress.
pub fn totals<'py>(py: Python<'py>, worlds: &[Measurement]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    put_sums(&table, worlds.iter())?;
    Ok(table)
}

pub fn sinks<'py>(py: Python<'py>, rows: &[Drained]) -> PyResult<Table<'py>> {
    let table = Table::new(py);
    table.put_ids("sink", 0..rows.len() as u64)?;
    table.put_ids("count", rows.iter().map(|row| row.count))?;
    table.put("mass", rows.iter().map(|row| row.mass))?;
    Ok(table)
}

fn put<'a>(table: &Table<'_>, rows: impl Iterator<Item = &'a Measurement> + Clone) -> PyResult<()> {
    put_sums(table, rows.clone())?;
    table.put("packing", rows.clone().map(|row| row.packing))?;
    // A stress is symmetric, so its upper triangle says all of it.
    for (i, j) in (0..DIMENSIONS).flat_map(|i| (i..DIMENSIONS).map(move |j| (i, j))) {
        table.put(&format!("s{}{}", AXES[i], AXES[j]), rows.clone().map(|row| row.stress[i][j]))?;
    }
    table.put("pressure", rows.map(Measurement::pressure))
}

fn put_sums<'a>(table: &Table<'_>, rows: impl Iterator<Item = &'a Measurement> + Clone) -> PyResult<()> {
    table.put_ids("count", rows.clone().map(|row| row.count))?;
    table.put("mass", rows.clone().map(|row| row.mass))?;
    table.put_vectors("v", rows.clone().map(|row| row.velocity))?;
    table.put("coordination", rows.clone().map(|row| row.coordination))?;
    table.put("kinetic_energy", rows.clone().map(|row| row.kinetic_energy))?;
    table.put("potential_energy", rows.clone().map(|row| row.potential_energy))?;
    table.put("elastic_energy", rows.map(|row| row.elastic_energy))
}
