// Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact. The user's
// `contact_hook` is joined on after this file. Rewrites: half contacts. One stint per mover.

import package::buffers::{motions, optional_states, properties};
import package::frame::WORKGROUP;
import package::hubs::{portion_of, stint_of};
import package::job::{Thread, frame, uses};
import package::layout::{
    CONTACT_POLE_SHIFT, CONTACT_REFUSED, DIMENSIONS, HAS_HOOK, HAS_MATERIAL_PAIRS, HERTZ, NONE, PARTNER_PASSIVE, Proxy,
    SURFACED,
};
import package::math::angular::{AngVector, belt_spin, rotate};
import package::math::bits::has;
import package::math::tangents::pole_of;
import package::math::vector::Vector;
import package::narrow_phase::collider::partner_at_start;
import package::narrow_phase::half_contact::{floats_at, is_adjusted, partner_at, parts_at, set_flags};
import package::narrow_phase::history::recalled;
import package::narrow_phase::manifold::least_gap;
import package::narrow_phase::pair::{ContactPair, Surface, manifold_of, normal_on_paths, pair_of};
import package::narrow_phase::planes::set_surface;
import package::status::{check_loops, halted};
import package::tuning::{ONE_WAY_COSINE, ONE_WAY_DEPTH, SPEED_BOUND, TOUCH_SLOP};
@if(dim2) import package::layout::PARTNER_STATIC;
@if(dim2) import package::narrow_phase::opening::{Opening, exposed_by, whole_opening, widened};
@if(dim2) import package::tuning::HUGE;
@if(dim3) import package::math::angular::swing;
@if(dim3) import package::math::tangents::{along_tangents, tangents_of};

// Finiteness is judged by the bits, which no compiler assumes away.
fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    return select(otherwise, clamp(value, low, high), (bitcast<u32>(value) & 0x7F800000u) != 0x7F800000u);
}

// The side on which a body is solid, and the spin of a wheel of radius 1 whose rim runs as its surface does. Both turn with it.
struct Skin {
    one_way: Vector,
    spin: AngVector,
}

fn skin_of(body: Proxy) -> Skin {
    if has(body.flags, SURFACED) {
        let rotation = motions[body.slot].rotation;
        return Skin(rotate(rotation, optional_states[body.slot].one_way), belt_spin(rotation, optional_states[body.slot].surface_speed));
    }
    return Skin();
}

fn stops(side: Vector, outward: Vector, lands: bool) -> bool {
    return all(side == Vector(0.0)) | (lands & (dot(side, outward) > ONE_WAY_COSINE));
}

fn tag_of(slot: u32) -> vec2u {
    return vec2u(properties[slot].tag_low, properties[slot].tag_high);
}

fn speed_within(speed: f32, otherwise: f32) -> f32 {
    return within(speed, -SPEED_BOUND, SPEED_BOUND, otherwise);
}

// Returns whether the pair is solid. `passed` is for `recalled`.
fn decide(pair: ContactPair, k: u32, passed: ptr<function, u32>) -> bool {
    let manifold = manifold_of(pair);
    let gap = least_gap(manifold);
    let pole = pole_of(manifold.normal);
    let ongoing = recalled(pair, partner_at(k), parts_at(k, partner_at(k)), gap, passed).place != NONE;
    let normal = normal_on_paths(pair, pair.delta, pair.delta);
    let own = pair.own.proxy.slot;
    let other = pair.other.proxy.slot;
    let side = select(-1.0, 1.0, own < other);
    let mine = skin_of(pair.own.proxy);
    let theirs = skin_of(pair.other.proxy);
    let lands = ongoing | (-gap < select(ONE_WAY_DEPTH, TOUCH_SLOP, uses(HERTZ)) * pair.size);
    var mixed = vec2f(pair.surface.friction, pair.surface.restitution);
    if uses(HAS_MATERIAL_PAIRS) {
        mixed = floats_at(frame.mixtures + k).xy;
    }
    let given = ShingleHookContact(
        tag_of(min(own, other)),
        tag_of(max(own, other)),
        side * normal,
        max(-gap, 0.0),
        ongoing,
        stops(mine.one_way, -normal, lands) && stops(theirs.one_way, normal, lands),
        mixed.x,
        mixed.y,
        @if(dim2) -(mine.spin + theirs.spin),
        @if(dim3) side * swing(mine.spin + theirs.spin, -normal),
    );
    var contact = given;
    contact_hook(&contact);
    @if(dim2) let speed = speed_within(contact.surface_speed, given.surface_speed);
    @if(dim3)
    let speed = along_tangents(tangents_of(normal, pole), side * Vector(
        speed_within(contact.surface_velocity.x, given.surface_velocity.x),
        speed_within(contact.surface_velocity.y, given.surface_velocity.y),
        speed_within(contact.surface_velocity.z, given.surface_velocity.z),
    ));
    set_flags(k, select(CONTACT_REFUSED, 0u, contact.enabled) | (pole << CONTACT_POLE_SHIFT));
    set_surface(k, Surface(
        within(contact.friction, 0.0, SPEED_BOUND, given.friction),
        within(contact.restitution, 0.0, 1.0, given.restitution),
        speed,
        pair.surface.internal_edges,
    ));
    return contact.enabled;
}

// In 2D, a second round decides again for each tile that had a face hidden by one which the first round let pass.
@compute @workgroup_size(WORKGROUP)
fn decide_surfaces(thread: Thread) {
    let stint = stint_of(thread, !halted());
    let own = partner_at_start(stint.index);
    let share = portion_of(own.proxy, stint);
    var end = share.first + share.count;
    @if(dim2) var opening = Opening(Vector(HUGE), Vector(-HUGE));
    for (var turn = 0u; turn < 1u + u32(DIMENSIONS == 2u && uses(HAS_HOOK)); turn++) {
        @if(dim2)
        if turn > 0u {
            opening = whole_opening(stint, opening);
            end = select(share.first, end, opening.low.x < HUGE);
        }
        var passed = 0u;
        for (var k = share.first; k < end; k++) {
            let partner = partner_at(k);
            var pair = pair_of(own, partner_at_start(partner), partner, parts_at(k, partner));
            var exposed = 0u;
            @if(dim2) exposed = exposed_by(opening, pair) * turn;
            if has(partner, PARTNER_PASSIVE) || !is_adjusted(own.proxy.flags | pair.other.proxy.flags) || (turn > 0u && exposed == 0u) {
                continue;
            }
            pair.surface.internal_edges &= ~exposed;
            let is_solid = decide(pair, k, &passed);
            @if(dim2)
            if !is_solid && turn == 0u && has(partner, PARTNER_STATIC) {
                opening = widened(opening, pair);
            }
        }
    }
    check_loops();
}
