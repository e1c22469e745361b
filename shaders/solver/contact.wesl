// A soft contact: its rows, and one pass over them. `docs/solver.md` has the derivation.

import package::job::{if_turning, params};
import package::math::dimension::{InvMass, Twist, compliance};
import package::math::vector::{clamped, manhattan, perp};
import package::narrow_phase::half_contact::{HalfContact, Rows, load_of, scaled_rows, vector_of};
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint, least_gap, middle_of, parting, row_speed};
import package::narrow_phase::pair::{ContactPair, rolling_arm_of};
import package::solver::chebyshev::{Pass, advance};
import package::solver::restart::Excess;
import package::tuning::{
    FRICTION_WEIGHT, HUGE, LEAK, PRESSING_SUBSTEPS, PUSH_SHARE, PUSH_SLOP, PUSH_SPEED, RELAXATION, REST_STIFFNESS, SINK,
    TOUCH_SLOP, UNSETTLED,
};

// A contact's rows during a substep.
struct Constraint {
    manifold: Manifold,
    // The impulse that a plain pass gives each row for a unit of speed.
    mass: Rows,
    size: f32,
    friction: f32,
    rolling_arm: f32,
    surface_speed: f32,
}

fn row_mass(own: InvMass, other: InvMass, levers: Levers, weight: f32) -> f32 {
    return weight * RELAXATION / (compliance(own, levers.own) + compliance(other, levers.other));
}

fn constraint_of(pair: ContactPair, manifold: Manifold, weight: f32) -> Constraint {
    let own = InvMass(pair.own.state.inv_share, pair.own.proxy.inv_unit_inertia);
    let other = InvMass(pair.other.state.inv_share, pair.other.proxy.inv_unit_inertia);
    let spin = own.linear * own.unit_inertia + other.linear * other.unit_inertia;
    let rolling_arm = rolling_arm_of(pair);
    let mass = Rows(
        row_mass(own, other, manifold.first.normal_levers, weight),
        select(0.0, row_mass(own, other, manifold.second.normal_levers, weight), manifold.has_second),
        row_mass(own, other, middle_of(manifold).friction_levers, weight) * FRICTION_WEIGHT,
        select(0.0, weight * (RELAXATION * FRICTION_WEIGHT) / max(spin, 1.0 / HUGE), rolling_arm > 0.0),
    );
    return Constraint(manifold, mass, pair.size, pair.surface.friction, rolling_arm, pair.surface.speed);
}

// Jᵀλ: what these impulses do to the body.
fn on_body(constraint: Constraint, rows: Rows) -> Twist {
    let manifold = constraint.manifold;
    let second = select(0.0, rows.second, manifold.has_second);
    let pressing = rows.first * manifold.first.normal_levers.own + second * manifold.second.normal_levers.own;
    return Twist(
        manifold.normal * (rows.first + second) + perp(manifold.normal) * rows.friction,
        pressing + rows.friction * middle_of(manifold).friction_levers.own + rows.rolling,
    );
}

// What these impulses add to `CachedContact.moment`.
fn moment_of(constraint: Constraint, rows: Rows) -> f32 {
    let manifold = constraint.manifold;
    let pressing = rows.first * manifold.first.normal_levers.own + rows.second * manifold.second.normal_levers.own;
    return rows.rolling + select(0.0, pressing, manifold.has_second);
}

fn sliding(constraint: Constraint, own: Twist, other: Twist) -> f32 {
    let manifold = constraint.manifold;
    return row_speed(middle_of(manifold).friction_levers, perp(manifold.normal), own, other) + constraint.surface_speed;
}

// Rounding error counts as touching and no more.
fn clear_gap(constraint: Constraint, point: ManifoldPoint) -> f32 {
    return point.gap + constraint.size * TOUCH_SLOP;
}

// Across a gap the bodies may approach until it closes. In overlap the impulse relaxes toward a spring's, but overlap
// that the load does not explain is left to `contact_push`, so that it never becomes speed.
fn normal_error(constraint: Constraint, now: Pass, point: ManifoldPoint, mass: f32, impulse: f32, speed: f32) -> f32 {
    let gap = clear_gap(constraint, point);
    let stiffness = mass * (LEAK * REST_STIFFNESS * params.inv_h);
    let slop = PUSH_SLOP * max(PRESSING_SUBSTEPS * params.h / params.dt, 1.0);
    let shed = max(impulse * now.leak + stiffness * min(gap, 0.0), stiffness * constraint.size * -slop);
    return shed + mass * (speed + max(gap, 0.0) * params.inv_h);
}

