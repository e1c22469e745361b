// The status buffer: a job's counters, the flag that halts it, and its reports.

import package::bindings::BIND_STATUS;
import package::job::{frame, params};
import package::layout::{DIMENSIONS, LEVELS, Report};

// The shaders' view of `StatusHeader`, with the reports after it.
struct Status {
    halted: atomic<u32>,
    last_job: u32,
    ran_out_of_loops: atomic<u32>,
    pair_count: atomic<u32>,
    half_contact_count: atomic<u32>,
    cached_count: atomic<u32>,
    report_count: atomic<u32>,
    reports_reserved: atomic<u32>,
    occupied_levels: atomic<u32>,
    sleeping_count: atomic<u32>,
    present: atomic<u32>,
    hub_count: atomic<u32>,
    longest_list: atomic<u32>,
    seat_count: atomic<u32>,
    kept_row_count: atomic<u32>,
    large_island_count: atomic<u32>,
    found_count: atomic<u32>,
    contact_count: atomic<u32>,
    strayed: atomic<u32>,
    needed_skin: atomic<u32>,
    // Bits of each level's greatest reach. Positive floats order as their bits do.
    reaches: array<atomic<u32>, LEVELS>,
    // The greatest of the movers' negated coordinates and then of those themselves, as `ordered` gives them.
    // Only queries fill these in.
    bounds: array<atomic<u32>, 2 * DIMENSIONS>,
    reports: array<Report>,
}

@group(1) @binding(BIND_STATUS) var<storage, read_write> status: Status;

// Once a job runs out of room, no pass does anything until the host has grown the buffer and sent it again.
fn halted() -> bool {
    return atomicLoad(&status.halted) != 0u;
}

// For a pass that may itself halt, and has to finish counting what it needs.
fn halted_earlier() -> bool {
    let job = atomicLoad(&status.halted);
    return job != 0u && job != params.job;
}

// For such a pass that comes after the lists: whether it is not they that ran out of room.
fn are_lists_built() -> bool {
    return atomicLoad(&status.pair_count) + atomicLoad(&status.sleeping_count) <= frame.pair_capacity
        && atomicLoad(&status.longest_list) <= frame.list_capacity
        && atomicLoad(&status.hub_count) <= frame.hub_capacity
        && atomicLoad(&status.ran_out_of_loops) == 0u;
}

fn halt() {
    atomicStore(&status.halted, params.job);
}

// Software Vulkan cuts every loop short once a thread has made 65,535 iterations. This turns that into an error.
fn check_loops() {
    var turns = frame.zero;
    while turns < 2u {
        turns += 1u;
    }
    if turns < 2u + frame.zero {
        atomicStore(&status.ran_out_of_loops, 1u);
        halt();
    }
}

// A watched pair gives two reports at most: a contact and a hit, or one for each of two sensors.
fn reserve_reports(pairs: u32) {
    if pairs > 0u && atomicAdd(&status.reports_reserved, 2u * pairs) + 2u * pairs > frame.report_capacity {
        halt();
    }
}

fn send(report: Report) {
    let place = atomicAdd(&status.report_count, 1u);
    if place < frame.report_capacity {
        status.reports[place] = report;
    } else {
        halt();
    }
}
