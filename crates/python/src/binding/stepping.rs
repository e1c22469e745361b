//! Long runs of steps, in batches short enough for Ctrl-C and other threads to get their turn.

use std::time::{Duration, Instant};

use pyo3::prelude::*;

use super::library::scene::Batch;
use super::library::{self, ContactLaw};
use crate::failure::Result;
use crate::guarded::Guarded;
use crate::hook::Hook;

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
pub fn step(
    py: Python<'_>,
    run: &Guarded<impl AsMut<Batch> + Send>,
    hook: Option<&Hook>,
    steps: u64,
    report: Option<&Bound<'_, PyAny>>,
) -> Result<()> {
    // The steps that fill a batch, and the substeps at which that was found.
    let (mut left, mut paced) = (steps, None::<(u64, u32)>);
    while left > 0 {
        run.with(py, |run| {
            let worlds = run.as_mut();
            if let Some(caller) = hook.and_then(Hook::caller) {
                left -= 1;
                let stepped = worlds.step_by(1).and_then(|()| worlds.wait());
                caller.end_step()?;
                return Ok(stepped?);
            }
            let world = worlds.world();
            let substeps = world.substeps();
            let work = (world.len() as u64).max(FEWEST_BODIES) * u64::from(substeps);
            let first = (FIRST_WORK / work).min(LONGEST_FIRST_BATCH);
            let fitting = paced.filter(|&(_, found_at)| found_at == substeps).map_or(first, |(steps, _)| steps);
            let start = Instant::now();
            let batch = take(worlds, fitting.clamp(1, LONGEST_BATCH).min(left), start)?;
            left -= batch;
            if left > 0 {
                worlds.wait()?;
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
fn take(worlds: &mut Batch, most: u64, start: Instant) -> library::Result<u64> {
    if worlds.world().settings().get_contact() != ContactLaw::Hertz {
        return worlds.step_by(most as u32).map(|()| most);
    }
    let substeps = worlds.world().substeps();
    for taken in 1..=most {
        worlds.step_by(1)?;
        if worlds.world().substeps() != substeps || start.elapsed() > BATCH_TIME {
            return Ok(taken);
        }
    }
    Ok(most)
}
