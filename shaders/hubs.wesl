// A *hub* is a mover whose list is longer than `SHORT_LIST`. It gets a workgroup, whose lanes take equal shares of the
// list, in order. A dispatch starts with `frame.hub_capacity` such workgroups, and then has a thread for each mover.
//
// `allocate` notes each hub's index in a spare proxy after the movers', since no pass has a binding left for them.

import package::frame::{SHORT_LIST, WORKGROUP};
import package::job::{Thread, frame, group_index, params, thread_index};
import package::layout::Proxy;
import package::math::dimension::{Twist, pack_twist, unpack_twist};
import package::movers::proxy_at;
import package::status::status;

// What one thread does of a pass.
struct Stint {
    // Its mover, or 0 if it is idle.
    index: u32,
    lane: u32,
    is_idle: bool,
    is_shared: bool,
    // Whether it does what is done once for a mover.
    leads: bool,
}

fn is_hub(own: Proxy) -> bool {
    return own.count > SHORT_LIST;
}

fn stint_of(thread: Thread, may_run: bool) -> Stint {
    let number = group_index(thread);
    if number < frame.hub_capacity {
        let has_hub = may_run && number < atomicLoad(&status.hub_count);
        let hub = select(0u, proxy_at(params.mover_count + number).slot, has_hub);
        return Stint(hub, thread.lane, !has_hub, has_hub, has_hub && thread.lane == WORKGROUP - 1u);
    }
    let index = thread_index(thread) - frame.hub_capacity * WORKGROUP;
    var has_mover = may_run && index < params.mover_count;
    if has_mover && frame.hub_capacity > 0u {
        has_mover = !is_hub(proxy_at(index));
    }
    return Stint(select(0u, index, has_mover), thread.lane, !has_mover, false, has_mover);
}

// A proxy with just the thread's part of the list.
fn portion_of(whole: Proxy, stint: Stint) -> Proxy {
    var own = whole;
    own.count = select(whole.count, 0u, stint.is_idle);
    if stint.is_shared {
        let before = stint.lane * whole.count / WORKGROUP;
        own.first += before;
        own.count = (stint.lane + 1u) * whole.count / WORKGROUP - before;
    }
    return own;
}

// All of a workgroup's lanes have to call each function from here on.

var<workgroup> last_lanes_word: u32;
var<workgroup> words_of_lane: array<vec4u, WORKGROUP>;

// The last lane's word, in a form that barriers may depend on.
fn uniformly(lane: u32, word: u32) -> u32 {
    if lane == WORKGROUP - 1u {
        last_lanes_word = word;
    }
    return workgroupUniformLoad(&last_lanes_word);
}

// Whether the workgroup has a hub, likewise.
fn is_on_hub(stint: Stint) -> bool {
    if frame.hub_capacity == 0u {
        return false;
    }
    return uniformly(stint.lane, u32(stint.is_shared)) != 0u;
}

fn publish(lane: u32, published: vec4u) {
    workgroupBarrier();
    words_of_lane[lane] = published;
    workgroupBarrier();
}

// Adds each lane's term in turn. A compiler that could count the turns might unroll the loop and regroup the sum.
fn plus_lanes(lane: u32, so_far: vec4f, term: vec4f) -> vec4f {
    publish(lane, bitcast<vec4u>(term));
    var sum = so_far;
    for (var other = 0u; other < WORKGROUP + frame.zero; other++) {
        sum += bitcast<vec4f>(words_of_lane[other]);
    }
    return sum;
}

fn sum_of_lanes(lane: u32, term: vec4f) -> vec4f {
    return plus_lanes(lane, vec4f(), term);
}

fn twist_of_lanes(lane: u32, term: Twist) -> Twist {
    var stored = pack_twist(term, 0u);
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        stored[k] = bitcast<vec4u>(sum_of_lanes(lane, bitcast<vec4f>(stored[k])));
    }
    return unpack_twist(stored);
}

fn least_of_lanes(lane: u32, own: vec4f) -> vec4f {
    publish(lane, bitcast<vec4u>(own));
    var lowest = own;
    for (var other = 0u; other < WORKGROUP; other++) {
        lowest = min(lowest, bitcast<vec4f>(words_of_lane[other]));
    }
    return lowest;
}

// The sum over the lanes before this one, and that over all.
fn counts_of_lanes(lane: u32, own: u32) -> vec2u {
    publish(lane, vec4u(own));
    var sums = vec2u();
    for (var other = 0u; other < WORKGROUP; other++) {
        sums += words_of_lane[other].x * vec2u(u32(other < lane), 1u);
    }
    return sums;
}

// Or `WORKGROUP`, if there is none.
fn first_lane_that(lane: u32, is_so: bool) -> u32 {
    return u32(least_of_lanes(lane, vec4f(f32(select(WORKGROUP, lane, is_so)))).x);
}

// What one lane has, or for `WORKGROUP` what this one has.
fn from_lane(lane: u32, giver: u32, own: vec4u) -> vec4u {
    publish(lane, own);
    return words_of_lane[select(lane, giver, giver < WORKGROUP)];
}
