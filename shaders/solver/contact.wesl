// A soft contact: its rows, and one pass over them. `docs/solver.md` has the derivation.

import package::job::{if_turning, params};
import package::math::angular::{AngVector, inner};
import package::math::dimension::{InvMass, Twist, compliance, plus};
import package::math::tangents::{greatest_tangential, tangential_dot, tangential_within};
import package::math::vector::manhattan;
import package::narrow_phase::collider::{Collider, inv_masses};
import package::narrow_phase::friction::{
    FrictionRows, Rolling, friction_compliance, friction_of, friction_on_body, resisted, resists_spin, sliding,
    spin_compliance,
};
import package::narrow_phase::half_contact::{HalfContact, Rows, load_of, pole_in, scaled_rows, weight_in};
import package::narrow_phase::manifold::{Manifold, at_points, least_gap, parting, swirl_of};
import package::narrow_phase::pair::ContactPair;
import package::narrow_phase::points::{PerPoint, sum_of_points, weighted_lever};
import package::solver::chebyshev::{Pass, advance_points, advance_tangential};
import package::solver::restart::Excess;
import package::tuning::{
    FRICTION_WEIGHT, HUGE, LEAK, PRESSING_SUBSTEPS, PUSH_SHARE, PUSH_SLOP, PUSH_SPEED, RELAXATION, REST_STIFFNESS, SINK,
    TOUCH_SLOP, UNSETTLED,
};

// The impulse that a plain pass gives each row for a unit of speed.
struct RowMasses {
    // Points that the manifold lacks repeat the first.
    normal: PerPoint,
    friction: f32,
    rolling: Rolling,
}

// A contact's rows during a substep.
struct Constraint {
    manifold: Manifold,
    friction: FrictionRows,
    mass: RowMasses,
    size: f32,
}

// The share of a body that a row gets.
fn share_of(body: Collider) -> InvMass {
    return InvMass(body.state.inv_share, inv_masses(body.proxy, body.state.turn).unit_inertia);
}

fn row_masses(pair: ContactPair, manifold: Manifold, friction: FrictionRows, weight: f32) -> RowMasses {
    let own = share_of(pair.own);
    let other = share_of(pair.other);
    var gives = PerPoint();
    @unroll for (var k = 0u; k < POINTS; k++) {
        gives[k] = compliance(own, manifold.own_levers[k]) + compliance(other, manifold.other_levers[k]);
    }
    var mass = RowMasses(weight * RELAXATION / gives, weight * RELAXATION / friction_compliance(friction, own, other) * FRICTION_WEIGHT, Rolling());
    if resists_spin(friction) {
        let spin = max(spin_compliance(friction, own, other), Rolling(1.0 / HUGE));
        mass.rolling = select(Rolling(), weight * (RELAXATION * FRICTION_WEIGHT) / spin, friction.arms > Rolling());
    }
    return mass;
}

// `flags` are the half contact's.
fn constraint_of(pair: ContactPair, manifold: Manifold, flags: u32) -> Constraint {
    let friction = friction_of(pair, manifold, pole_in(flags));
    return Constraint(manifold, friction, row_masses(pair, manifold, friction, weight_in(flags)), pair.size);
}

// What normal impulses do to the body.
fn pressing(manifold: Manifold, impulses: PerPoint) -> Twist {
    if !manifold.has_several {
        return Twist(manifold.normal * impulses.x, manifold.own_levers[0] * impulses.x);
    }
    return Twist(manifold.normal * sum_of_points(impulses), weighted_lever(manifold.own_levers, impulses));
}

// Jᵀλ: what these impulses do to the body.
fn on_body(constraint: Constraint, rows: Rows) -> Twist {
    let sum = plus(pressing(constraint.manifold, rows.normal), friction_on_body(constraint.friction, rows.friction));
    return Twist(sum.linear, sum.angular + rows.rolling);
}

// What these impulses add to `CachedContact.moment`.
fn moment_of(constraint: Constraint, rows: Rows) -> AngVector {
    return rows.rolling + select(AngVector(), weighted_lever(constraint.manifold.own_levers, rows.normal), constraint.manifold.has_several);
}

// Rounding error counts as touching and no more.
fn clear_gaps(constraint: Constraint) -> PerPoint {
    return constraint.manifold.gaps + constraint.size * TOUCH_SLOP;
}