// The impulses after a pass, given what the last one added to them.
fn relaxed(constraint: Constraint, now: Pass, own: Twist, other: Twist, impulse: Rows, last: Rows) -> Rows {
    let manifold = constraint.manifold;
    let mass = constraint.mass;
    var rows = impulse;
    let error = normal_error(constraint, now, manifold.first, mass.first, impulse.first, parting(manifold, manifold.first, own, other));
    rows.first = max(advance(now, impulse.first, last.first, error), 0.0);
    var load = rows.first;
    if manifold.has_second {
        let speed = parting(manifold, manifold.second, own, other);
        let second_error = normal_error(constraint, now, manifold.second, mass.second, impulse.second, speed);
        rows.second = max(advance(now, impulse.second, last.second, second_error), 0.0);
        load += rows.second;
    }
    let friction = advance(now, impulse.friction, last.friction, mass.friction * sliding(constraint, own, other));
    let rolling = advance(now, impulse.rolling, last.rolling, mass.rolling * (own.angular - other.angular));
    rows.friction = clamped(friction, constraint.friction * load);
    rows.rolling = if_turning(clamped(rolling, constraint.rolling_arm * load));
    return rows;
}

fn point_push(constraint: Constraint, now: Pass, point: ManifoldPoint, mass: f32, impulse: f32) -> f32 {
    let sprung = impulse * (params.h / (REST_STIFFNESS * now.gain)) / mass + constraint.size * PUSH_SLOP;
    let beyond = max(-clear_gap(constraint, point) - sprung, 0.0);
    return max(min(constraint.size * PUSH_SPEED, beyond), beyond * PUSH_SHARE) * (params.h / params.dt) * mass;
}

// Mass times the move that takes the body out of the overlap that its load does not explain.
fn contact_push(constraint: Constraint, now: Pass, impulse: Rows) -> Twist {
    var rows = Rows(point_push(constraint, now, constraint.manifold.first, constraint.mass.first, impulse.first), 0.0, 0.0, 0.0);
    if constraint.manifold.has_second {
        rows.second = point_push(constraint, now, constraint.manifold.second, constraint.mass.second, impulse.second);
    }
    return on_body(constraint, rows);
}

// How far the body's move may differ from its predicted one before this pair needs the motion clamp.
fn clearance_of(constraint: Constraint, own: Twist, other: Twist) -> f32 {
    let levers = constraint.manifold.first.normal_levers;
    let turning = abs(own.angular * levers.own + other.angular * levers.other);
    return least_gap(constraint.manifold) + constraint.size * SINK - (manhattan(own.linear - other.linear) + turning) * params.h;
}

// A point's slope and stored energy, in a restart that would cut this share of its impulse.
fn point_excess(constraint: Constraint, now: Pass, point: ManifoldPoint, mass: f32, impulse: f32, share: f32, driven: Twist) -> vec2f {
    let error = normal_error(constraint, now, point, mass, impulse, parting(constraint.manifold, point, Twist(), driven));
    return impulse * share / mass * vec2f(error, impulse * share);
}

// Its part in a restart that would cut this share of the impulses. `driven` is the motion of a partner that does not
// yield, or else zero, and `part` is the share of the pair's own sums that falls to this half.
fn contact_excess(constraint: Constraint, now: Pass, impulse: Rows, share: f32, driven: Twist, part: f32) -> Excess {
    let cut = scaled_rows(impulse, share);
    var sums = vec2f(cut.friction * sliding(constraint, Twist(), driven) - cut.rolling * driven.angular, 0.0);
    sums += point_excess(constraint, now, constraint.manifold.first, constraint.mass.first, impulse.first, share, driven);
    if constraint.manifold.has_second {
        sums += point_excess(constraint, now, constraint.manifold.second, constraint.mass.second, impulse.second, share, driven);
    }
    return Excess(on_body(constraint, cut), sums.x * part, sums.y * part * (1.0 / now.gain));
}

// Whether a plain pass that added this much found a row's speed far from right.
fn is_unsettled(constraint: Constraint, added: Rows) -> bool {
    return any(abs(vector_of(added).xyz) * params.dt > UNSETTLED * constraint.size * vector_of(constraint.mass).xyz);
}

// The share of a contact's impulses that is above their running mean.
fn share_above_mean(contact: HalfContact) -> f32 {
    let load = load_of(contact.impulse);
    return select(0.0, (load - contact.mean_impulse) / max(load, 1.0 / HUGE), load > contact.mean_impulse);
}
