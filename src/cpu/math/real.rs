//! The numbers that the hot physics is written over: a plain `f32`, or one for each of eight bodies (see `wide`).
//! Both round alike, so the two give the same numbers.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use crate::space::{DIMENSIONS, Each, Vector, each};
use crate::tuning::TINY;

/// Comparisons, with another number or with a constant.
pub(crate) trait Order<Limit, Mask>: Sized {
    fn below(self, limit: Limit) -> Mask;
    fn above(self, limit: Limit) -> Mask;
    fn equals(self, other: Limit) -> Mask;
    /// One instruction. `f32::min` takes three, to sort out NaNs, which the solver never has.
    fn at_most(self, limit: Limit) -> Self;
    fn at_least(self, limit: Limit) -> Self;
}

pub(crate) trait Real:
    Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + Order<Self, Self::Mask>
    + Order<f32, Self::Mask>
{
    type Mask: Copy + BitAnd<Output = Self::Mask> + BitOr<Output = Self::Mask> + Not<Output = Self::Mask>;
    type Vector: VectorOps<Real = Self>;
    /// A body's mass times its inverse inertia, along the world's axes.
    #[cfg(dim3)]
    type InvInertia: Copy + Mul<Self::Vector, Output = Self::Vector>;

    /// A constant of the same type.
    fn constant(self, value: f32) -> Self;
    fn vector(axes: Each<Self, DIMENSIONS>) -> Self::Vector;
    fn pick(mask: Self::Mask, if_set: Self, otherwise: Self) -> Self;
    /// Whether it holds for any of the bodies. This is for skipping work that none of them needs.
    fn any(mask: Self::Mask) -> bool;
    fn abs(self) -> Self;
    fn round(self) -> Self;
    fn sqrt(self) -> Self;
    fn copysign(self, sign: Self) -> Self;

    #[cfg(dim2)]
    #[inline(always)]
    fn vec2(x: Self, y: Self) -> Self::Vector {
        Self::vector(Each([x, y]))
    }

    #[inline(always)]
    fn on_each_axis(self) -> Self::Vector {
        Self::vector(Each::splat(self))
    }

    #[inline(always)]
    fn pick_vector(mask: Self::Mask, if_set: Self::Vector, otherwise: Self::Vector) -> Self::Vector {
        Self::vector(Each::pick(mask, if_set.axes(), otherwise.axes()))
    }

    #[inline(always)]
    fn clamped(self, limit: Self) -> Self {
        self.at_least(-limit).at_most(limit)
    }
}

impl<R: Real, const N: usize> Each<R, N> {
    #[inline(always)]
    pub fn pick(mask: R::Mask, if_set: Self, otherwise: Self) -> Self {
        each!(k in N => R::pick(mask, if_set[k], otherwise[k]))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> R {
        (self * other).sum()
    }

    #[inline(always)]
    pub fn abs(self) -> Self {
        each!(k in N => self[k].abs())
    }

    #[inline(always)]
    pub fn times(self, factor: f32) -> Self {
        each!(k in N => self[k] * factor)
    }

    #[inline(always)]
    pub fn over(self, divisor: R) -> Self {
        each!(k in N => self[k] / divisor)
    }

    #[inline(always)]
    pub fn clamped(self, limit: f32) -> Self {
        each!(k in N => self[k].at_least(-limit).at_most(limit))
    }

    #[inline(always)]
    pub fn min_element(self) -> R {
        let mut least = self[0];
        for &next in &self.0[1..] {
            least = least.at_most(next);
        }
        least
    }

    #[inline(always)]
    pub fn max_element(self) -> R {
        let mut greatest = self[0];
        for &next in &self.0[1..] {
            greatest = greatest.at_least(next);
        }
        greatest
    }

    /// A length that neither overflows nor underflows, as an impulse's square may.
    #[inline(always)]
    pub fn magnitude(self) -> R {
        if N == 1 {
            return self[0].abs();
        }
        let scale = self.abs().max_element().at_least(TINY * TINY);
        scale * self.over(scale).dot(self.over(scale)).sqrt()
    }

    /// Shortened to a length, if it is longer.
    #[inline(always)]
    pub fn within(self, limit: R) -> Self {
        if N == 1 {
            return Self::splat(self[0].clamped(limit));
        }
        self * (limit / self.magnitude().at_least(limit).at_least(TINY * TINY))
    }
}

/// The part of glam's vectors that the hot physics uses.
pub(crate) trait VectorOps:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Self::Real, Output = Self>
{
    type Real: Real<Vector = Self>;

