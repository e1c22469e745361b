// Two bodies as one of them sees the pair, and its manifold.
// Every quantity is even or odd under an exchange of the two, so both sides work out the same impulse on their own.

import package::buffers::properties;
import package::job::{params, uses};
import package::layout::{HAS_BOXES, PARTNER_FIXED, PARTNER_STATIC};
import package::math::bits::has;
import package::math::dimension::{AngVector, Rotation, UNTURNED, Vector, moment, swing, turned, unrotate, upright_half};
import package::math::periodic::nearest_image;
import package::math::vector::{greatest, least};
import package::narrow_phase::boxes::clip_boxes;
import package::narrow_phase::collider::{Collider, is_circle};
import package::narrow_phase::internal_edges::{across_internal_edges, is_exposed};
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint, manifold_of_circles, one_point};
import package::narrow_phase::outline::{Outline, outline_of, separation_from, time_of_impact};
import package::narrow_phase::rounded_box::Separation;
import package::tuning::{CORNER_SLOP, TINY, TOUCH_SLOP};

// What a pair's surfaces make of it. A hook may change these from what its bodies have.
struct Surface {
    friction: f32,
    restitution: f32,
    // What moving surfaces add to the speed of sliding.
    speed: f32,
    // The partner's internal edges that hide something from this body.
    internal_edges: u32,
}

struct ContactPair {
    own: Collider,
    // One that does not yield has no inverse mass here.
    other: Collider,
    // From the partner's centre to the body's.
    delta: Vector,
    // The length that tolerances are measured in: the smaller size among those that can be pushed.
    size: f32,
    surface: Surface,
}

// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(slot: u32) -> Vector {
    return Vector((slot * vec2u(0xC13FA9A9u, 0x91E10DA5u)) >> vec2u(8u));
}

// Of two movers that both yield, with the surface that their materials give.
fn pair_of_movers(own: Collider, other: Collider) -> ContactPair {
    let delta = nearest_image(nearest_image(own.proxy.origin - other.proxy.origin) + (own.state.offset - other.state.offset));
    let surface = Surface(own.proxy.friction_root * other.proxy.friction_root, max(own.proxy.restitution, other.proxy.restitution), 0.0, 0u);
    return ContactPair(own, other, delta, min(own.proxy.size, other.proxy.size), surface);
}

fn pair_of(own: Collider, other: Collider, partner: u32) -> ContactPair {
    var pair = pair_of_movers(own, other);
    if has(partner, PARTNER_FIXED) {
        pair.other.proxy.inv_mass = 0.0;
        pair.other.proxy.inv_unit_inertia = 0.0;
        pair.other.state.inv_share = 0.0;
        pair.size = own.proxy.size;
    }
    if has(partner, PARTNER_STATIC) {
        pair.surface.internal_edges = properties[other.proxy.slot].internal_edges;
    }
    let parted = (nudge(own.proxy.slot) - nudge(other.proxy.slot)) * (1e-12 * pair.size);
    pair.delta = select(pair.delta, parted, all(pair.delta == Vector(0.0)));
    return pair;
}

fn pair_inv_mass(pair: ContactPair) -> f32 {
    return pair.own.proxy.inv_mass + pair.other.proxy.inv_mass;
}

fn can_turn(pair: ContactPair) -> bool {
    return pair.own.proxy.inv_unit_inertia + pair.other.proxy.inv_unit_inertia > 0.0;
}

// The arm of rolling friction: its greatest torque over the normal force.
fn rolling_arm_of(pair: ContactPair) -> f32 {
    let own = select(0.0, pair.own.proxy.size, is_circle(pair.own));
    let other = select(0.0, pair.other.proxy.size, is_circle(pair.other));
    let radius = select(own + other, own * other / max(own + other, TINY), is_circle(pair.own) & is_circle(pair.other));
    return select(0.0, max(pair.own.proxy.rolling_friction, pair.other.proxy.rolling_friction) * radius, can_turn(pair));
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
    let large = ranked(pair).large;
    return select(large.state.omega, 0.0, is_circle(large) | !has(COMPILED_FEATURES, HAS_BOXES));
}

// How far the outline turns in a substep.
fn outline_turn(pair: ContactPair) -> Rotation {
    return turned(UNTURNED, params.h * outline_omega(pair));
}

