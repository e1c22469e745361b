//! The GPU backend: it submits jobs, and keeps each until the device confirms it.
//!
//! A pass that runs out of room notes its job in the status buffer, and from then on every pass returns at once, so
//! nothing is committed. When that status arrives, the buffer grows and the jobs from that one on are sent again.
//! So no step waits for a readback, and the result is as if the buffer had always been large enough.

mod adapter;
mod budget;
mod buffers;
mod encode;
mod faults;
mod frame;
mod linker;
mod passes;
mod pipelines;
mod plan;
mod planes;
mod preprocess;
mod pruning;
mod readback;
mod recovery;
mod rest;
pub(crate) mod sharing;
mod sources;
mod submission;
mod submit_loop;
mod survey;
mod timer;
#[cfg(test)]
mod translation;
#[cfg(test)]
mod twins;

use std::collections::VecDeque;
use std::sync::Arc;

pub use adapter::{Adapter, adapters, adapters_of};
pub(crate) use adapter::{adapter_at, is_software, largest_binding, open, preferred_adapter};

use crate::backend::{History, Job, Outcome, Patience, Skin, StageTime, Stepper, Task, Usage};
use crate::layout::stored::stored;
use crate::layout::{GenericJoint, HAS_GENERIC_JOINTS, Joint, SHAPE_PLACE};
use crate::{Error, Result};
use buffers::{Buffers, Role};
pub(crate) use faults::allocate;
use faults::{ERROR_KINDS, catching};
use pipelines::{Bindings, JOBS_PER_SUBMIT};
use readback::Staging;
use sharing::{BodyBuffers, DrawBuffers, ForcePass, ForceStep, SharedDevice, required_limits};
use submission::Submission;

/// Submits in flight above which a further step waits, so that the host cannot run far ahead of the device.
const MOST_IN_FLIGHT: usize = 8;

struct Queued {
    job: Job,
    /// Its task ran into a limit. It stays in the queue for its patches.
    dropped: bool,
    epoch: u64,
}

impl Queued {
    fn upload_bytes(&self) -> usize {
        self.job.patches.bytes() + size_of_val(encode::probes_of(&self.job))
    }

    fn is_step(&self) -> bool {
        matches!(self.job.task, Task::Step { .. })
    }

