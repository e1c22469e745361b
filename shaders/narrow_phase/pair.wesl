// Two bodies as one of them sees the pair, and its manifold.
// Every quantity is even or odd under an exchange of the two, so both sides work out the same impulse on their own.

import package::buffers::properties;
import package::job::{params, uses};
import package::layout::{HAS_BOXES, HAS_HULLS, HAS_ROLLING_FRICTION, PARTNER_FIXED, PARTNER_HULLS, PARTNER_STATIC, SHAPE_CHAIN};
import package::math::angular::{AngVector, Rotation, UNTURNED, shift_of_unrotating, swing, swung, turned, unrotate};
import package::math::bits::has;
import package::math::dimension::Twist;
import package::math::periodic::nearest_image;
import package::math::tangents::Tangential;
import package::math::vector::{Vector, greatest, vector_in};
import package::narrow_phase::collider::{Collider, is_circle, whole_shape};
import package::narrow_phase::friction::Rolling;
import package::narrow_phase::hull::{hull_half, inscribed_hull, rolls};
import package::narrow_phase::hull_contact::{Touch, touch_of};
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::hull_pair::{
    HullPair, arms_of, is_major, manifold_of_hulls, own_hull, parts_in, sweep_hulls,
};
import package::narrow_phase::manifold::{Manifold, manifold_of_circles};
import package::narrow_phase::outline::{Outline, inset, outline_of, separation_from, time_of_impact};
import package::narrow_phase::placed::{PartBox, hull_of, internal_edges_in};
import package::narrow_phase::points::least_of_points;
import package::narrow_phase::rounded_box::Separation;
import package::narrow_phase::shape_pair::{plain_manifold, plain_separation_at};
import package::tuning::TINY;
import package::worlds::place_in_world;

// What a pair's surfaces make of it. A hook may change these from what its bodies have.
struct Surface {
    friction: f32,
    restitution: f32,
    // What moving surfaces add to the speed of sliding.
    speed: Tangential,
    // The partner's internal edges that hide something from this body.
    internal_edges: u32,
}

struct ContactPair {
    own: Collider,
    // One that does not yield has no inverse mass here.
    other: Collider,
    // With `PARTNER_HULLS`, the two parts, and the next two fields are theirs. Otherwise its `side` is 0.
    hulls: HullPair,
    // From the partner's centre to the body's.
    delta: Vector,
    // The length that tolerances are measured in: the smaller size among those that can be pushed.
    size: f32,
    surface: Surface,
}

// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(slot: u32) -> Vector {
    return vector_in(vec4f((place_in_world(slot) * vec4u(0xC13FA9A9u, 0x91E10DA5u, 0x6A09E667u, 0u)) >> vec4u(8u)));
}

// Of two movers that both yield, with the surface that their materials give.
fn pair_of_movers(own: Collider, other: Collider) -> ContactPair {
    let delta = nearest_image(nearest_image(own.proxy.origin - other.proxy.origin) + (own.state.offset - other.state.offset));
    let surface = Surface(own.proxy.friction_root * other.proxy.friction_root, max(own.proxy.restitution, other.proxy.restitution), Tangential(), 0u);
    return ContactPair(own, other, HullPair(), delta, min(own.proxy.size, other.proxy.size), surface);
}

fn has_hulls(pair: ContactPair) -> bool {
    return has(COMPILED_FEATURES, HAS_HULLS) && pair.hulls.side != 0.0;
}

// A chain is the large one, and so is whatever does not yield.
fn hulls_of(pair: ContactPair, parts: u32) -> HullPair {
    let ours = whole_shape(pair.own);
    let theirs = whole_shape(pair.other);
    let named = select(parts_in(parts).yx, parts_in(parts), is_major(pair.own.proxy.slot, ours.shape, pair.other.proxy.slot, theirs.shape));
    let own = hull_of(ours, named.x);
    let other = hull_of(theirs, named.y);
    if !has(ours.shape, SHAPE_CHAIN) && (pair.other.proxy.inv_mass == 0.0 || ranked(pair).leads) {
        return HullPair(own, other, 1.0);
    }
    return HullPair(other, own, -1.0);
}

