//! Times steps without waiting for them.
//!
//! On the GPU, timestamps go before and after the steps. A device that has none gets the time until the steps are
//! seen to have finished, which is too long by up to a frame.

use shingle::interop::SharedDevice;
use shingle::scene::Simulation;
use shingle::{Backend, Result, World, wgpu};
use web_time::Instant;

use crate::meter::Meter;
use crate::readback::Readback;

pub struct Stopwatch {
    timestamps: Option<Timestamps>,
    /// When the unfinished steps were queued, and their number.
    queued: Option<(Instant, u32)>,
    by_device: Meter,
    by_host: Meter,
}

impl Stopwatch {
    pub fn new(shared: &SharedDevice) -> Self {
        let has_timestamps = shared.device().features().contains(wgpu::Features::TIMESTAMP_QUERY);
        let timestamps = has_timestamps.then(|| Timestamps::new(shared));
        Self { timestamps, queued: None, by_device: Meter::default(), by_host: Meter::default() }
    }

    /// Seconds a step.
    pub fn step_time(&self) -> Option<f64> {
        self.by_device.reading().or(self.by_host.reading())
    }

    pub fn step_by(&mut self, simulation: &mut Simulation, steps: u32) -> Result<()> {
        if steps == 0 {
            return Ok(());
        }
        let on_gpu = simulation.world().backend() == Backend::Gpu;
        let timestamps = self.timestamps.as_mut().filter(|timestamps| on_gpu && timestamps.readback.is_free());
        timestamps.iter().for_each(|timestamps| timestamps.begin());
        self.queued = Some((Instant::now(), steps));
        // Sinks and sources hold up only a turn of several steps.
        let left = steps - simulation.try_step_by(steps)?;
        if left > 0 {
            simulation.step_by(left)?;
        }
        timestamps.into_iter().for_each(|timestamps| timestamps.end(steps));
        self.collect(simulation.world());
        Ok(())
    }

    /// Takes in the times of the steps that have finished.
    pub fn collect(&mut self, world: &World) {
        if let Some((since, steps)) = self.queued.take_if(|_| world.steps() == world.steps_so_far()) {
            self.by_host.add(since.elapsed().as_secs_f64(), steps.into());
        }
        if let Some((seconds, steps)) = self.timestamps.as_mut().and_then(Timestamps::take) {
            self.by_device.add(seconds, steps.into());
        }
    }
}

struct Timestamps {
    shared: SharedDevice,
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    readback: Readback<[u64; 2]>,
    steps: u32,
}

impl Timestamps {
    fn new(shared: &SharedDevice) -> Self {
        let (device, label) = (shared.device(), Some("stopwatch"));
        let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC;
        Self {
            shared: shared.clone(),
            queries: device.create_query_set(&wgpu::QuerySetDescriptor {
                label,
                ty: wgpu::QueryType::Timestamp,
                count: 2,
            }),
            resolved: device.create_buffer(&wgpu::BufferDescriptor {
                label,
                size: size_of::<[u64; 2]>() as u64,
                usage,
                mapped_at_creation: false,
            }),
            readback: Readback::new(device),
            steps: 0,
        }
    }

    /// Only timestamps at the edge of a pass are portable.
    fn mark(&self, index: u32) -> wgpu::CommandEncoder {
        let mut encoder = self.shared.device().create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
            query_set: &self.queries,
            beginning_of_pass_write_index: None,
            end_of_pass_write_index: Some(index),
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("stopwatch"), timestamp_writes });
        encoder
    }

    fn begin(&self) {
        self.shared.queue().submit([self.mark(0).finish()]);
    }

    fn end(&mut self, steps: u32) {
        let mut encoder = self.mark(1);
        encoder.resolve_query_set(&self.queries, 0..2, &self.resolved, 0);
        self.readback.request(&mut encoder, &self.resolved);
        self.shared.queue().submit([encoder.finish()]);
        self.steps = steps;
    }

    /// Some drivers skip the timestamps of an empty pass, and leave 0.
    fn take(&mut self) -> Option<(f64, u32)> {
        let [begin, end] = self.readback.take().filter(|&[begin, end]| 0 < begin && begin < end)?;
        Some(((end - begin) as f64 * f64::from(self.shared.queue().get_timestamp_period()) * 1e-9, self.steps))
    }
}
