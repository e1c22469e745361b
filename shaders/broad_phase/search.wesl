// Finds each pair that could touch within the step, once, and hands it to the pass's own `take`, if it `is_sought`.
// A mover searches the movers after it in its own level, all coarser levels, and the tree of statics. So who finds a
// pair follows from integers, on which two threads agree however a compiler regroups their sums.

import package::broad_phase::grid::{Run, grid_level, level_in, mover_at, occupied_levels, reach_in, run_of, span_of};
import package::broad_phase::joint_list::interact;
import package::broad_phase::party::{Party, hopeless};
import package::broad_phase::region::{centre_of, reach_of, region_of, regions_meet, still_region};
import package::broad_phase::tree::{next_static, walk_of};
import package::buffers::{properties, proxies};
import package::layout::{NONE, PARTNER_STATIC, Proxy};
import package::math::periodic::nearest_image;
import package::worlds::world_of;
@if(find_pairs) import package::broad_phase::pair_sink::{is_sought, take};
@if(wake_on_approach) import package::islands::wake_on_approach::{is_sought, take};

// Widens the first test of two boxes past any rounding, since either body of a pair may be the one to make it.
const BOX_SLACK = 1.001;

// `select` takes vectors, and no structs.
fn party(fields: vec3u) -> Party {
    return Party(fields.x, fields.y, fields.z);
}

// A bit for each of up to 32 places of a run whose mover is this body's to find, and whose box meets its own.
// This short loop sees most of the movers, and keeps a group's lanes together.
fn near_in(own: Proxy, least_index: u32, run: Run, first: u32, end: u32) -> u32 {
    var near = 0u;
    for (var place = first; place < end; place++) {
        let other = proxies[mover_at(run, place)];
        let between = nearest_image((other.origin - own.origin) + 0.5 * (other.travel - own.travel));
        let mine = mover_at(run, place) >= least_index;
        let boxes_meet = all(abs(between) <= BOX_SLACK * (reach_of(region_of(own)) + reach_of(region_of(other))));
        near |= u32(mine & boxes_meet & is_sought(own.flags, other.flags) & ((other.flags & run.key_mask) == run.key)) << (place - first);
    }
    return near;
}

fn try_pair(index: u32, own: Proxy, other_index: u32) {
    let other = proxies[other_index];
    // Lower slot first, so that the answer does not depend on which of the two searched.
    var a = region_of(own);
    var b = region_of(other);
    let swapped = other.slot < own.slot;
    if swapped {
        a = b;
        b = region_of(own);
    }
    if regions_meet(a, b) && interact(own.slot, other.slot) {
        let ours = vec3u(index, own.slot, own.flags);
        let theirs = vec3u(other_index, other.slot, other.flags);
        take(party(select(ours, theirs, swapped)), party(select(theirs, ours, swapped)));
    }
}

fn search_level(index: u32, own: Proxy, level: u32) {
    let region = region_of(own);
    let least_index = select(0u, index + 1u, level == level_in(own.flags));
    let around = reach_of(region) + reach_in(level) + region.margin;
    let span = span_of(world_of(own.slot), grid_level(level), centre_of(region) - around, centre_of(region) + around);
    for (var number = 0u; number < span.runs; number++) {
        let run = run_of(span, number);
        for (var first = max(run.begin, least_index); first < run.end && !hopeless; first += 32u) {
            for (var near = near_in(own, least_index, run, first, min(first + 32u, run.end)); near != 0u; near &= near - 1u) {
                try_pair(index, own, mover_at(run, first + firstTrailingBit(near)));
            }
        }
    }
}

fn search_movers(index: u32, own: Proxy) {
    for (var levels = occupied_levels(level_in(own.flags)); levels != 0u; levels &= levels - 1u) {
        search_level(index, own, firstTrailingBit(levels));
    }
}

fn search_statics(index: u32, own: Proxy) {
    var walk = walk_of(world_of(own.slot));
    while !hopeless {
        let leaf = next_static(region_of(own), &walk);
        let slot = leaf.slot;
        if slot == NONE {
            break;
        }
        let other = &properties[slot];
        let region = still_region(leaf.centre, leaf.half, (*other).flags);
        if is_sought(own.flags, (*other).flags) && regions_meet(region_of(own), region) && interact(own.slot, slot) {
            take(Party(index, own.slot, own.flags), Party(slot | PARTNER_STATIC, slot, (*other).flags));
        }
    }
}
