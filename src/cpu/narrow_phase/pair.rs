//! Two bodies as one of them sees the pair, and its manifold.
//!
//! Every quantity is even or odd under an exchange of the two, bit for bit. So both sides of a pair work out the same
//! impulse on their own, and momentum is kept with no atomics and no colouring.

use super::collider::{Collider, Scene};
use super::friction::FrictionRows;
use super::hull::Hull;
use super::hull_distance::separation_of_hulls;
use super::hull_pair::{HullPair, parts_in, sweep_hulls};
use super::manifold::Manifold;
use super::outline::Outline;
use super::placed::internal_edges_in;
use super::rounded_box::{self, RoundedBox, Separation};
use crate::cpu::math::dimension::{AngVector, Twist, Vector, shift_of_unrotating, swing, swung, turned, unrotate};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Real, VectorOps};
use crate::layout::{
    CIRCLE, HAS_MATERIAL_PAIRS, PARTNER_FIXED, PARTNER_HULLS, PARTNER_STATIC, Params, Proxy, Rolling, Tangential,
};
use crate::space::{Each, NO_SPIN, Rotation, SPIN_FRICTIONS, UNTURNED, each};

/// What a pair's surfaces make of it. A hook may change these from what its bodies have.
#[derive(Clone, Copy, Default)]
pub(crate) struct Surface<R: Copy = f32> {
    pub friction: R,
    pub restitution: R,
    /// What moving surfaces add to the speed of sliding.
    pub speed: Tangential<R>,
    /// What its tangents are turned from, as `pole_of` gives it for the normal that the step began with.
    pub pole: R,
    /// The partner's internal edges that hide something from this body.
    pub internal_edges: u32,
}

/// Whether a body is the one that is measured against the other: a circle against a box, or else the smaller, or else
/// the one with the earlier slot. Each array has the body's and its partner's.
#[inline(always)]
pub(crate) fn leads<R: Real>(
    halves: [Vector<R>; 2],
    [is_circle, other_is_circle]: [R::Mask; 2],
    is_earlier: R::Mask,
) -> R::Mask {
    let (reach, other_reach) = (halves[0].max_element(), halves[1].max_element());
    let is_less = reach.below(other_reach) | (reach.equals(other_reach) & is_earlier);
    (is_circle & !other_is_circle) | ((is_circle | !other_is_circle) & is_less)
}

#[inline(always)]
fn is_smaller(own: &Collider, other: &Collider) -> bool {
    leads::<f32>([own.half, other.half], [own.is_circle(), other.is_circle()], own.proxy.slot < other.proxy.slot)
}

/// What a body brings to a pair's surface.
pub(crate) struct Material<R: Real = f32> {
    pub friction_root: R,
    pub restitution: R,
    pub rolling_friction: Rolling<R>,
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

    /// The arms of rolling and twisting friction: their greatest torques over the normal force.
    #[inline(always)]
    pub fn rolling_arms(&self, other: &Self) -> Rolling<R> {
        let friction = each!(k in SPIN_FRICTIONS => self.rolling_friction[k].at_least(other.rolling_friction[k]));
        let rolls = friction.sum().above(0.0) & (self.inv_unit_inertia + other.inv_unit_inertia).above(0.0);
        let zero = self.size.constant(0.0);
        if !R::any(rolls) {
            return Each::splat(zero);
        }
        let of_both = self.size * other.size / (self.size + other.size);
        let of_one = R::pick(self.is_circle, self.size, R::pick(other.is_circle, other.size, zero));
        friction * R::pick(rolls, R::pick(self.is_circle & other.is_circle, of_both, of_one), zero)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ContactPair<'a> {
    pub own: &'a Collider,
    /// One that does not yield has no inverse mass here.
    pub other: Collider,
    /// With `PARTNER_HULLS`, the two parts. The next two fields are then theirs.
    pub hulls: Option<HullPair<'a>>,
    /// From the partner's centre to the body's.
    pub delta: Vector,
    /// The length that tolerances are measured in: the smaller size among those that can be pushed.
    pub size: f32,
    pub surface: Surface,
    /// What the table of pairs makes of its rolling friction, in a world that has one.
    rolling_friction: Option<Rolling>,
}

/// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(params: &Params, slot: u32) -> Vector {
    let place = params.dealing().place_of(slot);
    Vector::<f32>::from_slice(
        &[0xC13F_A9A9, 0x91E1_0DA5, 0x6A09_E667].map(|turn| (place.wrapping_mul(turn) >> 8) as f32),
    )
}

/// A chain is the large one, and so is whatever does not yield.
#[inline(never)]
fn hulls_of<'a>(scene: &Scene<'a>, own: &Collider, other: &Collider, parts: u32) -> HullPair<'a> {
    let (ours, theirs) = (scene.shape_of(own), scene.shape_of(other));
    let [own_part, other_part] = parts_in(parts, (own.proxy.slot, ours.shape), (other.proxy.slot, theirs.shape));
    let leads = !ours.is_chain() && (other.proxy.inv_mass == 0.0 || is_smaller(own, other));
    HullPair { own: ours.hull(own_part), other: theirs.hull(other_part), leads }
}

