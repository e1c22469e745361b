//! The submit loop. It moves jobs from waiting to the device, and back as outcomes or to be sent again.

use super::budget::WORK_PER_SUBMIT;
use super::buffers::Role;
use super::faults::{catching, poll};
use super::submission::Submission;
use super::{CAN_BLOCK, GpuStepper, Queued};
use crate::backend::{Outcome, Task, substep_bytes};
use crate::{Error, Result, memory};

const UPLOAD_PER_SUBMIT: usize = 16 << 20;
/// The host's memory that a read may take, as a multiple of its answer, while that is made into what was asked for.
/// In 3D a contact doubles as it is made whole.
const COPIES_OF_AN_ANSWER: usize = if cfg!(dim3) { 3 } else { 2 };
const PAGE: usize = 4096;

impl GpuStepper {
    /// Takes as many waiting jobs as belong in one submit. A read ends it, so that its answer is not held up.
    fn next_batch(&mut self) -> Vec<Queued> {
        let (mut count, mut work, mut upload) = (0, 0, 0);
        for next in self.waiting.iter().take(if self.lean { 1 } else { self.jobs_per_submit }) {
            (work, upload) = (work + self.work(next), upload + next.upload_bytes());
            if count > 0 && (work > WORK_PER_SUBMIT || upload > UPLOAD_PER_SUBMIT) {
                break;
            }
            count += 1;
            if matches!(next.job.task, Task::Read(_)) {
                break;
            }
        }
        self.waiting.drain(..count).collect()
    }

    /// Sends the next batch. If memory is refused, its jobs go on waiting.
    fn launch(&mut self) -> Result<()> {
        if self.force_pass.is_some() {
            self.rest.disturb();
        }
        let (jobs, mut encoder) = (self.next_batch(), self.new_encoder());
        let takes_step = |queued: &Queued| queued.is_step() && !queued.dropped && !self.is_idle(queued);
        let (steps, ends_in_step) =
            (jobs.iter().filter(|queued| takes_step(queued)).count(), jobs.last().is_some_and(takes_step));
        self.cached_count = self.cached_count.filter(|_| steps == 0);
        let room = self.make_room(&mut encoder, &jobs).and_then(|()| {
            let stretches: Vec<_> = jobs.iter().map(|queued| self.stretches(queued)).collect();
            let mut all = stretches.concat();
            memory::check("a read", all.iter().map(|stretch| stretch.2 / PAGE).sum(), COPIES_OF_AN_ANSWER * PAGE)?;
            all.push((Role::Status, 0, self.buffers.size(Role::Status)));
            Ok((stretches, self.staging.lay_out(&self.device, &all, self.submits)?))
        });
        match room {
            Ok((stretches, readback)) => {
                self.upload(&jobs);
                self.encode(&mut encoder, &jobs, &stretches, &readback);
                let index = self.send(encoder);
                readback.map();
                self.in_flight.push_back(Submission { jobs, stretches, steps, ends_in_step, readback, index });
                self.lean = false;
                Ok(())
            }
            Err(shortage) => {
                // The buffers that did grow still need their content.
                self.send(encoder);
                jobs.into_iter().rev().for_each(|queued| self.waiting.push_front(queued));
                Err(shortage)
            }
        }
    }

    /// The outer error is the device's, and the inner one a lack of memory.
    fn launch_waiting(&mut self) -> Result<Result<()>> {
        let (device, version, mut launched) = (self.device.clone(), self.buffers.public_version, Ok(()));
        while !self.waiting.is_empty() && launched.is_ok() {
            launched = catching(&device, || self.launch())?;
        }
        // The edits that filled a world are a one-off, and their room would double its memory.
        if self.buffers.public_version != version {
            catching(&device, || self.buffers.release(Role::Upload))?;
        }
        Ok(launched)
    }

    /// Launches what waits and finishes what has arrived, until at most `leaving` submits are in flight.
    /// The outer error is the device's, and the inner one a limit.
    fn submit_loop(&mut self, leaving: usize, outcomes: &mut Vec<Outcome>) -> Result<Result<()>> {
        let mut within_limits = Ok(());
        loop {
            let launched = self.launch_waiting()?;
            // An error comes with the outcomes of the jobs that it drops, so that the count of steps is right at once.
            let must_wait =
                self.in_flight.len() > leaving || launched.is_err() || (within_limits.is_err() && CAN_BLOCK);
            let Some(oldest) = self.in_flight.front() else {
                let Err(shortage) = launched else { return Ok(within_limits) };
                if !self.lean {
                    self.release_scratch()?;
                    continue;
                }
                within_limits = within_limits.and(Err(shortage));
                if self.give_up(outcomes) {
                    continue;
                }
                return Ok(within_limits);
            };
            if !oldest.readback.has_arrived() {
                let wait = wgpu::PollType::Wait { submission_index: Some(oldest.index.clone()), timeout: None };
                poll(&self.device, if must_wait { wait } else { wgpu::PollType::Poll })?;
            }
            let Some(mut submission) = self.in_flight.pop_front_if(|oldest| oldest.readback.has_arrived()) else {
                if !must_wait {
                    return Ok(within_limits);
                }
                // Another thread that polls the same device is about to deliver it.
                std::thread::yield_now();
                continue;
            };
            let launched = submission.jobs.len();
            let last_step =
                submission.jobs.last().filter(|_| submission.ends_in_step).map(|last| (last.epoch, last.job.params));
            let header = submission.finish(outcomes)?;
            catching(&self.device, || self.staging.give_back(submission.readback, self.submits))?;
            if submission.jobs.is_empty() {
                if let Some((epoch, params)) = last_step {
                    self.substep_bytes = substep_bytes(params.mover_count as usize, header.half_contact_count as usize);
                    self.note_lists(&header);
                    self.rest.note(epoch, &params, &header);
                    let is_latest = self.in_flight.iter().all(|later| later.steps == 0);
                    self.cached_count = is_latest.then_some(header.cached_count as usize);
                }
                self.skin.follow(f32::from_bits(header.needed_skin), submission.steps);
                self.note_use(&header);
            } else {
                let jobs_before = launched - submission.jobs.len();
                let later = self.in_flight.drain(..).flat_map(|later| later.jobs);
                self.waiting = submission.jobs.into_iter().chain(later).chain(self.waiting.drain(..)).collect();
                within_limits = within_limits.and(self.recover(&header, jobs_before));
            }
        }
    }

    pub(super) fn run(&mut self, leaving: usize, outcomes: &mut Vec<Outcome>) -> Result<()> {
        if self.failure.is_none() {
            match self.submit_loop(leaving, outcomes) {
                Ok(within_limits) => return within_limits,
                Err(Error::Device(why)) => self.failure = Some(why),
                Err(other) => return Err(other),
            }
        }
        self.waiting.clear();
        self.in_flight.clear();
        Err(Error::Device(self.failure.clone().unwrap_or_default()))
    }
}
