//! The built program, run as a user runs it.

mod folder;
mod outputs;
mod pictures;
mod refusals;
mod sources_and_sinks;
