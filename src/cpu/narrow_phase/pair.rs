//! Two bodies as one of them sees the pair, and its manifold.
//!
//! Every quantity is even or odd under an exchange of the two, bit for bit. So both sides of a pair work out the same
//! impulse on their own, and momentum is kept with no atomics and no colouring.

use glam::vec2;

use super::collider::{Collider, Scene};
use super::internal_edges::{across_internal_edges, is_exposed};
use super::manifold::Manifold;
use super::outline::Outline;
use super::rounded_box::{RoundedBox, Separation};
use super::shape_pair::{ShapePair, leads};
use crate::cpu::math::dimension::{AngVector, Rotation, UNTURNED, Vector, swing, turned, unrotate, upright_half};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::Real;
use crate::layout::{CIRCLE, PARTNER_FIXED, PARTNER_STATIC, Proxy};
use crate::tuning::CORNER_SLOP;

/// What a pair's surfaces make of it. A hook may change these from what its bodies have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surface {
    pub friction: f32,
    pub restitution: f32,
    /// What moving surfaces add to the speed of sliding.
    pub speed: f32,
    /// The partner's internal edges that hide something from this body.
    pub internal_edges: u32,
}

/// What a body brings to a pair's surface.
pub(crate) struct Material<R: Real = f32> {
    pub friction_root: R,
    pub restitution: R,
    pub rolling_friction: R,
    pub inv_unit_inertia: R,
    pub size: R,
    pub is_circle: R::Mask,
}

impl Material {
    #[inline(always)]
    fn of(proxy: &Proxy) -> Self {
        let Proxy { friction_root, restitution, rolling_friction, inv_unit_inertia, size, flags, .. } = *proxy;
        Self { friction_root, restitution, rolling_friction, inv_unit_inertia, size, is_circle: flags & CIRCLE != 0 }
    }
}

impl<R: Real> Material<R> {
    #[inline(always)]
    pub fn friction_and_restitution(&self, other: &Self) -> (R, R) {
        (self.friction_root * other.friction_root, self.restitution.at_least(other.restitution))
    }

    /// The arm of rolling friction: its greatest torque over the normal force.
    #[inline(always)]
    pub fn rolling_arm(&self, other: &Self) -> R {
        let (zero, friction) = (self.size.constant(0.0), self.rolling_friction.at_least(other.rolling_friction));
        let rolls = friction.above(0.0) & (self.inv_unit_inertia + other.inv_unit_inertia).above(0.0);
        if !R::any(rolls) {
            return zero;
        }
        let of_both = self.size * other.size / (self.size + other.size);
        let of_one = R::pick(self.is_circle, self.size, R::pick(other.is_circle, other.size, zero));
        R::pick(rolls, friction * R::pick(self.is_circle & other.is_circle, of_both, of_one), zero)
    }
}

pub(crate) struct ContactPair<'a> {
    pub own: &'a Collider,
    /// One that does not yield has no inverse mass here.
    pub other: Collider,
    /// From the partner's centre to the body's.
    pub delta: Vector,
    /// The length that tolerances are measured in: the smaller size among those that can be pushed.
    pub size: f32,
    pub surface: Surface,
}

/// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(slot: u32) -> Vector {
    vec2((slot.wrapping_mul(0xC13F_A9A9) >> 8) as f32, (slot.wrapping_mul(0x91E1_0DA5) >> 8) as f32)
}

impl<'a> ContactPair<'a> {
    /// With the surface that the two bodies' materials give.
    #[inline(always)]
    pub fn new(scene: &Scene, own: &'a Collider, partner: u32) -> Self {
        let (params, mut other) = (scene.params, scene.partner(partner));
        let mut size = own.proxy.size;
        if partner & PARTNER_FIXED != 0 {
            (other.proxy.inv_mass, other.proxy.inv_unit_inertia, other.state.inv_share) = (0.0, 0.0, 0.0);
        } else {
            size = size.min(other.proxy.size);
        }
        let apart = nearest_image(params, own.proxy.origin - other.proxy.origin);
        let mut delta = nearest_image(params, apart + (own.state.offset - other.state.offset));
        if delta == Vector::<f32>::ZERO {
            delta = (nudge(own.proxy.slot) - nudge(other.proxy.slot)) * (1e-12 * size);
        }
        let is_in_tree = partner & PARTNER_STATIC != 0;
        let (friction, restitution) = Material::of(&own.proxy).friction_and_restitution(&Material::of(&other.proxy));
        let surface = Surface {
            friction,
            restitution,
            speed: 0.0,
            internal_edges: if is_in_tree { scene.properties[other.proxy.slot as usize].internal_edges } else { 0 },
        };
        Self { own, other, delta, size, surface }
    }

