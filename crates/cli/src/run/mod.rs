//! `shingle run`: loads a scene, steps it, and writes what was asked for.

mod event_kind;
mod flags;
mod input;
mod links;
mod output_file;
mod outputs;
mod picture_flags;
mod pictures;
mod series;
mod stepping;
mod summary;

use anyhow::Result;

pub use self::flags::{BackendName, Flags, Overrides, WrongUsage};
pub use self::input::Input;
use self::outputs::Outputs;
use self::summary::Summary;
use crate::console;

pub fn run(flags: &Flags) -> Result<()> {
    let input = Input::named(&flags.scene, flags.bodies)?;
    outputs::check_paths(flags, &input)?;
    let (mut simulation, colouring) = input.start(flags)?;
    let mut outputs = Outputs::open(flags, &mut simulation, colouring)?;
    simulation.listen_to_all(flags.events.is_some());
    if flags.out.is_some() && simulation.world().links().next().is_some() {
        warn("--out cannot hold links, so its bodies will be loose; --save keeps the links, and --links lists them");
    }

    let early_warnings = simulation.warnings();
    early_warnings.iter().for_each(warn);
    let elapsed = stepping::step(&mut simulation, flags.steps, &mut outputs)?;
    simulation.warnings().iter().filter(|warning| !early_warnings.contains(warning)).for_each(warn);

    let (bodies, contacts) = (simulation.bodies()?, simulation.contacts()?);
    let summary = Summary::new(simulation.world(), &bodies, &contacts, flags.steps, elapsed);
    outputs.finish(&mut simulation, &bodies, &contacts)?;
    if flags.json { console::print(serde_json::to_string(&summary)?) } else { console::print(summary) }
}

fn warn(warning: impl std::fmt::Display) {
    console::note(format_args!("warning: {warning}"));
}