// Across a gap the bodies may approach until it closes. In overlap the impulse relaxes toward a spring's, but overlap
// that the load does not explain is left to `contact_push`, so that it never becomes speed.
fn normal_error(constraint: Constraint, now: Pass, impulse: PerPoint, speeds: PerPoint) -> PerPoint {
    let gaps = clear_gaps(constraint);
    let stiffness = constraint.mass.normal * (LEAK * REST_STIFFNESS * params.inv_h);
    let slop = PUSH_SLOP * max(PRESSING_SUBSTEPS * params.h / params.dt, 1.0);
    let shed = max(impulse * now.leak + stiffness * min(gaps, PerPoint()), stiffness * constraint.size * -slop);
    return shed + constraint.mass.normal * (speeds + max(gaps, PerPoint()) * params.inv_h);
}

// The impulses after a pass, given what the last one added to them.
fn relaxed(constraint: Constraint, now: Pass, own: Twist, other: Twist, impulse: Rows, last: Rows) -> Rows {
    let manifold = constraint.manifold;
    let rows = constraint.friction;
    let error = normal_error(constraint, now, impulse.normal, parting(manifold, own, other));
    let normal = max(advance_points(now, impulse.normal, last.normal, error), PerPoint());
    let load = select(normal.x, sum_of_points(normal), manifold.has_several);
    let friction = advance_tangential(now, impulse.friction, last.friction, constraint.mass.friction * sliding(rows, own, other));
    var rolling = AngVector();
    if resists_spin(rows) {
        let ahead = impulse.rolling + last.rolling * now.momentum;
        rolling = resisted(rows, ahead, own.angular - other.angular, constraint.mass.rolling * now.stride, load);
    }
    return Rows(at_points(manifold, normal, impulse.normal), tangential_within(friction, rows.coefficient * load), if_turning(rolling));
}

// Mass times the move that takes the body out of the overlap that its load does not explain.
fn contact_push(constraint: Constraint, now: Pass, impulse: Rows) -> Twist {
    let mass = constraint.mass.normal;
    let sprung = impulse.normal * (params.h / (REST_STIFFNESS * now.gain)) / mass + constraint.size * PUSH_SLOP;
    let beyond = max(-clear_gaps(constraint) - sprung, PerPoint());
    let pace = max(min(PerPoint(constraint.size * PUSH_SPEED), beyond), beyond * PUSH_SHARE);
    return pressing(constraint.manifold, pace * (params.h / params.dt) * mass);
}

// How far the body's move may differ from its predicted one before this pair needs the motion clamp.
fn clearance_of(constraint: Constraint, own: Twist, other: Twist) -> f32 {
    let turning = abs(swirl_of(constraint.manifold, own, other).x);
    return least_gap(constraint.manifold) + constraint.size * SINK - (manhattan(own.linear - other.linear) + turning) * params.h;
}

// Its part in a restart that would cut this share of the impulses. `driven` is the motion of a partner that does not
// yield, or else zero, and `part` is the share of the pair's own sums that falls to this half.
fn contact_excess(constraint: Constraint, now: Pass, impulse: Rows, share: f32, driven: Twist, part: f32) -> Excess {
    let cut = scaled_rows(impulse, share);
    let speeds = at_points(constraint.manifold, cut.normal / constraint.mass.normal, PerPoint());
    let error = normal_error(constraint, now, impulse.normal, parting(constraint.manifold, Twist(), driven));
    let resisting = tangential_dot(cut.friction, sliding(constraint.friction, Twist(), driven)) - inner(cut.rolling, driven.angular);
    return Excess(on_body(constraint, cut), (resisting + dot(speeds, error)) * part, dot(speeds, cut.normal) * part * (1.0 / now.gain));
}

// Whether a plain pass that added this much found a row's speed far from right.
fn is_unsettled(constraint: Constraint, added: Rows) -> bool {
    let allowed = UNSETTLED * constraint.size;
    return any(abs(added.normal) * params.dt > allowed * constraint.mass.normal)
        | (greatest_tangential(abs(added.friction)) * params.dt > allowed * constraint.mass.friction);
}

// The share of a contact's impulses that is above their running mean.
fn share_above_mean(contact: HalfContact) -> f32 {
    let load = load_of(contact.impulse);
    return select(0.0, (load - contact.mean_impulse) / max(load, 1.0 / HUGE), load > contact.mean_impulse);
}
