// Impacts: bodies that meet at speed collide with their true masses, at the moment they touch.
//
// Each body nominates its earliest coming impact, and a pair collides when both agree. The others keep their approach
// speed and wait their turn, so no energy is made, however many bodies meet at once.

import package::job::{params, uses};
import package::layout::{HAS_LINKS, LINKED, MAY_STOP, PARTNER_FIXED, PARTNER_HULLS, PARTNER_NAME};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, Vector, compliance, plus, times};
import package::math::vector::{clamped, perp};
import package::movers::{inv_masses, twist_of};
import package::narrow_phase::half_contact::{HalfContact, waited};
import package::narrow_phase::manifold::{Manifold, ManifoldPoint, halfway, least_gap, parting, row_speed};
import package::narrow_phase::pair::{
    ContactPair, is_sharp, manifold_at, pair_outline, relative_velocity, rolling_arm_of, sweep_pair,
};
import package::tuning::{CORNER_SLOP, CREEP, FAST, HUGE, MAX_WAIT, SIMULTANEOUS, SINK};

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

fn approaches(size: f32, speed: f32) -> bool {
    return speed > size * (CREEP * params.inv_h) + params.rest_speed;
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

fn point_approach(size: f32, gap: f32, speed: f32) -> f32 {
    return select(0.0, speed, approaches(size, speed) & (gap < speed * (2.0 * params.h)));
}

// The greatest speed of the points that may land within two substeps, judged by the plane between the bodies, or 0.
fn approach(manifold: Manifold, size: f32, own: Twist, other: Twist) -> f32 {
    return max(
        point_approach(size, manifold.first.gap, -parting(manifold, manifold.first, own, other)),
        point_approach(size, manifold.second.gap, -parting(manifold, manifold.second, own, other)),
    );
}

// Two points that land together act as one between them. `swept` is the time at which the manifold was taken.
fn earlier_landing(first: Impact, pair: ContactPair, manifold: Manifold, point: ManifoldPoint, swept: f32) -> Impact {
    let speed = -parting(manifold, point, twist_of(pair.own.state), twist_of(pair.other.state));
    if !approaches(pair.size, speed) {
        return first;
    }
    let time = max((point.gap - swept * dot(relative_velocity(pair), manifold.normal)) / speed, -params.h);
    if abs(time - first.time) < SIMULTANEOUS * params.h {
        return Impact(min(time, first.time), 0.5 * (speed + first.speed), first.normal, halfway(first.point, point));
    }
    if time < first.time {
        return Impact(time, speed, manifold.normal, point);
    }
    return first;
}

// When and how an approaching pair collides, judged by its true shapes.
fn forecast(pair: ContactPair, now: Manifold) -> Impact {
    let velocity = relative_velocity(pair);
    var first = Impact(HUGE, 0.0, now.normal, now.first);
    var swept = 0.0;
    var manifold = now;
    // The sweep leaves out the smaller box's spin, which is what lands a slow one.
    let tips = now.has_second && !is_fast(pair.size, length(velocity));
    if (least_gap(now) > 0.0 && !tips) || !now.solid {
        // Boxes have to meet by more than a graze of their corners.
        let outline = pair_outline(pair);
        swept = sweep_pair(pair, outline, select(0.0, 2.0 * CORNER_SLOP * pair.size, is_sharp(pair, outline)), pair.delta, velocity);
        if swept < 2.0 * params.h || (!now.has_second && swept < HUGE) {
            manifold = manifold_at(pair, outline, pair.delta + swept * velocity);
        } else if now.has_second && dot(velocity, now.normal) * -2.0 * params.h < least_gap(now) {
            swept = 0.0;
        } else {
            return first;
        }
    }
    if manifold.solid {
        first = earlier_landing(first, pair, manifold, manifold.first, swept);
        if manifold.has_second {
            first = earlier_landing(first, pair, manifold, manifold.second, swept);
        }
    }
    return first;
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
    friction: f32,
    rolling: f32,
}

fn collide(pair: ContactPair, impact: Impact, own_sharing: Sharing, other_sharing: Sharing) -> Collision {
    let own_mass = inv_masses(pair.own.proxy);
    let other_mass = inv_masses(pair.other.proxy);
    var normal = stopping(own_mass, other_mass, impact, own_sharing, other_sharing);
    if bounces(pair.surface.restitution, impact.speed) {
        // The velocity is that of the substep's middle. Bouncing at the speed of the moment keeps a ball's height.
        let falling = -dot(pair.own.proxy.acceleration - pair.other.proxy.acceleration, impact.normal);
        let at_impact = 1.0 + falling * (impact.time - 0.5 * params.h) / impact.speed;
        normal *= max((1.0 + pair.surface.restitution) * min(at_impact, 2.0), 1.0);
    }

    // Each kind of friction acts on what the impulses before it leave, so none can add energy.
    let levers = impact.point.friction_levers;
    let own_spin = own_mass.linear * own_mass.unit_inertia;
    let other_spin = other_mass.linear * other_mass.unit_inertia;
    var own = twist_of(pair.own.state);
    var other = twist_of(pair.other.state);
    own.angular += normal * impact.point.normal_levers.own * own_spin;
    other.angular += normal * impact.point.normal_levers.other * other_spin;
    let slip = row_speed(levers, perp(impact.normal), own, other) + pair.surface.speed;
    let give = compliance(own_mass, levers.own) * own_sharing.impacts + compliance(other_mass, levers.other) * other_sharing.impacts;
    let friction = clamped(-slip / give, pair.surface.friction * normal);
    var impulse = plus(times(impact_row(impact), normal), times(Twist(perp(impact.normal), levers.own), friction));
    var rolling = 0.0;
    if rolling_arm_of(pair) > 0.0 {
        let spin = (own.angular + friction * levers.own * own_spin) - (other.angular + friction * levers.other * other_spin);
        rolling = clamped(-spin / (own_spin * own_sharing.impacts + other_spin * other_sharing.impacts), rolling_arm_of(pair) * normal);
        impulse.angular += rolling;
    }
    return Collision(impulse, normal, friction, rolling);
}
