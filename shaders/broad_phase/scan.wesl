// Turns the buckets' counts into running totals, in two dispatches since workgroups cannot wait for each other:
// `sum_blocks` totals each block, and `scan_blocks` adds the earlier blocks' totals to a scan of its own.
// The array holds the table, then the number of movers, then the blocks' totals. A halted job's scan is harmless.

import package::buffers::starts;
import package::frame::{SCAN_BLOCK, SCAN_WORKGROUP};
import package::job::{Thread, group_index, params};
import package::worlds::bucket_count;

const RUN = SCAN_BLOCK / SCAN_WORKGROUP;

var<workgroup> partial: array<vec2u, SCAN_WORKGROUP>;

// Each lane's value plus those of the lanes before it. `partial` is left holding them all.
fn scan_lanes(lane: u32, value: vec2u) -> vec2u {
    var total = value;
    partial[lane] = total;
    for (var gap = 1u; gap < SCAN_WORKGROUP; gap *= 2u) {
        workgroupBarrier();
        if lane >= gap {
            total += partial[lane - gap];
        }
        workgroupBarrier();
        partial[lane] = total;
    }
    workgroupBarrier();
    return total;
}

fn sum_of_run(first: u32, table: u32) -> u32 {
    var sum = 0u;
    for (var bucket = first; bucket < min(first + RUN, table); bucket++) {
        sum += starts[bucket];
    }
    return sum;
}

@compute @workgroup_size(SCAN_WORKGROUP)
fn sum_blocks(thread: Thread) {
    let table = bucket_count();
    let block = group_index(thread);
    let total = scan_lanes(thread.lane, vec2u(sum_of_run(block * SCAN_BLOCK + thread.lane * RUN, table), 0u));
    if thread.lane == SCAN_WORKGROUP - 1u && block * SCAN_BLOCK < table {
        starts[table + 1u + block] = total.x;
    }
}

@compute @workgroup_size(SCAN_WORKGROUP)
fn scan_blocks(thread: Thread) {
    let table = bucket_count();
    let block = group_index(thread);
    let first = block * SCAN_BLOCK + thread.lane * RUN;
    let own = sum_of_run(first, table);
    var earlier_blocks = 0u;
    for (var other = thread.lane; other < block && block * SCAN_BLOCK < table; other += SCAN_WORKGROUP) {
        earlier_blocks += starts[table + 1u + other];
    }
    var total = scan_lanes(thread.lane, vec2u(own, earlier_blocks)).x - own;
    total += partial[SCAN_WORKGROUP - 1u].y;
    for (var bucket = first; bucket < min(first + RUN, table); bucket++) {
        total += starts[bucket];
        starts[bucket] = total;
    }
    if first == 0u {
        starts[table] = params.mover_count;
    }
}
