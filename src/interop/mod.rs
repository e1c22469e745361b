//! Everything that names a type of wgpu: sharing a device, and the buffers that the caller's own shaders may use.

mod declarations;
mod draw;

pub use declarations::{declarations, shape_functions};
pub use draw::DrawSource;
pub use wgpu;

pub use crate::gpu::adapters_of;
pub use crate::gpu::sharing::{BodyBuffers, DrawBuffers, ForcePass, ForceStep, SharedDevice, required_limits};
use crate::world::Engine;
use crate::{Error, Result, World};

/// The device that a world runs on. `None` on the CPU backend.
pub fn device(world: &World) -> Option<SharedDevice> {
    match &world.engine {
        Engine::Gpu(stepper) => Some(stepper.shared_device()),
        Engine::Cpu(_) => None,
    }
}

fn not_on_gpu() -> Error {
    Error::invalid("the backend", "the CPU", "the GPU, for the caller's shaders")
}

/// Sends pending edits, and returns the buffers. Work that is submitted afterwards sees every step queued so far,
/// unless a full buffer has halted them; then it sees the last whole step.
pub fn body_buffers(world: &mut World) -> Result<BodyBuffers> {
    world.flush()?;
    match &world.engine {
        Engine::Gpu(stepper) => Ok(stepper.body_buffers(world.slot_count())),
        Engine::Cpu(_) => Err(not_on_gpu()),
    }
}

/// Sets or removes the pass that adds forces before each step.
pub fn set_force_pass(world: &mut World, pass: Option<Box<dyn ForcePass>>) -> Result<()> {
    let Engine::Gpu(stepper) = &mut world.engine else { return Err(not_on_gpu()) };
    stepper.force_pass = pass;
    Ok(())
}
