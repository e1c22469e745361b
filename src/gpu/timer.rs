//! Times passes with timestamp queries.

use std::time::Duration;

use wgpu::BufferUsages;

use super::passes::Pass;
use crate::backend::{StageTime, add_time};
use crate::{Error, Result};

/// The most that wgpu lets one set of queries time.
const MOST_PASSES: usize = wgpu::QUERY_SET_MAX_QUERIES as usize / 2;

pub(super) struct Timer {
    queries: wgpu::QuerySet,
    passes: Vec<Pass>,
}

impl Timer {
    pub fn new(device: &wgpu::Device) -> Result<Self> {
        if !super::CAN_BLOCK || !device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::invalid("the device", "without timestamp queries", "one that has them, to time stages"));
        }
        let descriptor = wgpu::QuerySetDescriptor {
            label: Some("shingle"),
            ty: wgpu::QueryType::Timestamp,
            count: 2 * MOST_PASSES as u32,
        };
        Ok(Self { queries: super::catching(device, || device.create_query_set(&descriptor))?, passes: Vec::new() })
    }

    /// Forgets the passes of a step that was halted.
    pub fn restart(&mut self) {
        self.passes.clear();
    }

    pub fn around(&mut self, pass: Pass) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let first = 2 * self.passes.len() as u32;
        self.passes.push(pass);
        (self.passes.len() <= MOST_PASSES).then_some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: Some(first),
            end_of_pass_write_index: Some(first + 1),
        })
    }

    pub fn read(self, device: &wgpu::Device, queue: &wgpu::Queue) -> Result<Vec<StageTime>> {
        if self.passes.len() > MOST_PASSES {
            let (needed, limit) = (self.passes.len() as u64, MOST_PASSES as u64);
            return Err(Error::Limit { what: "dispatches in a timed step", needed, limit });
        }
        let count = 2 * self.passes.len() as u32;
        let size = u64::from(count * wgpu::QUERY_SIZE);
        let buffer = |usage| {
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false })
        };
        let resolved = buffer(BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let staging = buffer(BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(&self.queries, 0..count, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &staging, 0, size);
        queue.submit([encoder.finish()]);
        staging.map_async(wgpu::MapMode::Read, .., drop);
        super::faults::poll(device, wgpu::PollType::wait_indefinitely())?;
        let view = staging.get_mapped_range(..).map_err(|error| Error::Device(error.to_string()))?;

        let mut times = Vec::new();
        for (pass, stamps) in self.passes.iter().zip(view.chunks_exact(size_of::<[u64; 2]>())) {
            let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(stamps);
            let nanoseconds = end.saturating_sub(begin) as f64 * f64::from(queue.get_timestamp_period());
            add_time(&mut times, pass.entry(), Duration::from_nanos(nanoseconds as u64));
        }
        Ok(times)
    }
}
