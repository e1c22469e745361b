//! The narrowphase: two bodies as one of them sees the pair, at the start of a substep.
//!
//! Every quantity is even or odd under an exchange of the two, bit for bit. So both sides of a pair work out the same
//! impulse on their own, and momentum is kept with no atomics and no colouring.

use glam::{Vec2, vec2};

use super::geometry::{Hull, Separation, across_seams, hull_of, hull_sum, nearest_image, separation};
use super::order::Order;
use crate::layout::{ENTRY_FIXED, ENTRY_INDEX, ENTRY_STATIC, Motion, NO_NOMINEE, Params, Properties, Proxy, State};
use crate::tuning::CORNER_SLOP;

/// What a pass reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub params: &'a Params,
    pub properties: &'a [Properties],
    pub motions: &'a [Motion],
    pub proxies: &'a [Proxy],
    pub states: &'a [State],
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Meeting {
    /// The partner. One that does not yield has no inverse mass here.
    pub other: Proxy,
    pub other_state: State,
    pub seams: u32,
    /// Own position and velocity less the partner's.
    pub delta: Vec2,
    pub velocity: Vec2,
    pub hull: Hull,
    /// The length that tolerances are measured in: the smaller size among those that can be pushed.
    pub size: f32,
    pub inv_mass: f32,
    pub friction: f32,
    pub restitution: f32,
}

/// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(slot: u32) -> Vec2 {
    vec2((slot.wrapping_mul(0xC13F_A9A9) >> 8) as f32, (slot.wrapping_mul(0x91E1_0DA5) >> 8) as f32)
}

#[inline(always)]
pub(crate) fn meet(scene: &Scene, own: &Proxy, state: &State, partner: u32) -> Meeting {
    let index = (partner & ENTRY_INDEX) as usize;
    let (mut other, mut other_state, seams) = if partner & ENTRY_STATIC != 0 {
        let Properties { acceleration_or_anchor: origin, half, grip, restitution, flags, seams, .. } =
            scene.properties[index];
        let proxy = Proxy { origin, half, grip, restitution, flags, slot: index as u32, ..Proxy::default() };
        (proxy, State { intent: NO_NOMINEE, ..State::default() }, seams)
    } else {
        (scene.proxies[index], scene.states[index], 0)
    };
    let mut size = own.half.min_element();
    if partner & ENTRY_FIXED != 0 {
        (other.inv_mass, other_state.inv_share) = (0.0, 0.0);
    } else {
        size = size.at_most(other.half.min_element());
    }
    let apart = nearest_image(scene.params, own.origin - other.origin) + (state.offset - other_state.offset);
    let mut delta = nearest_image(scene.params, apart);
    if delta == Vec2::ZERO {
        delta = (nudge(own.slot) - nudge(other.slot)) * (1e-12 * size);
    }
    Meeting {
        other,
        other_state,
        seams,
        delta,
        velocity: state.velocity - other_state.velocity,
        hull: hull_sum(hull_of(own.half, own.flags), hull_of(other.half, other.flags)),
        size,
        inv_mass: own.inv_mass + other.inv_mass,
        friction: own.grip * other.grip,
        restitution: own.restitution.at_least(other.restitution),
    }
}

impl Meeting {
    /// The pair's separation when its centres are `delta` apart.
    #[inline(always)]
    pub fn separation_at(&self, delta: Vec2) -> Separation {
        let mut found = separation(self.hull, delta);
        found.solid =
            (self.hull.radius > 0.0) | ((delta.abs() - self.hull.core).min_element() <= -CORNER_SLOP * self.size);
        if self.seams != 0 { across_seams(found, self.hull, delta, self.other.half, self.seams) } else { found }
    }
}
