// Hertz's normal force, and the springs that resist sliding, rolling and twisting until they slip.

import package::job::params;
import package::layout::PairMaterial;
import package::math::angular::{AngVector, inner, moment, swing};
import package::math::dimension::{TAU, Twist};
import package::math::vector::Vector;
import package::narrow_phase::friction::Rolling;
import package::narrow_phase::half_contact::has_moments;
import package::tuning::{APART, CONTACT_TOLERANCE, HUGE, LEAST_RESTITUTION, ROLL_DAMPING, SLIP_DAMPING, TINY};
@if(dim3) import package::math::dimension::clamped;

// What stays the same for a pair through a step. δ is its overlap.
struct SpringTerms {
    // The normal force is this times δ^1.5, and the tangential stiffness the next times √δ.
    stiffness: f32,
    shear_stiffness: f32,
    // These two are times δ^¼.
    damping: f32,
    roll_damping: f32,
    cohesion: f32,
    friction: f32,
    // The greatest torques of rolling and twisting friction, over the normal force.
    arms: Rolling,
    // The pair's effective radius.
    radius: f32,
    // The gap within which it has a memory, and feels its cohesion.
    reach: f32,
    // The most by which rounding may have shifted a gap that is measured from positions.
    slack: f32,
}

// What a pair's past has left, as one of its bodies sees it.
struct Memory {
    // `APART` for a pair that is out of reach.
    overlap: f32,
    // The stretch of its tangential spring. Out of reach, it is instead the normal at which the pair parted.
    slip: Vector,
    // The angle of its springs against rolling and twisting.
    roll: AngVector,
    // Sums over the step so far. The second is as `CachedContact.moment`.
    impulse: Vector,
    moment: AngVector,
}

fn is_in_reach(overlap: f32) -> bool {
    return overlap > 0.5 * APART;
}

// From each one's radius, or 0 for a flat one. Two flat ones have 0.
fn effective_radius(radii: vec2f) -> f32 {
    return select(radii.x + radii.y, radii.x * radii.y / max(radii.x + radii.y, TINY), min(radii.x, radii.y) > 0.0);
}

// `size` stands in for the effective radius between two flat sides.
fn spring_terms(mixed: PairMaterial, effective: f32, size: f32, inv_mass: f32, slack: f32) -> SpringTerms {
    let radius = select(size, effective, effective > 0.0);
    let stiffness = 4.0 / 3.0 * sqrt(radius) / max(mixed.compliance, 1.0 / HUGE);
    let shear_stiffness = 8.0 * sqrt(radius) / max(mixed.shear_compliance, 1.0 / HUGE);
    let decrement = max(-log(max(mixed.restitution, LEAST_RESTITUTION)), 0.0);
    let ratio = decrement / sqrt(0.25 * TAU * TAU + decrement * decrement);
    let mass_root = inverseSqrt(max(inv_mass, TINY));
    let farthest = CONTACT_TOLERANCE * size;
    return SpringTerms(
        stiffness, shear_stiffness, sqrt(5.0 * stiffness) * mass_root * ratio, ROLL_DAMPING * sqrt(shear_stiffness) * mass_root,
        mixed.cohesion, mixed.friction, mixed.rolling_friction * effective, radius,
        select(min(farthest, 2.0 * slack), farthest, mixed.cohesion > 0.0), slack,
    );
}

// Where a pair touches in a substep, and how it moves there.
struct Spot {
    // Toward the body.
    normal: Vector,
    gap: f32,
    is_near: bool,
    // From the body's centre.
    arm: Vector,
    // The body's, against its partner's.
    velocity: Vector,
    spin: AngVector,
}

// `far_arm` is from the partner's centre.
fn spot_of(normal: Vector, gap: f32, is_near: bool, arm: Vector, far_arm: Vector, own: Twist, other: Twist) -> Spot {
    let velocity = (own.linear - other.linear) + (swing(own.angular, arm) - swing(other.angular, far_arm));
    return Spot(normal, gap, is_near, arm, velocity, own.angular - other.angular);
}

