//! A world in which nothing is awake takes no dispatches, until something is done to it.

use super::frame::StatusHeader;
use super::{GpuStepper, Queued};
use crate::backend::{Job, Task};
use crate::layout::{DISTURBED, Params, RESTLESS, SLEEPS};

/// An *epoch* is a run of jobs, after the first of which nothing is edited, pushed or set.
#[derive(Default)]
pub(super) struct Rest {
    epoch: u64,
    /// Of the latest step, without its job.
    params: Params,
    /// The epoch in which a step found all at rest. Its later steps would find the same.
    resting_epoch: Option<u64>,
}

impl Rest {
    /// The epoch of the next job.
    pub fn epoch_of(&mut self, job: &Job) -> u64 {
        let before = self.params;
        if matches!(job.task, Task::Step { .. }) {
            self.params = Params { job: 0, ..job.params };
        }
        let is_set = bytemuck::bytes_of(&before) != bytemuck::bytes_of(&self.params);
        self.epoch += u64::from(is_set || !job.patches.list.is_empty());
        self.epoch
    }

    /// Jobs are about to run with a force pass, which may push anything.
    pub fn disturb(&mut self) {
        (self.epoch, self.resting_epoch) = (self.epoch + 1, None);
    }

    /// After a step that ended its submit. A sleeper's watched contacts and sensors are reported in every step.
    pub fn note(&mut self, epoch: u64, params: &Params, header: &StatusHeader) {
        if params.has(SLEEPS) && !params.has(DISTURBED) && header.present & RESTLESS == 0 && header.report_count == 0 {
            self.resting_epoch = Some(epoch);
        }
    }
}

impl GpuStepper {
    /// Whether it is a step that would change nothing.
    pub(super) fn is_idle(&self, queued: &Queued) -> bool {
        queued.is_step() && self.rest.resting_epoch == Some(queued.epoch)
    }
}
