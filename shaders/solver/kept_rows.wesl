// What a small island keeps of each half contact through a substep, so that its many passes measure it once.
// Each has `KEPT_VECTORS` vectors, after the half contacts' planes.

import package::buffers::contact_words;
import package::frame::KEPT_VECTORS;
import package::job::frame;
import package::layout::{NONE, PARTNER_INDEX};
import package::math::bits::has;
import package::math::dimension::{Twist, Vector};
import package::movers::{state_at, twist_of};
import package::narrow_phase::half_contact::{floats_at, rows_of, set_floats, vector_of};
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint};
import package::solver::body_sweep::Measured;
import package::solver::contact::Constraint;
import package::solver::impact::Impact;

// Which vector holds what, after the six of the rows.
const KEPT_IMPACT = 6u;
const KEPT_LAST_PASS = 8u;

// Bits above the partner's seat.
const KEPT_SOLID = 1u << 29u;
const KEPT_SECOND_POINT = 1u << 30u;
// Its partner's motion is not among the states, and is kept instead.
const KEPT_DRIVEN = 1u << 31u;

fn kept_place(number: u32) -> u32 {
    return frame.kept_rows + number * KEPT_VECTORS;
}

fn levers_vector(point: ManifoldPoint) -> vec4f {
    return vec4f(point.normal_levers.own, point.normal_levers.other, point.friction_levers.own, point.friction_levers.other);
}

fn kept_point(gap: f32, place: u32) -> ManifoldPoint {
    let levers = floats_at(place);
    return ManifoldPoint(gap, Levers(levers.x, levers.y), Levers(levers.z, levers.w));
}

// `seat` is the partner's, or `NONE` if its motion is driven.
fn keep_rows(place: u32, measured: Measured, seat: u32) {
    let rows = measured.rows;
    let manifold = rows.manifold;
    set_floats(place, vec4f(manifold.normal, manifold.first.gap, manifold.second.gap));
    set_floats(place + 1u, levers_vector(manifold.first));
    set_floats(place + 2u, levers_vector(manifold.second));
    set_floats(place + 4u, vec4f(rows.size, rows.friction, rows.rolling_arm, rows.surface_speed));
    let flags = select(seat, KEPT_DRIVEN, seat == NONE) | select(0u, KEPT_SOLID, manifold.solid) | select(0u, KEPT_SECOND_POINT, manifold.has_second);
    contact_words[place + 5u] = vec4u(bitcast<vec3u>(vec3f(measured.other.linear, measured.other.angular)), flags);
}

fn keep_masses(place: u32, rows: Constraint) {
    set_floats(place + 3u, vector_of(rows.mass));
}

// Without the restitution, which only impacts need.
fn kept_rows(place: u32, partner: u32) -> Measured {
    let head = floats_at(place);
    let terms = floats_at(place + 4u);
    let tail = contact_words[place + 5u];
    let manifold = Manifold(
        head.xy, kept_point(head.z, place + 1u), kept_point(head.w, place + 2u), has(tail.w, KEPT_SECOND_POINT), has(tail.w, KEPT_SOLID),
    );
    let rows = Constraint(manifold, rows_of(floats_at(place + 3u)), terms.x, terms.y, terms.z, terms.w);
    if has(tail.w, KEPT_DRIVEN) {
        return Measured(rows, 0.0, Twist(bitcast<Vector>(tail.xy), bitcast<f32>(tail.z)), 0u);
    }
    let other = state_at(partner & PARTNER_INDEX);
    return Measured(rows, 0.0, twist_of(other), other.status);
}

fn kept_seat(place: u32) -> u32 {
    return contact_words[place + 5u].w & PARTNER_INDEX;
}

fn keep_impact(place: u32, impact: Impact) {
    set_floats(place + KEPT_IMPACT, vec4f(impact.normal, impact.time, impact.speed));
    set_floats(place + KEPT_IMPACT + 1u, levers_vector(impact.point));
}

fn kept_impact(place: u32) -> Impact {
    let head = floats_at(place + KEPT_IMPACT);
    return Impact(head.z, head.w, head.xy, kept_point(0.0, place + KEPT_IMPACT + 1u));
}
