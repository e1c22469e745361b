//! `shingle run`: loads a scene, steps it, and writes what was asked for.

mod event_kind;
mod failures;
mod flags;
mod input;
mod joints;
mod links;
mod outputs;
mod paths;
mod picture_flags;
mod pictures;
mod series;
mod stepping;
mod summary;
mod tables;

use anyhow::Result;

pub use self::flags::{BackendName, Flags, Overrides, WrongUsage};
pub use self::input::Input;
use self::outputs::{Ending, Outputs};
use self::summary::Summary;
use crate::{console, interrupt};

pub fn run(flags: &Flags) -> Result<()> {
    interrupt::watch()?;
    let input = Input::named(&flags.scene, flags.bodies)?;
    paths::check(flags, &input)?;
    let (mut simulation, colouring) = input.start(flags)?;
    let mut outputs = Outputs::open(flags, &mut simulation, colouring)?;
    simulation.listen_to_all(flags.events.is_some());
    if flags.out.is_some() && simulation.world().links().next().is_some() {
        warn("--out cannot hold links, so its bodies will be loose; --save keeps the links, and --links lists them");
    }
    if flags.out.is_some() && simulation.world().joints().next().is_some() {
        warn("--out cannot hold joints, so its bodies will be loose; --save keeps the joints, and --joints lists them");
    }

    let early_warnings = simulation.warnings();
    early_warnings.iter().for_each(warn);
    let (steps, elapsed) = stepping::step(&mut simulation, flags.steps, &mut outputs)?;
    simulation.warnings().iter().filter(|warning| !early_warnings.contains(warning)).for_each(warn);

    let step = simulation.world().steps();
    let Ending { bodies, contacts } = outputs.finish(&mut simulation)?;
    if interrupt::deferred().is_some() {
        console::note(format_args!("interrupted after step {step}; any outputs are written as of that step"));
    }
    let summary = Summary::new(simulation.world(), &bodies, &contacts, steps, elapsed);
    if flags.json { console::print(serde_json::to_string(&summary)?) } else { console::print(summary) }
}

fn warn(warning: impl std::fmt::Display) {
    console::note(format_args!("warning: {warning}"));
}
