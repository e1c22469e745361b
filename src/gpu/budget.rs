//! How much work goes into one submit. A driver resets a GPU that one submit holds for about two seconds.

use super::frame::SHORT_LIST;
use super::{GpuStepper, Queued};
use crate::backend::Task;

/// Visits to a mover or an entry in one submit: under half a second at the 20 GB/s of a slow integrated GPU.
pub(super) const WORK_PER_SUBMIT: u64 = 1 << 28;
/// The visits that a whole GPU makes while one thread deals with one entry in the worst case, that of a crowd.
const WORK_PER_SERIAL_VISIT: u64 = 8192;
/// The same for one node of the tree.
const WORK_PER_NODE: u64 = 1024;
/// The longest list that is solved. One thread walks it, in a dispatch that cannot be split.
pub(super) const LONGEST_LIST: u32 = 1 << 18;
/// A step's dispatches besides its substeps, about.
const OTHER_DISPATCHES: u64 = 13;

impl GpuStepper {
    /// The most work in one of a job's dispatches. It goes by capacities, since a step that passes one is halted.
    pub(super) fn work_per_dispatch(&self, queued: &Queued) -> u64 {
        let (params, Task::Step { .. }) = (&queued.job.params, queued.task()) else { return 0 };
        let entries = 2 * (self.buffers.pairs_for(&queued.job) as u64 + u64::from(params.joint_count));
        let serial = self.list_capacity.max(queued.job.longest_chain) - SHORT_LIST;
        u64::from(params.mover_count) + entries + u64::from(serial) * WORK_PER_SERIAL_VISIT
    }

    pub(super) fn work(&self, queued: &Queued) -> u64 {
        let Task::Step { substeps, .. } = queued.job.task else { return 0 };
        // A body as large as the level walks the whole tree of statics, even if it pairs with none.
        let walk = u64::from(queued.job.params.node_count) * WORK_PER_NODE;
        self.work_per_dispatch(queued) * (u64::from(substeps) + OTHER_DISPATCHES) + walk
    }
}
