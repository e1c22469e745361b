//! Moves jobs along: from waiting, into flight, and back as outcomes or to be sent again.

use std::sync::Arc;

use super::buffers::Role;
use super::flight::Flight;
use super::{GpuStepper, Queued, catching};
use crate::backend::{Outcome, Task, substep_bytes};
use crate::{Error, Result};

/// Substeps of one body in a submit: a fraction of a second on the slowest hardware, well short of a driver's reset.
const WORK_PER_SUBMIT: usize = 16 << 20;
const UPLOAD_PER_SUBMIT: usize = 16 << 20;

impl GpuStepper {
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
        self.encode(&mut encoder, &jobs, &stretches, &staging);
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

    pub(super) fn run(&mut self, leaving: usize, outcomes: &mut Vec<Outcome>) -> Result<()> {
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
