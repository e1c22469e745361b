//! A submitted batch of jobs, and the reading of what it sends back.

use bytemuck::{Pod, pod_read_unaligned};

use super::Queued;
use super::buffers::Role;
use super::encode::{Stretch, reads_one_by_one};
use super::frame::{REPORTS_OFFSET, StatusHeader};
use super::readback::Readback;
use crate::backend::{Answer, Outcome, Read, Task};
use crate::layout::Report;
use crate::layout::stored::whole;
use crate::{Error, Result};

pub(super) struct Submission {
    pub jobs: Vec<Queued>,
    /// What each job reads back. The status follows these in the readback.
    pub stretches: Vec<Vec<Stretch>>,
    /// How many of the jobs take a step, and whether the last does. Only then is the status a step's.
    pub steps: usize,
    pub ends_in_step: bool,
    pub readback: Readback,
    pub index: wgpu::SubmissionIndex,
}

/// Appends the whole elements in `bytes`, which need not be aligned.
fn append<T: Pod>(array: &mut Vec<T>, bytes: &[u8]) {
    let whole = &bytes[..bytes.len() - bytes.len() % size_of::<T>()];
    match bytemuck::try_cast_slice(whole) {
        Ok(elements) => array.extend_from_slice(elements),
        Err(_) => array.extend(whole.chunks_exact(size_of::<T>()).map(pod_read_unaligned::<T>)),
    }
}

impl Submission {
    /// Pushes the outcomes of the jobs that finished, and leaves the others in `jobs`.
    pub fn finish(&mut self, outcomes: &mut Vec<Outcome>) -> Result<StatusHeader> {
        let views = self.readback.views()?;
        let mut reads = self.readback.bytes(&views);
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
        for (Queued { job, dropped, .. }, stretches) in self.jobs.drain(..finished).zip(&self.stretches) {
            let reports = by_job.next_if(|reports| reports[0].job == job.params.job).unwrap_or_default().to_vec();
            let mut answer = Answer { reports, ..Answer::default() };
            for (&(role, _, size), bytes) in stretches.iter().zip(&mut reads) {
                let bytes = &bytes[..size];
                match role {
                    Role::Motions => append(&mut answer.motions, bytes),
                    Role::OptionalStates => append(&mut answer.optional_states, bytes),
                    Role::Joints => append(&mut answer.joints, bytes),
                    Role::GenericJoints => append(&mut answer.generic_joints, bytes),
                    Role::Sums => answer.sums = super::survey::sums_in(bytes),
                    Role::Extents => append(&mut answer.history.extents, bytes),
                    _ => {
                        let mut stored = Vec::new();
                        append(&mut stored, bytes);
                        answer.history.records = whole(&mut answer.history.extents, stored);
                    }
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