    /// What it has to do besides its patches.
    fn task(&self) -> &Task {
        if self.dropped { &Task::Nothing } else { &self.job.task }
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
    in_flight: VecDeque<Submission>,
    /// The next submit has to clear the halt.
    resuming: bool,
    jobs_per_submit: usize,
    quiet_submits: u32,
    /// The longest list that steps are planned for.
    list_capacity: u32,
    island_pace: plan::IslandPace,
    /// See `plan::MANY_GRAINS`.
    many_grains: u32,
    skin: Skin,
    rest: rest::Rest,
    /// How many cached contacts are in use, unless a step that is under way or has failed hides that.
    cached_count: Option<usize>,
    /// The version of the buffers, and the length of the shapes, when those were last copied.
    copied_shapes: Option<(u64, u32)>,
    /// Memory has been refused, and all that can be spared has been given back since.
    lean: bool,
    /// Why the device is of no more use.
    failure: Option<String>,
    timer: Option<timer::Timer>,
    substep_bytes: u64,
    dispatches_per_step: u32,
    submits: u64,
}

/// Names the first of Shingle's needs that a device's limits do not meet.
pub(crate) fn check_limits(limits: &wgpu::Limits) -> Result<()> {
    let mut unmet = Ok(());
    required_limits().check_limits_with_fail_fn(limits, true, |name, needed, limit| {
        unmet = Err(Error::Device(format!("its {name} is {limit}, and Shingle needs {needed}")));
    });
    unmet
}

impl GpuStepper {
    pub fn new(shared: SharedDevice, pair_capacity: Option<usize>) -> Result<Self> {
        let SharedDevice { device, queue, pipelines } = shared;
        let limits = device.limits();
        check_limits(&limits)?;
        let (buffers, bindings) =
            catching(&device, || (Buffers::new(&device, pair_capacity), Bindings::new(&device, &queue, pipelines)))?;
        let adapter = Adapter::new(&device.adapter_info(), &limits);
        let island_pace = plan::IslandPace::usual(&adapter);
        Ok(Self {
            adapter,
            workgroup_limit: limits.max_compute_workgroups_per_dimension,
            device,
            queue,
            buffers: buffers?,
            bindings,
            staging: Staging::default(),
            force_pass: None,
            waiting: VecDeque::new(),
            in_flight: VecDeque::new(),
            resuming: false,
            jobs_per_submit: JOBS_PER_SUBMIT,
            quiet_submits: 0,
            list_capacity: frame::SHORT_LIST,
            island_pace,
            many_grains: plan::MANY_GRAINS,
            skin: Skin::default(),
            rest: Default::default(),
            cached_count: Some(0),
            copied_shapes: None,
            lean: false,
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

    pub fn draw_buffers(&self, slot_count: usize, link_count: u32) -> DrawBuffers {
        DrawBuffers {
            bodies: self.body_buffers(slot_count),
            contact_ranges: self.buffers.get(Role::Extents).clone(),
            contacts: self.buffers.get(Role::CachedContacts).clone(),
            links: self.buffers.get(Role::Joints).clone(),
            link_ends: self.buffers.get(Role::GenericJoints).clone(),
            link_count,
            shapes: self.buffers.get(Role::Shapes).clone(),
        }
    }

    fn record_force_pass(&mut self, encoder: &mut wgpu::CommandEncoder, job: &Job, step: u64) {
        let (bodies, forces) = (self.body_buffers(job.slot_count), self.buffers.get(Role::Forces).clone());
        if let Some(pass) = &mut self.force_pass {
            pass.record(encoder, &ForceStep { bodies, forces, step });
        }
    }
}

pub(crate) const CAN_BLOCK: bool = !cfg!(target_family = "wasm");

impl Stepper for GpuStepper {
    fn submit(&mut self, jobs: Vec<Job>, outcomes: &mut Vec<Outcome>) -> Result<()> {
        let steps = jobs.iter().any(|job| matches!(job.task, Task::Step { .. }));
        for job in jobs {
            let epoch = self.rest.epoch_of(&job);
            self.waiting.push_back(Queued { job, dropped: false, epoch });
        }
        self.run(if steps && CAN_BLOCK { MOST_IN_FLIGHT } else { usize::MAX }, outcomes)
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

    fn max_links(&self, features: u32) -> usize {
        // Generic joints' scratch may take half of the half contacts' buffer.
        let scratch =
            if features & HAS_GENERIC_JOINTS != 0 { 2 * frame::JOINT_VECTORS as usize * planes::VECTOR } else { 0 };
        crate::MAX_BODIES.min(self.buffers.largest / size_of::<Joint>().max(scratch))
    }

    fn reserve_bodies(&mut self, slots: usize) -> Result<()> {
        self.buffers.set_aside_for_bodies(slots)
    }

    fn reserve_links(&mut self, links: usize, features: u32) -> Result<()> {
        let generic = if features & HAS_GENERIC_JOINTS != 0 { links } else { 0 };
        self.buffers.set_aside(Role::Joints, links * size_of::<Joint>())?;
        self.buffers.set_aside(Role::GenericJoints, generic * size_of::<GenericJoint>())
    }

    fn max_shape_vectors(&self) -> usize {
        // Their copy may take a quarter of the half contacts' buffer.
        (SHAPE_PLACE as usize).min(self.buffers.largest / (4 * planes::VECTOR))
    }

    fn reserve_shapes(&mut self, vectors: usize) -> Result<()> {
        self.buffers.set_aside(Role::Shapes, vectors * planes::VECTOR)
    }

    fn restore(&mut self, History { mut extents, records }: History) -> Result<()> {
        let limit = self.buffers.contact_limit();
        if records.len() > limit {
            return Err(Error::Limit { what: "contacts", needed: records.len() as u64, limit: limit as u64 });
        }
        // Sleepers keep theirs, in room that no pair has asked for.
        self.buffers.pair_capacity = self.buffers.pair_capacity.max(records.len());
        let records = stored(&mut extents, records);
        self.cached_count = Some(records.len());
        catching(&self.device.clone(), || {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            self.buffers.reserve(&mut encoder, Role::CachedContacts, size_of_val(&*records))?;
            self.queue.submit([encoder.finish()]);
            self.queue.write_buffer(self.buffers.get(Role::Extents), 0, bytemuck::cast_slice(&extents));
            self.queue.write_buffer(self.buffers.get(Role::CachedContacts), 0, bytemuck::cast_slice(&records));
            // On their own, so that a later copy into a larger buffer has them.
            self.queue.submit([]);
            Ok(())
        })?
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
