//! The frames that `--dump` writes, and a warning of what they cannot hold.

use std::sync::Once;

use anyhow::Result;

use super::library::Body;
use super::library::scene::{Simulation, left_out_of_dump, write_dump};
use super::warn;
use crate::output_file::OutputFile;

static WARNED: Once = Once::new();

/// Warns once in a run: before the first step, or at the first frame for which a source has poured such grains.
pub fn warn_of_other_shapes(bodies: &[(u64, Body)]) {
    let count = left_out_of_dump(bodies);
    if count > 0 {
        WARNED.call_once(|| {
            warn(format_args!(
                "--dump holds only circles and spheres, so it leaves out {count} of the grains; --out and --save keep them"
            ))
        });
    }
}

pub fn write_frame(file: &mut OutputFile, simulation: &mut Simulation) -> Result<()> {
    let (bodies, world) = (simulation.bodies()?, simulation.world());
    warn_of_other_shapes(&bodies);
    Ok(write_dump(file, world.steps(), world.settings().get_periodic(), &bodies)?)
}
