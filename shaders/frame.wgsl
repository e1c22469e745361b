// What every pass starts with: the job's constants, its place in the dispatch, and the status that can halt it.
// The structs and constants of `layout.rs`, `tuning.rs` and `gpu/frame.rs` are spelled out ahead of this file.

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<uniform> frame: Frame;

// The shaders' view of `StatusHeader`, with the reports after it.
struct Status {
    halted: atomic<u32>,
    last_job: u32,
    ran_out_of_loops: atomic<u32>,
    pair_count: atomic<u32>,
    entry_count: atomic<u32>,
    record_count: atomic<u32>,
    report_count: atomic<u32>,
    reports_reserved: atomic<u32>,
    occupied_levels: atomic<u32>,
    kept_count: atomic<u32>,
    present: atomic<u32>,
    long_list_count: atomic<u32>,
    longest_list: atomic<u32>,
    unused: u32,
    // Bits of each level's greatest reach. Positive floats order as their bits do.
    reaches: array<atomic<u32>, LEVELS>,
    // The greatest −x, −y, x and y of any mover, as `ordered` gives them. Only queries fill these in.
    bounds: array<atomic<u32>, 4>,
    reports: array<Report>,
}

@group(1) @binding(BIND_STATUS) var<storage, read_write> status: Status;

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

// A dispatch past the limit of one dimension spills into the others.
fn group_index(thread: Thread) -> u32 {
    return (thread.group.z * thread.groups.y + thread.group.y) * thread.groups.x + thread.group.x;
}

fn thread_index(thread: Thread) -> u32 {
    return group_index(thread) * WORKGROUP + thread.lane;
}

// Once a job runs out of room, no pass does anything until the host has grown the buffer and sent it again.
fn halted() -> bool {
    return atomicLoad(&status.halted) != 0u;
}

// For a pass that may itself halt, and has to finish counting what it needs.
fn halted_earlier() -> bool {
    let job = atomicLoad(&status.halted);
    return job != 0u && job != params.job;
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

fn send(report: Report) {
    let place = atomicAdd(&status.report_count, 1u);
    if place < frame.report_capacity {
        status.reports[place] = report;
    } else {
        halt();
    }
}

// A float as an integer in the same order, for `atomicMax`.
fn ordered(value: f32) -> u32 {
    let bits = bitcast<u32>(value);
    return select(bits | 0x80000000u, ~bits, bits >= 0x80000000u);
}

fn unordered(key: u32) -> f32 {
    return bitcast<f32>(select(~key, key & 0x7FFFFFFFu, key >= 0x80000000u));
}

fn has(flags: u32, bits: u32) -> bool {
    return (flags & bits) != 0u;
}

fn uses(features: u32) -> bool {
    return has(params.features, features);
}

fn least(v: vec2f) -> f32 {
    return min(v.x, v.y);
}

fn greatest(v: vec2f) -> f32 {
    return max(v.x, v.y);
}

fn perp(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}
