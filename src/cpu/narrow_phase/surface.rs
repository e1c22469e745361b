//! Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact.

use glam::Vec2;

use super::collider::{Collider, Scene};
use super::internal_edges::flush_tolerance;
use super::pair::{ContactPair, Surface};
use crate::HookContact;
use crate::cpu::math::dimension::UNTURNED;
use crate::hook::Hook;
use crate::layout::{
    EDGES_BOTTOM, EDGES_LEFT, EDGES_RIGHT, EDGES_TOP, HAS_HOOK, OptionalState, Params, SHAPE_HULLS, SURFACED,
};
use crate::tuning::{HUGE, ONE_WAY_COSINE, ONE_WAY_DEPTH, SPEED_BOUND};

/// The box around the statics that a body passes through, measured from the body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Opening {
    low: Vec2,
    high: Vec2,
}

impl Opening {
    pub const NONE: Self = Self { low: Vec2::splat(HUGE), high: Vec2::splat(-HUGE) };

    /// A turned box or a hull covers no face, so it uncovers none.
    pub fn widen(&mut self, scene: &Scene, pair: &ContactPair) {
        if pair.other.rotation == UNTURNED && scene.properties[pair.other.proxy.slot as usize].shape & SHAPE_HULLS == 0
        {
            let delta = pair.delta - pair.own_part().0;
            (self.low, self.high) = (self.low.min(-delta - pair.other.half), self.high.max(pair.other.half - delta));
        }
    }

    /// The internal edges of a tile that lie toward the opening.
    pub fn exposes(&self, pair: &ContactPair) -> u32 {
        if pair.surface.internal_edges == 0 || *self == Self::NONE {
            return 0;
        }
        let delta = pair.delta - pair.own_part().0;
        let (half, low, high) = (pair.other.half, self.low + delta, self.high + delta);
        let slack = flush_tolerance(pair.other.proxy.origin, half);
        let sides = |axis: usize, before_side, after_side| {
            let (edge, other) = (half[axis] + slack[axis], 1 - axis);
            let abreast = low[other] < half[other] - slack[other] && high[other] > slack[other] - half[other];
            let (before, after) = (low[axis] < -edge && high[axis] >= -edge, high[axis] > edge && low[axis] <= edge);
            (before_side * u32::from(abreast && before)) | (after_side * u32::from(abreast && after))
        };
        sides(0, EDGES_LEFT, EDGES_RIGHT) | sides(1, EDGES_BOTTOM, EDGES_TOP)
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

fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value.clamp(low, high) } else { otherwise }
}

impl Surfaces<'_> {
    /// The side on which a body is solid, which turns with it, and the speed of its surface.
    fn skin_of(&self, scene: &Scene, body: &Collider) -> (Vec2, f32) {
        if body.proxy.flags & SURFACED == 0 {
            return (Vec2::ZERO, 0.0);
        }
        let slot = body.proxy.slot as usize;
        let OptionalState { one_way, surface_speed, .. } = self.optional_states[slot];
        (scene.motions[slot].rotation.rotate(one_way), surface_speed)
    }

    /// `None` lets the pair pass. `ongoing` says whether it was in contact in the last step.
    pub fn decide(&self, scene: &Scene, pair: &ContactPair, (gap, ongoing): (f32, bool)) -> Option<Surface> {
        let (normal, depth) = (pair.normal_on_paths(pair.delta, pair.delta), (-gap).max(0.0));
        let (mine, theirs) = (self.skin_of(scene, pair.own), self.skin_of(scene, &pair.other));
        let lands = ongoing || depth < ONE_WAY_DEPTH * pair.size;
        let stops = |side: Vec2, outward: Vec2| side == Vec2::ZERO || (lands && side.dot(outward) > ONE_WAY_COSINE);
        let tag = |slot: u32| {
            let body = &scene.properties[slot as usize];
            u64::from(body.tag_high) << 32 | u64::from(body.tag_low)
        };
        let (own, other) = (pair.own.proxy.slot, pair.other.proxy.slot);
        let given = HookContact {
            tag_a: tag(own.min(other)),
            tag_b: tag(own.max(other)),
            normal: Vec2::ZERO + if own < other { normal } else { -normal },
            depth,
            ongoing,
            enabled: stops(mine.0, -normal) && stops(theirs.0, normal),
            friction: pair.surface.friction,
            restitution: pair.surface.restitution,
            surface_speed: mine.1 + theirs.1,
        };
        let mut contact = given;
        if let Some(Hook::Closure(hook)) = self.hook {
            hook(&mut contact);
        }
        contact.enabled.then(|| Surface {
            friction: within(contact.friction, 0.0, SPEED_BOUND, given.friction),
            restitution: within(contact.restitution, 0.0, 1.0, given.restitution),
            speed: within(contact.surface_speed, -SPEED_BOUND, SPEED_BOUND, given.surface_speed),
            ..pair.surface
        })
    }
}
