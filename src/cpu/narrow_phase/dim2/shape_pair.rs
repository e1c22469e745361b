//! The contact points of two shapes of which one is a box.

use super::boxes::{Clipped, clip};
use super::manifold::{Levers, Manifold, ManifoldPoint, OUT_OF_REACH};
use super::outline::{Outline, TurnedShape};
use super::pair::leads;
use super::rounded_box::Separation;
use crate::cpu::math::dimension::{Vector, moment};
use crate::cpu::math::real::{Real, VectorOps};
use crate::space::Each;
use crate::tuning::TOUCH_SLOP;

/// A pair in the order in which it is measured, which is the same for both its bodies.
pub(crate) struct ShapePair<R: Real = f32> {
    pub small: TurnedShape<R>,
    pub large: TurnedShape<R>,
    /// Whether the body is the small one, and whether the small one has the earlier slot.
    leads: R::Mask,
    small_is_earlier: R::Mask,
    /// 1 if the body leads, and else −1.
    side: R,
    /// From the large one's centre to the small one's.
    delta: Vector<R>,
}

impl<R: Real> ShapePair<R> {
    /// `delta` is from the partner's centre to the body's.
    #[inline(always)]
    pub fn new(own: &TurnedShape<R>, other: &TurnedShape<R>, is_earlier: R::Mask, delta: Vector<R>) -> Self {
        let leads = leads::<R>([own.half, other.half], [own.is_circle, other.is_circle], is_earlier);
        let side = R::pick(leads, delta.x().constant(1.0), delta.x().constant(-1.0));
        let small = TurnedShape {
            half: R::pick_vector(leads, own.half, other.half),
            rotation: R::pick_vector(leads, own.rotation, other.rotation),
            is_circle: own.is_circle | other.is_circle,
        };
        let large = TurnedShape {
            half: R::pick_vector(leads, other.half, own.half),
            rotation: R::pick_vector(leads, other.rotation, own.rotation),
            is_circle: own.is_circle & other.is_circle,
        };
        let small_is_earlier = (leads & is_earlier) | !(leads | is_earlier);
        Self { small, large, leads, small_is_earlier, side, delta: delta * side }
    }

    #[inline(always)]
    fn levers(&self, small: R, large: R) -> Levers<R> {
        Levers { own: R::pick(self.leads, small, large), other: R::pick(self.leads, large, small) }
    }

    /// The arm is from the small one's centre, and the normal points toward that.
    #[inline(always)]
    fn point(&self, normal: Vector<R>, arm: Vector<R>, gap: R) -> ManifoldPoint<R> {
        let (far_arm, zero) = (arm + self.delta, gap.constant(0.0));
        let normal_levers = self.levers(
            R::pick(self.small.is_circle, zero, moment(arm, normal)),
            R::pick(self.large.is_circle, zero, moment(far_arm, normal.times(-1.0))),
        );
        let Levers { own, other } = self.levers(arm.dot(normal), -far_arm.dot(normal));
        ManifoldPoint { gap, normal_levers, heights: Each([own, other]) }
    }

    /// `turns` says whether either body can turn. Boxes that are turned differently touch only if their edges overlap
    /// by `least_width`.
    #[inline(always)]
    pub fn manifold(&self, separation: Separation<R>, turns: R::Mask, size: R, least_width: R) -> Manifold<R> {
        let (Separation { normal, gap, mut solid }, Self { small, large, .. }) = (separation, self);
        let (toward, zero, are_boxes) = (normal * self.side, gap.constant(0.0), !small.is_circle);
        let on_circle = toward * -small.half.x();
        if !R::any(are_boxes) {
            return Manifold {
                normal,
                first: self.point(toward, on_circle, gap),
                others: None,
                solid,
                is_central: false,
            };
        }
        let Clipped::<R> { arms: [low, high], gaps: [low_gap, high_gap], width } =
            clip((small.half, small.rotation), (large.half, large.rotation), self.delta, toward);
        solid = solid & (Outline::is_rounded(small, large) | !width.below(least_width));

        // Boxes that cannot turn touch at the deeper end, or in the middle if they are level.
        let is_level = !turns & !(low_gap - high_gap).abs().above(size * TOUCH_SLOP);
        let low_is_first = (turns & self.small_is_earlier) | (!turns & low_gap.below(high_gap));
        let on_edge = R::pick_vector(is_level, (low + high).times(0.5), R::pick_vector(low_is_first, low, high));
        let arm = R::pick_vector(are_boxes, R::pick_vector(solid, on_edge, R::vec2(zero, zero)), on_circle);
        let gap = R::pick(are_boxes & solid & !is_level, R::pick(low_is_first, low_gap, high_gap), gap);
        let (first, has_second, mut others) = (self.point(toward, arm, gap), are_boxes & solid & turns, None);
        if R::any(has_second) {
            let arm = R::pick_vector(has_second, R::pick_vector(low_is_first, high, low), arm);
            let gap = R::pick(has_second, R::pick(low_is_first, high_gap, low_gap), gap.constant(OUT_OF_REACH));
            others = Some(Each([self.point(toward, arm, gap)]));
        }
        Manifold { normal, first, others, solid, is_central: false }
    }
}
