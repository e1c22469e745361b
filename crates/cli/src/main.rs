//! The `shingle` command.

mod bench;
mod console;
mod devices;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// What a bare `shingle` does: a first run that is quick on any machine.
const FIRST_RUN: [&str; 5] = ["shingle", "run", "pile", "--bodies", "2500"];

/// Steps 2D worlds of circles and boxes, on the GPU or the CPU.
///
/// With no command, runs a small built-in scene.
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
    /// Time the standard scenes on both backends, and draw a plot
    Bench(bench::Flags),
    /// List the GPU adapters that can be used
    Devices,
}

fn main() -> ExitCode {
    let Err(error) = execute(Arguments::parse()) else { return ExitCode::SUCCESS };
    console::note(format_args!("error: {error:#}"));
    ExitCode::from(if error.is::<run::WrongUsage>() { 2 } else { 1 })
}

fn execute(arguments: Arguments) -> anyhow::Result<()> {
    match arguments.command {
        Some(Command::Run(flags)) => run::run(&flags),
        Some(Command::Bench(flags)) => bench::bench(&flags),
        Some(Command::Devices) => console::print(devices::list()),
        None => {
            console::note(format_args!("running `{}`; `shingle --help` shows what else it does", FIRST_RUN.join(" ")));
            execute(Arguments::parse_from(FIRST_RUN))
        }
    }
}
