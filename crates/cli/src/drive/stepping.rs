//! The timed loop of a run.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::library::scene::Batch;
use super::library::{Backend, Error, World};
use super::outputs::Outputs;
use super::start::Subject;
use crate::interrupt;
use crate::progress::Progress;

/// Long enough to hide the wait that ends a batch, and short enough to keep the bar moving and unread events few.
const BATCH_TIME: Duration = Duration::from_millis(100);
/// Steps that a GPU is given between two looks for a signal, and the substeps that they may have in all. They share submits,
/// and the look waits for nothing.
const GPU_STEPS_PER_LOOK: u32 = 64;
const GPU_SUBSTEPS_PER_LOOK: u32 = 1024;

/// Steps in batches, until the end, a signal or a failure. No result depends on the batches.
/// Returns the steps taken, and the time spent on stepping alone.
pub fn step(subject: &mut Subject, steps: u64, outputs: &mut Outputs<'_>) -> Result<(u64, Duration)> {
    let mut progress = Progress::new(steps)?;
    // The upload is not stepping.
    subject.batch().wait()?;
    // Until here a signal loses no work, and earlier results are worth more than those of no steps.
    interrupt::defer();

    let first = subject.batch().world().steps();
    let (mut taken, mut batch, mut elapsed) = (0, 1_u32, Duration::ZERO);
    while taken < steps && interrupt::deferred().is_none() && !outputs.have_failed() {
        let worlds = subject.batch();
        let most = (steps - taken).min(outputs.steps_until_due(worlds.world().steps())).min(batch.into());
        let start = Instant::now();
        let stepped = queue(worlds, most as u32).and_then(|()| worlds.wait());
        if let Err(error) = stepped {
            // After these two the world is whole, as of its last step.
            let is_whole = matches!(error, Error::Limit { .. } | Error::OutOfMemory { .. }) && worlds.wait().is_ok();
            ensure!(is_whole && worlds.world().steps() > first, error);
            outputs.stop_for(error.into());
        }
        let (queued, took) = ((worlds.world().steps() - first - taken) as u32, start.elapsed());

        if queued > 0 {
            outputs.record(subject)?;
        }
        taken += u64::from(queued);
        progress.show(taken);
        elapsed += took;
        batch = next_batch(batch, queued, took);
    }
    Ok((taken, elapsed))
}

/// Starts at least one step and at most `most`. A world can turn slow in the middle of a batch.
fn queue(worlds: &mut Batch, most: u32) -> super::library::Result<()> {
    let mut queued = 0;
    loop {
        let steps = steps_per_look(worlds.world()).min(most - queued);
        worlds.step_by(steps)?;
        queued += steps;
        if queued == most || interrupt::deferred().is_some() {
            return Ok(());
        }
    }
}

fn steps_per_look(world: &World) -> u32 {
    let most = if world.backend() == Backend::Gpu { GPU_STEPS_PER_LOOK } else { 1 };
    (GPU_SUBSTEPS_PER_LOOK / world.substeps()).clamp(1, most)
}

/// As many steps as fill `BATCH_TIME` at the pace just seen. A batch shrinks at once, but at most doubles.
fn next_batch(batch: u32, steps_seen: u32, took: Duration) -> u32 {
    let fitting = f64::from(steps_seen) * BATCH_TIME.div_duration_f64(took);
    (fitting as u32).clamp(1, batch.saturating_mul(2))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn batches_grow_on_a_fast_world_and_shrink_at_once_on_a_slow_one() {
        let after = |batch, step_time: Duration| next_batch(batch, batch, step_time * batch);
        let fast = (0..20).fold(1, |batch, _| after(batch, Duration::from_micros(50)));
        assert!((1990..=2000).contains(&fast));
        assert_eq!(after(fast, Duration::from_secs(1)), 1);
        assert_eq!(after(4, Duration::ZERO), 8);
    }
}
