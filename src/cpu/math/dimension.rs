//! The types and products that differ between dimensions. The solver is written over these.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use glam::vec2;

use super::real::{Real, VectorOps};
use crate::tuning::SPEED_BOUND;

pub(crate) type Vector<R = f32> = <R as Real>::Vec2;
/// An angular velocity, a torque or a small turn.
pub(crate) type AngVector<R = f32> = R;
/// A body's mass over its inertia. Products of that and the inverse mass would overflow for tiny bodies.
pub(crate) type InvInertia<R = f32> = R;
/// A cosine and a sine.
pub(crate) type Rotation = glam::Vec2;

pub(crate) const UNTURNED: Rotation = Rotation::X;

/// A velocity, an impulse or a small move.
#[derive(Clone, Copy)]
pub(crate) struct Twist<R: Real = f32> {
    pub linear: Vector<R>,
    pub angular: AngVector<R>,
}

impl Twist {
    pub const ZERO: Self = Self { linear: Vector::<f32>::ZERO, angular: 0.0 };
}

impl<R: Real> Twist<R> {
    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        self.linear.dot(other.linear) + self.angular * other.angular
    }

    /// Within the bound that keeps every product finite.
    #[inline(always)]
    pub fn bounded(self) -> Self {
        Self { linear: bounded(self.linear), angular: self.angular.at_least(-SPEED_BOUND).at_most(SPEED_BOUND) }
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
        Twist { linear: impulse.linear * self.linear, angular: impulse.angular * self.linear * self.unit_inertia }
    }

    /// J M⁻¹ Jᵀ for a unit direction with this lever.
    #[inline(always)]
    pub fn compliance(self, lever: AngVector<R>) -> R {
        self.linear * (lever * self.unit_inertia * lever + 1.0)
    }
}

#[inline(always)]
pub(crate) fn bounded<R: Real<Vec2 = V>, V: VectorOps<Real = R>>(vector: V) -> V {
    R::vec2(
        vector.x().at_least(-SPEED_BOUND).at_most(SPEED_BOUND),
        vector.y().at_least(-SPEED_BOUND).at_most(SPEED_BOUND),
    )
}

/// The moment of a vector at the end of an arm.
#[inline(always)]
pub(crate) fn moment(arm: Vector, vector: Vector) -> AngVector {
    arm.perp_dot(vector)
}

/// The velocity of the end of an arm that spins.
#[inline(always)]
pub(crate) fn swing(omega: AngVector, arm: Vector) -> Vector {
    omega * arm.perp()
}

#[inline(always)]
pub(crate) fn unrotate(rotation: Rotation, vector: Vector) -> Vector {
    vec2(rotation.dot(vector), rotation.perp_dot(vector))
}

/// A rotation after a further turn. The series is our own, since a GPU's sine may be off by 2⁻¹¹.
#[inline]
pub(crate) fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    if turn == 0.0 {
        return rotation;
    }
    let whole = if turn.abs() < 3.0 { 0.0 } else { TAU * (turn / TAU).round() };
    let x = 0.5 * (turn - whole).clamp(-4.0, 4.0);
    let series =
        |divisors: [f32; 5]| divisors.into_iter().fold(1.0, |sum, divisor| 1.0 - x * x * (1.0 / divisor) * sum);
    let half = vec2(series([90.0, 56.0, 30.0, 12.0, 2.0]), x * series([110.0, 72.0, 42.0, 20.0, 6.0]));
    rotation.rotate(half.rotate(half))
}

/// Half the extent, along a unit axis, of a turned box.
#[inline(always)]
pub(crate) fn extent_along(half: Vector, rotation: Rotation, axis: Vector) -> f32 {
    unrotate(rotation, axis).abs().dot(half)
}

/// The half extents of the upright box around a turned one.
#[inline(always)]
pub(crate) fn upright_half(half: Vector, rotation: Rotation) -> Vector {
    half.x * rotation.abs() + half.y * rotation.perp().abs()
}

#[test]
fn turning_agrees_with_the_library_sine() {
    for turn in (-700..700).map(|k| 0.01 * k as f32) {
        assert!(turned(UNTURNED, turn).distance(Rotation::from_angle(turn)) < 2e-6, "{turn}");
    }
}
