//! What the backend shares with the caller's own shaders: its device, its buffers and a place for a pass of theirs.

use std::sync::Arc;

use super::pipelines::Pipelines;
use crate::Result;
use crate::layout::StoredContact;

/// A device and its queue, for [`WorldBuilder::device`](crate::WorldBuilder::device). Shingle catches its own errors
/// in scopes, and leaves the device's error and loss callbacks alone. Worlds built from clones of one share their
/// compiled shaders.
#[derive(Clone, Debug)]
pub struct SharedDevice {
    pub(crate) device: wgpu::Device,
    pub(crate) queue: wgpu::Queue,
    pub(crate) pipelines: Arc<Pipelines>,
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

    /// Compiles every pass now, and not on its first use, so that no later step or query stalls. The exceptions
    /// are the passes for joints, for shapes other than circles, spheres and boxes (static ones, in 3D), for materials and
    /// measurements, and for worlds of 32,768 grains or more, which wait for their first use. In a
    /// browser, only this call gives the compiler's own words for a pass that it refuses. After an error the device is of no use.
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
/// with the types in [`declarations`](crate::interop::declarations).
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

/// The bodies and the last step's contacts. Bind them as read-only storage, with the types in
/// [`declarations`](crate::interop::declarations). Any of the buffers may be another one after the next step or edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DrawBuffers {
    /// The bodies.
    pub bodies: BodyBuffers,
    /// An `array<ShingleContactRange>` by slot: the contacts that a live body owns. Each contact has one owner.
    pub contact_ranges: wgpu::Buffer,
    /// An `array<ShingleContact>`. Elements that no range covers mean nothing.
    pub contacts: wgpu::Buffer,
    /// An `array<ShingleLink>`, indexed by [`LinkId::slot`](crate::LinkId::slot). Joints are among them.
    pub links: wgpu::Buffer,
    /// An `array<ShingleLinkEnds>`, with the same index. It means something only for a link that `shingle_has_ends`.
    pub link_ends: wgpu::Buffer,
    /// The number of links and joints, removed and broken links among them.
    pub link_count: u32,
    /// An `array<vec4u>` with the polygons, chains, meshes and compounds, for [`shape_functions`](crate::interop::shape_functions).
    pub shapes: wgpu::Buffer,
}

impl DrawBuffers {
    /// The length of the array in [`contacts`](Self::contacts).
    pub fn contact_capacity(&self) -> u32 {
        (self.contacts.size() / size_of::<StoredContact>() as u64) as u32
    }
}

/// What a [`ForcePass`] works on.
#[derive(Debug)]
#[non_exhaustive]
pub struct ForceStep {
    /// The bodies, as the step finds them.
    pub bodies: BodyBuffers,
    /// An `array<vec2f>` by slot, or in 3D an `array<vec3f>`, to overwrite with this step's forces. `bodies.version` covers it too.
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