impl<'a> ContactPair<'a> {
    /// With the surface that the two bodies' materials give.
    #[inline(always)]
    pub fn new(scene: &Scene<'a>, own: &'a Collider, partner: u32, parts: u32) -> Self {
        let (params, mut other) = (scene.params, scene.partner(partner));
        let mut size = own.proxy.size;
        if partner & PARTNER_FIXED != 0 {
            (other.proxy.inv_mass, other.proxy.inv_unit_inertia, other.state.inv_share) = (0.0, 0.0, 0.0);
        } else {
            size = size.min(other.proxy.size);
        }
        let (mut apart, mut hulls) = (own.proxy.origin - other.proxy.origin, None);
        if partner & PARTNER_HULLS != 0 {
            let pair = hulls_of(scene, own, &other, parts);
            size = if partner & PARTNER_FIXED != 0 { pair.own.size } else { pair.own.size.min(pair.other.size) };
            (apart, hulls) = (apart + (pair.own.arm - pair.other.arm), Some(pair));
        }
        let mut delta = nearest_image(params, nearest_image(params, apart) + (own.state.offset - other.state.offset));
        if delta == Vector::<f32>::ZERO {
            delta = (nudge(params, own.proxy.slot) - nudge(params, other.proxy.slot)) * (1e-12 * size);
        }
        let shape = if partner & PARTNER_STATIC != 0 { scene.properties[other.proxy.slot as usize].shape } else { 0 };
        let (friction, restitution) = Material::of(&own.proxy).friction_and_restitution(&Material::of(&other.proxy));
        let mut surface =
            Surface { friction, restitution, internal_edges: internal_edges_in(shape), ..Surface::default() };
        let mixed = params.has(HAS_MATERIAL_PAIRS).then(|| scene.mixture(&own.proxy, &other.proxy));
        if let Some(mixed) = mixed {
            (surface.friction, surface.restitution) = (mixed.friction, mixed.restitution);
        }
        Self { own, other, hulls, delta, size, surface, rolling_friction: mixed.map(|mixed| mixed.rolling_friction) }
    }

    /// The same pair, with the body's box or part replaced by the largest circle in it. `circle` is that of its box.
    pub fn inscribed(&self, circle: &'a Collider) -> Self {
        match self.hulls {
            Some(hulls) => Self { hulls: Some(HullPair { own: hulls.own.inscribed(), ..hulls }), ..*self },
            None => Self { own: circle, ..*self },
        }
    }

    /// From the body's centre to that of the part that touches, and the half extents of that part.
    pub fn own_part(&self) -> (Vector, Vector) {
        self.hulls.map_or((Vector::<f32>::ZERO, self.own.half), |hulls| (hulls.own.arm, hulls.own.half()))
    }

    #[inline(always)]
    /// The number of the body's part, from the pair's `parts`.
    pub fn own_part_in(&self, scene: &Scene, parts: u32) -> u32 {
        let [own, other] =
            [self.own.proxy.slot, self.other.proxy.slot].map(|slot| (slot, scene.properties[slot as usize].shape));
        parts_in(parts, own, other)[0]
    }

    /// How fast a normal turns as the two move.
    pub fn turning_of(&self, normal: Vector) -> Vector {
        let are_round = match &self.hulls {
            Some(hulls) => hulls.own.count + hulls.other.count == 2,
            None => self.own.is_circle() && self.other.is_circle(),
        };
        if !are_round {
            return swing(self.outline_omega(), normal);
        }
        let velocity = self.velocity();
        (velocity - normal * velocity.dot(normal)) / self.delta.length().max(self.size)
    }

    pub fn inv_mass(&self) -> f32 {
        self.own.proxy.inv_mass + self.other.proxy.inv_mass
    }

    #[inline(always)]
    pub fn rolling_arms(&self) -> Rolling {
        let (mut own, mut other) = (Material::of(&self.own.proxy), Material::of(&self.other.proxy));
        if let Some(mixed) = self.rolling_friction {
            (own.rolling_friction, other.rolling_friction) = (mixed, mixed);
        }
        let Some(hulls) = &self.hulls else { return own.rolling_arms(&other) };
        let of_part = |material, part: &Hull| Material { size: part.size, is_circle: part.rolls(), ..material };
        of_part(own, &hulls.own).rolling_arms(&of_part(other, &hulls.other))
    }

    #[inline(always)]
    pub fn friction_rows(&self, manifold: &Manifold) -> FrictionRows {
        FrictionRows::of(manifold, self.size, &self.surface, self.rolling_arms())
    }

