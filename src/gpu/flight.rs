//! A submitted batch of jobs, and the reading of what it sends back.

use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, pod_read_unaligned};

use super::Queued;
use super::buffers::Role;
use super::encode::{Stretch, reads_one_by_one};
use super::faults::{allocate, lost};
use super::frame::{REPORTS_OFFSET, StatusHeader};
use crate::backend::{Answer, Outcome, Read, Task};
use crate::layout::Report;
use crate::{Error, Result};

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

    pub fn map(&self) {
        for Part { buffer, size, mapped } in &self.parts {
            let mapped = Arc::clone(mapped);
            buffer.map_async(wgpu::MapMode::Read, ..*size, move |result| drop(mapped.set(result)));
        }
    }

    pub fn has_arrived(&self) -> bool {
        self.parts.iter().all(|part| part.mapped.get().is_some())
    }

    fn views(&self) -> Result<Vec<wgpu::BufferView>> {
        let view = |part: &Part| match part.mapped.get() {
            Some(Err(error)) => Err(lost(error)),
            _ => part.buffer.get_mapped_range(..part.size).map_err(lost),
        };
        self.parts.iter().map(view).collect()
    }
}

pub(super) struct Flight {
    pub jobs: Vec<Queued>,
    /// What each job reads back. The status follows these in the readback.
    pub stretches: Vec<Vec<Stretch>>,
    pub readback: Readback,
    pub submission: wgpu::SubmissionIndex,
}

/// Appends the whole elements in `bytes`, which need not be aligned.
fn append<T: Pod>(array: &mut Vec<T>, bytes: &[u8]) {
    let whole = &bytes[..bytes.len() - bytes.len() % size_of::<T>()];
    match bytemuck::try_cast_slice(whole) {
        Ok(elements) => array.extend_from_slice(elements),
        Err(_) => array.extend(whole.chunks_exact(size_of::<T>()).map(pod_read_unaligned::<T>)),
    }
}

impl Flight {
    /// Pushes the outcomes of the jobs that finished, and leaves the others in `jobs`.
    pub fn land(&mut self, outcomes: &mut Vec<Outcome>) -> Result<StatusHeader> {
        let views = self.readback.views()?;
        let mut reads = self.readback.places.iter().map(|&(part, offset)| &views[part][offset as usize..]);
        let status = reads.next_back().unwrap_or_default();
        let header: StatusHeader = pod_read_unaligned(&status[..size_of::<StatusHeader>()]);
        let position = |id| self.jobs.iter().position(|queued| queued.job.params.job == id);
        let finished = match position(header.halted) {
            Some(halted) => halted,
            None if position(header.last_job) == Some(self.jobs.len() - 1) => self.jobs.len(),
            None => return Err(Error::Device("it did not run the work that it was given".to_owned())),
        };

        let mut sent: Vec<Report> = Vec::new();
        let room = &status[REPORTS_OFFSET..];
        append(&mut sent, &room[..room.len().min(header.report_count as usize * size_of::<Report>())]);
        // Jobs run one after another, so each one's reports lie together.
        let mut by_job = sent.chunk_by(|a, b| a.job == b.job).peekable();
        for (Queued { job, dropped }, stretches) in self.jobs.drain(..finished).zip(&self.stretches) {
            let reports = by_job.next_if(|reports| reports[0].job == job.params.job).unwrap_or_default().to_vec();
            let mut answer = Answer { reports, ..Answer::default() };
            for (&(role, _, size), bytes) in stretches.iter().zip(&mut reads) {
                let bytes = &bytes[..size];
                match role {
                    Role::Motions => append(&mut answer.motions, bytes),
                    Role::Extras => append(&mut answer.extras, bytes),
                    Role::Ties => append(&mut answer.ties, bytes),
                    Role::Extents => append(&mut answer.history.extents, bytes),
                    _ => append(&mut answer.history.records, bytes),
                }
            }
            outcomes.extend(match job.task {
                Task::Nothing => None,
                Task::Step { .. } => {
                    Some(if dropped { Outcome::StepDropped } else { Outcome::Stepped(answer.reports) })
                }
                Task::Read(_) if dropped => Some(Outcome::ReadDropped),
                Task::Read(Read::Some(slots)) if !reads_one_by_one(&slots) => {
                    let motions = slots.iter().map(|&slot| answer.motions[slot as usize]).collect();
                    Some(Outcome::Answered(Answer { motions, ..answer }))
                }
                Task::Read(_) => Some(Outcome::Answered(answer)),
            });
        }
        Ok(header)
    }
}
