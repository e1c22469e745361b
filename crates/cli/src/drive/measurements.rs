//! The tables that `--probes`, `--totals` and `--sinks` write.

use anyhow::Result;

use super::super::AXES;
use super::library::DIMENSIONS;
use super::library::scene::Simulation;
use super::tables::columns;
use crate::output_file::{OutputFile, as_text, write_rows};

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

pub fn write_probes(file: &mut OutputFile, simulation: &mut Simulation) -> Result<()> {
    let step = simulation.world().steps();
    let rows = simulation.probes()?.into_iter().map(|(name, found)| {
        let stresses: Vec<f64> = upper_triangle().map(|(row, column)| found.stress[row][column]).collect();
        (step, as_text(name), found.count, found.mass, found.packing, found.velocity, stresses)
    });
    write_rows(file, rows)
}

pub fn write_totals(file: &mut OutputFile, simulation: &mut Simulation) -> Result<()> {
    let (step, all) = (simulation.world().steps(), simulation.totals()?);
    let energies = [all.kinetic_energy, all.potential_energy, all.elastic_energy];
    write_rows(file, [(step, all.count, all.mass, all.coordination, energies)])
}

pub fn write_sinks(file: &mut OutputFile, simulation: &mut Simulation) -> Result<()> {
    let (step, drained) = (simulation.world().steps(), simulation.drained());
    write_rows(file, drained.iter().enumerate().map(|(sink, taken)| (step, sink, taken.count, taken.mass)))
}
