//! The bandwidth of a plain copy, which is the ceiling for the solve's.

use std::time::Instant;

use anyhow::Result;
use shingle::interop::SharedDevice;
use shingle::wgpu;

/// Well beyond any cache.
const BYTES: u64 = 256 << 20;
const COPIES: u32 = 8;

/// Gigabytes read and written a second, at the best of three tries.
pub fn of_copy(shared: &SharedDevice) -> Result<f64> {
    let device = shared.device();
    let (size, usage) =
        (BYTES.min(device.limits().max_buffer_size), wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::COPY_DST);
    let [from, to] = [(); 2].map(|()| {
        device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
    });
    let mut best = f64::MAX;
    for _ in 0..3 {
        let mut encoder = device.create_command_encoder(&Default::default());
        (0..COPIES).for_each(|_| encoder.copy_buffer_to_buffer(&from, 0, &to, 0, size));
        let (commands, start) = (encoder.finish(), Instant::now());
        shared.queue().submit([commands]);
        device.poll(wgpu::PollType::wait_indefinitely())?;
        best = best.min(start.elapsed().as_secs_f64());
    }
    Ok(2.0 * size as f64 * f64::from(COPIES) / best / 1e9)
}
