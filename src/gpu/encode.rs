//! Records a batch of jobs into one command buffer.

use std::mem::offset_of;

use bytemuck::{bytes_of, cast_slice};

use super::budget::WORK_PER_SUBMIT;
use super::buffers::Role;
use super::frame::{Frame, QUERY_LANES, SCAN_BLOCK, SHORT_LIST, StatusHeader, WORKGROUP};
use super::passes::{Kernel, Pass};
use super::pipelines::{JOB_STRIDE, Parity, UNIFORM_STRIDE};
use super::readback::Readback;
use super::{GpuStepper, Queued};
use crate::Result;
use crate::backend::{Job, Read, Task};
use crate::layout::{
    Extent, HAS_HOOK, HAS_LINKS, HAS_OPTIONAL_STATE, HAS_SURFACES, Joint, Motion, OptionalState, Probe, SLEEPS,
};

/// Up to this many bodies are read one by one. For more, reading every slot is quicker.
const FEW_BODIES: usize = 256;

/// A stretch of a buffer that a job reads back, in bytes.
pub(super) type Stretch = (Role, usize, usize);

/// One dispatch of a job.
#[derive(Clone, Copy)]
pub(super) struct Dispatch {
    pub kernel: Kernel,
    pub parity: Parity,
    workgroups: u32,
    last_substep: bool,
}

pub(super) fn probes_of(job: &Job) -> &[Probe] {
    match &job.task {
        Task::Read(Read::Rays(probes) | Read::Regions(probes)) => probes,
        _ => &[],
    }
}

pub(super) fn reads_one_by_one(slots: &[u32]) -> bool {
    slots.len() <= FEW_BODIES
}

/// Spreads workgroups over as many dimensions as the device's limit for one makes necessary.
fn spread(workgroups: u32, limit: u32) -> [u32; 3] {
    let z = workgroups.div_ceil(limit.saturating_mul(limit));
    let y = workgroups.div_ceil(z).div_ceil(limit);
    [workgroups.div_ceil(y * z), y, z]
}

