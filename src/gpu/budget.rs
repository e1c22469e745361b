//! How much work goes into one submit. A driver resets a GPU that one submit holds for about two seconds.

use super::frame::SHORT_LIST;
use super::passes::Pass;
use super::plan::{Dispatch, sweeps_of};
use super::{GpuStepper, Queued};
use crate::backend::Task;
use crate::layout::{HAS_GENERIC_JOINTS, HERTZ, ISLANDS, Params};
use crate::tuning::{LONGEST_CYCLE, MOST_PASSES, PLAIN_PASSES, SHARING_ROUNDS};

/// Visits to a mover or a row in one submit: under half a second at the 20 GB/s of a slow integrated GPU.
pub(super) const WORK_PER_SUBMIT: u64 = 1 << 28;
/// The visits that a whole GPU makes while one thread deals with one row in the worst case, that of a crowd.
const WORK_PER_SERIAL_VISIT: u64 = 8192;
/// The same for one node of the tree.
const WORK_PER_NODE: u64 = 1024;
/// The least that a dispatch of Hertz's law counts for. A step may have thousands, and each takes time and memory to record.
const WORK_PER_SUBSTEP: u64 = 1 << 16;
/// The longest list that is solved. At worst its lanes take turns, in a dispatch that cannot be split.
pub(super) const LONGEST_LIST: u32 = 1 << 18;
/// A step's dispatches besides its sweeps, about.
const OTHER_DISPATCHES: u64 = 17;
/// The most sweeps in a substep of a small island, with one cycle of passes.
const SMALL_SWEEPS: u64 = (MOST_PASSES + PLAIN_PASSES + SHARING_ROUNDS + 6) as u64;
/// The most in its further cycles. Those end a landing, so they are counted once a step.
const LANDING_SWEEPS: u64 = (2 * LONGEST_CYCLE * MOST_PASSES) as u64;

/// A generic joint's end moves the bytes of about three rows.
fn joint_rows(params: &Params) -> u64 {
    2 * u64::from(params.joint_count) * if params.has(HAS_GENERIC_JOINTS) { 3 } else { 1 }
}

impl GpuStepper {
    /// The most work in one of a job's dispatches. It goes by capacities, since a step that passes one is halted.
    fn work_per_dispatch(&self, queued: &Queued) -> u64 {
        let (params, Task::Step { .. }) = (&queued.job.params, queued.task()) else { return 0 };
        let rows = 2 * self.buffers.pairs_for(&queued.job) as u64 + joint_rows(params);
        let serial = self.list_capacity.max(queued.job.longest_chain) - SHORT_LIST;
        let work = u64::from(params.mover_count) + rows + u64::from(serial) * WORK_PER_SERIAL_VISIT;
        if params.has(HERTZ) { work.max(WORK_PER_SUBSTEP) } else { work }
    }

    /// The most work in this many substeps of the small islands, from `first` on.
    fn work_in_small_islands(&self, queued: &Queued, first: u32, substeps: u32) -> u64 {
        let rows = self.buffers.kept_row_capacity as u64 + joint_rows(&queued.job.params);
        let sweeps = SMALL_SWEEPS * u64::from(substeps) + if first == 0 { LANDING_SWEEPS } else { 0 };
        if queued.job.params.has(ISLANDS) { sweeps * rows } else { 0 }
    }

    pub(super) fn work_of(&self, queued: &Queued, dispatch: &Dispatch) -> u64 {
        match dispatch.kernel.pass {
            Pass::SolveSmallIslands => {
                self.work_in_small_islands(queued, dispatch.substep, self.island_pace.substeps())
            }
            // The two together are one sweep.
            Pass::SolveGrains | Pass::SolveRest => self.work_per_dispatch(queued) / 2,
            // The dispatch before it has counted the longest list.
            Pass::SolveHubs => 0,
            Pass::HertzHubs => WORK_PER_SUBSTEP,
            _ => self.work_per_dispatch(queued),
        }
    }

    pub(super) fn work(&self, queued: &Queued) -> u64 {
        let (params, Task::Step { .. }) = (&queued.job.params, &queued.job.task) else { return 0 };
        if self.is_idle(queued) {
            return 0;
        }
        // A body as large as the level walks the whole tree of statics, even if it pairs with none.
        let walk = u64::from(params.node_count / params.world_count) * WORK_PER_NODE;
        let small = self.work_in_small_islands(queued, 0, params.substeps);
        self.work_per_dispatch(queued) * (sweeps_of(params).count() as u64 + OTHER_DISPATCHES) + small + walk
    }
}
