//! The staging buffers through which a submit's results come back.

use std::sync::{Arc, OnceLock};

use super::encode::Stretch;
use super::faults::{allocate, lost};
use crate::Result;

/// Submits after which an unused staging buffer is let go.
const STAGING_LIFE: u64 = 128;

/// Buffers for reading back, kept for reuse.
#[derive(Default)]
pub(super) struct Staging {
    /// Each with the submit at which it came back.
    spare: Vec<(wgpu::Buffer, u64)>,
    pub created: u64,
}

impl Staging {
    fn take(&mut self, device: &wgpu::Device, size: u64, submit: u64) -> Result<wgpu::Buffer> {
        self.spare.retain(|(_, returned)| submit - returned < STAGING_LIFE);
        if let Some(found) = self.spare.iter().rposition(|(buffer, _)| (size..=4 * size).contains(&buffer.size())) {
            return Ok(self.spare.remove(found).0);
        }
        self.created += 1;
        let size = (size + size / 8).next_multiple_of(8).min(device.limits().max_buffer_size.max(size));
        allocate(device, "a read", size, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST)
    }

    /// Lays stretches end to end, in as many buffers as the device's largest makes necessary.
    pub fn lay_out(&mut self, device: &wgpu::Device, stretches: &[Stretch], submit: u64) -> Result<Readback> {
        let (mut sizes, mut places, largest) = (vec![0], Vec::new(), device.limits().max_buffer_size);
        for &(_, _, size) in stretches {
            if sizes[sizes.len() - 1] + size as u64 > largest {
                sizes.push(0);
            }
            let buffer = sizes.len() - 1;
            places.push((buffer, sizes[buffer]));
            sizes[buffer] += size as u64;
        }
        let take = |size| Ok(Part { buffer: self.take(device, size, submit)?, size, mapped: Arc::default() });
        Ok(Readback { parts: sizes.into_iter().map(take).collect::<Result<_>>()?, places })
    }

    pub fn give_back(&mut self, readback: Readback, submit: u64) {
        for Part { buffer, .. } in readback.parts {
            buffer.unmap();
            self.spare.push((buffer, submit));
        }
    }

    pub fn release(&mut self) {
        self.spare.clear();
    }
}

struct Part {
    buffer: wgpu::Buffer,
    size: u64,
    mapped: Arc<OnceLock<Result<(), wgpu::BufferAsyncError>>>,
}

/// Where a submit's stretches come back.
pub(super) struct Readback {
    parts: Vec<Part>,
    /// For each stretch, its part and its offset there.
    places: Vec<(usize, u64)>,
}

impl Readback {
    pub fn places(&self) -> impl Iterator<Item = (&wgpu::Buffer, u64)> {
        self.places.iter().map(|&(part, offset)| (&self.parts[part].buffer, offset))
    }

    /// Each stretch's bytes, and whatever follows them in its part.
    pub fn bytes<'a>(&'a self, views: &'a [wgpu::BufferView]) -> impl DoubleEndedIterator<Item = &'a [u8]> {
        self.places.iter().map(|&(part, offset)| &views[part][offset as usize..])
    }

    pub fn map(&self) {
        for Part { buffer, size, mapped } in &self.parts {
            let mapped = Arc::clone(mapped);
            buffer.map_async(wgpu::MapMode::Read, ..*size, move |result| drop(mapped.set(result)));
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.parts.iter().all(|part| part.mapped.get().is_some())
    }

    pub fn views(&self) -> Result<Vec<wgpu::BufferView>> {
        let view = |part: &Part| match part.mapped.get() {
            Some(Err(error)) => Err(lost(error)),
            _ => part.buffer.get_mapped_range(..part.size).map_err(lost),
        };
        self.parts.iter().map(view).collect()
    }
}
