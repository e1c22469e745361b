//! The `shingle` command.

mod bench;
mod console;
mod devices;
mod dim2;
mod dim3;
mod drafts;
mod interrupt;
mod output_file;
mod progress;
mod run;
mod spool;
mod table;
mod view;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What a bare `shingle` does where it cannot open a window: a run that is quick on any machine.
const FIRST_RUN: [&str; 7] = ["shingle", "run", "pile", "--bodies", "2500", "--png", "shingle.png"];

/// Steps 2D and 3D worlds of rigid bodies, on the GPU or the CPU.
///
/// With no command, opens the window; with no display either, runs a small scene and draws it.
#[derive(Parser)]
#[command(name = "shingle", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Step a scene and write the results
    Run(Box<run::Flags>),
    /// Watch a scene in a window, and reach into it with the mouse
    View(view::Flags),
    /// Time the standard scenes on both backends, and draw a plot
    Bench(bench::Flags),
    /// List the GPU adapters that can be used
    Devices,
}

fn main() -> ExitCode {
    let Err(error) = execute(Arguments::parse()) else {
        return interrupt::deferred().map_or(ExitCode::SUCCESS, |signal| signal.exit_status().into());
    };
    console::note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<run::WrongUsage>() { 2 } else { 1 })
}

fn execute(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command {
        Some(Command::Run(flags)) => run::run(&flags),
        Some(Command::View(flags)) => view::view(flags),
        Some(Command::Bench(flags)) => bench::bench(&flags),
        Some(Command::Devices) => console::print(devices::list()),
        None => {
            let Err(error) = execute(Arguments::parse_from(["shingle", "view"])) else { return Ok(()) };
            console::note(error.downcast::<view::NoWindow>()?.cause);
            console::note(format_args!("running `{}`; `shingle --help` shows what else it does", FIRST_RUN.join(" ")));
            execute(Arguments::parse_from(FIRST_RUN))
        }
    }
}
