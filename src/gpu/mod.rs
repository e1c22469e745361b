//! The GPU backend: it submits jobs, and keeps each until the device confirms it.
//!
//! A pass that runs out of room notes its job in the status buffer, and from then on every pass returns at once, so
//! nothing is committed. When that status arrives, the buffer grows and the jobs from that one on are sent again.
//! So no step waits for a readback, and the result is as if the buffer had always been large enough.

mod adapter;
mod buffers;
mod encode;
mod flight;
mod frame;
mod passes;
mod pipelines;
mod timer;
#[cfg(test)]
mod twins;

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

pub use adapter::{Adapter, adapters};
pub(crate) use adapter::{is_software, largest_binding, open, preferred_adapter};

use crate::backend::{History, Job, Outcome, Patches, Patience, StageTime, Stepper, Task, Usage, substep_bytes};
use crate::interop::{BodyBuffers, DrawBuffers, ForcePass, ForceStep, SharedDevice, required_limits};
use crate::layout::Record;
use crate::{Error, Result};
use buffers::{Buffers, FEWEST_REPORTS, Role};
use flight::{Flight, Staging};
use frame::StatusHeader;
pub(crate) use pipelines::Pipelines;
use pipelines::{Bindings, JOBS_PER_SUBMIT};

/// Submits in flight above which a further step waits, so that the host cannot run far ahead of the device.
const MOST_FLIGHTS: usize = 8;
/// Substeps of one body in a submit: a fraction of a second on the slowest hardware, well short of a driver's reset.
const WORK_PER_SUBMIT: usize = 16 << 20;
const UPLOAD_PER_SUBMIT: usize = 16 << 20;
/// Reports above which a full buffer is met with fewer steps to a submit, not with more room.
const AMPLE_REPORTS: usize = 1 << 19;
/// Submits that use little of the reports' room before it shrinks.
const QUIET_SUBMITS: u32 = 64;

struct Queued {
    job: Job,
    /// Its task ran into a limit. It stays in the queue for its patches.
    dropped: bool,
}

impl Queued {
    fn upload_bytes(&self) -> usize {
        self.job.patches.bytes() + size_of_val(encode::probes_of(&self.job))
    }

    fn work(&self) -> usize {
        match self.job.task {
            Task::Step { substeps, .. } => self.job.params.mover_count as usize * substeps as usize,
            _ => 0,
        }
    }
}

pub(crate) struct GpuStepper {
    device: wgpu::Device,
    queue: wgpu::Queue,
    adapter: Adapter,
    workgroup_limit: u32,
    buffers: Buffers,
    bindings: Bindings,
    staging: Staging,
    pub force_pass: Option<Box<dyn ForcePass>>,
    waiting: VecDeque<Queued>,
    flights: VecDeque<Flight>,
    /// The next submit has to clear the halt.
    resuming: bool,
    jobs_per_submit: usize,
    quiet_submits: u32,
    /// Why the device is of no more use.
    failure: Option<String>,
    timer: Option<timer::Timer>,
    substep_bytes: u64,
    dispatches_per_step: u32,
    submits: u64,
}

/// Names the first of Shingle's needs that a device's limits do not meet.
fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let mut unmet = Ok(());
    required_limits().check_limits_with_fail_fn(limits, true, |name, needed, limit| {
        unmet = Err(Error::Device(format!("its {name} is {limit}, and Shingle needs {needed}")));
    });
    unmet
}

/// Runs `work` with the device's errors caught, so that they neither panic nor reach the caller's own handler.
fn catching<T>(device: &wgpu::Device, work: impl FnOnce() -> T) -> Result<T> {
    use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
    let scopes = [Validation, Internal, OutOfMemory].map(|filter| device.push_error_scope(filter));
    let mut result = Ok(work());
    for scope in scopes.into_iter().rev() {
        // A browser answers later. There, the status shows that the work did not run.
        if let Poll::Ready(Some(error)) = pin!(scope.pop()).poll(&mut Context::from_waker(Waker::noop())) {
            result = result.and(Err(Error::Device(error.to_string())));
        }
    }
    result
}

