// Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact. The user's
// `contact_hook` is joined on after this file. Rewrites: half contacts. One thread per mover.

import package::buffers::{motions, optional_states, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index, uses};
import package::layout::{
    CONTACT_REFUSED, EDGES_BOTTOM, EDGES_LEFT, EDGES_RIGHT, EDGES_TOP, HAS_HOOK, NONE, PARTNER_PASSIVE, PARTNER_STATIC,
    Proxy, SHAPE_HULLS, SURFACED,
};
import package::math::bits::has;
import package::math::dimension::{UNTURNED, Vector, rotate};
import package::math::vector::least;
import package::narrow_phase::collider::partner_at_start;
import package::narrow_phase::half_contact::{is_adjusted, partner_at, parts_at, set_flags, set_surface};
import package::narrow_phase::history::recalled;
import package::narrow_phase::manifold::least_gap;
import package::narrow_phase::pair::{ContactPair, Surface, manifold_of, normal_on_paths, own_part, pair_of};
import package::status::{check_loops, halted};
import package::tuning::{FLUSH, HUGE, ONE_WAY_COSINE, ONE_WAY_DEPTH, ROUNDING, SPEED_BOUND};

// Finiteness is judged by the bits, which no compiler assumes away.
fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    return select(otherwise, clamp(value, low, high), (bitcast<u32>(value) & 0x7F800000u) != 0x7F800000u);
}

// The side on which a body is solid, which turns with it, and the speed of its surface.
struct Skin {
    one_way: Vector,
    surface_speed: f32,
}

fn skin_of(body: Proxy) -> Skin {
    if has(body.flags, SURFACED) {
        return Skin(rotate(motions[body.slot].rotation, optional_states[body.slot].one_way), optional_states[body.slot].surface_speed);
    }
    return Skin();
}

// The box around the statics that a body passes through, measured from the body.
struct Opening {
    low: Vector,
    high: Vector,
}

// The internal edges of a tile that lie toward an opening, whose statics hide nothing from this body.
fn exposed_by(opening: Opening, pair: ContactPair) -> u32 {
    let half = pair.other.half;
    let slack = FLUSH * least(half) + 2.0 * ROUNDING * (abs(pair.other.proxy.origin) + half);
    let delta = pair.delta - own_part(pair).xy;
    let low = opening.low + delta;
    let high = opening.high + delta;
    let abreast = ((low < half - slack) & (high > slack - half)).yx;
    let before = abreast & (low < -half - slack) & (high >= -half - slack);
    let after = abreast & (high > half + slack) & (low <= half + slack);
    let sides = select(vec2u(), vec2u(EDGES_LEFT, EDGES_BOTTOM), before) | select(vec2u(), vec2u(EDGES_RIGHT, EDGES_TOP), after);
    return pair.surface.internal_edges & (sides.x | sides.y);
}

fn stops(side: Vector, outward: Vector, lands: bool) -> bool {
    return all(side == Vector(0.0)) | (lands & (dot(side, outward) > ONE_WAY_COSINE));
}

fn tag_of(slot: u32) -> vec2u {
    return vec2u(properties[slot].tag_low, properties[slot].tag_high);
}

// Returns whether the pair is solid.
fn decide(pair: ContactPair, gap: f32, ongoing: bool, k: u32) -> bool {
    let normal = normal_on_paths(pair, pair.delta, pair.delta);
    let own = pair.own.proxy.slot;
    let other = pair.other.proxy.slot;
    let mine = skin_of(pair.own.proxy);
    let theirs = skin_of(pair.other.proxy);
    let lands = ongoing | (-gap < ONE_WAY_DEPTH * pair.size);
    let given = ShingleHookContact(
        tag_of(min(own, other)),
        tag_of(max(own, other)),
        select(-normal, normal, own < other),
        max(-gap, 0.0),
        ongoing,
        stops(mine.one_way, -normal, lands) && stops(theirs.one_way, normal, lands),
        pair.surface.friction,
        pair.surface.restitution,
        mine.surface_speed + theirs.surface_speed,
    );
    var contact = given;
    contact_hook(&contact);
    set_flags(k, select(CONTACT_REFUSED, 0u, contact.enabled));
    set_surface(k, Surface(
        within(contact.friction, 0.0, SPEED_BOUND, given.friction),
        within(contact.restitution, 0.0, 1.0, given.restitution),
        within(contact.surface_speed, -SPEED_BOUND, SPEED_BOUND, given.surface_speed),
        pair.surface.internal_edges,
    ));
    return contact.enabled;
}

// A second round decides again for each tile that had a face hidden by one which the first round let pass.
@compute @workgroup_size(WORKGROUP)
fn decide_surfaces(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = partner_at_start(index);
    var opening = Opening(Vector(HUGE), Vector(-HUGE));
    for (var turn = 0u; turn < 1u + u32(uses(HAS_HOOK) & (opening.low.x < HUGE)); turn++) {
        var passed = 0u;
        for (var k = own.proxy.first; k < own.proxy.first + own.proxy.count; k++) {
            let partner = partner_at(k);
            var pair = pair_of(own, partner_at_start(partner), partner, parts_at(k, partner));
            let exposed = exposed_by(opening, pair) * turn;
            if has(partner, PARTNER_PASSIVE) || !is_adjusted(own.proxy.flags | pair.other.proxy.flags) || (turn > 0u && exposed == 0u) {
                continue;
            }
            pair.surface.internal_edges &= ~exposed;
            let gap = least_gap(manifold_of(pair));
            let is_solid = decide(pair, gap, recalled(pair, partner, parts_at(k, partner), gap, &passed) != NONE, k);
            // A turned box or a hull covers no face, so it uncovers none.
            let is_tile = all(pair.other.rotation == UNTURNED) & !has(properties[pair.other.proxy.slot].shape, SHAPE_HULLS);
            if !is_solid && turn == 0u && has(partner, PARTNER_STATIC) && is_tile {
                let delta = pair.delta - own_part(pair).xy;
                opening = Opening(min(opening.low, -delta - pair.other.half), max(opening.high, pair.other.half - delta));
            }
        }
    }
    check_loops();
}
