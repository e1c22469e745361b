//! All that the commands do with a world. It is compiled once within `dim2` and once within `dim3`.

mod dump;
mod failures;
mod fields;
mod histories;
mod joints;
mod links;
pub mod measure;
mod measurements;
mod outputs;
mod pictures;
mod series;
mod start;
mod stepping;
mod summary;
mod tables;
pub mod window;

use anyhow::{Result, bail};

use self::outputs::Outputs;
use self::summary::Summary;
use super::library;
use super::library::scene::Batch;
use crate::run::{Flags, Opened, WrongUsage};
use crate::{console, interrupt};

/// Of a scene with no stages.
const DEFAULT_STEPS: u64 = 600;

/// Loads a scene, steps it, and writes what was asked for.
pub fn run(flags: &Flags, opened: Opened<'_>) -> Result<()> {
    let (mut subject, colouring, meshes) = start::start(opened, flags)?;
    let mut outputs = Outputs::open(flags, &mut subject, colouring, meshes)?;
    let batch = subject.batch();
    batch.listen_to_all(flags.events.is_some());
    if flags.out.is_some() && batch.world().links().next().is_some() {
        warn("--out cannot hold links, so its bodies will be loose; --save keeps the links, and --links lists them");
    }
    if flags.out.is_some() && batch.world().joints().next().is_some() {
        warn("--out cannot hold joints, so its bodies will be loose; --save keeps the joints, and --joints lists them");
    }

    let early_warnings = batch.warnings();
    early_warnings.iter().for_each(warn);
    let steps = steps_to_take(flags, batch)?;
    let (steps, elapsed) = stepping::step(&mut subject, steps, &mut outputs)?;
    // Figures follow a colon, and may have changed since the start.
    let topic = |warning: &str| warning.split(':').next().map(str::to_owned);
    let is_new = |warning: &&String| early_warnings.iter().all(|early| topic(early) != topic(warning));
    subject.batch().warnings().iter().filter(is_new).for_each(warn);

    let step = subject.batch().world().steps();
    let ending = outputs.finish(&mut subject)?;
    if interrupt::deferred().is_some() {
        console::note(format_args!("interrupted after step {step}; any outputs are written as of that step"));
    }
    let summary = Summary::new(subject.worlds(), subject.batch().world(), &ending, steps, elapsed);
    if flags.json { console::print(serde_json::to_string(&summary)?) } else { console::print(summary) }
}

fn steps_to_take(flags: &Flags, batch: &Batch) -> Result<u64> {
    let steps = flags.steps.or(batch.steps_left_in_stages()).unwrap_or(DEFAULT_STEPS);
    if steps == 0 && flags.steps.is_none() {
        warn("the stages have ended, so no step is taken; --steps goes on beyond them");
    }
    if flags.dump.is_some() && flags.every.is_some_and(|every| every.get() - batch.world().steps() % every > steps) {
        bail!(WrongUsage("--every picks none of these steps for --dump; without --every it has the last".to_owned()));
    }
    Ok(steps)
}

fn warn(warning: impl std::fmt::Display) {
    console::note(format_args!("warning: {warning}"));
}
