//! The types and products that differ between dimensions. The solver is written over these.

use std::ops::{Add, Mul, Sub};

use super::real::{Real, VectorOps};
use crate::space::{Each, NO_SPIN, SPIN_AXES};
use crate::tuning::SPEED_BOUND;

pub(crate) use super::angular::*;

pub(crate) type Vector<R = f32> = <R as Real>::Vector;

/// What stands for 1 in the fractions of a packed normal.
pub(crate) const NORMAL_UNIT: f32 = i16::MAX as f32;

/// An angular velocity, a torque or a small turn.
pub(crate) trait Spin: Copy {
    type Number: Real;

    fn parts(self) -> Each<Self::Number, SPIN_AXES>;
    fn of(parts: Each<Self::Number, SPIN_AXES>) -> Self;

    #[inline(always)]
    fn inner(self, other: Self) -> Self::Number {
        self.parts().dot(other.parts())
    }

    #[inline(always)]
    fn magnitude(self) -> Self::Number {
        if SPIN_AXES == 1 { self.parts()[0].abs() } else { self.inner(self).sqrt() }
    }
}

/// A velocity, an impulse or a small move.
#[derive(Clone, Copy)]
pub(crate) struct Twist<R: Real = f32> {
    pub linear: Vector<R>,
    pub angular: AngVector<R>,
}

impl Twist {
    pub const ZERO: Self = Self { linear: Vector::<f32>::ZERO, angular: NO_SPIN };
}

impl<R: Real> Twist<R> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.linear.dot(other.linear) + self.angular.inner(other.angular)
    }

    /// Within the bound that keeps every product finite.
    #[inline(always)]
    pub fn bounded(self) -> Self {
        Self { linear: bounded(self.linear), angular: Spin::of(self.angular.parts().clamped(SPEED_BOUND)) }
    }

    /// Zero, of the same type as a number.
    #[inline(always)]
    pub fn zero_like(number: R) -> Self {
        let zero = number.constant(0.0);
        Self { linear: zero.on_each_axis(), angular: Spin::of(Each::splat(zero)) }
    }
}

impl<R: Real> Add for Twist<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { linear: self.linear + other.linear, angular: self.angular + other.angular }
    }
}

impl<R: Real> Sub for Twist<R> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { linear: self.linear - other.linear, angular: self.angular - other.angular }
    }
}

impl<R: Real> Mul<R> for Twist<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// A body's inverse mass matrix, or that of the share of it that one row gets.
#[derive(Clone, Copy)]
pub(crate) struct InvMass<R: Real = f32> {
    pub linear: R,
    pub unit_inertia: InvInertia<R>,
}

impl<R: Real> InvMass<R> {
    /// The change of velocity that an impulse makes.
    #[inline(always)]
    pub fn response(self, impulse: Twist<R>) -> Twist<R> {
        Twist { linear: impulse.linear * self.linear, angular: self.unit_inertia * (impulse.angular * self.linear) }
    }

    /// J M⁻¹ Jᵀ for a unit direction with this lever.
    #[inline(always)]
    pub fn compliance(self, lever: AngVector<R>) -> R {
        self.linear * ((self.unit_inertia * lever).inner(lever) + 1.0)
    }

    /// The same for a turn about a unit axis.
    #[inline(always)]
    pub fn spin_compliance(self, axis: AngVector<R>) -> R {
        self.linear * (self.unit_inertia * axis).inner(axis)
    }
}

#[inline(always)]
pub(crate) fn bounded<R: Real<Vector = V>, V: VectorOps<Real = R>>(vector: V) -> V {
    R::vector(vector.axes().clamped(SPEED_BOUND))
}

/// 1 − x² / dₙ (1 − x² / dₙ₋₁ (…)). A sine is our own, since a GPU's may be off by 2⁻¹¹.
#[inline(always)]
fn series<R: Real>(x: R, divisors: [f32; 5]) -> R {
    let (one, mut sum) = (x.constant(1.0), x.constant(1.0));
    for divisor in divisors {
        sum = one - x * x * (1.0 / divisor) * sum;
    }
    sum
}

/// A turn by many radians is the same as one by less than half a circle.
#[inline(always)]
pub(super) fn half_of_least_turn<R: Real>(turn: R) -> R {
    let (is_far, mut rest) = (!turn.abs().below(3.0), turn);
    if R::any(is_far) {
        rest =
            R::pick(is_far, turn - (turn / turn.constant(std::f32::consts::TAU)).round() * std::f32::consts::TAU, turn);
    }
    rest.at_least(-4.0).at_most(4.0) * 0.5
}

/// The cosine and sine of such a half.
#[inline(always)]
pub(super) fn cosine_and_sine<R: Real>(x: R) -> [R; 2] {
    [series(x, [90.0, 56.0, 30.0, 12.0, 2.0]), x * series(x, [110.0, 72.0, 42.0, 20.0, 6.0])]
}