fn pair_of(own: Collider, other: Collider, partner: u32, parts: u32) -> ContactPair {
    var pair = pair_of_movers(own, other);
    if has(partner, PARTNER_FIXED) {
        pair.other.proxy.inv_mass = 0.0;
        pair.other.proxy.inv_unit_inertia = 0.0;
        pair.other.state.inv_share = 0.0;
        pair.size = own.proxy.size;
    }
    if has(partner, PARTNER_STATIC) {
        pair.surface.internal_edges = internal_edges_in(properties[other.proxy.slot].shape);
    }
    if has(COMPILED_FEATURES, HAS_HULLS) && has(partner, PARTNER_HULLS) {
        pair.hulls = hulls_of(pair, parts);
        let arms = arms_of(pair.hulls);
        let apart = nearest_image((own.proxy.origin - other.proxy.origin) + (arms.own - arms.other));
        pair.delta = nearest_image(apart + (own.state.offset - other.state.offset));
        pair.size = select(min(pair.hulls.small.size, pair.hulls.large.size), own_hull(pair.hulls).size, has(partner, PARTNER_FIXED));
    }
    if all(pair.delta == Vector(0.0)) {
        pair.delta = (nudge(own.proxy.slot) - nudge(other.proxy.slot)) * (1e-12 * pair.size);
    }
    return pair;
}

// The same two hulls, with the body's replaced by the largest circle in it.
fn with_own_inscribed(hulls: HullPair) -> HullPair {
    if hulls.side > 0.0 {
        return HullPair(inscribed_hull(hulls.small), hulls.large, hulls.side);
    }
    return HullPair(hulls.small, inscribed_hull(hulls.large), hulls.side);
}

// The part of the body that touches.
fn own_part(pair: ContactPair) -> PartBox {
    if has_hulls(pair) {
        return PartBox(own_hull(pair.hulls).arm, hull_half(own_hull(pair.hulls)));
    }
    return PartBox(Vector(0.0), pair.own.half);
}

fn pair_inv_mass(pair: ContactPair) -> f32 {
    return pair.own.proxy.inv_mass + pair.other.proxy.inv_mass;
}

fn can_turn(pair: ContactPair) -> bool {
    return pair.own.proxy.inv_unit_inertia + pair.other.proxy.inv_unit_inertia > 0.0;
}

// The arms of rolling and twisting friction: their greatest torques over the normal force.
fn rolling_arms(pair: ContactPair) -> Rolling {
    var sizes = vec2f(pair.own.proxy.size, pair.other.proxy.size);
    var are_round = vec2(is_circle(pair.own), is_circle(pair.other));
    if has_hulls(pair) {
        sizes = vec2f(pair.hulls.small.size, pair.hulls.large.size);
        are_round = vec2(rolls(pair.hulls.small), rolls(pair.hulls.large));
    }
    let radii = select(vec2f(), sizes, are_round);
    let radius = select(radii.x + radii.y, radii.x * radii.y / max(radii.x + radii.y, TINY), all(are_round));
    let arms = max(pair.own.proxy.rolling_friction, pair.other.proxy.rolling_friction) * radius;
    return select(Rolling(), arms, has(COMPILED_FEATURES, HAS_ROLLING_FRICTION) & can_turn(pair));
}

// A pair's bodies by rank. The small one is measured against the large: a circle against a box, or else the smaller.
struct Ranked {
    small: Collider,
    large: Collider,
    // Whether the body is the small one.
    leads: bool,
}

fn ranked(pair: ContactPair) -> Ranked {
    let own = greatest(pair.own.half);
    let other = greatest(pair.other.half);
    let is_smaller = (own < other) | ((own == other) & (pair.own.proxy.slot < pair.other.proxy.slot));
    // Of two circles either will do.
    if !uses(HAS_BOXES) || select(is_smaller, is_circle(pair.own), is_circle(pair.own) != is_circle(pair.other)) {
        return Ranked(pair.own, pair.other, true);
    }
    return Ranked(pair.other, pair.own, false);
}

fn pair_outline(pair: ContactPair) -> Outline {
    let bodies = ranked(pair);
    return outline_of(bodies.large, bodies.small);
}

// The outline turns with the larger box.
fn outline_omega(pair: ContactPair) -> AngVector {
    if has_hulls(pair) {
        return select(select(pair.own.state.omega, pair.other.state.omega, pair.hulls.side > 0.0), AngVector(), pair.hulls.large.count == 1u);
    }
    let large = ranked(pair).large;
    return select(large.state.omega, AngVector(), is_circle(large) | !has(COMPILED_FEATURES, HAS_BOXES));
}

// How far the outline turns in a substep.
fn outline_turn(pair: ContactPair) -> Rotation {
    return turned(UNTURNED, params.h * outline_omega(pair));
}

// The body's move in a substep, as it is against the outline.
fn relative_move(pair: ContactPair, wanted: Twist) -> Vector {
    let turn = outline_turn(pair);
    var moved = wanted.linear - params.h * pair.other.state.velocity;
    if has_hulls(pair) {
        let arms = arms_of(pair.hulls);
        moved += (swung(arms.own, wanted.angular) - arms.own) - (swung(arms.other, params.h * pair.other.state.omega) - arms.other);
    }
    return unrotate(turn, moved) + shift_of_unrotating(turn, pair.delta);
}

