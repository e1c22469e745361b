//! Links in the solve. Each body pulls on its own ends, from the same bits as its partners do. `docs/solver.md` has the
//! derivation.

use glam::Vec2;

use super::gather::Part;
use super::geometry::nearest_image;
use super::meeting::STILL;
use super::real::{Real, Vector};
use crate::layout::{
    ENTRY_FIXED, ENTRY_HIT, ENTRY_PARTNER, JOINT_COLLIDES, JOINT_ROPE, JOINT_SPRING, Joint, JointEnd, LINKED, Params,
    Properties, State,
};
use crate::tuning::{
    HUGE, LEAK, LINK_PUSH, LINK_SLOP, RELAXATION, REST_STIFFNESS, SPRING_LIMIT, TAKE_UP, TAKE_UP_MARGIN, TINY,
};

/// The place, side and tie of each of a mover's links, broken ones too.
pub(crate) fn ends_of<'a>(
    joints: &'a [Joint],
    body: &Properties,
) -> impl Iterator<Item = (usize, usize, &'a Joint)> + use<'a> {
    let mut next = if body.flags & LINKED != 0 { body.seams_or_ties } else { 0 };
    std::iter::from_fn(move || {
        let end = next.checked_sub(1)? as usize;
        next = joints[end / 2].next[end % 2];
        Some((end / 2, end % 2, &joints[end / 2]))
    })
}

/// Whether a link keeps a mover from colliding with the body in a slot.
#[inline(never)]
pub(crate) fn keeps_apart(joints: &[Joint], mover: &Properties, other: u32) -> bool {
    ends_of(joints, mover)
        .any(|(_, side, tie)| tie.bodies[1 - side] == other && tie.flags & JOINT_COLLIDES == 0 && tie.broken == 0)
}

/// An end during a step, with what the solve needs of its tie.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct End {
    pub now: JointEnd,
    pub flags: u32,
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub strength: f32,
    /// The tie's place, if this is the end whose result is kept, and else `NONE`.
    pub leads: u32,
}

/// The distance and direction of an offset.
#[inline(always)]
pub(crate) fn span<R: Real>(params: &Params, delta: R::Vec2) -> (R, R::Vec2) {
    let delta = nearest_image(params, delta);
    let distance = delta.length();
    (distance, delta * (distance.constant(1.0) / distance.at_least(TINY)))
}

#[inline(always)]
pub(crate) fn partner_of<'a>(states: &'a [State], end: &JointEnd) -> &'a State {
    states.get((end.partner & ENTRY_PARTNER) as usize).unwrap_or(&STILL)
}

/// An end at the start of a substep.
pub(crate) struct Pull<R: Real> {
    /// Own position and velocity less the partner's.
    pub delta: R::Vec2,
    pub velocity: R::Vec2,
    pub inv_shares: R,
    pub inv_mass: R,
    pub impulse: R,
    pub take_up: R,
    pub is_rope: R::Mask,
    pub is_spring: R::Mask,
    pub length: R,
    pub stiffness: R,
    pub damping: R,
    pub strength: R,
}

/// What the substep makes of it.
pub(crate) struct Pulled<R: Real> {
    pub impulse: R,
    pub take_up: R,
    pub snaps: R::Mask,
    pub on_body: R::Vec2,
    /// Mass times displacement, which gives no velocity.
    pub push: R::Vec2,
}

#[inline(always)]
fn clamped<R: Real>(value: R, limit: R) -> R {
    value.at_least(-limit).at_most(limit)
}

#[inline(always)]
pub(crate) fn respond<R: Real>(params: &Params, end: &Pull<R>) -> Pulled<R> {
    let (distance, direction) = span::<R>(params, end.delta);
    let (stretch, zero) = (distance - end.length, distance.constant(0.0));
    // A sideways move lengthens the link too. Without that term a pendulum would run down.
    let sideways = end.velocity.dot(direction.perp());
    let parting =
        end.velocity.dot(direction) + sideways * (0.5 * params.h) * sideways / distance.at_least(end.length + TINY);
    let inv_mass = (end.inv_shares * (1.0 / RELAXATION)).at_least(end.inv_mass);
    let mass = zero.constant(1.0) / inv_mass;

    let per_inv_mass = zero.constant(params.h) / end.inv_mass;
    let stiffness = (end.stiffness * params.h * per_inv_mass).at_most(mass * SPRING_LIMIT);
    let damping = end.damping * per_inv_mass;
    let (wanted, gain) = (stiffness * stretch * params.inv_h, zero.constant(1.0) / (damping * inv_mass + 1.0));
    let as_spring = end.impulse + (wanted - end.impulse) * gain + damping * gain * parting;

    // As in a contact, stretch that the load explains is a spring's, and the rest is pushed out.
    let (sprung, slop) = (end.impulse.abs() * inv_mass * params.h * (1.0 / REST_STIFFNESS), end.length * LINK_SLOP);
    let explained = clamped(stretch, sprung + end.take_up.abs() + slop);
    let slack = end.is_rope & (stretch + end.take_up).below(0.0);
    let drive = R::pick(slack, stretch + end.take_up, (explained + end.take_up) * (LEAK * REST_STIFFNESS));
    let weight =
        zero.constant(params.rest_speed) / (end.inv_mass * end.impulse.abs()).at_least(params.rest_speed + TINY);
    let taken = (weight * weight * TAKE_UP_MARGIN).at_most(TAKE_UP) * (explained - clamped(explained, slop));
    let least = R::pick(end.is_rope, zero, zero.constant(-HUGE));
    let as_rod = (end.impulse * (1.0 - LEAK) + mass * (parting + drive * params.inv_h)).at_least(least);

    let (wanted, limit) = (R::pick(end.is_spring, as_spring, as_rod), end.strength * params.h);
    let impulse = clamped(wanted, limit);
    Pulled {
        impulse,
        take_up: R::pick(end.is_spring, zero, (end.take_up + taken).at_least(least)),
        snaps: wanted.abs().above(limit),
        on_body: direction * -impulse,
        push: direction * R::pick(end.is_spring | slack, zero, mass * (explained - stretch) * LINK_PUSH),
    }
}

/// One substep of a body's ends: their part of its sums, and their push.
pub(crate) fn pull(params: &Params, states: &[State], own: &State, ends: &mut [End]) -> (Part, Vec2) {
    let (mut part, mut push) = (Part::NOTHING, Vec2::ZERO);
    for end in ends.iter_mut().filter(|end| end.now.partner & ENTRY_HIT == 0) {
        let (End { flags, length, stiffness, damping, strength, .. }, now) = (*end, &mut end.now);
        let other = partner_of(states, now);
        let before: Pull<f32> = Pull {
            delta: now.apart + (own.offset - other.offset),
            velocity: own.velocity - other.velocity,
            inv_shares: own.inv_share + if now.partner & ENTRY_FIXED == 0 { other.inv_share } else { 0.0 },
            inv_mass: now.inv_mass,
            impulse: now.impulse,
            take_up: now.take_up,
            is_rope: flags & JOINT_ROPE != 0,
            is_spring: flags & JOINT_SPRING != 0,
            length,
            stiffness,
            damping,
            strength,
        };
        let after = respond(params, &before);
        (now.impulse, now.take_up, now.total_impulse) =
            (after.impulse, after.take_up, now.total_impulse + after.impulse);
        part.change += after.on_body - now.applied;
        now.applied = if after.snaps { Vec2::ZERO } else { after.on_body };
        now.partner |= if after.snaps { ENTRY_HIT } else { 0 };
        (part.impulse, push) = (part.impulse + now.applied, push + after.push);
    }
    (part, push)
}