    #[inline(always)]
    pub fn inv_mass(&self) -> f32 {
        self.own.proxy.inv_mass + self.other.proxy.inv_mass
    }

    #[inline(always)]
    pub fn rolling_arm(&self) -> f32 {
        Material::of(&self.own.proxy).rolling_arm(&Material::of(&self.other.proxy))
    }

    #[inline(always)]
    fn leads(&self) -> bool {
        leads(&self.own.shape(), &self.other.shape(), self.own.proxy.slot < self.other.proxy.slot)
    }

    #[inline(always)]
    pub fn outline(&self) -> Outline {
        if self.leads() { Outline::of(&self.other, self.own) } else { Outline::of(self.own, &self.other) }
    }

    /// The outline turns with the larger box.
    #[inline]
    fn outline_omega(&self) -> AngVector {
        let larger = if self.leads() { &self.other } else { self.own };
        if larger.is_circle() { 0.0 } else { larger.state.omega }
    }

    /// How far the outline turns in a substep.
    #[inline]
    pub fn outline_turn(&self, h: f32) -> Rotation {
        turned(UNTURNED, h * self.outline_omega())
    }

    /// The body's move in a substep, as it is against the outline.
    #[inline]
    pub fn relative(&self, h: f32, displacement: Vector) -> Vector {
        let (turn, moved) = (self.outline_turn(h), displacement - h * self.other.state.velocity);
        unrotate(turn, moved) + unrotate(turn - UNTURNED, self.delta)
    }

    /// How fast the offset moves against the outline.
    #[inline]
    pub fn velocity(&self) -> Vector {
        (self.own.state.velocity - self.other.state.velocity) - swing(self.outline_omega(), self.delta)
    }

    /// The pair's separation when its centres are `delta` apart.
    #[inline(always)]
    pub fn separation_at(&self, outline: &Outline, delta: Vector) -> Separation {
        let (plain, edges) = (outline.separation(delta, self.size), self.surface.internal_edges);
        let shape = match *outline {
            _ if edges == 0 => return plain,
            Outline::Rounded { shape, .. } => shape,
            Outline::Octagon(_) if is_exposed(plain.normal, edges) => return plain,
            Outline::Octagon(_) => {
                RoundedBox { core: upright_half(self.own.half, self.own.rotation) + self.other.half, radius: 0.0 }
            }
        };
        across_internal_edges(plain, shape, delta, self.other.half, edges)
    }

    #[inline(always)]
    pub fn manifold(&self) -> Manifold {
        self.manifold_at(self.delta)
    }

    /// The manifold when the centres are `delta` apart.
    #[inline(always)]
    pub fn manifold_at(&self, delta: Vector) -> Manifold {
        if self.own.is_circle() && self.other.is_circle() {
            let manifold = Manifold::of_circles(self.own.half.x, self.other.half.x, delta);
            if manifold.solid {
                return manifold;
            }
        }
        self.manifold_by_outline(delta)
    }

    #[inline(never)]
    fn manifold_by_outline(&self, delta: Vector) -> Manifold {
        let (own, other) = (&self.own.proxy, &self.other.proxy);
        let shapes = ShapePair::new(&self.own.shape(), &self.other.shape(), own.slot < other.slot, delta);
        let turns = own.inv_unit_inertia + other.inv_unit_inertia > 0.0;
        let least_width = if self.surface.internal_edges == 0 { CORNER_SLOP * self.size } else { 0.0 };
        shapes.manifold(self.separation_at(&self.outline(), delta), turns, self.size, least_width)
    }

    /// The normal where the pair's free paths meet, from `start`, or else at `otherwise`.
    pub fn normal_on_paths(&self, start: Vector, otherwise: Vector) -> Vector {
        let (outline, travel) = (self.outline(), self.own.proxy.travel - self.other.proxy.travel);
        let time = outline.sweep(start, travel);
        self.separation_at(&outline, if time <= 1.0 { start + time * travel } else { otherwise }).normal
    }
}
