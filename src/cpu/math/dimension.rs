//! The types and products that differ between dimensions. The solver is written over these.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

use super::real::{Real, VectorOps};
use crate::tuning::SPEED_BOUND;

pub(crate) type Vector<R = f32> = <R as Real>::Vec2;
/// An angular velocity, a torque or a small turn.
pub(crate) type AngVector<R = f32> = R;
/// A body's mass over its inertia. Products of that and the inverse mass would overflow for tiny bodies.
pub(crate) type InvInertia<R = f32> = R;
/// A cosine and a sine.
pub(crate) type Rotation<R = f32> = <R as Real>::Vec2;

pub(crate) const UNTURNED: Rotation = glam::Vec2::X;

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
pub(crate) fn moment<V: VectorOps>(arm: V, vector: V) -> AngVector<V::Real> {
    arm.perp_dot(vector)
}

/// The velocity of the end of an arm that spins.
#[inline(always)]
pub(crate) fn swing(omega: AngVector, arm: Vector) -> Vector {
    omega * arm.perp()
}

#[inline(always)]
pub(crate) fn unrotate<V: VectorOps>(rotation: V, vector: V) -> V {
    V::Real::vec2(rotation.dot(vector), rotation.perp_dot(vector))
}

#[inline(always)]
fn series<R: Real>(x: R, divisors: [f32; 5]) -> R {
    let (one, mut sum) = (x.constant(1.0), x.constant(1.0));
    for divisor in divisors {
        sum = one - x * x * (1.0 / divisor) * sum;
    }
    sum
}

/// A rotation after a further turn. The series is our own, since a GPU's sine may be off by 2⁻¹¹.
#[inline(always)]
pub(crate) fn turned<R: Real>(rotation: Rotation<R>, turn: AngVector<R>) -> Rotation<R> {
    let (turns, is_far, mut rest) = (!turn.equals(0.0), !turn.abs().below(3.0), turn);
    if !R::any(turns) {
        return rotation;
    }
    if R::any(is_far) {
        rest = R::pick(is_far, turn - (turn / turn.constant(TAU)).round() * TAU, turn);
    }
    let x = rest.at_least(-4.0).at_most(4.0) * 0.5;
    let half = R::vec2(series(x, [90.0, 56.0, 30.0, 12.0, 2.0]), x * series(x, [110.0, 72.0, 42.0, 20.0, 6.0]));
    R::pick_vec2(turns, rotation.rotate(half.rotate(half)), rotation)
}

/// Half the extent, along a unit axis, of a turned box.
#[inline(always)]
pub(crate) fn extent_along<V: VectorOps>(half: V, rotation: V, axis: V) -> V::Real {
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
        assert!(turned(UNTURNED, turn).distance(glam::Vec2::from_angle(turn)) < 2e-6, "{turn}");
    }
}