impl GpuStepper {
    pub fn new(shared: SharedDevice, pair_capacity: Option<usize>) -> Result<Self> {
        let SharedDevice { device, queue, pipelines } = shared;
        let limits = device.limits();
        check_limits(&limits)?;
        let (buffers, bindings) =
            catching(&device, || (Buffers::new(&device, pair_capacity), Bindings::new(&device, pipelines)))?;
        Ok(Self {
            adapter: Adapter::new(&device.adapter_info(), &limits),
            workgroup_limit: limits.max_compute_workgroups_per_dimension,
            device,
            queue,
            buffers,
            bindings,
            staging: Staging::default(),
            force_pass: None,
            waiting: VecDeque::new(),
            flights: VecDeque::new(),
            resuming: false,
            jobs_per_submit: JOBS_PER_SUBMIT,
            quiet_submits: 0,
            failure: None,
            timer: None,
            substep_bytes: 0,
            dispatches_per_step: 0,
            submits: 0,
        })
    }

    pub fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    pub fn shared_device(&self) -> SharedDevice {
        SharedDevice {
            device: self.device.clone(),
            queue: self.queue.clone(),
            pipelines: Arc::clone(&self.bindings.pipelines),
        }
    }

    pub fn body_buffers(&self, slot_count: usize) -> BodyBuffers {
        BodyBuffers {
            properties: self.buffers.get(Role::Properties).clone(),
            motions: self.buffers.get(Role::Motions).clone(),
            slot_count: slot_count as u32,
            version: self.buffers.public_version,
        }
    }

    pub fn draw_buffers(&self, slot_count: usize) -> DrawBuffers {
        DrawBuffers {
            bodies: self.body_buffers(slot_count),
            contact_ranges: self.buffers.get(Role::Extents).clone(),
            contacts: self.buffers.get(Role::Records).clone(),
        }
    }

    fn record_force_pass(&mut self, encoder: &mut wgpu::CommandEncoder, job: &Job, step: u64) {
        let (bodies, forces) = (self.body_buffers(job.slot_count), self.buffers.get(Role::Forces).clone());
        if let Some(pass) = &mut self.force_pass {
            pass.record(encoder, &ForceStep { bodies, forces, step });
        }
    }

    /// Takes as many waiting jobs as belong in one submit. A read ends it, so that one staging buffer holds it.
    fn next_batch(&mut self) -> Vec<Queued> {
        let (mut batch, mut work, mut upload) = (Vec::new(), 0, 0);
        while let Some(next) = self.waiting.pop_front_if(|next| {
            (work, upload) = (work + next.work(), upload + next.upload_bytes());
            batch.is_empty()
                || (batch.len() < self.jobs_per_submit && work <= WORK_PER_SUBMIT && upload <= UPLOAD_PER_SUBMIT)
        }) {
            let reads = matches!(next.job.task, Task::Read(_));
            batch.push(next);
            if reads {
                break;
            }
        }
        batch
    }

