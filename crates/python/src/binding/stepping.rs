//! Long runs of steps, in batches short enough for Ctrl-C and other threads to get their turn.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use super::engine::Engine;
use crate::failure::Result;

/// Long enough to hide the wait that ends a batch, and short enough for Ctrl-C to feel prompt.
const BATCH_TIME: Duration = Duration::from_millis(100);
/// Substeps of one body in the first batch, before the pace is known. Two CPU cores take about half of `BATCH_TIME`.
const FIRST_WORK: u64 = 800_000;
/// The most steps in the first batch. A small world can be slow too, if it is crowded or its adapter is.
const LONGEST_FIRST_BATCH: u64 = 16;
/// The most steps in a batch. A source can make a world much slower than the last batch found it.
const LONGEST_BATCH: u64 = 512;

/// No result depends on the batches. The last is not waited for, so that a loop of short calls keeps a GPU busy.
pub fn step(py: Python<'_>, engine: &Engine, steps: u64) -> Result<()> {
    let (mut left, mut paced) = (steps, None);
    while left > 0 {
        engine.with(py, |run| {
            if let Some(caller) = engine.hook.caller() {
                left -= 1;
                let stepped = run.simulation.step_by(1).and_then(|()| run.simulation.wait());
                caller.end_step()?;
                return Ok(stepped?);
            }
            let world = run.simulation.world();
            let work = world.len() as u64 * u64::from(world.settings().get_substeps());
            let first = (FIRST_WORK / work.max(1)).min(LONGEST_FIRST_BATCH);
            let batch = paced.unwrap_or(first).clamp(1, LONGEST_BATCH).min(left);
            let start = Instant::now();
            run.simulation.step_by(batch as u32)?;
            left -= batch;
            if left > 0 {
                run.simulation.wait()?;
                paced = Some((batch as f64 * BATCH_TIME.div_duration_f64(start.elapsed())) as u64);
            }
            Ok(())
        })?;
        py.check_signals()?;
    }
    Ok(())
}