    #[inline(always)]
    fn leads(&self) -> bool {
        is_smaller(self.own, &self.other)
    }

    #[inline(always)]
    pub(super) fn is_earlier(&self) -> bool {
        self.own.proxy.slot < self.other.proxy.slot
    }

    #[inline(always)]
    pub(super) fn can_turn(&self) -> bool {
        self.own.proxy.inv_unit_inertia + self.other.proxy.inv_unit_inertia > 0.0
    }

    #[inline(always)]
    pub(super) fn outline(&self) -> Outline {
        if self.leads() { Outline::of(&self.other, self.own) } else { Outline::of(self.own, &self.other) }
    }

    /// The outline turns with the larger box.
    #[inline]
    fn outline_omega(&self) -> AngVector {
        if let Some(hulls) = &self.hulls {
            let larger = if hulls.leads { &self.other } else { self.own };
            return if hulls.ranked().1.count == 1 { NO_SPIN } else { larger.state.omega };
        }
        let larger = if self.leads() { &self.other } else { self.own };
        if larger.is_circle() { NO_SPIN } else { larger.state.omega }
    }

    /// How far the outline turns in a substep.
    #[inline]
    pub fn outline_turn(&self, h: f32) -> Rotation {
        turned(UNTURNED, h * self.outline_omega())
    }

    /// The body's move in a substep, as it is against the outline.
    #[inline]
    pub fn relative(&self, h: f32, step: Twist) -> Vector {
        let (turn, mut moved) = (self.outline_turn(h), step.linear - h * self.other.state.velocity);
        if let Some(HullPair { own, other, .. }) = &self.hulls {
            let chord = |arm, turn| swung(arm, turn) - arm;
            moved += chord(own.arm, step.angular) - chord(other.arm, h * self.other.state.omega);
        }
        unrotate(turn, moved) + shift_of_unrotating(turn, self.delta)
    }

    /// How fast the offset moves against the outline.
    #[inline]
    pub fn velocity(&self) -> Vector {
        let mut velocity = self.own.state.velocity - self.other.state.velocity;
        if let Some(HullPair { own, other, .. }) = &self.hulls {
            velocity += swing(self.own.state.omega, own.arm) - swing(self.other.state.omega, other.arm);
        }
        velocity - swing(self.outline_omega(), self.delta)
    }

    /// Whether its outline has corners, which have to meet by more than a graze.
    pub fn is_sharp(&self) -> bool {
        self.hulls.map_or_else(|| self.outline().is_sharp(), |hulls| hulls.own.radius + hulls.other.radius == 0.0)
    }

    /// The multiple of `motion` after which an offset of `start` overlaps by `inset`: 0 if it does, and `HUGE` if never.
    #[inline]
    pub fn sweep(&self, inset: f32, start: Vector, motion: Vector) -> f32 {
        match self.hulls.as_ref().map(HullPair::ranked) {
            Some((small, large, side)) => sweep_hulls(small, large, (side * start, side * motion), inset, self.size),
            None if self.own.is_circle() && self.other.is_circle() => {
                let both = RoundedBox { core: Vector::<f32>::ZERO, radius: self.own.half.x + self.other.half.x };
                rounded_box::sweep(rounded_box::shrunk(both, inset), start, motion)
            }
            None => self.outline().shrunk(inset).sweep(start, motion),
        }
    }

    /// Where an offset lies against the outline, once that is `inset`, with no face or join covered.
    #[inline]
    pub fn bare_separation(&self, inset: f32, delta: Vector) -> Separation {
        let Some((small, large, side)) = self.hulls.as_ref().map(HullPair::ranked) else {
            return self.outline().shrunk(inset).separation(delta, self.size);
        };
        let found = separation_of_hulls(small, large, side * delta, self.size);
        Separation { normal: side * found.normal, gap: found.gap + inset, solid: true }
    }

    /// The pair's separation when its centres are `delta` apart.
    #[inline(always)]
    pub fn separation_at(&self, delta: Vector) -> Separation {
        if self.hulls.is_some() {
            let manifold = self.manifold_by_outline(delta);
            return Separation { normal: manifold.normal, gap: manifold.gap(), solid: manifold.solid };
        }
        self.plain_separation(delta)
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
        let Some(hulls) = &self.hulls else { return self.plain_manifold(delta) };
        let touch = hulls.touch(delta, self.size, self.surface.internal_edges);
        hulls.manifold(&touch, delta, self.size, (self.is_earlier(), self.can_turn()))
    }

    /// The normal where the pair's free paths meet, from `start`, or else at `otherwise`.
    pub fn normal_on_paths(&self, start: Vector, otherwise: Vector) -> Vector {
        let travel = self.own.proxy.travel - self.other.proxy.travel;
        let time = self.sweep(0.0, start, travel);
        self.separation_at(if time <= 1.0 { start + time * travel } else { otherwise }).normal
    }
}
