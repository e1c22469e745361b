//! Keeps a body's move in a substep from taking it through anything, whatever the impulses have left undone.
//! It shortens or turns the move and leaves the velocity alone. Ordinary motion never reaches its limits.

use glam::Vec2;

use super::geometry::{separation, shrunk, sweep};
use super::lists::List;
use super::meeting::{Coupling, Meeting, Scene, meet};
use super::real::{Real, Vector};
use crate::layout::{ENTRY_FIXED, ENTRY_PARTNER, ENTRY_PASSIVE, MAY_STOP, Params, Proxy, SENSOR, STATIC, State};
use crate::tuning::{CARRY_RATIO, FAST, GLANCE, HUGE, SINK, SINK_LIMIT, TOUCH_SLOP};

#[inline]
fn carries(carrier: &Proxy, carried: &Proxy) -> bool {
    carrier.half.min_element() >= CARRY_RATIO * carried.half.min_element()
        && CARRY_RATIO * CARRY_RATIO * carrier.inv_mass <= carried.inv_mass
}

/// How far the body's move may differ from its predicted one before this pair needs a closer look, unless the
/// partner may stop.
#[inline(always)]
pub(crate) fn clearance<R: Real>(params: &Params, pair: &Coupling<R>, gap: R) -> R {
    let closing = pair.velocity.abs().element_sum() * params.h;
    gap + pair.size * SINK - closing
}

/// When a move, relative to the partner, sinks deeper than `sink`, and the normal there. The time is `HUGE` if never.
fn sinks(pair: &Meeting, sink: f32, motion: Vec2) -> (f32, Vec2) {
    let core = shrunk(pair.hull, sink * pair.size);
    // The plane between the two rules most moves out, for less than a sweep costs.
    let plane = separation(core, pair.delta);
    let time = if plane.gap + motion.dot(plane.normal) > 0.0 { HUGE } else { sweep(core, pair.delta, motion) };
    if time < 1.0 {
        let touch = pair.separation_at(pair.delta + time * motion);
        if touch.solid && motion.dot(touch.normal) < -GLANCE * motion.length() {
            return (time, touch.normal);
        }
    }
    (HUGE, Vec2::ZERO)
}

/// The share of a move that keeps the body on its side of a partner that yields.
fn share_before(params: &Params, pair: &Meeting, step: Vec2) -> f32 {
    let (relative, fast) = (step - params.h * pair.other_state.velocity, FAST * pair.size);
    let mut share = 1.0f32;
    if relative.length() > fast {
        let (time, normal) = sinks(pair, SINK, relative);
        if step.dot(normal) < 0.0 {
            share = time;
        }
    }
    // The partner may stop, or turn this way. Each takes half of the room, which also keeps a queue in order.
    if pair.other_state.intent & MAY_STOP != 0 && step.length() > fast {
        share = share.min(sinks(pair, SINK, 2.0 * step).0);
    }
    share
}

/// A move turned along a partner that does not yield.
fn slid_along(params: &Params, pair: &Meeting, step: Vec2) -> Vec2 {
    let relative = step - params.h * pair.other_state.velocity;
    let (time, normal) = sinks(pair, SINK, relative);
    if time < 1.0 { step - normal * relative.dot(normal) * (1.0 - time) } else { step }
}

/// The move that the body makes, and the share of it that its partners left. Later rules overrule earlier ones:
/// a body stops for its equals, is carried by what it cannot move, and is never taken through a static.
pub(crate) fn guarded(scene: &Scene, own: &Proxy, state: &State, list: &List, struck: u32, step: Vec2) -> (Vec2, f32) {
    let params = scene.params;
    let (mut share, mut unyielding) = (1.0f32, Vec::new());
    for (entry, notes) in list.entries().zip(list.notes).filter(|(entry, _)| entry.partner & ENTRY_PASSIVE == 0) {
        let mut pair = meet(scene, own, state, entry.partner);
        pair.seams &= !notes.exposed[list.lane];
        if entry.partner & ENTRY_FIXED != 0 || carries(&pair.other, own) {
            unyielding.push(pair);
        } else if !carries(own, &pair.other) && entry.partner & ENTRY_PARTNER != struck {
            share = share.min(share_before(params, &pair, step));
        }
    }
    let movers = unyielding.iter().filter(|pair| pair.other.flags & STATIC == 0);
    let statics = unyielding.iter().filter(|pair| pair.other.flags & STATIC != 0);
    let step = movers.chain(statics.clone()).fold(share * step, |step, pair| slid_along(params, pair, step));
    (step * statics.fold(1.0f32, |share, pair| share.min(sinks(pair, SINK_LIMIT, step).0)), share)
}

/// Marks the sensors that the body overlaps at any time in its move, which turns at `turn` if it had an impact.
pub(crate) fn sense(scene: &Scene, own: &Proxy, state: &State, list: &mut List, turn: f32, step: Vec2) {
    let lane = list.lane;
    for row in
        list.rows.iter_mut().filter(|row| row.partner[lane] & ENTRY_PASSIVE != 0 && row.total_impulse[lane] == 0.0)
    {
        let pair = meet(scene, own, state, row.partner[lane]);
        if (own.flags | pair.other.flags) & SENSOR != 0 {
            let hull = shrunk(pair.hull, TOUCH_SLOP * pair.size);
            let relative = step - scene.params.h * pair.other_state.velocity;
            let before = turn * pair.velocity;
            if sweep(hull, pair.delta, before).min(sweep(hull, pair.delta + before, relative - before)) <= 1.0 {
                row.total_impulse[lane] = 1.0;
            }
        }
    }
}