// The point divides the line between the centres as the radii do, which keeps angular momentum.
fn spot_of_circles(delta: Vector, radii: vec2f, reach: f32, own: Twist, other: Twist) -> Spot {
    let apart = length(delta);
    let gap = apart - (radii.x + radii.y);
    let shares = radii * (1.0 / (radii.x + radii.y));
    return spot_of(delta * (1.0 / max(apart, TINY)), gap, gap < reach, delta * -shares.x, delta * shares.y, own, other);
}

// What shortens a vector to a length, if it is longer. These are lengths and angles, whose squares stay in range.
fn cap_for(square: f32, limit: f32) -> f32 {
    return select(limit / max(sqrt(square), TINY), 1.0, square < limit * limit);
}

fn capped(vector: Vector, limit: f32) -> Vector {
    return vector * cap_for(dot(vector, vector), limit);
}

fn capped_spin(spin: AngVector, limit: f32) -> AngVector {
    return spin * cap_for(inner(spin, spin), limit);
}

// Within a limit for rolling, and in 3D another for twisting.
fn capped_roll(normal: Vector, angle: AngVector, limits: Rolling) -> AngVector {
    @if(dim2) return capped_spin(angle, limits);
    @if(dim3) let twisted = dot(angle, normal);
    @if(dim3) return capped_spin(angle - normal * twisted, limits.x) + normal * clamped(twisted, limits.y);
}

// The normal force at a point, which pulls where a damped pair parts.
fn normal_force(terms: SpringTerms, overlap: f32, speed: f32) -> f32 {
    let root = sqrt(max(overlap, 0.0));
    return terms.stiffness * root * max(overlap, 0.0) - terms.damping * sqrt(root) * speed;
}

// The pair's overlap after the last substep's move.
//
// A stiff grain's overlap is less than the rounding of its position. So it is summed from the pair's own moves, and
// positions only keep that sum from drifting. Overlap that rounding alone could have made is not a new contact's.
fn next_overlap(before: f32, slack: f32, spot: Spot) -> f32 {
    let measured = -spot.gap;
    let closed = -dot(spot.velocity, spot.normal) * params.h;
    let summed = min(max(before + closed, measured - slack), measured + slack);
    let fresh = select(measured, min(measured, max(closed, 0.0)), measured < slack);
    return select(APART, select(fresh, summed, is_in_reach(before)), spot.is_near);
}

// Takes a substep at this overlap and normal force, and returns the force and the torque on the body.
fn bear(memory: ptr<function, Memory>, terms: SpringTerms, spot: Spot, overlap: f32, pressing: f32) -> Twist {
    let normal = spot.normal;
    let was_near = is_in_reach((*memory).overlap);
    let root = sqrt(max(overlap, 0.0));
    let stiffness = terms.shear_stiffness * root;
    let give = 1.0 / max(stiffness, 1.0 / HUGE);
    let lag = sqrt(root) * give;
    let yielding = min(max(pressing, 0.0) * give, 1.0 / TINY);

    let across = spot.velocity - normal * dot(spot.velocity, normal);
    let before = select(Vector(), (*memory).slip, was_near);
    let limit = min(terms.friction * yielding, 1.0 / TINY);
    let slip = capped((before - normal * dot(before, normal)) + across * params.h, limit);
    let friction = capped(slip + across * (terms.damping * lag * SLIP_DAMPING), limit) * -stiffness;
    let force = normal * (pressing - select(0.0, terms.cohesion, spot.is_near)) + friction;
    var torque = moment(spot.arm, friction);

    if has_moments() {
        let square = max(terms.radius * terms.radius, TINY);
        let limits = min(terms.arms * yielding / square, Rolling(1.0 / TINY));
        let roll = capped_roll(normal, select(AngVector(), (*memory).roll, was_near) + spot.spin * params.h, limits);
        let couple = capped_roll(normal, roll + spot.spin * (terms.roll_damping * lag), limits) * -(stiffness * square);
        (*memory).roll = roll;
        (*memory).moment += couple * params.h;
        torque += couple;
    }
    (*memory).slip = select(select((*memory).slip, normal, was_near), slip, spot.is_near);
    (*memory).overlap = overlap;
    (*memory).impulse += force * params.h;
    return Twist(force, torque);
}
