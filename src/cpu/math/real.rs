//! The numbers that the hot physics is written over: a plain `f32`, or one for each of eight bodies (see `wide`).
//! Both round alike, so the two give the same numbers.

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use glam::Vec2;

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
    type Vec2: VectorOps<Real = Self>;

    /// A constant of the same type.
    fn constant(self, value: f32) -> Self;
    fn vec2(x: Self, y: Self) -> Self::Vec2;
    fn pick(mask: Self::Mask, if_set: Self, otherwise: Self) -> Self;
    /// Whether it holds for any of the bodies. This is for skipping work that none of them needs.
    fn any(mask: Self::Mask) -> bool;
    fn abs(self) -> Self;
    fn round(self) -> Self;
    fn sqrt(self) -> Self;
    fn copysign(self, sign: Self) -> Self;

    #[inline(always)]
    fn pick_vec2(mask: Self::Mask, if_set: Self::Vec2, otherwise: Self::Vec2) -> Self::Vec2 {
        Self::vec2(Self::pick(mask, if_set.x(), otherwise.x()), Self::pick(mask, if_set.y(), otherwise.y()))
    }
}

/// The part of glam's `Vec2` that the hot physics uses.
pub(crate) trait VectorOps:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Self::Real, Output = Self>
{
    type Real: Real<Vec2 = Self>;

    fn x(self) -> Self::Real;
    fn y(self) -> Self::Real;

    #[inline(always)]
    fn dot(self, other: Self) -> Self::Real {
        self.x() * other.x() + self.y() * other.y()
    }

    #[inline(always)]
    fn perp_dot(self, other: Self) -> Self::Real {
        self.x() * other.y() - self.y() * other.x()
    }

    #[inline(always)]
    fn rotate(self, other: Self) -> Self {
        Self::Real::vec2(self.x() * other.x() - self.y() * other.y(), self.y() * other.x() + self.x() * other.y())
    }

    #[inline(always)]
    fn length(self) -> Self::Real {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    fn perp(self) -> Self {
        Self::Real::vec2(-self.y(), self.x())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::Real::vec2(self.x().abs(), self.y().abs())
    }

    #[inline(always)]
    fn times(self, factor: f32) -> Self {
        Self::Real::vec2(self.x() * factor, self.y() * factor)
    }

    #[inline(always)]
    fn min_element(self) -> Self::Real {
        self.x().at_most(self.y())
    }

    #[inline(always)]
    fn max_element(self) -> Self::Real {
        self.x().at_least(self.y())
    }

    #[inline(always)]
    fn element_sum(self) -> Self::Real {
        self.x() + self.y()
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
    type Vec2 = Vec2;

    #[inline(always)]
    fn constant(self, value: f32) -> f32 {
        value
    }

    #[inline(always)]
    fn vec2(x: f32, y: f32) -> Vec2 {
        Vec2::new(x, y)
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

impl VectorOps for Vec2 {
    type Real = f32;

    #[inline(always)]
    fn x(self) -> f32 {
        self.x
    }

    #[inline(always)]
    fn y(self) -> f32 {
        self.y
    }
}
