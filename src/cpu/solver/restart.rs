//! A warm start repeats the impulse that stopped a body, which would throw it back. So each island searches along
//! d = λ − mean λ for its least kinetic energy, and cuts that share of d: Σ d (Jv + b) / Σ (Jᵀd)ᵀ M⁻¹ Jᵀd.
//!
//! The sums are integers, which add up alike in any order.

use std::ops::Add;

use crate::cpu::islands::scale::Scale;
use crate::cpu::math::dimension::{InvMass, Twist};
use crate::cpu::math::real::Real;
use crate::layout::Params;
use crate::tuning::MEMORY;

/// What a body gathers of d.
#[derive(Clone, Copy)]
pub(crate) struct Excess<R: Real = f32> {
    /// Jᵀd.
    pub impulse: Twist<R>,
    /// The part of Σ d (Jv + b) that no solved body's velocity is in.
    pub slope: R,
    /// Twice the energy that d stores in its rows.
    pub stored: R,
}

impl Excess {
    pub const NONE: Self = Self { impulse: Twist::ZERO, slope: 0.0, stored: 0.0 };
}

impl<R: Real> Add for Excess<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            impulse: self.impulse + other.impulse,
            slope: self.slope + other.slope,
            stored: self.stored + other.stored,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Sums {
    slope: i64,
    curvature: i64,
    /// What d stores, less the energy of the motion.
    surplus: i64,
}

impl Sums {
    /// Adds a body that has been warm started. Returns the velocity that a whole cut would take from it.
    #[inline(always)]
    pub fn add_body(&mut self, scale: Scale, masses: InvMass, twist: Twist, excess: &Excess) -> Twist {
        let undo = masses.response(excess.impulse).bounded();
        self.slope += scale.of(excess.impulse.dot(twist) + excess.slope);
        self.curvature += scale.of(excess.impulse.dot(undo));
        self.surplus += scale.of(excess.stored - twist.linear.length_squared() / masses.linear);
        undo
    }

    pub fn add(&mut self, other: &Self) {
        self.slope += other.slope;
        self.curvature += other.curvature;
        self.surplus += other.surplus;
    }

    pub fn cut(&self) -> f32 {
        if self.curvature > 0 { (self.slope as f32 / self.curvature as f32).clamp(0.0, 1.0) } else { 0.0 }
    }

    /// While a large island flows, its many small collisions would set the cut, and take away the load that holds it
    /// up. So it restarts only if d stores more energy than its motion has.
    pub fn cut_of_large_island(&self) -> f32 {
        if self.surplus > 0 { self.cut() } else { 0.0 }
    }
}

/// A running mean, one substep later.
#[inline(always)]
pub(crate) fn followed<R: Real>(params: &Params, mean: R, impulse: R) -> R {
    mean + (impulse - mean) * (params.h / (MEMORY * params.dt))
}
