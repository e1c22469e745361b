//! The data and constants that only the GPU backend has.

use std::mem::offset_of;

use crate::backend::Gauge;
use crate::layout::{CONTACT_STRIKES, LEVELS, Motion, POINTS, Probe, State};
use crate::space::DIMENSIONS;
use crate::tuning::SMALL_ISLAND;
use crate::wgsl::{Atomic, Wgsl, shared_constants, shared_structs};

// A small island's bodies each take one thread.
const _: () = assert!(SMALL_ISLAND <= SHORT_LIST);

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
        contact_capacity: u32,
        /// The most pairs that the device could hold.
        pair_limit: u32,
        report_capacity: u32,
        has_forces: u32,
        /// Always 0, which a shader's compiler cannot know.
        zero: u32,
        /// The longest list that the job was planned for.
        list_capacity: u32,
        /// The most hubs, likewise.
        hub_capacity: u32,
        /// The job's features, with those that only this backend has.
        features: u32,
        /// Where the half contacts' optional planes start, in vectors, and then the small islands' rows.
        means: u32,
        moments: u32,
        other_points: u32,
        last_passes: u32,
        surfaces: u32,
        kept_rows: u32,
        kept_row_capacity: u32,
        large_island_capacity: u32,
        /// Substeps in a dispatch of the small islands.
        island_substeps: u32,
        /// The half of the states that the solver leaves current.
        last_side: u32,
        /// Where the generic joints' scratch starts among the half contacts, in vectors.
        joint_scratch: u32,
        /// The same of the plane of parts, and of the copy of the shapes.
        parts: u32,
        shapes: u32,
        /// The same of what the table of materials makes of each pair, and of the planes of Hertz's law.
        mixtures: u32,
        springs: u32,
        /// A survey's gauges in each world, its keys, and the word offsets of those and of its sums.
        gauge_count: u32,
        key_count: u32,
        first_key: u32,
        first_sum: u32,
    }

    /// What the solver of small islands knows of a body.
    struct Seat {
        index: u32,
        /// Its island's first seat and size, and the passes in its first cycle and in the longest that it may take.
        first_seat: u32,
        bodies: u32,
        passes: u32,
        most_passes: u32,
        /// The first of its rows among those that are kept.
        first_kept: u32,
        /// Its island's greatest mass times size squared.
        bulk: f32,
    }

    /// What finding islands needs for each mover.
    struct IslandMember {
        /// For a root, the figures of its island. The floats are as bits, and the least as their complement.
        bodies: Atomic,
        greatest_inv_mass: Atomic,
        least_inv_mass: Atomic,
        bulk: Atomic,
        most_partners: Atomic,
        /// For a root, its island's first seat or number among the large ones.
        number: u32,
        root: u32,
        /// Its place in a small island.
        place: u32,
        /// Not this mover's, but the seat of the same number.
        seat: Seat,
    }

    struct LargeIsland {
        /// Its greatest mass times size squared.
        bulk: f32,
        /// Three sets of a restart's sums.
        sums: [Atomic; 3 * SUM_WORDS as usize],
    }

    /// The start of the status buffer.
    struct StatusHeader {
        /// The job that ran out of room, or 0.
        halted: u32,
        /// The last job that began.
        last_job: u32,
        ran_out_of_loops: u32,
        pair_count: u32,
        half_contact_count: u32,
        cached_count: u32,
        report_count: u32,
        reports_reserved: u32,
        occupied_levels: u32,
        /// The contacts of the bodies that sleep through the step.
        sleeping_count: u32,
        /// `ASLEEP` if any mover is, and `RESTLESS` if any stirs.
        present: u32,
        /// How many movers are hubs, and the longest of their lists.
        hub_count: u32,
        longest_list: u32,
        /// The bodies and half contacts of small islands, and the number of large ones.
        seat_count: u32,
        kept_row_count: u32,
        large_island_count: u32,
        /// In a world with hulls, `pair_count` before the pairs were split.
        found_count: u32,
        /// The contacts to cache, if there is not room for one at every pair.
        contact_count: u32,
        /// Whether a body left its skin, and the bits of the widest skin that this submit's steps have needed.
        strayed: u32,
        needed_skin: u32,
    }
}

impl Wgsl for Seat {
    const NAME: &'static str = "Seat";
}

impl Wgsl for [Atomic; 3 * SUM_WORDS as usize] {
    const NAME: &'static str = "array<atomic<u32>, 3 * SUM_WORDS>";
}