// How fast the offset moves against the outline.
fn relative_velocity(pair: ContactPair) -> Vector {
    var velocity = pair.own.state.velocity - pair.other.state.velocity;
    if has_hulls(pair) {
        let arms = arms_of(pair.hulls);
        velocity += swing(pair.own.state.omega, arms.own) - swing(pair.other.state.omega, arms.other);
    }
    return velocity - swing(outline_omega(pair), pair.delta);
}

// Whether its outline has corners, which have to meet by more than a graze.
fn is_sharp(pair: ContactPair, outline: Outline) -> bool {
    if has_hulls(pair) {
        return pair.hulls.small.radius + pair.hulls.large.radius == 0.0;
    }
    return outline.shape.radius == 0.0;
}

// The multiple of `motion` after which an offset of `start` overlaps by `depth`: 0 if it does, and `HUGE` if never.
fn sweep_pair(pair: ContactPair, outline: Outline, depth: f32, start: Vector, motion: Vector) -> f32 {
    if has_hulls(pair) {
        return sweep_hulls(pair.hulls.small, pair.hulls.large, pair.hulls.side * start, pair.hulls.side * motion, depth, pair.size);
    }
    return time_of_impact(inset(outline, depth), start, motion);
}

// Its gap, with no face or join covered.
fn bare_gap(pair: ContactPair) -> f32 {
    if has_hulls(pair) {
        return separation_of_hulls(pair.hulls.small, pair.hulls.large, pair.hulls.side * pair.delta, pair.size).gap;
    }
    return separation_from(pair_outline(pair), pair.delta, pair.size).gap;
}

// As the small hull sees it.
fn touch_at(pair: ContactPair, delta: Vector) -> Touch {
    let edges = select(0u, pair.surface.internal_edges, pair.hulls.side > 0.0);
    return touch_of(pair.hulls.small, pair.hulls.large, pair.hulls.side * delta, pair.size, edges);
}

// The pair's separation when its centres are `delta` apart.
fn separation_at(pair: ContactPair, outline: Outline, delta: Vector) -> Separation {
    if has_hulls(pair) {
        let touch = touch_at(pair, delta);
        return Separation(pair.hulls.side * touch.normal, least_of_points(touch.gaps), touch.solid);
    }
    return plain_separation_at(pair, outline, delta);
}

// The manifold when the centres are `delta` apart.
fn manifold_at(pair: ContactPair, outline: Outline, delta: Vector) -> Manifold {
    if has_hulls(pair) {
        return manifold_of_hulls(pair.hulls, touch_at(pair, delta), delta, pair.size, pair.own.proxy.slot < pair.other.proxy.slot, can_turn(pair));
    }
    let circles = manifold_of_circles(pair.own.half.x, pair.other.half.x, delta);
    if is_circle(pair.own) && is_circle(pair.other) && circles.solid {
        return circles;
    }
    return plain_manifold(pair, outline, delta);
}

fn manifold_of(pair: ContactPair) -> Manifold {
    return manifold_at(pair, pair_outline(pair), pair.delta);
}

// The normal where the pair's free paths meet, from `start`, or else at `otherwise`.
fn normal_on_paths(pair: ContactPair, start: Vector, otherwise: Vector) -> Vector {
    let travel = pair.own.proxy.travel - pair.other.proxy.travel;
    let outline = pair_outline(pair);
    let time = sweep_pair(pair, outline, 0.0, start, travel);
    return separation_at(pair, outline, select(otherwise, start + min(time, 1.0) * travel, time <= 1.0)).normal;
}

// The number of the body's part, from the pair's `parts`.
fn own_part_in(pair: ContactPair, parts: u32) -> u32 {
    let own = pair.own.proxy.slot;
    let other = pair.other.proxy.slot;
    return select(parts_in(parts).y, parts_in(parts).x, is_major(own, properties[own].shape, other, properties[other].shape));
}

// How fast a normal turns as the two move.
fn turning_of(pair: ContactPair, normal: Vector) -> Vector {
    let velocity = relative_velocity(pair);
    let are_round = select(is_circle(pair.own) & is_circle(pair.other), pair.hulls.small.count + pair.hulls.large.count == 2u, has_hulls(pair));
    let orbiting = (velocity - normal * dot(velocity, normal)) / max(length(pair.delta), pair.size);
    return select(swing(outline_omega(pair), normal), orbiting, are_round);
}
