//! The points at which a pair touches, as one of its bodies sees them.

use std::ops::{Add, Mul};

use super::rounded_box::{Separation, separation_of_circles};
use crate::cpu::math::dimension::{AngVector, Spin, Twist, Vector, swing};
use crate::cpu::math::real::{Real, VectorOps};
#[cfg(dim3)]
use crate::space::each;
use crate::space::{Each, OTHER_POINTS};
#[cfg(dim3)]
use crate::tuning::CONTACT_TOLERANCE;

/// Where only some of eight pairs have several points, the rest repeat their first with this gap.
pub(crate) const OUT_OF_REACH: f32 = 1e20;

/// The moment that a unit impulse along a row has on each body.
#[derive(Clone, Copy)]
pub(crate) struct Levers<R: Real = f32> {
    pub own: AngVector<R>,
    pub other: AngVector<R>,
}

impl<R: Real> Levers<R> {
    /// How fast the body moves along a row, against its partner.
    #[inline(always)]
    pub fn speed(self, direction: Vector<R>, own: Twist<R>, other: Twist<R>) -> R {
        (own.linear - other.linear).dot(direction) + self.swirl(own, other)
    }

    #[inline(always)]
    pub fn mirrored(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    /// The part of that which is from their spins.
    #[inline(always)]
    pub fn swirl(self, own: Twist<R>, other: Twist<R>) -> R {
        own.angular.inner(self.own) + other.angular.inner(self.other)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ManifoldPoint<R: Real = f32> {
    /// Negative where they overlap.
    pub gap: R,
    pub normal_levers: Levers<R>,
    /// For the body and for its partner: how far the point is from the centre, along the normal that points toward that body.
    pub heights: Each<R, 2>,
}

impl<R: Real> Add for ManifoldPoint<R> {
    type Output = Self;

    #[inline(always)]
    fn add(self, to: Self) -> Self {
        let (from, levers) = (self.normal_levers, to.normal_levers);
        let normal_levers = Levers { own: from.own + levers.own, other: from.other + levers.other };
        Self { gap: self.gap + to.gap, normal_levers, heights: self.heights + to.heights }
    }
}

impl<R: Real> Mul<R> for ManifoldPoint<R> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: R) -> Self {
        let normal_levers = Levers { own: self.normal_levers.own * factor, other: self.normal_levers.other * factor };
        Self { gap: self.gap * factor, normal_levers, heights: self.heights * factor }
    }
}

impl ManifoldPoint {
    #[inline(always)]
    fn mirrored(self) -> Self {
        Self {
            gap: self.gap,
            normal_levers: self.normal_levers.mirrored(),
            heights: Each([self.heights[1], self.heights[0]]),
        }
    }

    /// From the body's centre to the point.
    #[inline(always)]
    pub fn arm(&self, normal: Vector) -> Vector {
        normal * self.heights[0] - swing(self.normal_levers.own, normal)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Manifold<R: Real = f32> {
    /// Points from the partner toward the body.
    pub normal: Vector<R>,
    pub first: ManifoldPoint<R>,
    /// Two flat sides, of which one can turn, have more points. They are in the same order for both.
    pub others: Option<Each<ManifoldPoint<R>, OTHER_POINTS>>,
    /// False where no force may act: on a covered face, or between two corners that graze.
    pub solid: R::Mask,
    /// It has one point, whose levers are known to be 0. A compiler cannot drop a product with a float that is 0.
    pub is_central: bool,
}

impl<R: Real> Manifold<R> {
    /// The point divides the line between the centres as the radii do, which keeps angular momentum.
    /// It is not solid where the centres all but coincide.
    #[inline(always)]
    pub fn of_circles(own_radius: R, other_radius: R, delta: Vector<R>) -> Self {
        let radii = own_radius + other_radius;
        let Separation { normal, gap, solid } = separation_of_circles(radii, delta);
        let (inward, none) = (-(gap.at_most(0.0) / radii + 1.0), Twist::zero_like(gap).angular);
        let heights = Each([own_radius * inward, other_radius * inward]);
        let first = ManifoldPoint { gap, normal_levers: Levers { own: none, other: none }, heights };
        Self { normal, first, others: None, solid, is_central: true }
    }

    #[inline(always)]
    pub fn other_points(&self) -> &[ManifoldPoint<R>] {
        match &self.others {
            Some(others) => &others.0,
            None => &[],
        }
    }

    #[inline(always)]
    pub fn gap(&self) -> R {
        let mut least = self.first.gap;
        for point in self.other_points() {
            least = point.gap.at_most(least);
        }
        least
    }

    /// This number for a pair that has several points, and else 0.
    #[inline(always)]
    pub fn if_several(&self, number: R) -> R {
        match &self.others {
            Some(others) => R::pick(others[0].gap.below(OUT_OF_REACH), number, number.constant(0.0)),
            None => number.constant(0.0),
        }
    }

    /// Where friction acts, and how far from there the points are that touch.
    #[cfg(dim2)]
    #[inline(always)]
    pub fn middle(&self, size: R) -> (ManifoldPoint<R>, R) {
        match self.others {
            Some(Each([second])) => ((self.first + second) * size.constant(0.5), size.constant(0.0)),
            None => (self.first, size.constant(0.0)),
        }
    }

    /// Where friction acts, and how far from there the points are that touch.
    #[cfg(dim3)]
    #[inline(always)]
    pub fn middle(&self, size: R) -> (ManifoldPoint<R>, R) {
        let Some(Each([second, third, fourth])) = self.others else { return (self.first, size.constant(0.0)) };
        let points = [self.first, second, third, fourth];
        let weights = friction_weights(each!(k in 4 => points[k].gap), self.gap(), size);
        let middle = each!(k in 4 => points[k] * weights[k]).sum();
        let distances = each!(k in 4 => (points[k].normal_levers.own - middle.normal_levers.own).magnitude());
        // Both bodies measure it, so that the two halves agree to the bit.
        let theirs = each!(k in 4 => (points[k].normal_levers.other - middle.normal_levers.other).magnitude());
        (middle, (distances + theirs).dot(weights) * 0.5)
    }

    /// How fast a point's gap opens.
    #[inline(always)]
    pub fn parting(&self, point: &ManifoldPoint<R>, own: Twist<R>, other: Twist<R>) -> R {
        match self.levers_of(point) {
            Some(levers) => levers.speed(self.normal, own, other),
            None => (own.linear - other.linear).dot(self.normal),
        }
    }

    #[inline(always)]
    pub fn levers_of(&self, point: &ManifoldPoint<R>) -> Option<Levers<R>> {
        if self.is_central { None } else { Some(point.normal_levers) }
    }
}

/// What each of a patch's points counts for in its middle, given the least of their gaps. A raised one counts for less.
#[cfg(dim3)]
#[inline(always)]
pub(crate) fn friction_weights<R: Real>(gaps: Each<R, 4>, least: R, size: R) -> Each<R, 4> {
    let weights = each!(k in 4 => ((least - gaps[k]) / (size * CONTACT_TOLERANCE) + 1.0).at_least(0.0));
    weights.over(weights.sum())
}

impl Manifold {
    /// As the partner sees it.
    #[inline(always)]
    pub fn mirrored(&self) -> Self {
        let others = self.others.map(|others| Each(others.0.map(ManifoldPoint::mirrored)));
        Self { normal: -self.normal, first: self.first.mirrored(), others, ..*self }
    }

    #[inline(always)]
    pub fn points(&self) -> impl Iterator<Item = ManifoldPoint> {
        std::iter::once(self.first).chain(self.other_points().iter().copied())
    }
}