    fn launch(&mut self, jobs: Vec<Queued>) -> Flight {
        let mut encoder =
            self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("shingle") });
        self.upload(&mut encoder, &jobs);
        let stretches: Vec<_> = jobs.iter().map(|queued| self.stretches(&queued.job)).collect();
        let size = (stretches.iter().flatten().map(|stretch| stretch.2).sum::<usize>()
            + self.buffers.size(Role::Status)) as u64;
        let staging = self.staging.take(&self.device, size, self.submits);
        self.encode(&mut encoder, &jobs, &staging);
        let submission = self.queue.submit([encoder.finish()]);
        self.submits += 1;
        let flight = Flight { jobs, stretches, staging, size, submission, mapped: Arc::default() };
        let mapped = Arc::clone(&flight.mapped);
        flight.staging.map_async(wgpu::MapMode::Read, ..size, move |result| drop(mapped.set(result)));
        flight
    }

    fn launch_waiting(&mut self) -> Result<()> {
        let (device, version) = (self.device.clone(), self.buffers.public_version);
        while !self.waiting.is_empty() {
            let jobs = self.next_batch();
            let flight = catching(&device, || self.launch(jobs))?;
            self.flights.push_back(flight);
        }
        // The edits that filled a world are a one-off, and their room would double its memory.
        if self.buffers.public_version != version {
            catching(&device, || self.buffers.release_upload())?;
        }
        Ok(())
    }

    /// Makes room for the halted job, the first of those waiting, or else drops it and names the limit.
    fn recover(&mut self, header: &StatusHeader, jobs_before: usize) -> Result<()> {
        self.resuming = true;
        self.timer.iter_mut().for_each(timer::Timer::restart);
        self.waiting[0].job.patches = Patches::default();
        let (pairs, reports) = (header.pair_count as usize, header.reports_reserved.max(header.report_count) as usize);
        let limit =
            |what, needed: usize, limit: usize| Err(Error::Limit { what, needed: needed as u64, limit: limit as u64 });
        let result = if pairs > self.buffers.pair_limit() {
            limit("pairs of nearby bodies", pairs, self.buffers.pair_limit())
        } else if header.ran_out_of_loops != 0 {
            limit("turns of one thread's loops, for one body or query on this software adapter,", 65_536, 65_535)
        } else if pairs > self.buffers.pair_capacity {
            self.buffers.pair_capacity = pairs + pairs / 8;
            Ok(())
        } else if jobs_before > 0 && self.buffers.report_capacity >= AMPLE_REPORTS.min(self.buffers.report_limit()) {
            self.jobs_per_submit = jobs_before;
            Ok(())
        } else if jobs_before == 0 && reports > self.buffers.report_limit() {
            limit("reports of contacts or query results at once", reports, self.buffers.report_limit())
        } else {
            self.buffers.report_capacity =
                self.buffers.report_capacity.max(2 * reports).min(self.buffers.report_limit());
            Ok(())
        };
        if result.is_err() {
            let is_step = |queued: &Queued| matches!(queued.job.task, Task::Step { .. });
            let later_steps_too = is_step(&self.waiting[0]);
            for (place, queued) in self.waiting.iter_mut().enumerate() {
                queued.dropped |= place == 0 || (later_steps_too && is_step(queued));
            }
        }
        result
    }

    /// Gives back the reports' room once little of it has been used for a while.
    fn note_use(&mut self, header: &StatusHeader) {
        let used = header.reports_reserved.max(header.report_count) as usize;
        self.quiet_submits = if 8 * used < self.buffers.report_capacity { self.quiet_submits + 1 } else { 0 };
        if self.quiet_submits >= QUIET_SUBMITS {
            (self.quiet_submits, self.jobs_per_submit) = (0, JOBS_PER_SUBMIT);
            self.buffers.report_capacity = FEWEST_REPORTS.max(self.buffers.report_capacity / 4);
        }
    }

    /// Launches what waits and lands what has arrived, until at most `leaving` submits are in flight.
    /// The outer error is the device's, and the inner one a limit.
    fn pump(&mut self, leaving: usize, outcomes: &mut Vec<Outcome>) -> Result<Result<()>> {
        let mut within_limits = Ok(());
        let failed = |error: &dyn std::fmt::Display| Error::Device(format!("it was lost ({error})"));
        loop {
            self.launch_waiting()?;
            let must_wait = self.flights.len() > leaving;
            let Some(oldest) = self.flights.front() else { return Ok(within_limits) };
            if oldest.mapped.get().is_none() {
                let wait = wgpu::PollType::Wait { submission_index: Some(oldest.submission.clone()), timeout: None };
                let kind = if must_wait { wait } else { wgpu::PollType::Poll };
                catching(&self.device, || self.device.poll(kind))?.map_err(|error| failed(&error))?;
            }
            let Some(mut flight) = self.flights.pop_front_if(|oldest| oldest.mapped.get().is_some()) else {
                if !must_wait {
                    return Ok(within_limits);
                }
                // Another thread that polls the same device is about to deliver it.
                std::thread::yield_now();
                continue;
            };
            if let Some(Err(error)) = flight.mapped.get() {
                return Err(failed(error));
            }
            let launched = flight.jobs.len();
            let last_step = flight.jobs.last().filter(|last| last.work() > 0).map(|last| last.job.params);
            let header = flight.land(outcomes)?;
            catching(&self.device, || self.staging.give_back(flight.staging, self.submits))?;
            if flight.jobs.is_empty() {
                if let Some(params) = last_step {
                    self.substep_bytes = substep_bytes(params.mover_count as usize, header.entry_count as usize);
                }
                self.note_use(&header);
            } else {
                let jobs_before = launched - flight.jobs.len();
                self.waiting.extend(flight.jobs.into_iter().chain(self.flights.drain(..).flat_map(|later| later.jobs)));
                within_limits = within_limits.and(self.recover(&header, jobs_before));
            }
        }
    }

    fn run(&mut self, leaving: usize, outcomes: &mut Vec<Outcome>) -> Result<()> {
        if self.failure.is_none() {
            match self.pump(leaving, outcomes) {
                Ok(within_limits) => return within_limits,
                Err(Error::Device(why)) => self.failure = Some(why),
                Err(other) => return Err(other),
            }
        }
        self.waiting.clear();
        self.flights.clear();
        Err(Error::Device(self.failure.clone().unwrap_or_default()))
    }
}

