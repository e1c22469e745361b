//! Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact.

use super::collider::{Collider, Scene};
use super::pair::{ContactPair, Surface};
use crate::HookContact;
#[cfg(dim3)]
use crate::cpu::math::dimension::{swing, tangents};
use crate::hook::Hook;
use crate::layout::{HAS_HOOK, HAS_MATERIAL_PAIRS, HERTZ, OptionalState, Params, SURFACED};
#[cfg(dim3)]
use crate::space::each;
use crate::space::{AngVector, Each, NO_SPIN, Vector, belt_spin, rotate};
use crate::tuning::{ONE_WAY_COSINE, ONE_WAY_DEPTH, SPEED_BOUND, TOUCH_SLOP};

/// What surfaces are decided from.
#[derive(Clone, Copy)]
pub(crate) struct Surfaces<'a> {
    pub optional_states: &'a [OptionalState],
    pub hook: Option<&'a Hook>,
}

#[inline(always)]
pub(crate) fn is_adjusted(params: &Params, flags_of_both: u32) -> bool {
    params.has(HAS_HOOK | HAS_MATERIAL_PAIRS) || flags_of_both & SURFACED != 0
}

fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    if value.is_finite() { value.clamp(low, high) } else { otherwise }
}

impl Surfaces<'_> {
    /// The side on which a body is solid, and the spin of a wheel of radius 1 whose rim runs as its surface does. Both turn with it.
    fn skin_of(&self, scene: &Scene, body: &Collider) -> (Vector, AngVector) {
        if body.proxy.flags & SURFACED == 0 {
            return (Vector::ZERO, NO_SPIN);
        }
        let slot = body.proxy.slot as usize;
        let OptionalState { one_way, surface_speed, .. } = self.optional_states[slot];
        let rotation = scene.motions[slot].rotation;
        (rotate(rotation, one_way), belt_spin(rotation, surface_speed))
    }

    /// `None` lets the pair pass. `ongoing` says whether it was in contact in the last step.
    pub fn decide(&self, scene: &Scene, pair: &ContactPair, (gap, ongoing): (f32, bool)) -> Option<Surface> {
        let (normal, depth) = (pair.normal_on_paths(pair.delta, pair.delta), (-gap).max(0.0));
        let (mine, theirs) = (self.skin_of(scene, pair.own), self.skin_of(scene, &pair.other));
        let lands = ongoing || depth < if scene.params.has(HERTZ) { TOUCH_SLOP } else { ONE_WAY_DEPTH } * pair.size;
        let stops =
            |side: Vector, outward: Vector| side == Vector::ZERO || (lands && side.dot(outward) > ONE_WAY_COSINE);
        let tag = |slot: u32| {
            let body = &scene.properties[slot as usize];
            u64::from(body.tag_high) << 32 | u64::from(body.tag_low)
        };
        let (own, other) = (pair.own.proxy.slot, pair.other.proxy.slot);
        #[cfg(dim3)]
        let side = if own < other { 1.0 } else { -1.0 };
        let given = HookContact {
            tag_a: tag(own.min(other)),
            tag_b: tag(own.max(other)),
            normal: Vector::ZERO + if own < other { normal } else { -normal },
            depth,
            ongoing,
            enabled: stops(mine.0, -normal) && stops(theirs.0, normal),
            friction: pair.surface.friction,
            restitution: pair.surface.restitution,
            #[cfg(dim2)]
            surface_speed: -(mine.1 + theirs.1),
            #[cfg(dim3)]
            surface_velocity: side * swing(mine.1 + theirs.1, -normal),
        };
        let mut contact = given;
        if let Some(Hook::Closure(hook)) = self.hook {
            hook(&mut contact);
        }
        let speed_within = |speed, given| within(speed, -SPEED_BOUND, SPEED_BOUND, given);
        #[cfg(dim2)]
        let speed = Each([speed_within(contact.surface_speed, given.surface_speed)]);
        #[cfg(dim3)]
        let speed = {
            let axes = each!(k in 3 => side * speed_within(contact.surface_velocity[k], given.surface_velocity[k]));
            Each(tangents(normal, pair.surface.pole).0.map(|tangent| tangent.dot(axes.0.into())))
        };
        contact.enabled.then(|| Surface {
            friction: within(contact.friction, 0.0, SPEED_BOUND, given.friction),
            restitution: within(contact.restitution, 0.0, 1.0, given.restitution),
            speed,
            ..pair.surface
        })
    }
}