    fn axes(self) -> Each<Self::Real, DIMENSIONS>;

    #[inline(always)]
    fn x(self) -> Self::Real {
        self.axes()[0]
    }

    #[inline(always)]
    fn dot(self, other: Self) -> Self::Real {
        self.axes().dot(other.axes())
    }

    #[inline(always)]
    fn length(self) -> Self::Real {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::Real::vector(self.axes().abs())
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        Self::Real::vector(self.axes().times(factor))
    }

    /// Times a constant for each axis.
    #[inline(always)]
    fn scaled(self, factors: Vector) -> Self {
        Self::Real::vector(each!(k in DIMENSIONS => self.axes()[k] * factors[k]))
    }

    #[cfg(dim2)]
    #[inline(always)]
    fn min_element(self) -> Self::Real {
        self.axes().min_element()
    }

    #[inline(always)]
    fn max_element(self) -> Self::Real {
        self.axes().max_element()
    }

    #[inline(always)]
    fn element_sum(self) -> Self::Real {
        self.axes().sum()
    }

    #[cfg(dim2)]
    #[inline(always)]
    fn y(self) -> Self::Real {
        self.axes()[1]
    }

    #[cfg(dim2)]
    #[inline(always)]
    fn perp(self) -> Self {
        Self::Real::vec2(-self.y(), self.x())
    }

    #[cfg(dim2)]
    #[inline(always)]
    fn perp_dot(self, other: Self) -> Self::Real {
        self.x() * other.y() - self.y() * other.x()
    }

    #[cfg(dim2)]
    #[inline(always)]
    fn rotate(self, other: Self) -> Self {
        Self::Real::vec2(self.x() * other.x() - self.y() * other.y(), self.y() * other.x() + self.x() * other.y())
    }
}

impl Order<f32, bool> for f32 {
    #[inline(always)]
    fn below(self, limit: f32) -> bool {
        self < limit
    }

    #[inline(always)]
    fn above(self, limit: f32) -> bool {
        self > limit
    }

    #[inline(always)]
    fn equals(self, other: f32) -> bool {
        self == other
    }

    #[inline(always)]
    fn at_most(self, limit: f32) -> f32 {
        if self < limit { self } else { limit }
    }

    #[inline(always)]
    fn at_least(self, limit: f32) -> f32 {
        if self > limit { self } else { limit }
    }
}

impl Real for f32 {
    type Mask = bool;
    type Vector = Vector;
    #[cfg(dim3)]
    type InvInertia = glam::Mat3;

    #[inline(always)]
    fn constant(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn vector(axes: Each<f32, DIMENSIONS>) -> Vector {
        Vector::from_array(axes.0)
    }

    #[inline(always)]
    fn pick(mask: bool, if_set: f32, otherwise: f32) -> f32 {
        if mask { if_set } else { otherwise }
    }

    #[inline(always)]
    fn any(mask: bool) -> bool {
        mask
    }

    #[inline(always)]
    fn round(self) -> f32 {
        f32::round(self)
    }

    #[inline(always)]
    fn abs(self) -> f32 {
        f32::abs(self)
    }

    #[inline(always)]
    fn sqrt(self) -> f32 {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn copysign(self, sign: f32) -> f32 {
        f32::copysign(self, sign)
    }
}

impl VectorOps for Vector {
    type Real = f32;

    #[inline(always)]
    fn axes(self) -> Each<f32, DIMENSIONS> {
        Each(self.to_array())
    }
}
