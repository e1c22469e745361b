//! The data and constants that only the GPU backend has.

use crate::layout::LEVELS;
use crate::wgsl::{shared_constants, shared_structs};

shared_structs! {
    /// Where a job's input lies and how much room its output has.
    struct Frame {
        /// Word offsets into the upload buffer.
        first_patch: u32,
        patch_count: u32,
        first_word: u32,
        first_probe: u32,
        probe_count: u32,
        pair_capacity: u32,
        /// The most pairs that the device could hold.
        pair_limit: u32,
        report_capacity: u32,
        has_forces: u32,
        last_substep: u32,
        /// Always 0, which a shader's compiler cannot know.
        zero: u32,
        /// The longest list that the job was planned for.
        list_capacity: u32,
    }

    /// The start of the status buffer.
    struct StatusHeader {
        /// The job that ran out of room, or 0.
        halted: u32,
        /// The last job that began.
        last_job: u32,
        ran_out_of_loops: u32,
        pair_count: u32,
        entry_count: u32,
        record_count: u32,
        report_count: u32,
        reports_reserved: u32,
        occupied_levels: u32,
        /// The records of the bodies that sleep through the step.
        kept_count: u32,
        /// `ASLEEP` if any mover is, and `RESTLESS` if any stirs.
        present: u32,
        /// How many lists are longer than `SHORT_LIST`, and the longest of those.
        long_list_count: u32,
        longest_list: u32,
        unused: u32,
    }
}

/// Where the reports start in the status buffer: after the header, the levels' reaches and the bounds.
pub(super) const REPORTS_OFFSET: usize = size_of::<StatusHeader>() + 4 * (LEVELS as usize + 4);

shared_constants! {
    const WORKGROUP: u32 = 64;
    const SCAN_WORKGROUP: u32 = 128;
    /// Buckets that one workgroup scans.
    const SCAN_BLOCK: u32 = 4096;
    /// `OptionalState::next_quiet` of a body that sleeps through the step.
    const SLEPT_THROUGH: f32 = -1.0;
    const QUERY_LANES: u32 = 16;
    /// Entries in a list above which its keys are sorted, and not each compared with all.
    const SHORT_LIST: u32 = 256;
    /// Entries in a list above which the solve checks that its loops ran to their ends.
    const LONG_LIST: u32 = 1024;
}