const CAN_BLOCK: bool = !cfg!(target_family = "wasm");

impl Stepper for GpuStepper {
    fn submit(&mut self, jobs: Vec<Job>, outcomes: &mut Vec<Outcome>) -> Result<()> {
        let steps = jobs.iter().any(|job| matches!(job.task, Task::Step { .. }));
        self.waiting.extend(jobs.into_iter().map(|job| Queued { job, dropped: false }));
        self.run(if steps && CAN_BLOCK { MOST_FLIGHTS } else { usize::MAX }, outcomes)
    }

    fn collect(&mut self, patience: Patience, outcomes: &mut Vec<Outcome>) -> Result<()> {
        match patience {
            Patience::Poll => self.run(usize::MAX, outcomes),
            Patience::Wait if CAN_BLOCK => self.run(0, outcomes),
            Patience::Wait => Err(Error::invalid("the read", "one that waits", "one that does not, in a browser")),
        }
    }

    fn max_bodies(&self) -> usize {
        self.adapter.max_bodies()
    }

    fn restore(&mut self, History { extents, records }: History) -> Result<()> {
        let limit = self.buffers.pair_limit();
        if records.len() > limit {
            return Err(Error::Limit { what: "contacts", needed: records.len() as u64, limit: limit as u64 });
        }
        catching(&self.device.clone(), || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.buffers.reserve(&mut encoder, Role::Records, records.len() * size_of::<Record>());
            self.queue.submit([encoder.finish()]);
            self.queue.write_buffer(self.buffers.get(Role::Extents), 0, bytemuck::cast_slice(&extents));
            self.queue.write_buffer(self.buffers.get(Role::Records), 0, bytemuck::cast_slice(&records));
            // On their own, so that a later copy into a larger buffer has them.
            self.queue.submit([]);
        })
    }

    fn start_timing(&mut self) -> Result<()> {
        self.timer = Some(timer::Timer::new(&self.device)?);
        Ok(())
    }

    fn stop_timing(&mut self) -> Result<Vec<StageTime>> {
        let Some(timer) = self.timer.take() else { return Ok(Vec::new()) };
        catching(&self.device, || timer.read(&self.device, &self.queue))?
    }

    fn usage(&self) -> Usage {
        Usage {
            bytes: self.buffers.bytes() + self.bindings.uniforms.size(),
            substep_bytes: self.substep_bytes,
            dispatches_per_step: Some(self.dispatches_per_step),
            submits: self.submits,
            buffers_created: self.buffers.version + self.staging.created,
        }
    }
}
