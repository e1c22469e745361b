//! The narrowphase: two bodies as one of them sees the pair, at the start of a substep.
//!
//! Every quantity is even or odd under an exchange of the two, bit for bit. So both sides of a pair work out the same
//! impulse on their own, and momentum is kept with no atomics and no colouring.

use std::ops::Deref;

use glam::{Vec2, vec2};

use super::geometry::{Hull, Separation, across_seams, hull_sum, hull_with, nearest_image, separation};
use super::real::{Real, Vector};
use super::surface::Surface;
use crate::layout::{CIRCLE, ENTRY_FIXED, ENTRY_STATIC, NO_NOMINEE, PARTNER_INDEX, Params, Properties, Proxy, State};
use crate::tuning::CORNER_SLOP;

/// What a pass reads.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub params: &'a Params,
    pub properties: &'a [Properties],
    pub proxies: &'a [Proxy],
    pub states: &'a [State],
}

/// What the contact physics needs of one body.
#[derive(Clone, Copy)]
pub(crate) struct Party<R: Real = f32> {
    pub origin: R::Vec2,
    pub half: R::Vec2,
    pub is_circle: R::Mask,
    pub offset: R::Vec2,
    pub velocity: R::Vec2,
    pub inv_mass: R,
    pub friction_root: R,
    pub restitution: R,
}

/// What the contact physics needs of two.
#[derive(Clone, Copy)]
pub(crate) struct Coupling<R: Real = f32> {
    /// Own position and velocity less the partner's.
    pub delta: R::Vec2,
    pub velocity: R::Vec2,
    pub hull: Hull<R>,
    /// The length that tolerances are measured in: the smaller size among those that can be pushed.
    pub size: R,
    pub inv_mass: R,
    pub friction: R,
    pub restitution: R,
    /// What moving surfaces add to the speed of sliding.
    pub surface_speed: R,
}

/// A coupling, with all that is known of the partner.
#[derive(Clone, Copy)]
pub(crate) struct Meeting {
    /// One that does not yield has no inverse mass here.
    pub other: Proxy,
    pub other_state: State,
    pub seams: u32,
    coupling: Coupling,
}

impl Deref for Meeting {
    type Target = Coupling;

    fn deref(&self) -> &Coupling {
        &self.coupling
    }
}

/// The state of every static.
pub(crate) const STILL: State = State { offset: Vec2::ZERO, velocity: Vec2::ZERO, intent: NO_NOMINEE, inv_share: 0.0 };

/// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(slot: u32) -> Vec2 {
    vec2((slot.wrapping_mul(0xC13F_A9A9) >> 8) as f32, (slot.wrapping_mul(0x91E1_0DA5) >> 8) as f32)
}

#[inline(always)]
fn party(proxy: &Proxy, state: &State) -> Party {
    let (Proxy { origin, half, inv_mass, friction_root, restitution, flags, .. }, State { offset, velocity, .. }) =
        (*proxy, *state);
    Party { origin, half, is_circle: flags & CIRCLE != 0, offset, velocity, inv_mass, friction_root, restitution }
}

/// A static, as if it were a mover.
#[inline(always)]
pub(crate) fn static_proxy(properties: &[Properties], slot: u32) -> Proxy {
    let Properties { acceleration_or_anchor: origin, half, friction_root, restitution, flags, .. } =
        properties[slot as usize];
    Proxy { origin, half, friction_root, restitution, flags, slot, ..Proxy::default() }
}

#[inline(always)]
pub(crate) fn couple<R: Real>(params: &Params, own: &Party<R>, other: &Party<R>, yields: R::Mask) -> Coupling<R> {
    let size = own.half.min_element();
    Coupling {
        delta: nearest_image(params, nearest_image(params, own.origin - other.origin) + (own.offset - other.offset)),
        velocity: own.velocity - other.velocity,
        hull: hull_sum(hull_with(own.half, own.is_circle), hull_with(other.half, other.is_circle)),
        size: R::pick(yields, size.at_most(other.half.min_element()), size),
        inv_mass: R::pick(yields, own.inv_mass + other.inv_mass, own.inv_mass),
        friction: own.friction_root * other.friction_root,
        restitution: own.restitution.at_least(other.restitution),
        surface_speed: size.constant(0.0),
    }
}

#[inline(always)]
pub(crate) fn meet(scene: &Scene, own: &Proxy, state: &State, partner: u32) -> Meeting {
    let index = partner & PARTNER_INDEX;
    let (mut other, mut other_state, seams) = if partner & ENTRY_STATIC != 0 {
        (static_proxy(scene.properties, index), STILL, scene.properties[index as usize].seams_or_ties)
    } else {
        (scene.proxies[index as usize], scene.states[index as usize], 0)
    };
    let yields = partner & ENTRY_FIXED == 0;
    if !yields {
        (other.inv_mass, other_state.inv_share) = (0.0, 0.0);
    }
    let mut coupling = couple(scene.params, &party(own, state), &party(&other, &other_state), yields);
    if coupling.delta == Vec2::ZERO {
        coupling.delta = (nudge(own.slot) - nudge(other.slot)) * (1e-12 * coupling.size);
    }
    Meeting { other, other_state, seams, coupling }
}

impl<R: Real> Coupling<R> {
    /// The separation of the bare shapes, when their centres are `delta` apart.
    #[inline(always)]
    pub fn bare_separation_at(&self, delta: R::Vec2) -> Separation<R> {
        let grazing = (delta.abs() - self.hull.core).min_element().above(self.size * -CORNER_SLOP);
        Separation { solid: self.hull.radius.above(0.0) | !grazing, ..separation(self.hull, delta) }
    }
}

impl Meeting {
    #[inline(always)]
    pub fn set_surface(&mut self, Surface { friction, restitution, speed, exposed }: Surface) {
        self.seams &= !exposed;
        self.coupling = Coupling { friction, restitution, surface_speed: speed, ..self.coupling };
    }

    /// The pair's separation when its centres are `delta` apart.
    #[inline(always)]
    pub fn separation_at(&self, delta: Vec2) -> Separation {
        let found = self.bare_separation_at(delta);
        if self.seams != 0 { across_seams(found, self.hull, delta, self.other.half, self.seams) } else { found }
    }
}
