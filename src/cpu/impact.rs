//! Impacts: bodies that meet at speed collide two at a time, with their true masses, at the moment they touch.
//!
//! Each body nominates its earliest coming impact, and a pair collides when both agree. The others keep their
//! approach speed and wait their turn, so no energy is made, however many bodies meet at once.

use glam::Vec2;

use super::geometry::{Separation, shrunk, sweep};
use super::meeting::{Coupling, Meeting};
use super::real::{Real, Vector};
use crate::layout::{ENTRY_PARTNER, ENTRY_WAIT, ENTRY_WAIT_SHIFT, Entry, MAY_STOP, NO_NOMINEE, Params, Proxy};
use crate::tuning::{CORNER_SLOP, FAST, HUGE, MAX_BOUNCY_WAIT, MAX_WAIT};

#[derive(Clone, Copy)]
pub(crate) struct Impact {
    /// From the start of the substep: negative if it is overdue, and `HUGE` if the bodies miss.
    pub time: f32,
    pub normal: Vec2,
    pub speed: f32,
}

/// A body's earliest coming impact so far.
#[derive(Clone, Copy)]
pub(crate) struct Nomination {
    /// As `State::intent` has it.
    pub intent: u32,
    time: f32,
}

impl Nomination {
    pub const NOBODY: Self = Self { intent: NO_NOMINEE, time: HUGE };

    /// Lists are in slot order, so a tie falls the same way for both bodies.
    #[inline]
    pub fn consider(&mut self, params: &Params, entry: &Entry, pair: &Meeting, impact: &Impact) {
        if impact.time < self.time.min(2.0 * params.h) {
            let may_stop = if is_fast(params, pair, impact) { MAY_STOP } else { 0 };
            *self = Self { intent: entry.partner & ENTRY_PARTNER | may_stop, time: impact.time };
        }
    }
}

#[inline]
pub(crate) fn is_fast(params: &Params, pair: &Meeting, impact: &Impact) -> bool {
    impact.speed * params.h > FAST * pair.size
}

#[inline]
pub(crate) fn waited(entry: &Entry) -> u32 {
    entry.partner >> ENTRY_WAIT_SHIFT
}

#[inline]
pub(crate) fn may_wait(entry: &Entry, pair: &Meeting) -> bool {
    waited(entry) < if pair.restitution > 0.0 { MAX_BOUNCY_WAIT } else { MAX_WAIT }
}

#[inline]
pub(crate) fn set_waited(entry: &mut Entry, substeps: u32) {
    entry.partner = entry.partner & !ENTRY_WAIT | substeps << ENTRY_WAIT_SHIFT;
}

/// Whether the pair may collide within two substeps, judged by the plane between them.
#[inline(always)]
pub(crate) fn impends<R: Real>(
    params: &Params,
    normal_impulse: R,
    pair: &Coupling<R>,
    touch: &Separation<R>,
) -> R::Mask {
    let speed = -pair.velocity.dot(touch.normal);
    let bounces = pair.restitution.above(0.0) & speed.above(params.bounce_speed);
    speed.above(params.rest_speed) & touch.gap.below(speed * (2.0 * params.h)) & (bounces | normal_impulse.equals(0.0))
}

/// When and how an impending pair collides, judged by its true shapes.
pub(crate) fn forecast(params: &Params, pair: &Meeting, touch: &Separation) -> Impact {
    let missed = Impact { time: HUGE, normal: touch.normal, speed: 0.0 };
    let (mut time, mut touch) = (0.0, *touch);
    if touch.gap > 0.0 || !touch.solid {
        // Boxes have to meet by more than a graze of their corners.
        let inset = if pair.hull.radius == 0.0 { 2.0 * CORNER_SLOP * pair.size } else { 0.0 };
        time = sweep(shrunk(pair.hull, inset), pair.delta, pair.velocity);
        if time >= HUGE {
            return missed;
        }
        touch = pair.separation_at(pair.delta + time * pair.velocity);
    }
    let speed = -pair.velocity.dot(touch.normal);
    if !touch.solid || speed <= params.rest_speed {
        return missed;
    }
    Impact { time: (time + touch.gap.min(0.0) / speed).max(-params.h), normal: touch.normal, speed }
}

/// The impulse of a collision on this body.
pub(crate) fn collide(params: &Params, own: &Proxy, pair: &Meeting, impact: &Impact) -> Vec2 {
    let mut change = impact.speed;
    if pair.restitution > 0.0 && impact.speed > params.bounce_speed {
        // The velocity is that of the substep's middle. Bouncing at the speed of the moment keeps a ball's height.
        let falling = -(own.acceleration - pair.other.acceleration).dot(impact.normal);
        let at_impact = impact.speed + falling * (impact.time - 0.5 * params.h);
        change = change.max((1.0 + pair.restitution) * at_impact.min(2.0 * impact.speed));
    }
    let limit = pair.friction * change;
    let tangent = impact.normal.perp();
    (impact.normal * change - tangent * (pair.velocity.dot(tangent) + pair.surface_speed).max(-limit).min(limit))
        / pair.inv_mass
}
