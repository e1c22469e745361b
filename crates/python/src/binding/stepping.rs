//! Long runs of steps, in batches short enough for Ctrl-C and other threads to get their turn.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use super::engine::Engine;
use super::library::scene::Simulation;
use super::library::{self, ContactLaw};
use crate::failure::Result;

/// Long enough to hide the wait that ends a batch, and short enough for Ctrl-C to feel prompt.
const BATCH_TIME: Duration = Duration::from_millis(100);
/// Substeps of one body in the first batch, before the pace is known. Two CPU cores take about half of `BATCH_TIME`.
const FIRST_WORK: u64 = 800_000;
/// A substep of a smaller world counts as one of this many bodies, since a GPU takes no less time for it.
const FEWEST_BODIES: u64 = 1000;
/// The most steps in the first batch. A small world can be slow too, if it is crowded or its adapter is.
const LONGEST_FIRST_BATCH: u64 = 16;
/// The most steps in a batch. A source can make a world much slower than the last batch found it.
const LONGEST_BATCH: u64 = 512;

/// No result depends on the batches. The last is not waited for, so that a loop of short calls keeps a GPU busy.
/// After each of the others, `report` is called with the steps that are left.
pub fn step(py: Python<'_>, engine: &Engine, steps: u64, report: Option<&Bound<'_, PyAny>>) -> Result<()> {
    // The steps that fill a batch, and the substeps at which that was found.
    let (mut left, mut paced) = (steps, None::<(u64, u32)>);
    while left > 0 {
        engine.with(py, |run| {
            if let Some(caller) = engine.hook.caller() {
                left -= 1;
                let stepped = run.simulation.step_by(1).and_then(|()| run.simulation.wait());
                caller.end_step()?;
                return Ok(stepped?);
            }
            let world = run.simulation.world();
            let substeps = world.substeps();
            let work = (world.len() as u64).max(FEWEST_BODIES) * u64::from(substeps);
            let first = (FIRST_WORK / work).min(LONGEST_FIRST_BATCH);
            let fitting = paced.filter(|&(_, found_at)| found_at == substeps).map_or(first, |(steps, _)| steps);
            let start = Instant::now();
            let batch = take(&mut run.simulation, fitting.clamp(1, LONGEST_BATCH).min(left), start)?;
            left -= batch;
            if left > 0 {
                run.simulation.wait()?;
                paced = Some(((batch as f64 * BATCH_TIME.div_duration_f64(start.elapsed())) as u64, substeps));
            }
            Ok(())
        })?;
        py.check_signals()?;
        if let Some(report) = report.filter(|_| left > 0) {
            report.call1((left,))?;
        }
    }
    Ok(())
}

/// Starts from 1 to `most` steps, and returns how many. Under Hertz's law, a source's first grain or a stage can make a
/// step thousands of times longer, which ends the batch.
fn take(simulation: &mut Simulation, most: u64, start: Instant) -> library::Result<u64> {
    if simulation.world().settings().get_contact() != ContactLaw::Hertz {
        return simulation.step_by(most as u32).map(|()| most);
    }
    let substeps = simulation.world().substeps();
    for taken in 1..=most {
        simulation.step_by(1)?;
        if simulation.world().substeps() != substeps || start.elapsed() > BATCH_TIME {
            return Ok(taken);
        }
    }
    Ok(most)
}
