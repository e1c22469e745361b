//! The timed loop of a run.

use std::time::{Duration, Instant};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use shingle::scene::Simulation;

use super::outputs::Outputs;

/// Long enough to hide the wait that ends a batch, and short enough to keep the bar moving and unread events few.
const BATCH_TIME: Duration = Duration::from_millis(100);

/// Takes the steps in batches, and returns the time spent on stepping alone. No result depends on the batches.
pub fn step(simulation: &mut Simulation, steps: u64, outputs: &mut Outputs<'_>) -> Result<Duration> {
    // indicatif draws only when stderr is a terminal.
    let style = ProgressStyle::with_template("{wide_bar} step {pos} of {len}, {eta} left")?;
    let bar = ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear);
    // The upload is not stepping.
    simulation.wait()?;

    let (mut left, mut batch, mut elapsed) = (steps, 1_u32, Duration::ZERO);
    while left > 0 {
        batch = left.min(outputs.steps_until_due(simulation.world().steps())).min(batch.into()) as u32;
        let start = Instant::now();
        simulation.step_by(batch)?;
        simulation.wait()?;
        let took = start.elapsed();

        outputs.record(simulation)?;
        bar.inc(batch.into());
        left -= u64::from(batch);
        elapsed += took;
        batch = if took < BATCH_TIME { batch.saturating_mul(2) } else { batch.div_ceil(2) };
    }
    Ok(elapsed)
}