// The body's move in a substep, as it is against the outline.
fn relative_move(pair: ContactPair, displacement: Vector) -> Vector {
    let turn = outline_turn(pair);
    return unrotate(turn, displacement - params.h * pair.other.state.velocity) + unrotate(turn - UNTURNED, pair.delta);
}

// How fast the offset moves against the outline.
fn relative_velocity(pair: ContactPair) -> Vector {
    return (pair.own.state.velocity - pair.other.state.velocity) - swing(outline_omega(pair), pair.delta);
}

// The pair's separation when its centres are `delta` apart.
fn separation_at(pair: ContactPair, outline: Outline, delta: Vector) -> Separation {
    let plain = separation_from(outline, delta, pair.size);
    let edges = pair.surface.internal_edges;
    if edges == 0u || (outline.is_octagon && is_exposed(plain.normal, edges)) {
        return plain;
    }
    var shape = outline.shape;
    shape.core = select(shape.core, upright_half(pair.own.half, pair.own.rotation) + pair.other.half, outline.is_octagon);
    return across_internal_edges(plain, shape, delta, pair.other.half, edges);
}

// `arm` is from the small body, and `normal` and `delta` point toward it.
fn point_at(bodies: Ranked, normal: Vector, delta: Vector, arm: Vector, gap: f32) -> ManifoldPoint {
    let far_arm = arm + delta;
    let near = vec2f(select(moment(arm, normal), 0.0, is_circle(bodies.small)), dot(arm, normal));
    let far = vec2f(select(moment(far_arm, -normal), 0.0, is_circle(bodies.large)), -dot(far_arm, normal));
    let own = select(far, near, bodies.leads);
    let other = select(near, far, bodies.leads);
    return ManifoldPoint(gap, Levers(own.x, other.x), Levers(own.y, other.y));
}

// The manifold when the centres are `delta` apart.
fn manifold_at(pair: ContactPair, outline: Outline, delta: Vector) -> Manifold {
    let circles = manifold_of_circles(pair.own.half.x, pair.other.half.x, delta);
    if is_circle(pair.own) && is_circle(pair.other) && circles.solid {
        return circles;
    }
    let touch = separation_at(pair, outline, delta);
    let bodies = ranked(pair);
    let side = select(-1.0, 1.0, bodies.leads);
    let normal = side * touch.normal;
    var arm = -bodies.small.half.x * normal;
    var gap = touch.gap;
    var solid = touch.solid;
    if uses(HAS_BOXES) && !is_circle(bodies.small) {
        let ends = clip_boxes(bodies.small, bodies.large, side * delta, normal);
        let least_width = select(0.0, CORNER_SLOP * pair.size, pair.surface.internal_edges == 0u);
        solid = solid && (!outline.is_octagon || ends.width >= least_width);
        if solid && can_turn(pair) {
            let is_in_order = bodies.small.proxy.slot < bodies.large.proxy.slot;
            let gaps = select(ends.gaps.yx, ends.gaps, is_in_order);
            let first = point_at(bodies, normal, side * delta, select(ends.high_arm, ends.low_arm, is_in_order), gaps.x);
            let second = point_at(bodies, normal, side * delta, select(ends.low_arm, ends.high_arm, is_in_order), gaps.y);
            return Manifold(touch.normal, first, second, true, true);
        }
        let is_level = abs(ends.gaps.x - ends.gaps.y) <= TOUCH_SLOP * pair.size;
        let deeper = select(ends.high_arm, ends.low_arm, ends.gaps.x < ends.gaps.y);
        arm = select(Vector(0.0), select(deeper, 0.5 * (ends.low_arm + ends.high_arm), is_level), solid);
        gap = select(gap, least(ends.gaps), solid & !is_level);
    }
    return one_point(touch.normal, point_at(bodies, normal, side * delta, arm, gap), solid);
}

fn manifold_of(pair: ContactPair) -> Manifold {
    return manifold_at(pair, pair_outline(pair), pair.delta);
}

// The normal where the pair's free paths meet, from `start`, or else at `otherwise`.
fn normal_on_paths(pair: ContactPair, start: Vector, otherwise: Vector) -> Vector {
    let outline = pair_outline(pair);
    let travel = pair.own.proxy.travel - pair.other.proxy.travel;
    let time = time_of_impact(outline, start, travel);
    return separation_at(pair, outline, select(otherwise, start + min(time, 1.0) * travel, time <= 1.0)).normal;
}
