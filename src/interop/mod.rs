//! Everything that names a type of wgpu: sharing a device, and the buffers that the caller's own shaders may use.

mod draw;

pub use draw::{DrawBuffers, DrawSource};
pub use wgpu;

use crate::wgsl::{Shared, declaration};
use crate::world::Engine;
use crate::{Error, Result, World, layout};

/// A device and its queue, for [`WorldBuilder::device`](crate::WorldBuilder::device). Shingle catches its own errors
/// in scopes, and leaves the device's error and loss callbacks alone. Worlds built from clones of one share their
/// compiled shaders.
#[derive(Clone, Debug)]
pub struct SharedDevice {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) pipelines: std::sync::Arc<crate::gpu::Pipelines>,
}

impl SharedDevice {
    /// The device has to meet [`required_limits`].
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> Self {
        Self { device, queue, pipelines: Default::default() }
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// Compiles every pass now, and not on its first use, so that no later step or query stalls. In a browser, only
    /// this call gives the compiler's own words for a pass that it refuses. After an error the device is of no use.
    pub async fn compile_passes(&self) -> Result<()> {
        self.pipelines.compile_all(&self.device).await
    }
}

/// The least that a device must allow. wgpu's default limits are enough, and no feature is needed.
///
/// The size of a world is set by `max_storage_buffer_binding_size`: the default 128 MiB holds 1.5 million bodies in a
/// pile. Ask for the adapter's own limits to go beyond that.
pub fn required_limits() -> wgpu::Limits {
    wgpu::Limits {
        max_storage_buffers_per_shader_stage: 8,
        max_compute_workgroups_per_dimension: 16,
        ..wgpu::Limits::downlevel_defaults()
    }
}

/// The buffers that hold every body, indexed by [`BodyId::slot`](crate::BodyId::slot). Bind them as read-only storage,
/// with the types in [`declarations`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BodyBuffers {
    /// An `array<ShingleBody>`.
    pub properties: wgpu::Buffer,
    /// An `array<ShingleMotion>`.
    pub motions: wgpu::Buffer,
    /// The number of slots in use, empty ones among them. The buffers may be longer.
    pub slot_count: u32,
    /// Changes when a buffer has been replaced, and bind groups have to be made again.
    pub version: u64,
}

/// WGSL to put ahead of a shader that reads [`BodyBuffers`] or [`DrawBuffers`]. Fields not named here are private and may change.
///
/// - `ShingleMotion` has `position`, `previous`, `velocity`, `angle`, `previous_angle`, `omega` and `rotation`, the
///   cosine and sine of the angle.
/// - `ShingleBody` has `half` (half extents, or the radius twice), `inv_mass`, `layer`, `mask`, `generation`, `tag_low`
///   and `tag_high`.
/// - `shingle_is_alive`, `shingle_is_circle`, `shingle_is_dynamic`, `shingle_is_static`, `shingle_is_sensor` and
///   `shingle_is_asleep` each take a `ShingleBody`.
/// - `ShingleContactRange` has `first` and `count`.
/// - `ShingleContact` has `total_impulse` and `depth`. `shingle_partner` gives its other body's slot, which may have been
///   emptied since the step, and `shingle_normal` the normal, which points toward its owner.
/// - `ShingleLink` has `bodies`, two slots, and `anchor`, `length` and `force`. `shingle_holds` says that it is neither
///   removed nor broken, and `shingle_is_anchored` that its second end is the anchor and no body.
pub fn declarations() -> String {
    fn renamed<T: Shared>(public: &str) -> String {
        declaration::<T>().replacen(T::NAME, public, 1)
    }
    let tests = [
        ("alive", layout::ALIVE),
        ("circle", layout::CIRCLE),
        ("dynamic", layout::DYNAMIC),
        ("static", layout::STATIC),
        ("sensor", layout::SENSOR),
        ("asleep", layout::ASLEEP),
    ];
    let test = |(name, bit)| {
        format!("fn shingle_is_{name}(body: ShingleBody) -> bool {{ return (body.flags & {bit}u) != 0u; }}\n")
    };
    [
        renamed::<layout::Properties>("ShingleBody"),
        renamed::<layout::Motion>("ShingleMotion"),
        renamed::<layout::Extent>("ShingleContactRange"),
        renamed::<layout::CachedContact>("ShingleContact"),
        renamed::<layout::JointEnd>("ShingleLinkEnd"),
        renamed::<layout::Joint>("ShingleLink").replace("JointEnd", "ShingleLinkEnd"),
        "fn shingle_holds(link: ShingleLink) -> bool { return link.flags != 0u && link.broken == 0u; }\n".to_owned(),
        format!(
            "fn shingle_is_anchored(link: ShingleLink) -> bool {{ return link.bodies[1] == {}u; }}\n",
            layout::NONE
        ),
        tests.map(test).concat(),
        format!(
            "fn shingle_partner(contact: ShingleContact) -> u32 {{ return contact.partner & {}u; }}\n",
            layout::PARTNER_INDEX
        ),
        "fn shingle_normal(contact: ShingleContact) -> vec2f { return unpack2x16snorm(contact.normal); }\n".to_owned(),
    ]
    .concat()
}

/// What a [`ForcePass`] works on.
#[derive(Debug)]
#[non_exhaustive]
pub struct ForceStep {
    /// The bodies, as the step finds them.
    pub bodies: BodyBuffers,
    /// An `array<vec2f>` by slot, to overwrite with this step's forces. `bodies.version` covers it too.
    pub forces: wgpu::Buffer,
    /// The step's number. The first is 1.
    pub step: u64,
}

/// The caller's own compute pass, which gives every body a force each step.
///
/// When a buffer has had to grow, the steps that were halted are recorded again. So a pass must overwrite the forces
/// from what it is given, and change nothing else: then each force acts exactly once.
pub trait ForcePass: wgpu::WasmNotSendSync + 'static {
    /// Records the pass for one step.
    fn record(&mut self, encoder: &mut wgpu::CommandEncoder, step: &ForceStep);
}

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
