// Impacts: bodies that meet at speed collide with their true masses, at the moment they touch.
//
// Each body nominates its earliest coming impact, and a pair collides when both agree. The others keep their approach
// speed and wait their turn, so no energy is made, however many bodies meet at once.

import package::job::{params, uses};
import package::layout::{HAS_LINKS, LINKED, MAY_STOP, PARTNER_FIXED, PARTNER_HULLS, PARTNER_NAME};
import package::math::angular::AngVector;
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, clamped, compliance, plus, times};
import package::math::tangents::{Tangential, tangential_within};
import package::math::vector::Vector;
import package::movers::twist_of;
import package::narrow_phase::collider::inv_masses;
import package::narrow_phase::friction::{
    friction_at, friction_compliance, friction_on_body, resisted, resists_spin, sliding, spin_compliance,
};
import package::narrow_phase::half_contact::{HalfContact, waited};
import package::narrow_phase::manifold::{Manifold, ManifoldPoint, first_point, least_gap, parting, point_between};
import package::narrow_phase::pair::{
    ContactPair, is_sharp, manifold_at, pair_outline, relative_velocity, rolling_arms, sweep_pair,
};
import package::narrow_phase::points::{PerPoint, least_of_points, sum_of_points};
import package::tuning::{CORNER_SLOP, CREEP, FAST, HUGE, MAX_WAIT, SIMULTANEOUS, SINK};
import package::worlds::params_around;
@if(dim3) import package::layout::HAS_HULLS;
@if(dim3) import package::narrow_phase::hull::is_thin;
@if(dim3) import package::solver::flat_landing::on_whole_mesh;

struct Impact {
    // From the start of the substep: negative if it is overdue, and `HUGE` if the bodies miss.
    time: f32,
    speed: f32,
    normal: Vector,
    point: ManifoldPoint,
}

// A body's earliest coming impact so far.
struct Nomination {
    // As `State.status` has it.
    status: u32,
    time: f32,
}

// How a body shares its mass among simultaneous impacts. Each gets its mass over `ways`.
struct Sharing {
    ways: f32,
    impacts: f32,
}

fn alone() -> Sharing {
    return Sharing(1.0, 1.0);
}

fn is_fast(size: f32, speed: f32) -> bool {
    return speed * params.h > size * FAST;
}

fn bounces(restitution: f32, speed: f32) -> bool {
    return (restitution > 0.0) & (speed > params.bounce_speed);
}

// Those of the speeds that are an approach, and 0 for the rest.
fn approaches(size: f32, rest_speed: f32, speeds: PerPoint) -> PerPoint {
    return select(PerPoint(), speeds, speeds > PerPoint(size * (CREEP * params.inv_h) + rest_speed));
}

// Its place in the order of impacts. Of those that are overdue, the one that has waited longest is first.
fn due_time(impact: Impact, contact: HalfContact) -> f32 {
    // A chain has no thickness, so it goes ahead of whatever rests behind it.
    let is_wall = has(contact.partner, PARTNER_FIXED) & has(contact.partner, PARTNER_HULLS);
    let time = select(impact.time, impact.time - f32(waited(contact)) * params.h, impact.time < 0.0);
    return select(time, time - 2.0 * SIMULTANEOUS * params.h, is_wall);
}

// Lists are in slot order, so a tie falls the same way for both bodies.
fn considered(so_far: Nomination, contact: HalfContact, size: f32, impact: Impact) -> Nomination {
    let time = due_time(impact, contact);
    if time < min(so_far.time, 2.0 * params.h) && waited(contact) < MAX_WAIT {
        return Nomination((contact.partner & PARTNER_NAME) | select(0u, MAY_STOP, is_fast(size, impact.speed)), time);
    }
    return so_far;
}

// Whether the mover at `index` and a partner have nominated each other.
fn are_nominees(index: u32, own_status: u32, partner: u32, other_status: u32) -> bool {
    let is_accepted = has(partner, PARTNER_FIXED) | ((other_status & PARTNER_NAME) == index);
    return is_accepted & ((own_status & PARTNER_NAME) == (partner & PARTNER_NAME));
}

// The greatest speed of the points that may land within two substeps, judged by the plane between the bodies, or 0.
fn approach(manifold: Manifold, size: f32, rest_speed: f32, own: Twist, other: Twist) -> f32 {
    let speeds = approaches(size, rest_speed, -parting(manifold, own, other));
    return -least_of_points(select(PerPoint(), -speeds, manifold.gaps < speeds * (2.0 * params.h)));
}

