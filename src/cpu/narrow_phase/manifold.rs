//! The points at which a pair touches, as one of its bodies sees them.

use super::rounded_box::{Separation, separation_of_circles};
use crate::cpu::math::dimension::{AngVector, Twist, Vector};
use crate::cpu::math::real::{Real, VectorOps};

/// Where only some of eight pairs have a second point, the others repeat their first with this gap.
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
        (own.linear - other.linear).dot(direction) + (own.angular * self.own + other.angular * self.other)
    }

    #[inline(always)]
    fn halfway_to(self, to: Self) -> Self {
        Self { own: (self.own + to.own) * 0.5, other: (self.other + to.other) * 0.5 }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct ManifoldPoint<R: Real = f32> {
    /// Negative where they overlap.
    pub gap: R,
    pub normal_levers: Levers<R>,
    /// Along the normal turned anticlockwise.
    pub friction_levers: Levers<R>,
}

impl<R: Real> ManifoldPoint<R> {
    #[inline(always)]
    pub fn halfway_to(self, to: Self) -> Self {
        Self {
            gap: (self.gap + to.gap) * 0.5,
            normal_levers: self.normal_levers.halfway_to(to.normal_levers),
            friction_levers: self.friction_levers.halfway_to(to.friction_levers),
        }
    }

    /// From the body's centre to the point.
    #[inline(always)]
    pub fn arm(&self, normal: Vector<R>) -> Vector<R> {
        normal * self.friction_levers.own - normal.perp() * self.normal_levers.own
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Manifold<R: Real = f32> {
    /// Points from the partner toward the body.
    pub normal: Vector<R>,
    pub first: ManifoldPoint<R>,
    /// Two boxes of which one can turn have two points, in the same order for both.
    pub second: Option<ManifoldPoint<R>>,
    /// False where no force may act: on a covered face, or between two corners that graze.
    pub solid: R::Mask,
}

impl<R: Real> Manifold<R> {
    /// The point divides the line between the centres as the radii do, which keeps angular momentum.
    /// It is not solid where the centres all but coincide.
    #[inline(always)]
    pub fn of_circles(own_radius: R, other_radius: R, delta: Vector<R>) -> Self {
        let radii = own_radius + other_radius;
        let Separation { normal, gap, solid } = separation_of_circles(radii, delta);
        let (inward, zero) = (-(gap.at_most(0.0) / radii + 1.0), gap.constant(0.0));
        let first = ManifoldPoint {
            gap,
            normal_levers: Levers { own: zero, other: zero },
            friction_levers: Levers { own: own_radius * inward, other: other_radius * inward },
        };
        Self { normal, first, second: None, solid }
    }

    #[inline(always)]
    pub fn gap(&self) -> R {
        match self.second {
            Some(second) => second.gap.at_most(self.first.gap),
            None => self.first.gap,
        }
    }

    /// This number for a pair that has a second point, and else 0.
    #[inline(always)]
    pub fn if_second(&self, number: R) -> R {
        match self.second {
            Some(second) => R::pick(second.gap.below(OUT_OF_REACH), number, number.constant(0.0)),
            None => number.constant(0.0),
        }
    }

    /// Where friction acts.
    #[inline(always)]
    pub fn middle(&self) -> ManifoldPoint<R> {
        match self.second {
            Some(second) => self.first.halfway_to(second),
            None => self.first,
        }
    }

    /// How fast a point's gap opens.
    #[inline(always)]
    pub fn parting(&self, point: &ManifoldPoint<R>, own: Twist<R>, other: Twist<R>) -> R {
        point.normal_levers.speed(self.normal, own, other)
    }
}

impl Manifold {
    #[inline(always)]
    pub fn points(&self) -> impl Iterator<Item = ManifoldPoint> + use<> {
        std::iter::once(self.first).chain(self.second)
    }
}
