//! One body's half of a pair that could touch within the step.

use std::ops::{Mul, Sub};

use super::collider::{Collider, Scene};
use super::pair::{ContactPair, Surface};
use crate::cpu::math::dimension::{AngVector, Vector};
use crate::cpu::math::real::Real;
use crate::layout::{
    CONTACT_POLE, CONTACT_POLE_SHIFT, CONTACT_REFUSED, CONTACT_WAIT, CONTACT_WAIT_SHIFT, CONTACT_WEIGHT,
    PARTNER_PASSIVE, Tangential,
};
use crate::space::{Each, OTHER_POINTS, SPIN_AXES};

/// A number for each of a contact's rows. Both halves have the same, but for `rolling`, which is opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Rows<R: Copy = f32> {
    /// Along the normal, at each point.
    pub first: R,
    pub others: Each<R, OTHER_POINTS>,
    pub friction: Tangential<R>,
    /// The parts of a torque.
    pub rolling: Each<R, SPIN_AXES>,
}

impl<R: Real> Rows<R> {
    #[inline(always)]
    pub fn splat(value: R) -> Self {
        Self { first: value, others: Each::splat(value), friction: Each::splat(value), rolling: Each::splat(value) }
    }

    #[inline(always)]
    pub fn load(&self) -> R {
        self.first + self.others.sum()
    }
}

impl<R: Real> Sub for Rows<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            first: self.first - other.first,
            others: self.others - other.others,
            friction: self.friction - other.friction,
            rolling: self.rolling - other.rolling,
        }
    }
}

impl<R: Real> Mul<R> for Rows<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self {
            first: self.first * factor,
            others: self.others * factor,
            friction: self.friction * factor,
            rolling: self.rolling * factor,
        }
    }
}

/// The pair as the step found it, for the contact cache.
#[derive(Clone, Copy, Default)]
pub(crate) struct Start {
    pub partner_slot: u32,
    /// The flags of the two bodies together.
    pub body_flags: u32,
    pub size: f32,
    pub inv_mass: f32,
    pub normal: Vector,
    pub gap: f32,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct HalfContact {
    /// `PARTNER_*` bits.
    pub partner: u32,
    /// As `CachedContact::parts`.
    pub parts: u32,
    /// `CONTACT_*` bits.
    pub flags: u32,
    /// Per substep.
    pub impulse: Rows,
    /// What the last pass added to those.
    pub step: Rows,
    /// The running mean of the normal impulses together.
    pub mean_impulse: f32,
    /// Sums over the step so far.
    pub total_normal: f32,
    pub total_friction: Tangential,
    /// As `CachedContact::moment`.
    pub total_moment: AngVector,
    pub surface: Surface,
    pub start: Start,
}

/// The pole that a half contact's flags have, or a cached contact's partner.
#[inline(always)]
pub(crate) fn pole_in(word: u32) -> f32 {
    ((word & CONTACT_POLE) >> CONTACT_POLE_SHIFT) as f32
}

impl HalfContact {
    /// Whether it exchanges no impulse.
    #[inline(always)]
    pub fn is_passive(&self) -> bool {
        (self.partner & PARTNER_PASSIVE) | (self.flags & CONTACT_REFUSED) != 0
    }

    #[inline(always)]
    pub fn is_loaded(&self) -> bool {
        self.impulse.load() > 0.0
    }

    /// Where a pair is not solid, the normal that any warm start was given along is gone. That impulse stands, and no
    /// more follows.
    #[inline(always)]
    pub fn let_go_unless(&mut self, is_solid: bool) {
        if !is_solid {
            self.impulse = Rows::default();
        }
    }

    #[inline(always)]
    pub fn weight(&self) -> f32 {
        (self.flags & CONTACT_WEIGHT) as f32 * (1.0 / CONTACT_WEIGHT as f32)
    }

    #[inline(always)]
    pub fn waited(&self) -> u32 {
        self.flags >> CONTACT_WAIT_SHIFT
    }

    #[inline(always)]
    pub fn set_waited(&mut self, substeps: u32) {
        self.flags = self.flags & !CONTACT_WAIT | substeps << CONTACT_WAIT_SHIFT;
    }

    #[inline(always)]
    pub fn pair<'a>(&self, scene: &Scene<'a>, own: &'a Collider) -> ContactPair<'a> {
        let mut pair = ContactPair::new(scene, own, self.partner, self.parts);
        pair.surface = self.surface;
        pair
    }
}
