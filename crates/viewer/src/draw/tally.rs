//! Turns the step's contacts into what drawing needs, on the GPU. Only their number comes back.

use shingle::interop::DrawBuffers;
use shingle::wgpu;

use super::bind;
use super::view::WORKGROUP;
use crate::readback::Readback;

pub struct Tally {
    pipeline: wgpu::ComputePipeline,
    /// The summed normal impulse on each slot.
    pub impulses: wgpu::Buffer,
    /// For each contact, its owner's slot plus 1.
    pub owners: wgpu::Buffer,
    count: wgpu::Buffer,
    readback: Readback<u32>,
    /// Whether the count on the GPU is newer than any that was asked for.
    unread: bool,
    pub contact_count: u32,
}

fn words(device: &wgpu::Device, length: u32) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("tally"),
        size: 4 * u64::from(length).next_power_of_two(),
        usage: wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}

impl Tally {
    pub fn new(device: &wgpu::Device, module: &wgpu::ShaderModule) -> Self {
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("tally"),
            layout: None,
            module,
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let [impulses, owners, count] = [1; 3].map(|length| words(device, length));
        Self { pipeline, impulses, owners, count, readback: Readback::new(device), unread: false, contact_count: 0 }
    }

    pub fn record(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        view: &wgpu::Buffer,
        world: &DrawBuffers,
    ) {
        let (slots, contacts) = (world.bodies.slot_count, world.contact_capacity());
        for (buffer, length) in [(&mut self.impulses, slots), (&mut self.owners, contacts), (&mut self.count, 1)] {
            if buffer.size() < 4 * u64::from(length) {
                *buffer = words(device, length);
            }
            encoder.clear_buffer(buffer, 0, None);
        }
        let DrawBuffers { bodies, contact_ranges, contacts, .. } = world;
        let buffers = [view, &bodies.properties, contact_ranges, contacts, &self.impulses, &self.owners, &self.count];
        let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind(device, &self.pipeline.get_bind_group_layout(0), &buffers), &[]);
        pass.dispatch_workgroups(slots.div_ceil(WORKGROUP), 1, 1);
        self.unread = true;
    }

    /// Takes in a count that has arrived, and asks for a newer one.
    pub fn fetch_count(&mut self, encoder: &mut wgpu::CommandEncoder) {
        self.contact_count = self.readback.take().unwrap_or(self.contact_count);
        if self.readback.is_free() && std::mem::take(&mut self.unread) {
            self.readback.request(encoder, &self.count);
        }
    }

    pub fn is_counting(&self) -> bool {
        !self.readback.is_free()
    }
}
