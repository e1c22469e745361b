// The sums from which each large island's restart is worked out, as the sweeps add to them.

import package::buffers::large_islands;
import package::frame::SUM_WORDS;
import package::job::{dispatch_pass, dispatch_substep};
import package::layout::NONE;
import package::math::long::{Long, float_of, high_word_with_carry};
import package::solver::restart::{Sums, cut_of};

// The island whose sums this workgroup adds up before it goes to the shared ones, plus 1, and those sums.
var<workgroup> common_island: atomic<u32>;
var<workgroup> common_sums: array<atomic<u32>, SUM_WORDS>;

// The first word of a substep's sums. There are three sets: one is read, one is added to, and one is cleared.
fn sums_for(substep: u32) -> u32 {
    return substep % 3u * SUM_WORDS;
}

fn island_sum(island: u32, word: u32) -> Long {
    return Long(atomicLoad(&large_islands[island].sums[word]), atomicLoad(&large_islands[island].sums[word + 1u]));
}

// While a large island flows, its many small collisions would set the cut, and take away the load that holds it up. So
// it restarts only if d stores more energy than its motion has.
fn cut_of_large_island(island: u32) -> f32 {
    let first = sums_for(dispatch_substep);
    return select(0.0, cut_of(island_sum(island, first), island_sum(island, first + 2u)), float_of(island_sum(island, first + 4u)) > 0.0);
}

fn add_to_island(island: u32, word: u32, value: Long) {
    let place = sums_for(dispatch_substep + dispatch_pass) + word;
    let before = atomicAdd(&large_islands[island].sums[place], value.x);
    atomicAdd(&large_islands[island].sums[place + 1u], high_word_with_carry(value, before));
}

fn add_to_sum(island: u32, word: u32, value: Long) {
    if island + 1u == atomicLoad(&common_island) {
        let before = atomicAdd(&common_sums[word], value.x);
        atomicAdd(&common_sums[word + 1u], high_word_with_carry(value, before));
    } else {
        add_to_island(island, word, value);
    }
}

// Neighbours are mostly of one island, whose sums would otherwise take every thread's atomics in turn.
fn add_sums(lane: u32, island: u32, sums: Sums) {
    if lane < SUM_WORDS {
        atomicStore(&common_sums[lane], 0u);
        atomicStore(&common_island, 0u);
    }
    workgroupBarrier();
    atomicMax(&common_island, island + 1u);
    workgroupBarrier();
    if island != NONE {
        add_to_sum(island, 0u, sums.slope);
        add_to_sum(island, 2u, sums.curvature);
        add_to_sum(island, 4u, sums.surplus);
    }
    workgroupBarrier();
    if 2u * lane < SUM_WORDS && atomicLoad(&common_island) != 0u {
        let value = Long(atomicLoad(&common_sums[2u * lane]), atomicLoad(&common_sums[2u * lane + 1u]));
        add_to_island(atomicLoad(&common_island) - 1u, 2u * lane, value);
    }
}

fn clear_stale_sums(island: u32) {
    for (var word = 0u; word < SUM_WORDS; word++) {
        atomicStore(&large_islands[island].sums[sums_for(dispatch_substep + 2u) + word], 0u);
    }
}

// For one of a few bodies that lie far apart.
fn add_sums_alone(island: u32, sums: Sums) {
    if island != NONE {
        add_to_island(island, 0u, sums.slope);
        add_to_island(island, 2u, sums.curvature);
        add_to_island(island, 4u, sums.surplus);
    }
}
