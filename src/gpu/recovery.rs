//! What the host does when a job has run out of room, and when room is no longer needed.

use super::GpuStepper;
use super::budget::LONGEST_LIST;
use super::buffers::{FEWEST_KEPT_ROWS, FEWEST_REPORTS};
use super::faults::{catching, poll};
use super::frame::{SHORT_LIST, StatusHeader};
use super::pipelines::JOBS_PER_SUBMIT;
use super::plan::IslandPace;
use super::timer::Timer;
use crate::backend::{Outcome, Patches, Skin, Task};
use crate::layout::ISLANDS;
use crate::{Error, Result};

/// Reports above which a full buffer is met with fewer steps to a submit, not with more room.
const AMPLE_REPORTS: usize = 1 << 19;
/// Submits that use little of the reports' room before it shrinks.
const QUIET_SUBMITS: u32 = 64;

fn room_for_list(header: &StatusHeader) -> u32 {
    (2 * header.longest_list).clamp(SHORT_LIST, LONGEST_LIST)
}

impl GpuStepper {
    /// Makes room for the halted job, the first of those waiting, or else drops it and names the limit.
    pub(super) fn recover(&mut self, header: &StatusHeader, jobs_before: usize) -> Result<()> {
        self.resuming = true;
        self.timer.iter_mut().for_each(Timer::restart);
        self.waiting[0].job.patches = Patches::default();
        let (pairs, reports) = (
            header.pair_count as usize + header.sleeping_count as usize,
            header.reports_reserved.max(header.report_count) as usize,
        );
        let limit =
            |what, needed: usize, limit: usize| Err(Error::Limit { what, needed: needed as u64, limit: limit as u64 });
        let (job, kept_rows) = (&self.waiting[0].job, header.kept_row_count as usize);
        let (pair_limit, pair_room) = (self.buffers.pair_limit(job, kept_rows), self.buffers.pairs_for(job));
        let hubs = header.hub_count as usize;
        let may_be_islands = self.waiting[0].is_step() && job.params.has(ISLANDS);
        let result = if pairs > pair_limit {
            limit("pairs of nearby bodies", pairs, pair_limit)
        } else if header.ran_out_of_loops != 0 && may_be_islands && self.island_pace != IslandPace::Careful {
            self.island_pace =
                if self.island_pace == IslandPace::Narrow { IslandPace::Wide } else { IslandPace::Careful };
            Ok(())
        } else if header.ran_out_of_loops != 0 {
            self.island_pace = IslandPace::usual(&self.adapter);
            limit("turns of one thread's loops, for one body or query on this software adapter,", 65_536, 65_535)
        } else if header.longest_list > LONGEST_LIST {
            limit("partners of one dynamic body on a GPU", header.longest_list as usize, LONGEST_LIST as usize)
        } else if pairs > pair_room || header.longest_list > self.list_capacity || hubs > self.buffers.hub_capacity {
            if pairs > pair_room {
                self.buffers.pair_capacity = pairs + pairs / 8;
                if pairs > self.buffers.pairs_for(job) {
                    // The small islands' room is in the way, and a later halt will say how much they need.
                    self.buffers.kept_row_capacity = 0;
                }
            }
            self.list_capacity = self.list_capacity.max(room_for_list(header));
            self.buffers.hub_capacity = self.buffers.hub_capacity.max(2 * hubs);
            Ok(())
        } else if header.strayed != 0 {
            self.skin.widen(&job.params, f32::from_bits(header.needed_skin))
        } else if kept_rows > self.buffers.kept_row_capacity {
            let ample = kept_rows + kept_rows / 2;
            self.buffers.kept_row_capacity =
                if pairs <= self.buffers.pair_limit(job, ample) { ample } else { kept_rows };
            Ok(())
        } else if header.large_island_count as usize > self.buffers.large_island_capacity {
            self.buffers.large_island_capacity = (2 * header.large_island_count).min(job.params.mover_count) as usize;
            Ok(())
        } else if (header.contact_count + header.sleeping_count) as usize > self.buffers.contacts_for(job) {
            self.buffers.caches_every_pair = true;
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
            self.skin = Skin::default();
            self.drop_first_task();
        }
        result
    }

    /// The steps after a dropped one go with it.
    fn drop_first_task(&mut self) {
        let later_steps_too = self.waiting[0].is_step();
        for (place, queued) in self.waiting.iter_mut().enumerate() {
            queued.dropped |= place == 0 || (later_steps_too && queued.is_step());
        }
    }

    /// After memory was refused, with nothing in flight: gives back all that can be made again.
    pub(super) fn release_scratch(&mut self) -> Result<()> {
        self.lean = true;
        self.staging.release();
        self.bindings.release();
        catching(&self.device, || self.buffers.release_scratch())?;
        // wgpu frees a buffer once it has seen the last submit that used it finish.
        poll(&self.device, wgpu::PollType::wait_indefinitely())
    }

    /// After memory was refused even so: drops the first job's task. Returns false if its patches alone are too much.
    /// They cannot be dropped, so every task is, and each later call tries them again.
    pub(super) fn give_up(&mut self, outcomes: &mut Vec<Outcome>) -> bool {
        let has_task = !matches!(self.waiting[0].task(), Task::Nothing);
        self.drop_first_task();
        for queued in self.waiting.iter_mut().filter(|_| !has_task) {
            outcomes.extend(match std::mem::replace(&mut queued.job.task, Task::Nothing) {
                Task::Nothing => None,
                Task::Step { .. } => Some(Outcome::StepDropped),
                Task::Read(_) => Some(Outcome::ReadDropped),
            });
        }
        // Steps that halt will grow these back to what they need.
        (self.buffers.pair_capacity, self.buffers.report_capacity, self.lean) = (0, FEWEST_REPORTS, false);
        (self.buffers.kept_row_capacity, self.buffers.caches_every_pair) = (FEWEST_KEPT_ROWS, cfg!(dim2));
        has_task
    }

    /// Plans for shorter lists and fewer hubs again, little by little, while steps have no use for them.
    pub(super) fn note_lists(&mut self, header: &StatusHeader) {
        let eased = |capacity: usize, wanted: usize| wanted.clamp(capacity - capacity.div_ceil(16), capacity);
        self.list_capacity = eased(self.list_capacity as usize, room_for_list(header) as usize) as u32;
        let hubs = &mut self.buffers.hub_capacity;
        *hubs = if self.list_capacity == SHORT_LIST { 0 } else { eased(*hubs, 4 * header.hub_count as usize) };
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
