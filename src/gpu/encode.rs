//! Records a batch of jobs into one command buffer.

use std::mem::offset_of;
use std::ops::Range;

use bytemuck::{bytes_of, cast_slice};

use super::budget::WORK_PER_SUBMIT;
use super::buffers::Role;
use super::frame::{Frame, StatusHeader};
use super::passes::Pass;
use super::pipelines::{JOB_STRIDE, UNIFORM_STRIDE};
use super::plan::{Dispatch, last_side};
use super::planes::VECTOR;
use super::readback::Readback;
use super::survey::SurveyPlaces;
use super::{GpuStepper, Queued};
use crate::Result;
use crate::backend::{Job, Read, Task, Which};
use crate::layout::{Extent, GenericJoint, Joint, Motion, OptionalState, PATCH_SHAPES, Params, Probe, StoredContact};
use crate::space::Vector;

/// Up to this many bodies are read one by one. For more, reading every slot is quicker.
const FEW_BODIES: usize = 256;

/// A stretch of a buffer that a job reads back, in bytes.
pub(super) type Stretch = (Role, usize, usize);

pub(super) fn probes_of(job: &Job) -> &[Probe] {
    match &job.task {
        Task::Read(Read::Casts(probes) | Read::Regions(probes) | Read::Crossings(probes)) => probes,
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

    /// What a job reads back, besides the status.
    pub(super) fn stretches(&self, queued: &Queued) -> Vec<Stretch> {
        let job = &queued.job;
        let motions = (Role::Motions, 0, job.slot_count * size_of::<Motion>());
        let extents = (Role::Extents, 0, job.slot_count * size_of::<Extent>());
        let in_use = self.cached_count.map(|count| count * size_of::<StoredContact>());
        let records = (Role::CachedContacts, 0, in_use.unwrap_or(self.buffers.size(Role::CachedContacts)));
        let part = |role, size: usize, places: Range<usize>| (role, places.start * size, places.len() * size);
        let optional_states =
            |which: Which| part(Role::OptionalStates, size_of::<OptionalState>(), which.among(job.optional_count()));
        let joints =
            |which: Which| part(Role::Joints, size_of::<Joint>(), which.among(job.params.joint_count as usize));
        let generic =
            |which: Which| part(Role::GenericJoints, size_of::<GenericJoint>(), which.among(job.generic_joint_count()));
        match queued.task() {
            Task::Read(Read::Some(slots)) if reads_one_by_one(slots) => slots
                .iter()
                .map(|&slot| (Role::Motions, slot as usize * size_of::<Motion>(), size_of::<Motion>()))
                .collect(),
            Task::Read(Read::Some(_) | Read::Motions) => vec![motions],
            Task::Read(Read::History) => vec![motions, extents, records],
            Task::Read(Read::Survey(survey)) => {
                let SurveyPlaces { sums, end, .. } = SurveyPlaces::of(survey);
                vec![(Role::Sums, sums, end - sums)]
            }
            Task::Read(Read::OptionalStates(which)) => vec![optional_states(*which)],
            Task::Read(Read::Joints(which)) => vec![joints(*which), generic(*which)],
            Task::Read(Read::Everything) => {
                vec![motions, extents, records, optional_states(Which::All), joints(Which::All), generic(Which::All)]
            }
            _ => Vec::new(),
        }
    }

    pub(super) fn make_room(&mut self, encoder: &mut wgpu::CommandEncoder, jobs: &[Queued]) -> Result<()> {
        // First, since every job of a submit lays its pairs out by the same capacity.
        let steps = jobs.iter().filter(|queued| matches!(queued.task(), Task::Step { .. }));
        let pairs = steps.map(|queued| self.buffers.pairs_for(&queued.job));
        self.buffers.pair_capacity = pairs.fold(self.buffers.pair_capacity, usize::max);
        for queued in jobs {
            self.buffers.fit(encoder, &queued.job, queued.task())?;
            if self.force_pass.is_some() && !matches!(queued.task(), Task::Nothing) {
                self.buffers.reserve(
                    encoder,
                    Role::Forces,
                    queued.job.slot_count * size_of::<Vector>().next_power_of_two(),
                )?;
            }
        }
        self.buffers.reserve(encoder, Role::Upload, jobs.iter().map(Queued::upload_bytes).sum())
    }

    /// Writes the jobs' patches, queries and uniforms.
    pub(super) fn upload(&mut self, jobs: &[Queued]) {
        let (mut uniforms, mut end) = (vec![0; jobs.len() * JOB_STRIDE], 0);
        for (queued @ Queued { job, .. }, uniforms) in jobs.iter().zip(uniforms.chunks_mut(JOB_STRIDE)) {
            let parts: [&[u8]; 3] =
                [cast_slice(&job.patches.list), cast_slice(&job.patches.words), cast_slice(probes_of(job))];
            let [first_patch, first_word, first_probe] = parts.map(|bytes| {
                if !bytes.is_empty() {
                    self.queue.write_buffer(self.buffers.get(Role::Upload), end as u64, bytes);
                }
                end += bytes.len();
                ((end - bytes.len()) / 4) as u32
            });
            let (mut counts, mut places) = ([0; 2], SurveyPlaces::default());
            // A read ends its submit, so no other survey shares the buffer.
            if let Task::Read(Read::Survey(survey)) = queued.task() {
                let gauges_each = survey.gauges.len() / job.params.world_count as usize;
                (counts, places) = ([gauges_each, survey.keys.len()], SurveyPlaces::of(survey));
                let input = [cast_slice::<_, u8>(&survey.gauges), cast_slice(&survey.keys)].concat();
                self.queue.write_buffer(self.buffers.get(Role::Sums), 0, &input);
            }
            let planes = self.buffers.planes_for(job);
            let frame = Frame {
                first_patch,
                patch_count: job.patches.list.len() as u32,
                first_word,
                first_probe,
                probe_count: probes_of(job).len() as u32,
                pair_capacity: self.buffers.pairs_for(job) as u32,
                contact_capacity: self.buffers.contacts_for(job) as u32,
                pair_limit: self.buffers.pair_limit(job, 0) as u32,
                report_capacity: self.buffers.report_capacity as u32,
                has_forces: self.force_pass.is_some().into(),
                zero: 0,
                list_capacity: self.list_capacity,
                hub_capacity: self.buffers.hub_capacity as u32,
                features: self.features_of(&job.params),
                means: planes.means as u32,
                moments: planes.moments as u32,
                other_points: planes.other_points as u32,
                last_passes: planes.last_passes as u32,
                surfaces: planes.surfaces as u32,
                kept_rows: planes.kept_rows as u32,
                kept_row_capacity: self.buffers.kept_row_capacity as u32,
                large_island_capacity: self.buffers.large_island_capacity as u32,
                island_substeps: self.island_pace.substeps(),
                last_side: last_side(&job.params),
                joint_scratch: planes.joints as u32,
                parts: planes.parts as u32,
                shapes: self.buffers.place_of_shapes(job) as u32,
                mixtures: planes.mixtures as u32,
                springs: planes.springs as u32,
                gauge_count: counts[0] as u32,
                key_count: counts[1] as u32,
                first_key: places.keys as u32 / 4,
                first_sum: places.sums as u32 / 4,
            };
            let params = Params { skin: if queued.is_step() { self.skin.0 } else { 0.0 }, ..job.params };
            let parts = [bytes_of(&params), bytes_of(&frame)];
            for (place, bytes) in uniforms.chunks_mut(UNIFORM_STRIDE).zip(parts) {
                place[..bytes.len()].copy_from_slice(bytes);
            }
        }
        self.queue.write_buffer(&self.bindings.uniforms, 0, &uniforms);
    }

    /// Records dispatches of the job at `place` in the batch, and returns their number. After its edits, it renews the
    /// copy of the shapes if that is out of date.
    pub(super) fn record(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        (place, job): (usize, &Job),
        dispatches: &[Dispatch],
    ) -> u32 {
        let find = |pass| dispatches.iter().position(|dispatch| dispatch.kernel.pass == pass);
        if find(Pass::EditOptional).is_some() && job.patches.list.iter().any(|patch| patch.action == PATCH_SHAPES) {
            self.copied_shapes = None;
        }
        let (vectors, wanted) =
            (job.params.shape_vectors as usize, Some((self.buffers.version, job.params.shape_vectors)));
        match find(Pass::Count)
            .or(find(Pass::Survey))
            .or(find(Pass::FindCrossings))
            .filter(|_| std::mem::replace(&mut self.copied_shapes, wanted) != wanted && vectors > 0)
        {
            Some(after_edits) => {
                let edits = self.dispatch(encoder, place, &dispatches[..after_edits]);
                let [shapes, copy] = [Role::Shapes, Role::HalfContacts].map(|role| self.buffers.get(role));
                let [start, size] = [self.buffers.place_of_shapes(job), vectors].map(|length| (length * VECTOR) as u64);
                encoder.copy_buffer_to_buffer(shapes, 0, copy, start, size);
                edits + self.dispatch(encoder, place, &dispatches[after_edits..])
            }
            None => self.dispatch(encoder, place, dispatches),
        }
    }

    /// They share one compute pass, unless they are being timed: only timestamps between passes are portable.
    fn dispatch(&mut self, encoder: &mut wgpu::CommandEncoder, place: usize, dispatches: &[Dispatch]) -> u32 {
        let mut recorded = 0;
        for together in dispatches.chunks(if self.timer.is_some() { 1 } else { usize::MAX }) {
            let timestamp_writes = self.timer.as_mut().and_then(|timer| timer.around(together[0].kernel.pass));
            let mut recorder =
                encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: Some("shingle"), timestamp_writes });
            for dispatch in together {
                let job = (place * JOB_STRIDE) as u32;
                let [frame, substep, pass] = [1, dispatch.substep, dispatch.pass].map(|k| k * UNIFORM_STRIDE as u32);
                recorder.set_bind_group(0, &self.bindings.uniform_group, &[job, job + frame, substep, pass]);
                self.bindings.bind(&mut recorder, dispatch.kernel, &self.buffers);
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
                Task::Step { number } => {
                    // The caller's pass sees the edits, and comes before anything that uses its forces.
                    let (edit, rest) = plan.split_at(usize::from(self.force_pass.is_some()));
                    self.dispatches_per_step = 0;
                    if !edit.is_empty() {
                        self.dispatches_per_step += self.record(encoder, (place, &queued.job), edit);
                        self.record_force_pass(encoder, &queued.job, number);
                    }
                    // A step that is too much for one submit goes in several.
                    let mut work = self.work_of(queued, &rest[0]);
                    let parts: Vec<_> = (rest.chunk_by(|_, next| {
                        let more = self.work_of(queued, next);
                        let fits = work + more <= WORK_PER_SUBMIT;
                        work = if fits { work + more } else { more };
                        fits
                    }))
                    .collect();
                    for (number, part) in parts.into_iter().enumerate() {
                        if number > 0 {
                            let recorded = std::mem::replace(encoder, self.new_encoder());
                            self.send(recorded);
                        }
                        self.dispatches_per_step += self.record(encoder, (place, &queued.job), part);
                    }
                }
                Task::Read(Read::Survey(_)) => {
                    for &(role, start, size) in &stretches[place] {
                        encoder.clear_buffer(self.buffers.get(role), start as u64, Some(size as u64));
                    }
                    self.record(encoder, (place, &queued.job), &plan);
                }
                _ => drop(self.record(encoder, (place, &queued.job), &plan)),
            }
            stretches[place].iter().for_each(|&stretch| copy(encoder, self, stretch));
        }
        copy(encoder, self, (Role::Status, 0, self.buffers.size(Role::Status)));
        for counter in [offset_of!(StatusHeader, report_count), offset_of!(StatusHeader, needed_skin)] {
            encoder.clear_buffer(self.buffers.get(Role::Status), counter as u64, Some(4));
        }
    }
}