impl GpuStepper {
    pub(super) fn new_encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("shingle") })
    }

    pub(super) fn send(&mut self, encoder: wgpu::CommandEncoder) -> wgpu::SubmissionIndex {
        self.submits += 1;
        self.queue.submit([encoder.finish()])
    }

    /// A job's dispatches, in order.
    pub(super) fn plan(&self, queued: &Queued) -> Vec<Dispatch> {
        let job = &queued.job;
        let over = |pass: Pass, threads: u32| Dispatch {
            kernel: pass.kernel_for(job.params.features),
            parity: Parity::Even,
            workgroups: threads.div_ceil(WORKGROUP).max(1),
            last_substep: false,
        };
        let (movers, table, patches) =
            (job.params.mover_count, 1 << job.params.table_bits, job.patches.list.len() as u32);
        let optional = |pass, features, threads| job.params.has(features).then(|| over(pass, threads));
        let edit_optional = optional(Pass::EditOptional, HAS_OPTIONAL_STATE, patches).filter(|_| patches > 0);
        if queued.dropped || !queued.is_step() && probes_of(job).is_empty() {
            return [over(Pass::Edit, patches)].into_iter().chain(edit_optional).collect();
        }
        let scan = |pass| Dispatch { workgroups: u32::div_ceil(table, SCAN_BLOCK), ..over(pass, 1) };
        let mut plan = vec![
            over(Pass::Edit, patches.max(table)),
            over(Pass::Count, movers),
            scan(Pass::SumBlocks),
            scan(Pass::ScanBlocks),
            over(Pass::Scatter, movers),
        ];
        plan.extend(edit_optional);
        let lanes = probes_of(job).len() as u32 * QUERY_LANES;
        match job.task {
            Task::Step { substeps, .. } => {
                let (pairs, slots) = (self.buffers.pair_capacity as u32, job.params.slot_count);
                plan.extend(optional(Pass::WakeOnEdit, SLEEPS | HAS_LINKS, slots));
                plan.extend(
                    [Pass::WakeOnApproach, Pass::Wake].into_iter().filter_map(|pass| optional(pass, SLEEPS, movers)),
                );
                plan.extend([over(Pass::FindPairs, movers), over(Pass::Allocate, movers), over(Pass::Fill, pairs)]);
                if self.list_capacity > SHORT_LIST {
                    let most_long_lists = movers.min(2 * pairs / SHORT_LIST);
                    plan.push(over(Pass::SortKeys, most_long_lists * WORKGROUP));
                }
                plan.push(over(Pass::Rank, pairs));
                plan.extend(optional(Pass::Tie, HAS_LINKS, movers));
                plan.extend(optional(Pass::Adjust, HAS_SURFACES | HAS_HOOK, movers));
                plan.push(over(Pass::Prepare, movers));
                let mut parity = Parity::Odd;
                for substep in 1..=substeps {
                    plan.push(Dispatch { parity, last_substep: substep == substeps, ..over(Pass::Solve, movers) });
                    parity = parity.flipped();
                }
                let slots_or_joints = slots.max(job.params.joint_count);
                let ending = [
                    Some(over(Pass::SweepStatics, movers)),
                    optional(Pass::Join, SLEEPS, movers),
                    optional(Pass::Announce, SLEEPS | HAS_LINKS, slots_or_joints),
                    Some(over(Pass::Report, movers)),
                    Some(over(Pass::Commit, movers)),
                    optional(Pass::CommitSleep, SLEEPS | HAS_LINKS, slots_or_joints),
                ];
                plan.extend(ending.into_iter().flatten().map(|dispatch| Dispatch { parity, ..dispatch }));
            }
            Task::Read(Read::Rays(_)) => plan.push(over(Pass::CastRays, lanes)),
            _ => plan.push(over(Pass::LookUpRegions, lanes)),
        }
        plan
    }

    /// What a job reads back, besides the status.
    pub(super) fn stretches(&self, queued: &Queued) -> Vec<Stretch> {
        let job = &queued.job;
        let motions = (Role::Motions, 0, job.slot_count * size_of::<Motion>());
        let extents = (Role::Extents, 0, job.slot_count * size_of::<Extent>());
        let records = (Role::Records, 0, self.buffers.size(Role::Records));
        let optional_states = (Role::OptionalStates, 0, job.optional_count() * size_of::<OptionalState>());
        let joints = (Role::Joints, 0, job.params.joint_count as usize * size_of::<Joint>());
        match queued.task() {
            Task::Read(Read::Some(slots)) if reads_one_by_one(slots) => slots
                .iter()
                .map(|&slot| (Role::Motions, slot as usize * size_of::<Motion>(), size_of::<Motion>()))
                .collect(),
            Task::Read(Read::Some(_) | Read::Motions) => vec![motions],
            Task::Read(Read::History) => vec![motions, extents, records],
            Task::Read(Read::OptionalStates) => vec![optional_states],
            Task::Read(Read::Joints) => vec![joints],
            Task::Read(Read::Everything) => vec![motions, extents, records, optional_states, joints],
            _ => Vec::new(),
        }
    }

    pub(super) fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder, jobs: &[Queued]) -> Result<()> {
        for queued in jobs {
            self.buffers.fit(encoder, &queued.job, queued.task())?;
            if self.force_pass.is_some() && !matches!(queued.task(), Task::Nothing) {
                self.buffers.reserve(encoder, Role::Forces, queued.job.slot_count * size_of::<glam::Vec2>())?;
            }
        }
        self.buffers.reserve(encoder, Role::Upload, jobs.iter().map(Queued::upload_bytes).sum())
    }

    /// Writes the jobs' patches, queries and uniforms.
    pub(super) fn upload(&mut self, jobs: &[Queued]) {
        let (mut uniforms, mut end) = (vec![0; jobs.len() * JOB_STRIDE], 0);
        for (Queued { job, .. }, uniforms) in jobs.iter().zip(uniforms.chunks_mut(JOB_STRIDE)) {
            let parts: [&[u8]; 3] =
                [cast_slice(&job.patches.list), cast_slice(&job.patches.words), cast_slice(probes_of(job))];
            let [first_patch, first_word, first_probe] = parts.map(|bytes| {
                if !bytes.is_empty() {
                    self.queue.write_buffer(self.buffers.get(Role::Upload), end as u64, bytes);
                }
                end += bytes.len();
                ((end - bytes.len()) / 4) as u32
            });
            let frame = Frame {
                first_patch,
                patch_count: job.patches.list.len() as u32,
                first_word,
                first_probe,
                probe_count: probes_of(job).len() as u32,
                pair_capacity: self.buffers.pair_capacity as u32,
                pair_limit: self.buffers.pair_limit() as u32,
                report_capacity: self.buffers.report_capacity as u32,
                list_capacity: self.list_capacity,
                has_forces: self.force_pass.is_some().into(),
                ..Frame::default()
            };
            let last_frame = Frame { last_substep: 1, ..frame };
            let parts = [bytes_of(&job.params), bytes_of(&frame), bytes_of(&last_frame)];
            for (place, bytes) in uniforms.chunks_mut(UNIFORM_STRIDE).zip(parts) {
                place[..bytes.len()].copy_from_slice(bytes);
            }
        }
        self.queue.write_buffer(&self.bindings.uniforms, 0, &uniforms);
    }

    /// Records dispatches of the job at `place` in the batch, and returns their number. They share one compute pass,
    /// unless they are being timed: only timestamps between passes are portable.
    pub(super) fn record(&mut self, encoder: &mut wgpu::CommandEncoder, place: usize, dispatches: &[Dispatch]) -> u32 {
        let mut recorded = 0;
        for together in dispatches.chunks(if self.timer.is_some() { 1 } else { usize::MAX }) {
            let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.around(together[0].kernel.pass));
            let mut recorder =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("shingle"), timestamp_writes });
            for dispatch in together {
                let frame = place * JOB_STRIDE + UNIFORM_STRIDE * (1 + usize::from(dispatch.last_substep));
                recorder.set_bind_group(0, &self.bindings.uniform_group, &[(place * JOB_STRIDE) as u32, frame as u32]);
                self.bindings.bind(&mut recorder, dispatch.kernel, dispatch.parity, &self.buffers);
                let [x, y, z] = spread(dispatch.workgroups, self.workgroup_limit);
                recorder.dispatch_workgroups(x, y, z);
                recorded += 1;
            }
        }
        recorded
    }

    /// Records the jobs, with copies of what they read and then of the status into `readback`.
    pub(super) fn encode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        jobs: &[Queued],
        stretches: &[Vec<Stretch>],
        readback: &Readback,
    ) {
        let mut places = readback.places();
        let mut copy = |encoder: &mut wgpu::CommandEncoder, stepper: &Self, (role, offset, size): Stretch| {
            if let Some((staging, place)) = places.next() {
                encoder.copy_buffer_to_buffer(stepper.buffers.get(role), offset as u64, staging, place, size as u64);
            }
        };
        if std::mem::take(&mut self.resuming) {
            encoder.clear_buffer(self.buffers.get(Role::Status), 0, Some(size_of::<StatusHeader>() as u64));
        }
        for (place, queued) in jobs.iter().enumerate() {
            let plan = self.plan(queued);
            self.bindings.set_hook(queued.job.hook.as_ref());
            match *queued.task() {
                Task::Step { number, .. } => {
                    // The caller's pass sees the edits, and comes before anything that uses its forces.
                    let (edit, rest) = plan.split_at(usize::from(self.force_pass.is_some()));
                    self.dispatches_per_step = 0;
                    if !edit.is_empty() {
                        self.dispatches_per_step += self.record(encoder, place, edit);
                        self.record_force_pass(encoder, &queued.job, number);
                    }
                    // A step that is too much for one submit goes in several.
                    let per_submit = (WORK_PER_SUBMIT / self.work_per_dispatch(queued).max(1)).max(1);
                    for (number, part) in rest.chunks(per_submit as usize).enumerate() {
                        if number > 0 {
                            let recorded = std::mem::replace(encoder, self.new_encoder());
                            self.send(recorded);
                        }
                        self.dispatches_per_step += self.record(encoder, place, part);
                    }
                }
                _ => drop(self.record(encoder, place, &plan)),
            }
            stretches[place].iter().for_each(|&stretch| copy(encoder, self, stretch));
        }
        copy(encoder, self, (Role::Status, 0, self.buffers.size(Role::Status)));
        encoder.clear_buffer(self.buffers.get(Role::Status), offset_of!(StatusHeader, report_count) as u64, Some(4));
    }
}
