//! Keeps a body's move in a substep from taking it through a partner. It shortens or turns the move and leaves the
//! velocity alone. Ordinary motion never reaches its limits.

use super::swept_bound::share_within_bound;
use crate::cpu::math::dimension::{Twist, swing, unrotate};
use crate::cpu::narrow_phase::collider::{Collider, Scene};
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::cpu::narrow_phase::pair::ContactPair;
use crate::layout::{LINKED, MAY_STOP, PARTNER_FIXED, PARTNER_NAME, Proxy, SHAPE_PARTS, STATIC};
use crate::space::{NO_SPIN, Vector, rotate};
use crate::tuning::{CARRY_RATIO, FAST, GLANCE, HUGE, SINK, SINK_LIMIT};

#[inline]
fn carries(carrier: &Proxy, carried: &Proxy) -> bool {
    carrier.size >= CARRY_RATIO * carried.size && CARRY_RATIO * CARRY_RATIO * carrier.inv_mass <= carried.inv_mass
}

/// When a move against the outline sinks deeper than `sink`, and the normal there. The time is `HUGE` if never.
fn sinks(pair: &ContactPair, sink: f32, motion: Vector) -> (f32, Vector) {
    // The plane between the two rules most moves out, for less than a sweep costs.
    let plane = pair.bare_separation(sink * pair.size, pair.delta);
    let is_clear = plane.gap + motion.dot(plane.normal) > 0.0;
    let time = if is_clear { HUGE } else { pair.sweep(sink * pair.size, pair.delta, motion) };
    if time < 1.0 {
        let touch = pair.separation_at(pair.delta + time * motion);
        if touch.solid && motion.dot(touch.normal) < -GLANCE * motion.length() {
            return (time, touch.normal);
        }
    }
    (HUGE, Vector::ZERO)
}

/// The share of a move that keeps the body on its side of a partner that yields.
fn share_before(h: f32, pair: &ContactPair, wanted: Twist) -> f32 {
    let (relative, fast, rotation) = (pair.relative(h, wanted), FAST * pair.size, pair.own.rotation);
    // The move of the body's point that is nearest to the partner's centre.
    let (arm, half) = pair.own_part();
    let nearest = arm + rotate(rotation, unrotate(rotation, -pair.delta).clamp(-half, half));
    let step = wanted.linear + swing(wanted.angular, nearest);
    let mut share = 1.0f32;
    if relative.length() > fast {
        let (time, normal) = sinks(pair, SINK, relative);
        if step.dot(normal) < 0.0 {
            share = time;
        }
    }
    // The partner may stop, or turn this way. Each takes half of the room, which also keeps a queue in order.
    if pair.other.state.status & MAY_STOP != 0 && step.length() > fast {
        share = share.min(sinks(pair, SINK, 2.0 * step).0);
    }
    share
}

/// A move turned along a partner that does not yield. `carry` gathers the part of it that the partner's own move forces.
fn slid_along(h: f32, pair: &ContactPair, step: Twist, carry: &mut Vector) -> Twist {
    let relative = pair.relative(h, step);
    let (time, normal) = sinks(pair, SINK, relative);
    if time >= 1.0 {
        return step;
    }
    let outward = rotate(pair.outline_turn(h), normal);
    *carry += outward * (-pair.relative(h, Twist { linear: *carry, angular: NO_SPIN }).dot(normal)).max(0.0);
    Twist { linear: step.linear - outward * relative.dot(normal) * (1.0 - time), ..step }
}

/// A move that ends where it would sink too deep into a partner that does not yield.
fn stopped_at(h: f32, pair: &ContactPair, step: Twist) -> Twist {
    let relative = pair.relative(h, step);
    let lost = rotate(pair.outline_turn(h), relative) * (1.0 - sinks(pair, SINK_LIMIT, relative).0).max(0.0);
    Twist { linear: step.linear - lost, ..step }
}

/// The move that the body makes, and the share of it that its partners left. Later rules overrule earlier ones:
/// a body stops for its equals, is carried by what it cannot move, and is never taken through a static.
/// `struck` names the partner of a fast impact, which has kept the body behind it already.
pub(crate) fn clamped(scene: &Scene, own: &Collider, list: &[HalfContact], struck: u32, step: Twist) -> (Vector, f32) {
    let (h, mut share, mut movers, mut statics) = (scene.params.h, 1.0f32, Vec::new(), Vec::new());
    for contact in list.iter().filter(|contact| !contact.is_passive()) {
        let pair = contact.pair(scene, own);
        if contact.partner & PARTNER_FIXED != 0 || carries(&pair.other.proxy, &own.proxy) {
            let unyielding = if pair.other.proxy.flags & STATIC == 0 { &mut movers } else { &mut statics };
            unyielding.push(pair);
        } else if !carries(&own.proxy, &pair.other.proxy) && contact.partner & PARTNER_NAME != struck {
            share = share.min(share_before(h, &pair, step));
        }
    }
    let mut carry = Vector::ZERO;
    let mut step = movers.iter().chain(&statics).fold(step * share, |step, pair| slid_along(h, pair, step, &mut carry));
    if own.proxy.flags & LINKED == 0 {
        // Only being carried may take it out of its swept bound, where it could meet a mover that its list lacks.
        let own_move = step.linear - carry;
        step.linear -= own_move * (1.0 - share_within_bound(&own.proxy, own.state.offset + carry, own_move));
    }
    let core = own.inscribed(scene.params);
    for (pairs, are_static) in [(&movers, false), (&statics, true)] {
        step = pairs.iter().fold(step, |step, pair| stopped_at(h, pair, step));
        let Some(circle) = &core else { continue };
        let has_parts = scene.properties[own.proxy.slot as usize].shape & SHAPE_PARTS != 0;
        for pair in pairs.iter().map(|pair| pair.inscribed(circle)) {
            if has_parts && are_static {
                // Holding one part back could take another through, so the whole move and turn are cut short.
                let left = sinks(&pair, SINK_LIMIT, pair.relative(h, step)).0.min(1.0);
                (step, share) = (step * left, share * left);
            } else {
                step = stopped_at(h, &pair, step);
            }
        }
    }
    (step.linear, share)
}
