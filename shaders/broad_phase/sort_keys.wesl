// Sorts the keys of each long list, so that `rank` can bisect it: a radix sort, four bits a round, whose work is in
// proportion to the list. Rewrites: scratch. One workgroup per hub.

import package::broad_phase::pair_scratch::scratch;
import package::frame::WORKGROUP;
import package::hubs::{is_on_hub, portion_of, stint_of};
import package::job::{Thread, params};
import package::math::bits::has;
import package::movers::proxy_at;
import package::status::halted;

const DIGIT_BITS = 4u;
const DIGITS = 1u << DIGIT_BITS;

// For each digit and then each lane: how many such keys the lane has, and then where its next one goes.
var<workgroup> places: array<u32, DIGITS * WORKGROUP>;
var<workgroup> totals: array<u32, WORKGROUP>;

// Odd rounds find the keys in the partners' words, which are free until `rank`, and put them back.
fn key_at(k: u32, shift: u32) -> u32 {
    if has(shift, DIGIT_BITS) {
        return scratch[k].partner;
    }
    return scratch[k].key;
}

fn place_for(key: u32, shift: u32, lane: u32) -> u32 {
    return ((key >> shift) % DIGITS) * WORKGROUP + lane;
}

// Turns the counts in `places` into the sums of those before them.
fn scan_places(lane: u32) {
    var total = 0u;
    for (var k = lane * DIGITS; k < (lane + 1u) * DIGITS; k++) {
        total += places[k];
    }
    totals[lane] = total;
    workgroupBarrier();
    total = 0u;
    for (var earlier = 0u; earlier < lane; earlier++) {
        total += totals[earlier];
    }
    for (var k = lane * DIGITS; k < (lane + 1u) * DIGITS; k++) {
        let count = places[k];
        places[k] = total;
        total += count;
    }
}

@compute @workgroup_size(WORKGROUP)
fn sort_keys(thread: Thread) {
    let lane = thread.lane;
    let stint = stint_of(thread, !halted());
    if !is_on_hub(stint) {
        return;
    }
    let own = proxy_at(stint.index);
    let first = portion_of(own, stint).first;
    let end = first + portion_of(own, stint).count;
    for (var shift = 0u; has(shift, DIGIT_BITS) || (params.slot_count - 1u) >> shift != 0u; shift += DIGIT_BITS) {
        for (var digit = 0u; digit < DIGITS; digit++) {
            places[digit * WORKGROUP + lane] = 0u;
        }
        for (var k = first; k < end; k++) {
            places[place_for(key_at(k, shift), shift, lane)] += 1u;
        }
        workgroupBarrier();
        scan_places(lane);
        workgroupBarrier();
        for (var k = first; k < end; k++) {
            let key = key_at(k, shift);
            let place = place_for(key, shift, lane);
            if has(shift, DIGIT_BITS) {
                scratch[own.first + places[place]].key = key;
            } else {
                scratch[own.first + places[place]].partner = key;
            }
            places[place] += 1u;
        }
        storageBarrier();
    }
}
