// Gives each mover a list of its pairs, in order of partner slot and then of parts, so that sums do not depend on the grid or on thread
// timing. `allocate` runs per mover. `fill` and `rank` run per pair, with `sort_keys.wesl` between them if any list is
// long.

import package::broad_phase::pair_scratch::{scratch, set_parts, siblings_before};
import package::buffers::{counts, proxies};
import package::frame::{SHORT_LIST, WORKGROUP};
import package::islands::partition::clear_tally;
import package::job::{Thread, frame, params, thread_index, uses};
import package::layout::{ISLANDS, NONE, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_STATIC};
import package::math::bits::has;
import package::status::{halt, halted, halted_earlier, status};

fn partner_slot(partner: u32) -> u32 {
    if has(partner, PARTNER_STATIC) {
        return partner & PARTNER_INDEX;
    }
    return proxies[partner & PARTNER_INDEX].slot;
}

// Where a list lies is left to chance, and nothing depends on it.
@compute @workgroup_size(WORKGROUP)
fn allocate(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted_earlier() {
        return;
    }
    let count = atomicLoad(&counts[index]);
    proxies[index].first = atomicAdd(&status.half_contact_count, count);
    proxies[index].count = count;
    if count > SHORT_LIST {
        let number = atomicAdd(&status.hub_count, 1u);
        atomicMax(&status.longest_list, count);
        if number < frame.hub_capacity && count <= frame.list_capacity {
            proxies[params.mover_count + number].slot = index;
        } else {
            halt();
        }
    }
    if uses(ISLANDS) {
        clear_tally(index);
    }
}

// A pair whose parts are all apart has no owner.
fn is_listed(pair: u32) -> bool {
    return pair < atomicLoad(&status.pair_count) && !halted() && scratch[pair].pair_owner != NONE;
}

fn add_key(index: u32, partner: u32) {
    scratch[proxies[index].first + atomicSub(&counts[index], 1u) - 1u].key = partner_slot(partner);
}

@compute @workgroup_size(WORKGROUP)
fn fill(thread: Thread) {
    let pair = thread_index(thread);
    if !is_listed(pair) {
        return;
    }
    let owner = scratch[pair].pair_owner;
    let partner = scratch[pair].pair_partner;
    add_key(owner, partner);
    if !has(partner, PARTNER_FIXED) {
        add_key(partner & PARTNER_INDEX, owner);
    }
}

// A half contact's place in its list is the number of keys below its own.
fn add_half_contact(index: u32, partner: u32, pair: u32) {
    let key = partner_slot(partner);
    let first = proxies[index].first;
    var count = proxies[index].count;
    var place = first;
    if count > SHORT_LIST {
        while count > 1u {
            let half = count / 2u;
            place += select(0u, half, scratch[place + half - 1u].key < key);
            count -= half;
        }
    } else {
        for (var k = first; k < first + count; k++) {
            place += u32(scratch[k].key < key);
        }
    }
    if has(partner, PARTNER_HULLS) {
        place += siblings_before(pair);
        set_parts(place, pair);
    }
    scratch[place].partner = partner;
}

@compute @workgroup_size(WORKGROUP)
fn rank(thread: Thread) {
    let pair = thread_index(thread);
    if !is_listed(pair) {
        return;
    }
    let owner = scratch[pair].pair_owner;
    let partner = scratch[pair].pair_partner;
    add_half_contact(owner, partner, pair);
    if !has(partner, PARTNER_FIXED) {
        add_half_contact(partner & PARTNER_INDEX, owner | (partner & PARTNER_HULLS), pair);
    }
}
