//! A pair of which one body has hulls: the two parts that may touch, and their manifold.

use super::hull::Hull;
use super::hull_contact::Touch;
use super::hull_distance::separation_of_hulls;
use super::manifold::{Levers, Manifold, ManifoldPoint};
use super::rounded_box::Separation;
use crate::cpu::math::dimension::moment;
use crate::layout::{PART_BITS, SHAPE_CHAIN};
use crate::space::{Each, Vector};
use crate::tuning::{HUGE, SWEEP_STEPS, TINY, TOUCH_SLOP};

/// Whether a body is its pair's major one, from each one's slot and `Properties::shape`.
#[inline]
pub(crate) fn is_major((slot, shape): (u32, u32), (other_slot, other_shape): (u32, u32)) -> bool {
    (shape & SHAPE_CHAIN, slot) > (other_shape & SHAPE_CHAIN, other_slot)
}

/// A body's part, and its partner's.
pub(crate) fn parts_in(parts: u32, own: (u32, u32), other: (u32, u32)) -> [u32; 2] {
    let (major, minor) = (parts >> PART_BITS, parts & ((1 << PART_BITS) - 1));
    if is_major(own, other) { [major, minor] } else { [minor, major] }
}

#[derive(Clone, Copy)]
pub(crate) struct HullPair<'a> {
    pub own: Hull<'a>,
    pub other: Hull<'a>,
    /// Whether the body is the small one, which is measured against the large.
    pub leads: bool,
}

impl<'a> HullPair<'a> {
    /// The small one, the large one, and 1 if the body is the small one or else −1.
    pub fn ranked(&self) -> (&Hull<'a>, &Hull<'a>, f32) {
        if self.leads { (&self.own, &self.other, 1.0) } else { (&self.other, &self.own, -1.0) }
    }

    /// As the small one sees it, when the body's part is `delta` from its partner's.
    pub fn touch(&self, delta: Vector, size: f32, edges: u32) -> Touch {
        let (small, large, side) = self.ranked();
        Touch::new(small, large, side * delta, size, if self.leads { edges } else { 0 })
    }

    /// The point at an arm from the small one's centre, with its gap. `normal` points toward the small one.
    #[inline(always)]
    pub fn point(&self, normal: Vector, delta: Vector, (arm, gap): (Vector, f32)) -> ManifoldPoint {
        let (small, large, side) = self.ranked();
        let (near, far) = (small.arm + arm, large.arm + (arm + side * delta));
        let both = [(moment(near, normal), near.dot(normal)), (moment(far, -normal), -far.dot(normal))];
        let (own, other) = (both[usize::from(!self.leads)], both[usize::from(self.leads)]);
        ManifoldPoint { gap, normal_levers: Levers { own: own.0, other: other.0 }, heights: Each([own.1, other.1]) }
    }

    /// `order` says whether the body has the earlier slot, and whether either can turn.
    pub fn manifold(&self, touch: &Touch, delta: Vector, size: f32, (is_earlier, turns): (bool, bool)) -> Manifold {
        let ((small, large, side), normal) = (self.ranked(), touch.normal);
        let point = |arm_and_gap| self.point(normal, delta, arm_and_gap);
        let (first, others) = if touch.solid && turns && small.count > 1 && large.count > 1 {
            let [first, others @ ..] = touch.points(is_earlier == self.leads).map(point);
            (first, Some(Each(others)))
        } else {
            (point((touch.one_arm(size), touch.gap())), None)
        };
        Manifold { normal: side * normal, first, others, solid: touch.solid, is_central: false }
    }
}

/// The multiple of `motion` after which they overlap by `inset`: 0 if they do already, and `HUGE` if they never will.
/// The gap is convex along the move, so Newton's method comes to that time from below.
pub(crate) fn sweep_hulls(a: &Hull, b: &Hull, (start, motion): (Vector, Vector), inset: f32, size: f32) -> f32 {
    let (span, speed, mut time) = (start.length() + (a.half() + b.half()).element_sum(), motion.length(), 0.0);
    for _ in 0..SWEEP_STEPS {
        let Separation { normal, gap, .. } = separation_of_hulls(a, b, start + time * motion, size);
        let (left, closing) = (gap + inset, -motion.dot(normal));
        if left <= TOUCH_SLOP * size {
            break;
        }
        if closing <= TINY || left * speed > closing * span {
            return HUGE;
        }
        time += left / closing;
    }
    time
}
