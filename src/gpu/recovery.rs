//! What the host does when a job has run out of room, and when room is no longer needed.

use super::buffers::FEWEST_REPORTS;
use super::frame::StatusHeader;
use super::pipelines::JOBS_PER_SUBMIT;
use super::timer::Timer;
use super::{GpuStepper, Queued};
use crate::backend::{Patches, Task};
use crate::{Error, Result};

/// Reports above which a full buffer is met with fewer steps to a submit, not with more room.
const AMPLE_REPORTS: usize = 1 << 19;
/// Submits that use little of the reports' room before it shrinks.
const QUIET_SUBMITS: u32 = 64;

impl GpuStepper {
    /// Makes room for the halted job, the first of those waiting, or else drops it and names the limit.
    pub(super) fn recover(&mut self, header: &StatusHeader, jobs_before: usize) -> Result<()> {
        self.resuming = true;
        self.timer.iter_mut().for_each(Timer::restart);
        self.waiting[0].job.patches = Patches::default();
        let (pairs, reports) = (
            header.pair_count as usize + header.kept_count as usize,
            header.reports_reserved.max(header.report_count) as usize,
        );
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
    pub(super) fn note_use(&mut self, header: &StatusHeader) {
        let used = header.reports_reserved.max(header.report_count) as usize;
        self.quiet_submits = if 8 * used < self.buffers.report_capacity { self.quiet_submits + 1 } else { 0 };
        if self.quiet_submits >= QUIET_SUBMITS {
            (self.quiet_submits, self.jobs_per_submit) = (0, JOBS_PER_SUBMIT);
            self.buffers.report_capacity = FEWEST_REPORTS.max(self.buffers.report_capacity / 4);
        }
    }
}
