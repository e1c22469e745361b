//! The built program, run as a user runs it.

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
#[path = "../../../../tests/faults/driver.rs"]
mod driver;
mod experiments;
#[cfg(target_os = "linux")]
mod failing_gpu;
mod folder;
#[cfg(unix)]
mod full_disk;
#[cfg(unix)]
mod interrupts;
mod links;
mod outputs;
#[cfg(unix)]
mod paths;
mod pictures;
mod refusals;
mod rotation;
#[cfg(unix)]
mod running;
mod sources_and_sinks;
mod sweeps;
mod three_dimensions;
#[cfg(target_os = "linux")]
mod window;
