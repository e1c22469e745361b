//! Links in the solve. Each body pulls on its own ends, from the same bits as its partners do. `docs/solver.md` has the
//! derivation.

use glam::Vec2;

use super::gather::Part;
use super::geometry::nearest_image;
use super::meeting::STILL;
use super::real::Order;
use crate::layout::{
    ENTRY_FIXED, ENTRY_HIT, ENTRY_PARTNER, LINKED, Params, Properties, State, TIE_COLLIDES, TIE_ROPE, TIE_SPRING, Tie,
    TieEnd,
};
use crate::tuning::{
    LEAK, LINK_PUSH, LINK_SLOP, RELAXATION, REST_STIFFNESS, SPRING_LIMIT, TAKE_UP, TAKE_UP_MARGIN, TINY,
};

/// The place, side and tie of each of a mover's links, broken ones too.
pub(crate) fn ends_of<'a>(
    ties: &'a [Tie],
    body: &Properties,
) -> impl Iterator<Item = (usize, usize, &'a Tie)> + use<'a> {
    let mut next = if body.flags & LINKED != 0 { body.seams_or_ties } else { 0 };
    std::iter::from_fn(move || {
        let end = next.checked_sub(1)? as usize;
        next = ties[end / 2].next[end % 2];
        Some((end / 2, end % 2, &ties[end / 2]))
    })
}

/// Whether a link keeps a mover from colliding with the body in a slot.
#[inline(never)]
pub(crate) fn keeps_apart(ties: &[Tie], mover: &Properties, other: u32) -> bool {
    ends_of(ties, mover)
        .any(|(_, side, tie)| tie.bodies[1 - side] == other && tie.flags & TIE_COLLIDES == 0 && tie.broken == 0)
}

/// An end during a step, with what the solve needs of its tie.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub now: TieEnd,
    pub flags: u32,
    pub length: f32,
    pub stiffness: f32,
    pub damping: f32,
    pub strength: f32,
    /// The tie's place, if this is the end whose result is kept.
    pub leads: Option<u32>,
}

/// The distance and direction from the partner to the body.
#[inline(always)]
pub(crate) fn span(params: &Params, end: &TieEnd, own: &State, other: &State) -> (f32, Vec2) {
    let delta = nearest_image(params, end.apart + (own.offset - other.offset));
    let distance = delta.length();
    (distance, delta * (1.0 / distance.at_least(TINY)))
}

#[inline(always)]
pub(crate) fn partner_of<'a>(states: &'a [State], end: &TieEnd) -> &'a State {
    states.get((end.partner & ENTRY_PARTNER) as usize).unwrap_or(&STILL)
}

#[inline(always)]
fn clamped(value: f32, limit: f32) -> f32 {
    value.at_least(-limit).at_most(limit)
}

/// Updates an end's pull, and returns its push: mass times displacement, which gives no velocity.
#[inline(always)]
fn respond(params: &Params, end: &mut End, inv_shares: f32, stretch: f32, parting: f32) -> f32 {
    let now = &mut end.now;
    let inv_mass = (inv_shares * (1.0 / RELAXATION)).at_least(now.inv_mass);
    let mass = 1.0 / inv_mass;
    if end.flags & TIE_SPRING != 0 {
        let stiffness = (end.stiffness * params.h * params.h / now.inv_mass).at_most(SPRING_LIMIT * mass);
        let damping = end.damping * params.h / now.inv_mass;
        let wanted = stiffness * stretch * params.inv_h + damping * parting;
        now.impulse += (wanted - now.impulse) / (1.0 + damping * inv_mass);
        return 0.0;
    }
    // As in a contact, stretch that the load explains is a spring's, and the rest is pushed out.
    let (sprung, slop) = (now.impulse.abs() * inv_mass * params.h * (1.0 / REST_STIFFNESS), LINK_SLOP * end.length);
    let explained = clamped(stretch, sprung + now.take_up.abs() + slop);
    let (drive, excess) = if end.flags & TIE_ROPE != 0 && stretch + now.take_up < 0.0 {
        (stretch + now.take_up, 0.0)
    } else {
        (LEAK * REST_STIFFNESS * (explained + now.take_up), stretch - explained)
    };
    let weight = params.rest_speed / (now.inv_mass * now.impulse.abs()).at_least(params.rest_speed + TINY);
    now.take_up += (TAKE_UP_MARGIN * weight * weight).at_most(TAKE_UP) * (explained - clamped(explained, slop));
    now.impulse = now.impulse * (1.0 - LEAK) + mass * (parting + drive * params.inv_h);
    if end.flags & TIE_ROPE != 0 {
        (now.impulse, now.take_up) = (now.impulse.at_least(0.0), now.take_up.at_least(0.0));
    }
    mass * excess * LINK_PUSH
}

/// One substep of a body's ends: their part of its sums, and their push.
#[inline(always)]
pub(crate) fn pull(params: &Params, states: &[State], own: &State, ends: &mut [End]) -> (Part, Vec2) {
    let (mut part, mut push) = (Part::NOTHING, Vec2::ZERO);
    for end in ends.iter_mut().filter(|end| end.now.partner & ENTRY_HIT == 0) {
        let other = partner_of(states, &end.now);
        let ((distance, direction), velocity) = (span(params, &end.now, own, other), own.velocity - other.velocity);
        // A sideways move lengthens the link too. Without that term a pendulum would run down.
        let sideways = velocity.perp_dot(direction);
        let parting =
            velocity.dot(direction) + 0.5 * params.h * sideways * sideways / distance.at_least(end.length + TINY);
        let inv_shares = own.inv_share + if end.now.partner & ENTRY_FIXED == 0 { other.inv_share } else { 0.0 };
        push -= direction * respond(params, end, inv_shares, distance - end.length, parting);

        let (now, limit) = (&mut end.now, end.strength * params.h);
        let snaps = now.impulse.abs() > limit;
        now.impulse = clamped(now.impulse, limit);
        now.total_impulse += now.impulse;
        let impulse = direction * -now.impulse;
        part.change += impulse - now.applied;
        now.applied = if snaps { Vec2::ZERO } else { impulse };
        now.partner |= if snaps { ENTRY_HIT } else { 0 };
        part.impulse += now.applied;
    }
    (part, push)
}
