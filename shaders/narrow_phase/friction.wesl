// The rows that resist a contact's sliding and spin. All that slide have one mass and one limit, so friction is a cone and
// favours no direction.

import package::math::angular::{AngVector, spin_within};
import package::math::dimension::{InvMass, Twist};
import package::math::tangents::{
    TangentLevers, Tangential, Tangents, along_tangents, greatest_tangential, tangent_compliance, tangent_levers,
    tangents_of,
};
import package::math::vector::Vector;
import package::narrow_phase::manifold::{Manifold, ManifoldPoint, middle_of};
import package::narrow_phase::pair::{ContactPair, Surface, rolling_arms};
@if(dim3) import package::math::dimension::clamped;
@if(dim3) import package::narrow_phase::points::{friction_weights, spread_of};

// A number for rolling friction, and in 3D another for twisting friction.
@if(dim2) alias Rolling = f32;
@if(dim3) alias Rolling = vec2f;

fn rolling_in(words: vec2f) -> Rolling {
    @if(dim2) return words.x;
    @if(dim3) return words;
}

struct FrictionRows {
    normal: Vector,
    tangents: Tangents,
    own_levers: TangentLevers,
    other_levers: TangentLevers,
    coefficient: f32,
    // The greatest torques, over the normal force.
    arms: Rolling,
    surface_speed: Tangential,
}

fn friction_at(normal: Vector, pole: u32, point: ManifoldPoint, surface: Surface, arms: Rolling) -> FrictionRows {
    let tangents = tangents_of(normal, pole);
    let own = tangent_levers(normal, tangents, point.heights.x, point.normal_levers.own);
    let other = tangent_levers(normal, tangents, point.heights.y, point.normal_levers.other);
    return FrictionRows(normal, tangents, own, other, surface.friction, arms, surface.speed);
}

// How far from a patch's middle its points are. Both bodies measure it, so that the two halves agree.
@if(dim3) fn patch_spread(manifold: Manifold, size: f32) -> f32 {
    if !manifold.has_several {
        return 0.0;
    }
    let weights = friction_weights(manifold.gaps, size);
    return 0.5 * (spread_of(manifold.own_levers, weights) + spread_of(manifold.other_levers, weights));
}

// Friction acts at one point, so in 3D that of a patch resists twisting as well.
fn friction_of(pair: ContactPair, manifold: Manifold, pole: u32) -> FrictionRows {
    var arms = rolling_arms(pair);
    @if(dim3) arms.y += pair.surface.friction * patch_spread(manifold, pair.size);
    return friction_at(manifold.normal, pole, middle_of(manifold, pair.size), pair.surface, arms);
}

fn resists_spin(rows: FrictionRows) -> bool {
    return any(rows.arms > Rolling());
}

fn sliding(rows: FrictionRows, own: Twist, other: Twist) -> Tangential {
    let swirl = own.angular * rows.own_levers + other.angular * rows.other_levers;
    return along_tangents(rows.tangents, own.linear - other.linear) + swirl + rows.surface_speed;
}

fn friction_on_body(rows: FrictionRows, friction: Tangential) -> Twist {
    return Twist(rows.tangents * friction, rows.own_levers * friction);
}

// That of the tangent which gives the most.
fn friction_compliance(rows: FrictionRows, own: InvMass, other: InvMass) -> f32 {
    return greatest_tangential(tangent_compliance(own, rows.own_levers) + tangent_compliance(other, rows.other_levers));
}

// The same for each way of resisting spin.
fn spin_compliance(rows: FrictionRows, own: InvMass, other: InvMass) -> Rolling {
    let both = own.unit_inertia * own.linear + other.unit_inertia * other.linear;
    @if(dim2) return both;
    @if(dim3) let rolling = max(dot(both * rows.tangents[0], rows.tangents[0]), dot(both * rows.tangents[1], rows.tangents[1]));
    @if(dim3) return Rolling(rolling, dot(both * rows.normal, rows.normal));
}

// An impulse less a spin times its masses, with each way of resisting within what this load allows.
@if(dim2)
fn resisted(rows: FrictionRows, impulse: AngVector, spin: AngVector, mass: Rolling, load: f32) -> AngVector {
    return spin_within(impulse - spin * mass, rows.arms * load);
}

@if(dim3)
fn resisted(rows: FrictionRows, impulse: AngVector, spin: AngVector, mass: Rolling, load: f32) -> AngVector {
    let whole = impulse - spin * mass.x;
    let rolling = spin_within(whole - rows.normal * dot(whole, rows.normal), rows.arms.x * load);
    return rolling + rows.normal * clamped(dot(impulse - spin * mass.y, rows.normal), rows.arms.y * load);
}
