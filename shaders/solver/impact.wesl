// Impacts: bodies that meet at speed collide two at a time, with their true masses, at the moment they touch.
// Each body nominates its earliest coming impact, and a pair collides when both agree. The others wait their turn.

import package::job::params;
import package::layout::{ENTRY_PARTNER, ENTRY_WAIT_SHIFT, Entry, MAY_STOP, Proxy};
import package::math::geometry::{Separation, shrunk, sweep};
import package::math::vector::perp;
import package::narrow_phase::pair::{Meeting, separation_at};
import package::tuning::{CORNER_SLOP, FAST, HUGE, MAX_BOUNCY_WAIT, MAX_WAIT, TINY};

struct Impact {
    time: f32,
    normal: vec2f,
    speed: f32,
}

struct Nomination {
    intent: u32,
    time: f32,
}

fn is_fast(pair: Meeting, impact: Impact) -> bool {
    return impact.speed * params.h > FAST * pair.size;
}

// Lists are in slot order, so a tie falls the same way for both bodies.
fn considered(nomination: Nomination, entry: Entry, pair: Meeting, impact: Impact) -> Nomination {
    if impact.time < min(nomination.time, 2.0 * params.h) {
        return Nomination((entry.partner & ENTRY_PARTNER) | select(0u, MAY_STOP, is_fast(pair, impact)), impact.time);
    }
    return nomination;
}

fn may_wait(entry: Entry, pair: Meeting) -> bool {
    return (entry.partner >> ENTRY_WAIT_SHIFT) < select(MAX_WAIT, MAX_BOUNCY_WAIT, pair.restitution > 0.0);
}

// Whether the pair may collide within two substeps, judged by the plane between them.
fn impends(entry: Entry, pair: Meeting, touch: Separation) -> bool {
    let speed = -dot(pair.velocity, touch.normal);
    let bounces = (pair.restitution > 0.0) & (speed > params.bounce_speed);
    return (speed > params.rest_speed) & (touch.gap < 2.0 * params.h * speed) & (bounces | (entry.normal_impulse == 0.0));
}

// When and how an impending pair collides, judged by its true shapes.
fn forecast(pair: Meeting, now: Separation) -> Impact {
    var time = 0.0;
    var touch = now;
    if now.gap > 0.0 || !now.solid {
        // Boxes have to meet by more than a graze of their corners.
        let inset = select(0.0, 2.0 * CORNER_SLOP * pair.size, pair.hull.radius == 0.0);
        time = sweep(shrunk(pair.hull, inset), pair.delta, pair.velocity);
        touch = separation_at(pair, pair.delta + select(0.0, time, time < HUGE) * pair.velocity);
    }
    let speed = -dot(pair.velocity, touch.normal);
    if time >= HUGE || !touch.solid || speed <= params.rest_speed {
        return Impact(HUGE, now.normal, 0.0);
    }
    return Impact(max(time + min(touch.gap, 0.0) / max(speed, TINY), -params.h), touch.normal, speed);
}

// The impulse of a collision on this body.
fn collide(own: Proxy, pair: Meeting, impact: Impact) -> vec2f {
    var change = impact.speed;
    if pair.restitution > 0.0 && impact.speed > params.bounce_speed {
        // The velocity is that of the substep's middle. Bouncing at the speed of the moment keeps a ball's height.
        let falling = -dot(own.acceleration - pair.other.acceleration, impact.normal);
        let at_impact = impact.speed + falling * (impact.time - 0.5 * params.h);
        change = max(change, (1.0 + pair.restitution) * min(at_impact, 2.0 * impact.speed));
    }
    let limit = pair.friction * change;
    let tangent = perp(impact.normal);
    return (impact.normal * change - tangent * clamp(dot(pair.velocity, tangent) + pair.surface_speed, -limit, limit)) / pair.inv_mass;
}
