// Sorts the keys of each long list, so that `rank` can bisect it: a radix sort, four bits a round, whose work is in
// proportion to the list. Rewrites: scratch. One workgroup per long list.

import package::broad_phase::pair_scratch::{long_list_place, scratch};
import package::buffers::proxies;
import package::frame::WORKGROUP;
import package::job::{Thread, group_index, params};
import package::layout::Extent;
import package::math::bits::has;
import package::movers::state_words;
import package::status::{halted, status};

const DIGIT_BITS = 4u;
const DIGITS = 1u << DIGIT_BITS;

var<workgroup> list: Extent;
// For each digit and then each lane: how many such keys the lane has, and then where its next one goes.
var<workgroup> places: array<u32, DIGITS * WORKGROUP>;
var<workgroup> totals: array<u32, WORKGROUP>;

fn list_of(workgroup_index: u32) -> Extent {
    if workgroup_index >= atomicLoad(&status.long_list_count) || halted() {
        return Extent();
    }
    let index = state_words[long_list_place(workgroup_index)].x;
    return Extent(proxies[index].first, proxies[index].count);
}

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
    if lane == 0u {
        list = list_of(group_index(thread));
    }
    let own = workgroupUniformLoad(&list);
    if own.count == 0u {
        return;
    }
    let share = (own.count + WORKGROUP - 1u) / WORKGROUP;
    let first = own.first + min(lane * share, own.count);
    let end = own.first + min((lane + 1u) * share, own.count);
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
