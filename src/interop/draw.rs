//! One set of buffers to draw from, whichever backend steps the world.

use wgpu::BufferUsages as Usages;

use super::{BodyBuffers, DrawBuffers, SharedDevice};
use crate::world::Engine;
use crate::{Error, Result, World};

/// Large enough for one element of any array, since a binding cannot be empty.
const SMALLEST: u64 = 256;
const USAGE: Usages = Usages::STORAGE.union(Usages::VERTEX).union(Usages::COPY_SRC).union(Usages::COPY_DST);

/// Gives a renderer the same buffers for both backends: a GPU world's own, or an upload of a CPU world's arrays.
#[derive(Debug)]
pub struct DrawSource {
    shared: SharedDevice,
    /// Properties, motions, contact ranges, contacts, links, their ends and shapes.
    uploads: [wgpu::Buffer; 7],
    version: u64,
}

impl DrawSource {
    /// A source of buffers on the device that draws.
    pub fn new(shared: &SharedDevice) -> Self {
        let empty = wgpu::BufferDescriptor {
            label: Some("shingle drawing"),
            size: SMALLEST,
            usage: USAGE,
            mapped_at_creation: false,
        };
        Self {
            shared: shared.clone(),
            uploads: std::array::from_fn(|_| shared.device.create_buffer(&empty)),
            version: 0,
        }
    }

    /// Sends pending edits, and returns buffers that the next submit sees up to date. This never waits.
    pub fn buffers(&mut self, world: &mut World) -> Result<DrawBuffers> {
        world.flush()?;
        let arrays = match &world.engine {
            Engine::Gpu(stepper) if stepper.shared_device().device == self.shared.device => {
                return Ok(stepper.draw_buffers(world.slot_count(), world.link_slot_count()));
            }
            Engine::Gpu(_) => return Err(Error::invalid("the world's device", "another", "the one that draws")),
            Engine::Cpu(stepper) => &stepper.pipeline.arrays,
        };
        self.upload([
            bytemuck::cast_slice(&arrays.properties),
            bytemuck::cast_slice(&arrays.motions),
            bytemuck::cast_slice(&arrays.history.extents),
            bytemuck::cast_slice(&crate::layout::stored::for_drawing(&arrays.history.records)),
            bytemuck::cast_slice(&arrays.joints),
            bytemuck::cast_slice(&arrays.generic_joints),
            bytemuck::cast_slice(&arrays.shapes),
        ])?;
        let [properties, motions, contact_ranges, contacts, links, link_ends, shapes] = self.uploads.clone();
        let bodies = BodyBuffers { properties, motions, slot_count: world.slot_count() as u32, version: self.version };
        Ok(DrawBuffers {
            bodies,
            contact_ranges,
            contacts,
            links,
            link_ends,
            shapes,
            link_count: world.link_slot_count(),
        })
    }

    fn upload(&mut self, arrays: [&[u8]; 7]) -> Result<()> {
        let SharedDevice { device, queue, .. } = &self.shared;
        let limit = crate::gpu::largest_binding(&device.limits()) as u64 & !7;
        if let Some(needed) = arrays.iter().map(|bytes| bytes.len() as u64).find(|&needed| needed > limit) {
            return Err(Error::Limit { what: "bytes in one buffer", needed, limit });
        }
        for (buffer, bytes) in self.uploads.iter_mut().zip(arrays) {
            let needed = bytes.len() as u64;
            if needed > buffer.size() {
                *buffer = crate::gpu::allocate(
                    device,
                    "drawing",
                    (needed + needed / 4).next_multiple_of(8).min(limit),
                    USAGE,
                )?;
                self.version += 1;
            }
            queue.write_buffer(buffer, 0, bytes);
        }
        Ok(())
    }
}
