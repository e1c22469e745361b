//! Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact.

use glam::Vec2;

use super::geometry::{flush_tolerance, sweep};
use super::meeting::{Meeting, Scene};
use super::real::Order;
use crate::HookContact;
use crate::hook::Hook;
use crate::layout::{
    EDGES_BOTTOM, EDGES_LEFT, EDGES_RIGHT, EDGES_TOP, HAS_HOOK, OptionalState, Params, Proxy, SURFACED,
};
use crate::tuning::{HUGE, ONE_WAY_COSINE, ONE_WAY_DEPTH, SPEED_BOUND};

/// What may differ from the two bodies' own materials.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    pub friction: f32,
    pub restitution: f32,
    pub speed: f32,
    /// The partner's seams that hide nothing from this body.
    pub exposed: u32,
}

/// The box around the statics that a body passes through, measured from the body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Opening {
    low: Vec2,
    high: Vec2,
}

impl Opening {
    pub const NONE: Self = Self { low: Vec2::splat(HUGE), high: Vec2::splat(-HUGE) };

    pub fn widen(&mut self, pair: &Meeting) {
        (self.low, self.high) =
            (self.low.min(-pair.delta - pair.other.half), self.high.max(pair.other.half - pair.delta));
    }

    /// The seams of a tile that lie toward the opening.
    pub fn exposes(&self, pair: &Meeting) -> u32 {
        if pair.seams == 0 || *self == Self::NONE {
            return 0;
        }
        let (half, low, high) = (pair.other.half, self.low + pair.delta, self.high + pair.delta);
        let slack = flush_tolerance(pair.other.origin, half);
        let sides = |axis: usize, before_side, after_side| {
            let (edge, other) = (half[axis] + slack[axis], 1 - axis);
            let abreast = low[other] < half[other] - slack[other] && high[other] > slack[other] - half[other];
            let (before, after) = (low[axis] < -edge && high[axis] >= -edge, high[axis] > edge && low[axis] <= edge);
            (before_side * u32::from(abreast && before)) | (after_side * u32::from(abreast && after))
        };
        pair.seams & (sides(0, EDGES_LEFT, EDGES_RIGHT) | sides(1, EDGES_BOTTOM, EDGES_TOP))
    }
}

/// What surfaces are decided from.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces<'a> {
    pub optional_states: &'a [OptionalState],
    pub hook: Option<&'a Hook>,
}

#[inline(always)]
pub(crate) fn is_adjusted(params: &Params, flags_of_both: u32) -> bool {
    params.has(HAS_HOOK) || flags_of_both & SURFACED != 0
}

/// The normal where the pair touches, or where its free paths meet.
fn normal_of(own: &Proxy, pair: &Meeting) -> Vec2 {
    let travel = own.travel - pair.other.travel;
    let time = sweep(pair.hull, pair.delta, travel);
    pair.separation_at(if time <= 1.0 { pair.delta + time * travel } else { pair.delta }).normal
}

fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value.clamp(low, high) } else { otherwise }
}

impl Surfaces<'_> {
    /// `None` lets the pair pass. `ongoing` says whether it was in contact in the last step.
    pub fn decide(&self, scene: &Scene, own: &Proxy, pair: &Meeting, (gap, ongoing): (f32, bool)) -> Option<Surface> {
        let (normal, depth) = (normal_of(own, pair), (-gap).at_least(0.0));
        let optional = |body: &Proxy| {
            if body.flags & SURFACED != 0 { self.optional_states[body.slot as usize] } else { OptionalState::default() }
        };
        let (mine, theirs) = (optional(own), optional(&pair.other));
        let lands = ongoing || depth < ONE_WAY_DEPTH * pair.size;
        let stops = |side: Vec2, outward: Vec2| side == Vec2::ZERO || (lands && side.dot(outward) > ONE_WAY_COSINE);
        let tag = |slot: u32| {
            let body = &scene.properties[slot as usize];
            u64::from(body.tag_high) << 32 | u64::from(body.tag_low)
        };
        let given = HookContact {
            tag_a: tag(own.slot.min(pair.other.slot)),
            tag_b: tag(own.slot.max(pair.other.slot)),
            normal: Vec2::ZERO + if own.slot < pair.other.slot { normal } else { -normal },
            depth,
            ongoing,
            enabled: stops(mine.one_way, -normal) && stops(theirs.one_way, normal),
            friction: pair.friction,
            restitution: pair.restitution,
            surface_speed: mine.surface_speed + theirs.surface_speed,
        };
        let mut contact = given;
        if let Some(Hook::Closure(hook)) = self.hook {
            hook(&mut contact);
        }
        contact.enabled.then(|| Surface {
            friction: within(contact.friction, 0.0, SPEED_BOUND, given.friction),
            restitution: within(contact.restitution, 0.0, 1.0, given.restitution),
            speed: within(contact.surface_speed, -SPEED_BOUND, SPEED_BOUND, given.surface_speed),
            exposed: 0,
        })
    }
}
