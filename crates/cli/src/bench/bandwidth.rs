//! The bandwidth of a plain copy, which is the ceiling for the solve's.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use anyhow::{Result, anyhow};
use shingle::interop::SharedDevice;
use shingle::wgpu;

/// Well beyond any cache, and within wgpu's default limits.
const BYTES: u64 = 128 << 20;
const COPIES: u32 = 32;
const BYTES_PER_WORKGROUP: u64 = 256 * 16;

/// A shader, since a GPU's copy engine can be several times slower than its memory.
const COPY: &str = "
    @group(0) @binding(0) var<storage> source: array<vec4u>;
    @group(0) @binding(1) var<storage, read_write> copy: array<vec4u>;

    @compute @workgroup_size(256)
    fn main(@builtin(global_invocation_id) id: vec3u) {
        copy[id.x] = source[id.x];
    }";

/// Gigabytes read and written a second, at the best of three tries.
pub fn of_copy(shared: &SharedDevice) -> Result<f64> {
    // wgpu panics when memory is refused or the driver resets.
    let measured = catch_unwind(AssertUnwindSafe(|| measure(shared.device(), shared.queue())));
    measured.map_err(|_| anyhow!("the GPU device failed: it could not copy {} MiB", BYTES >> 20))?
}

fn measure(device: &wgpu::Device, queue: &wgpu::Queue) -> Result<f64> {
    let source = wgpu::ShaderSource::Wgsl(COPY.into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let usage = wgpu::BufferUsages::STORAGE;
    let buffers = [(); 2].map(|()| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size: BYTES, usage, mapped_at_creation: false })
    });
    let entries = &[0, 1].map(|k| wgpu::BindGroupEntry { binding: k as u32, resource: buffers[k].as_entire_binding() });
    let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout: &pipeline.get_bind_group_layout(0),
        entries,
    });

    let mut best = f64::MAX;
    for _ in 0..3 {
        let mut encoder = device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &group, &[]);
        (0..COPIES).for_each(|_| pass.dispatch_workgroups((BYTES / BYTES_PER_WORKGROUP) as u32, 1, 1));
        drop(pass);
        let (commands, start) = (encoder.finish(), Instant::now());
        queue.submit([commands]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(2.0 * BYTES as f64 * f64::from(COPIES) / best / 1e9)
}
