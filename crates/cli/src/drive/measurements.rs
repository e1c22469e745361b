//! The tables that `--probes`, `--totals` and `--sinks` write.

use anyhow::Result;

use super::super::AXES;
use super::library::DIMENSIONS;
use super::library::scene::Batch;
use super::tables::columns;
use crate::table::{Rows, as_text};

pub const TOTALS_HEADER: &str = "step,count,mass,coordination,kinetic_energy,potential_energy,elastic_energy";
pub const SINKS_HEADER: &str = "step,sink,count,mass";

/// A stress is symmetric, so these say all of it.
fn upper_triangle() -> impl Iterator<Item = (usize, usize)> {
    (0..DIMENSIONS).flat_map(|row| (row..DIMENSIONS).map(move |column| (row, column)))
}

pub fn probes_header() -> String {
    let stresses: Vec<_> = upper_triangle().map(|(row, column)| format!("s{}{}", AXES[row], AXES[column])).collect();
    format!("step,name,count,mass,packing,{},{}", columns("v"), stresses.join(","))
}

pub fn write_probes(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    let step = batch.world().steps();
    table.write(&batch.probes()?, |(name, found)| {
        let stresses: Vec<f64> = upper_triangle().map(|(row, column)| found.stress[row][column]).collect();
        (step, as_text(name), found.count, found.mass, found.packing, found.velocity, stresses)
    })
}

pub fn write_totals(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    let (step, totals) = (batch.world().steps(), Vec::from_iter(batch.totals()?.into_iter().map(|all| vec![all])));
    table.write(&totals, |all| {
        (step, all.count, all.mass, all.coordination, [all.kinetic_energy, all.potential_energy, all.elastic_energy])
    })
}

pub fn write_sinks(table: Rows<'_>, batch: &mut Batch) -> Result<()> {
    let numbered: Vec<Vec<_>> = batch.drained().into_iter().map(|own| own.into_iter().enumerate().collect()).collect();
    table.write(&numbered, |&(sink, taken)| (batch.world().steps(), sink, taken.count, taken.mass))
}
