// Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact. The user's
// `contact_hook` is joined on after this file. Rewrites: entries. One thread per mover.

import package::broad_phase::filter::is_adjusted;
import package::buffers::{entries, optional_states, properties, states};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index, uses};
import package::layout::{
    EDGES_BOTTOM, EDGES_LEFT, EDGES_RIGHT, EDGES_TOP, ENTRY_PASSIVE, ENTRY_REFUSED, ENTRY_STATIC, Entry, HAS_HOOK, NONE,
    Proxy, SURFACED, pack_entry,
};
import package::math::bits::has;
import package::math::geometry::sweep;
import package::math::vector::least;
import package::narrow_phase::cache::record_of;
import package::narrow_phase::pair::{Meeting, entry_at, meet, proxy_at, separation_at, surface_place};
import package::status::{check_loops, halted};
import package::tuning::{CONTACT_TOLERANCE, FLUSH, HUGE, ONE_WAY_COSINE, ONE_WAY_DEPTH, ROUNDING, SPEED_BOUND};

// The normal where the pair touches, or where its free paths meet.
fn normal_of(own: Proxy, pair: Meeting) -> vec2f {
    let travel = own.travel - pair.other.travel;
    let time = sweep(pair.hull, pair.delta, travel);
    return separation_at(pair, pair.delta + select(0.0, time, time <= 1.0) * travel).normal;
}

// Finiteness is judged by the bits, which no compiler assumes away.
fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    return select(otherwise, clamp(value, low, high), (bitcast<u32>(value) & 0x7F800000u) != 0x7F800000u);
}

struct Skin {
    one_way: vec2f,
    surface_speed: f32,
}

fn skin_of(body: Proxy) -> Skin {
    if has(body.flags, SURFACED) {
        return Skin(optional_states[body.slot].one_way, optional_states[body.slot].surface_speed);
    }
    return Skin();
}

// The box around the statics that a body passes through, measured from the body.
struct Opening {
    low: vec2f,
    high: vec2f,
}

// The seams of a tile that lie toward an opening, whose statics hide nothing from this body.
fn exposed_by(opening: Opening, pair: Meeting) -> u32 {
    let half = pair.other.half;
    let slack = FLUSH * least(half) + 2.0 * ROUNDING * (abs(pair.other.origin) + half);
    let low = opening.low + pair.delta;
    let high = opening.high + pair.delta;
    let abreast = ((low < half - slack) & (high > slack - half)).yx;
    let before = abreast & (low < -half - slack) & (high >= -half - slack);
    let after = abreast & (high > half + slack) & (low <= half + slack);
    let sides = select(vec2u(), vec2u(EDGES_LEFT, EDGES_BOTTOM), before) | select(vec2u(), vec2u(EDGES_RIGHT, EDGES_TOP), after);
    return pair.seams & (sides.x | sides.y);
}

fn stops(side: vec2f, outward: vec2f, lands: bool) -> bool {
    return all(side == vec2f()) | (lands & (dot(side, outward) > ONE_WAY_COSINE));
}

fn tag_of(slot: u32) -> vec2u {
    return vec2u(properties[slot].tag_low, properties[slot].tag_high);
}

// Returns whether the pair is solid.
fn decide(own: Proxy, pair: Meeting, gap: f32, ongoing: bool, k: u32) -> bool {
    let normal = normal_of(own, pair);
    let mine = skin_of(own);
    let theirs = skin_of(pair.other);
    let lands = ongoing | (-gap < ONE_WAY_DEPTH * pair.size);
    let given = ShingleHookContact(
        tag_of(min(own.slot, pair.other.slot)),
        tag_of(max(own.slot, pair.other.slot)),
        select(-normal, normal, own.slot < pair.other.slot),
        max(-gap, 0.0),
        ongoing,
        stops(mine.one_way, -normal, lands) && stops(theirs.one_way, normal, lands),
        pair.friction,
        pair.restitution,
        mine.surface_speed + theirs.surface_speed,
    );
    var contact = given;
    contact_hook(&contact);
    var entry = entry_at(k);
    entry.partner = (entry.partner & ~ENTRY_REFUSED) | select(ENTRY_REFUSED, 0u, contact.enabled);
    entries[k] = pack_entry(entry);
    entries[surface_place(k)] = pack_entry(Entry(
        pair.seams,
        within(contact.friction, 0.0, SPEED_BOUND, given.friction),
        within(contact.restitution, 0.0, 1.0, given.restitution),
        within(contact.surface_speed, -SPEED_BOUND, SPEED_BOUND, given.surface_speed),
    ));
    return contact.enabled;
}

// A second round decides again for each tile that had a face hidden by one which the first round let pass.
@compute @workgroup_size(WORKGROUP)
fn adjust(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxy_at(index);
    var opening = Opening(vec2f(HUGE), vec2f(-HUGE));
    for (var turn = 0u; turn < 1u + u32(uses(HAS_HOOK) & (opening.low.x < HUGE)); turn++) {
        var passed = 0u;
        for (var k = own.first; k < own.first + own.count; k++) {
            let entry = entry_at(k);
            var pair = meet(own, states[index], entry.partner);
            let exposed = exposed_by(opening, pair) * turn;
            let is_passive = (entry.partner & ENTRY_REFUSED) == ENTRY_PASSIVE;
            if is_passive || !is_adjusted(own.flags | pair.other.flags) || (turn > 0u && exposed == 0u) {
                continue;
            }
            pair.seams &= ~exposed;
            let gap = separation_at(pair, pair.delta).gap;
            let ongoing = gap < CONTACT_TOLERANCE * pair.size && record_of(own, pair, entry, &passed) != NONE;
            if !decide(own, pair, gap, ongoing, k) && turn == 0u && has(entry.partner, ENTRY_STATIC) {
                opening = Opening(min(opening.low, -pair.delta - pair.other.half), max(opening.high, pair.other.half - pair.delta));
            }
        }
    }
    check_loops();
}
