// What `find_pairs` does with the pairs that the search finds.

import package::broad_phase::filter::senses;
import package::broad_phase::pair_scratch::scratch;
import package::broad_phase::party::{Party, hopeless};
import package::buffers::{counts, properties};
import package::job::{frame, uses};
import package::layout::{
    ASLEEP, DYNAMIC, HAS_HULLS, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_PASSIVE, PARTNER_STATIC, SENSOR,
    SHAPE_HULLS, STATIC,
};
import package::math::bits::has;
import package::status::{halt, status};

// A thread hands its pairs in together. That takes one turn at the shared counter, and keeps neighbours' pairs close in
// memory for the passes that follow.
const HELD = 8u;
var<private> held: array<vec2u, HELD>;
var<private> held_count = 0u;

fn flush_pairs() {
    let first = atomicAdd(&status.pair_count, held_count);
    if uses(HAS_HULLS) {
        atomicMax(&status.found_count, first + held_count);
    }
    hopeless = first > frame.pair_limit;
    if first + held_count + atomicLoad(&status.sleeping_count) > frame.pair_capacity {
        halt();
        held_count = 0u;
    }
    for (var k = 0u; k < held_count; k++) {
        let owner = held[k].x;
        let partner = held[k].y;
        scratch[first + k].pair_owner = owner;
        scratch[first + k].pair_partner = partner;
        atomicAdd(&counts[owner], 1u);
        if !has(partner, PARTNER_FIXED) {
            atomicAdd(&counts[partner & PARTNER_INDEX], 1u);
        }
    }
    held_count = 0u;
}

// A sleeper pairs only with sensors.
fn is_sought(flags: u32, other_flags: u32) -> bool {
    return ((flags | other_flags) & (ASLEEP | SENSOR)) != ASLEEP;
}

fn stands_against(body: Party, other: Party) -> bool {
    return has(properties[body.slot].static_for, properties[other.slot].layer) & !has(other.flags, STATIC);
}

// `a` has the lower slot, or `b` is in the tree.
fn take(a: Party, b: Party) {
    let a_stands = stands_against(a, b);
    let b_stands = stands_against(b, a);
    let stand_off = a_stands & b_stands & has(a.flags & b.flags, DYNAMIC);
    let sensing = has(a.flags | b.flags, SENSOR);
    let a_yields = !sensing & has(a.flags, DYNAMIC) & (!a_stands | stand_off);
    let b_yields = !sensing & has(b.flags, DYNAMIC) & (!b_stands | stand_off);
    let wanted = select(!has(a.flags & b.flags, STATIC), senses(a.flags, b.flags) | senses(b.flags, a.flags), sensing);
    if !wanted {
        return;
    }
    // A sensor's pair goes to the solid body, since only it knows its path through the substep.
    // A dynamic body keeps its passive contacts, so that they sleep with it.
    let b_owns = select(!a_yields & has(b.flags, DYNAMIC), !has(b.flags, SENSOR) & !has(b.name, PARTNER_STATIC), sensing);
    let owner = select(a.name, b.name, b_owns);
    let partner = select(b.name, a.name, b_owns)
        | select(PARTNER_FIXED, 0u, a_yields & b_yields)
        | select(PARTNER_PASSIVE, 0u, a_yields | b_yields)
        | select(0u, PARTNER_HULLS, uses(HAS_HULLS) && has(properties[a.slot].shape | properties[b.slot].shape, SHAPE_HULLS));

    if held_count == HELD {
        flush_pairs();
    }
    held[held_count] = vec2u(owner, partner);
    held_count += 1u;
}