/// Where the reports start in the status buffer: after the header, the levels' reaches and the bounds.
/// WGSL aligns them as it does the vectors in them.
pub(super) const REPORTS_OFFSET: usize = (size_of::<StatusHeader>() + 4 * (LEVELS as usize + 2 * DIMENSIONS))
    .next_multiple_of(4 * DIMENSIONS.next_power_of_two());

shared_constants! {
    /// `grains.wesl` has two words of bits for a workgroup.
    const WORKGROUP: u32 = 64;
    const SCAN_WORKGROUP: u32 = 128;
    /// Buckets that one workgroup scans.
    const SCAN_BLOCK: u32 = 4096;
    /// `OptionalState::next_quiet` of a body that sleeps through the step.
    const SLEPT_THROUGH: f32 = -1.0;
    const QUERY_LANES: u32 = 16;
    /// What the greatest term of a survey's sum counts as.
    const SURVEY_SCALE: f32 = 4_294_967_296.0;
    const GAUGE_WORDS: u32 = size_of::<Gauge>() as u32 / 4;
    /// A dispatch of Hertz's law is told its substep as two digits in this base.
    const SUBSTEP_BASE: u32 = crate::settings::MAX_SUBSTEPS;
    const PROBE_WORDS: u32 = size_of::<Probe>() as u32 / 4;
    // Where a `Motion` has these fields, for a pass that sees it as words.
    const PREVIOUS_WORD: u32 = offset_of!(Motion, previous) as u32 / 4;
    const REMAINDER_WORD: u32 = offset_of!(Motion, remainder) as u32 / 4;
    const ROTATION_WORD: u32 = offset_of!(Motion, rotation) as u32 / 4;
    const OMEGA_WORD: u32 = offset_of!(Motion, omega) as u32 / 4;
    /// Half contacts in a list above which its mover is a hub: see `hubs.wesl`. No small island has one.
    const SHORT_LIST: u32 = 256;

    /// A restart has three sums of two words.
    const SUM_WORDS: u32 = 6;
    /// Vectors of four words that hold each of these. A twist leaves a word to spare.
    const STATE_VECTORS: u32 = size_of::<State>().div_ceil(16) as u32;
    const TWIST_VECTORS: u32 = if cfg!(dim3) { 2 } else { 1 };
    const ROW_VECTORS: u32 = if cfg!(dim3) { 3 } else { 1 };
    const POINT_VECTORS: u32 = if cfg!(dim3) { 2 } else { 1 };
    const MANIFOLD_VECTORS: u32 = (1 + POINTS) * POINT_VECTORS;
    const IMPACT_VECTORS: u32 = 2 * POINT_VECTORS;
    /// A constraint's masses, or the rest of its terms.
    const TERM_VECTORS: u32 = if cfg!(dim3) { 2 } else { 1 };
    /// Vectors of four words that a small island keeps for a half contact.
    const KEPT_VECTORS: u32 = MANIFOLD_VECTORS + 2 * TERM_VECTORS + TWIST_VECTORS + IMPACT_VECTORS + ROW_VECTORS;
    /// The same for a generic joint's setup, and for each of its two ends.
    const SETUP_VECTORS: u32 = if cfg!(dim3) { 13 } else { 6 };
    const END_VECTORS: u32 = if cfg!(dim3) { 12 } else { 6 };
    const JOINT_VECTORS: u32 = SETUP_VECTORS + 2 * END_VECTORS;
    /// Threads in a workgroup of small islands. A software adapter pays for every idle one, so it starts with few.
    const ISLAND_LANES: u32 = 128;
    const FEW_ISLAND_LANES: u32 = 8;

    // More of a half contact's flags, under the rigid law.
    /// Its pair overlapped when the step began.
    const CONTACT_OVERLAPS: u32 = 1 << 15;
    /// Its body owns the pair.
    const CONTACT_OWNED: u32 = 1 << 16;
    /// `solve_grains` has left it to `solve_rest`.
    const CONTACT_LEFT: u32 = 1 << 17;
    /// Under Hertz's law, on a list's first: `hertz_hubs` takes its mover. That law has no use for the bit's other meaning.
    const CONTACT_CROWDED: u32 = CONTACT_STRIKES;

    // Bits of `Frame::features`, above those of `Params::features`.
    /// A substep of the large islands has a sweep for its warm start and one for each pass, and not one for both.
    const SEVERAL_SWEEPS: u32 = 1 << 30;
    const WIDE_WORKGROUPS: u32 = 1 << 31;
}
