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
        let most = device.limits().max_compute_workgroups_per_dimension;
        pass.dispatch_workgroups(slots.div_ceil(WORKGROUP).min(most), 1, 1);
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

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;
    use shingle::interop::{DrawSource, SharedDevice};
    use shingle::{Backend, Body, World};

    use super::super::uniform;
    use super::super::view::{self, View};
    use super::*;

    #[test]
    fn contacts_are_counted_past_the_most_workgroups_of_a_dispatch() -> shingle::Result<()> {
        let required_limits = shingle::interop::required_limits();
        let pairs = 3 * required_limits.max_compute_workgroups_per_dimension * WORKGROUP / 2 + 1;
        let adapter = pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default())).unwrap();
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();

        let mut world = World::builder().backend(Backend::Cpu).build()?;
        world.add_all((0..pairs).flat_map(|pair| [0.0, 0.9].map(|y| Body::circle(0.5).at(2.0 * pair as f32, y))))?;
        world.step()?;
        let buffers = DrawSource::new(&SharedDevice::new(device.clone(), queue.clone())).buffers(&mut world)?;
        let view = uniform(&device, size_of::<View>());
        queue.write_buffer(&view, 0, bytemuck::bytes_of(&View { slot_count: 2 * pairs, ..View::zeroed() }));

        let module = view::compile(&device, wgpu::TextureFormat::Rgba8Unorm, include_str!("tally.wgsl"));
        let mut tally = Tally::new(&device, &module);
        for _ in 0..2 {
            let mut encoder = device.create_command_encoder(&Default::default());
            tally.record(&device, &mut encoder, &view, &buffers);
            tally.fetch_count(&mut encoder);
            queue.submit([encoder.finish()]);
            device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
        assert_eq!(tally.contact_count, pairs);
        Ok(())
    }
}
