//! The built program, run as a user runs it.

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod driver;
mod folder;
mod links;
mod outputs;
mod pictures;
mod refusals;
mod sources_and_sinks;
#[cfg(target_os = "linux")]
mod window;