// When and how an approaching pair collides, judged by its true shapes. Points that land together act as one between them.
fn forecast(pair: ContactPair, now: Manifold) -> Impact {
    let velocity = relative_velocity(pair);
    let miss = Impact(HUGE, 0.0, now.normal, first_point(now));
    var swept = 0.0;
    var manifold = now;
    // The sweep leaves out the smaller box's spin, which is what lands a slow one.
    let tips = now.has_several && !is_fast(pair.size, length(velocity));
    if (least_gap(now) > 0.0 && !tips) || !now.solid {
        // Boxes have to meet by more than a graze of their corners.
        let outline = pair_outline(pair);
        swept = sweep_pair(pair, outline, select(0.0, 2.0 * CORNER_SLOP * pair.size, is_sharp(pair, outline)), pair.delta, velocity);
        if swept < 2.0 * params.h || (!now.has_several && swept < HUGE) {
            manifold = manifold_at(pair, outline, pair.delta + swept * velocity);
        } else if now.has_several && dot(velocity, now.normal) * -2.0 * params.h < least_gap(now) {
            swept = 0.0;
        } else {
            return miss;
        }
    }
    let rest_speed = params_around(pair.own.proxy.slot).rest_speed;
    let speeds = approaches(pair.size, rest_speed, -parting(manifold, twist_of(pair.own.state), twist_of(pair.other.state)));
    let lands = speeds > PerPoint();
    if !manifold.solid || !any(lands) {
        return miss;
    }
    let gaps = manifold.gaps - swept * dot(velocity, manifold.normal);
    let landings = select(PerPoint(HUGE), max(gaps / select(PerPoint(1.0), speeds, lands), PerPoint(-params.h)), lands);
    let together = PerPoint(lands & (landings - least_of_points(landings) < PerPoint(SIMULTANEOUS * params.h)));
    let weights = together / max(sum_of_points(together), 1.0);
    let speed = select(speeds.x, dot(speeds, weights), manifold.has_several);
    let impact = Impact(least_of_points(landings), speed, manifold.normal, point_between(manifold, weights));
    @if(dim3)
    if has(COMPILED_FEATURES, HAS_HULLS) && manifold.has_several && is_thin(pair.hulls.large) && impact.time < 2.0 * params.h {
        return on_whole_mesh(pair, impact);
    }
    return impact;
}

// The time at which a collision takes effect. Turning back at any time but the substep's middle moves a body against its
// springs with no work done, so a linked one bounces as near the middle as its size allows. The duller the collision,
// the nearer it keeps to its true time, or the bodies would stop short of each other.
fn time_taken(pair: ContactPair, impact: Impact) -> f32 {
    if !uses(HAS_LINKS) || !has(pair.own.proxy.flags | pair.other.proxy.flags, LINKED) || !bounces(pair.surface.restitution, impact.speed) {
        return impact.time;
    }
    let time = max(impact.time, 0.0);
    return time + pair.surface.restitution * clamped(0.5 * params.h - time, SINK * pair.size / impact.speed);
}

// The impulse that stops the approach.
fn stopping(own: InvMass, other: InvMass, impact: Impact, own_sharing: Sharing, other_sharing: Sharing) -> f32 {
    let levers = impact.point.normal_levers;
    return impact.speed / (compliance(own, levers.own) * own_sharing.ways + compliance(other, levers.other) * other_sharing.ways);
}

// What a unit of that impulse does to the body.
fn impact_row(impact: Impact) -> Twist {
    return Twist(impact.normal, impact.point.normal_levers.own);
}

// What a collision does to this body.
struct Collision {
    impulse: Twist,
    normal: f32,
    friction: Tangential,
    rolling: AngVector,
}

fn collide(pair: ContactPair, impact: Impact, pole: u32, own_sharing: Sharing, other_sharing: Sharing) -> Collision {
    let own_mass = inv_masses(pair.own.proxy, pair.own.state.turn);
    let other_mass = inv_masses(pair.other.proxy, pair.other.state.turn);
    var normal = stopping(own_mass, other_mass, impact, own_sharing, other_sharing);
    if bounces(pair.surface.restitution, impact.speed) {
        // The velocity is that of the substep's middle. Bouncing at the speed of the moment keeps a ball's height.
        let falling = -dot(pair.own.proxy.acceleration - pair.other.proxy.acceleration, impact.normal);
        let at_impact = 1.0 + falling * (impact.time - 0.5 * params.h) / impact.speed;
        normal *= max((1.0 + pair.surface.restitution) * min(at_impact, 2.0), 1.0);
    }
    // Each kind of friction acts on what the impulses before it leave, so none can add energy.
    let rows = friction_at(impact.normal, pole, impact.point, pair.surface, rolling_arms(pair));
    let own_share = InvMass(own_mass.linear * own_sharing.impacts, own_mass.unit_inertia);
    let other_share = InvMass(other_mass.linear * other_sharing.impacts, other_mass.unit_inertia);
    let own_spin = own_mass.unit_inertia * own_mass.linear;
    let other_spin = other_mass.unit_inertia * other_mass.linear;
    var own = twist_of(pair.own.state);
    var other = twist_of(pair.other.state);
    own.angular += own_spin * (normal * impact.point.normal_levers.own);
    other.angular += other_spin * (normal * impact.point.normal_levers.other);
    let friction = tangential_within(-sliding(rows, own, other) / friction_compliance(rows, own_share, other_share), rows.coefficient * normal);
    var impulse = plus(times(impact_row(impact), normal), friction_on_body(rows, friction));
    var rolling = AngVector();
    if resists_spin(rows) {
        let spin = (own.angular + own_spin * (rows.own_levers * friction)) - (other.angular + other_spin * (rows.other_levers * friction));
        rolling = resisted(rows, AngVector(), spin, 1.0 / spin_compliance(rows, own_share, other_share), normal);
        impulse.angular += rolling;
    }
    return Collision(impulse, normal, friction, rolling);
}
