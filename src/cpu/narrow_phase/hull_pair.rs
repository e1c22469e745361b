//! A pair of which one body is neither a circle nor a box: the two parts that may touch, and their manifold.

use super::hull::Hull;
use super::hull_contact::Touch;
use super::manifold::{Levers, Manifold, ManifoldPoint};
use crate::cpu::math::dimension::{Vector, moment};
use crate::layout::{PART_BITS, SHAPE_CHAIN};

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

    /// `order` says whether the body has the earlier slot, and whether either can turn.
    pub fn manifold(&self, touch: &Touch, delta: Vector, size: f32, (is_earlier, turns): (bool, bool)) -> Manifold {
        let ((small, large, side), normal) = (self.ranked(), touch.normal);
        let levers = |small, large| {
            if self.leads { Levers { own: small, other: large } } else { Levers { own: large, other: small } }
        };
        let point = |arm: Vector, gap| {
            let (near, far) = (small.arm + arm, large.arm + (arm + side * delta));
            let normal_levers = levers(moment(near, normal), moment(far, -normal));
            ManifoldPoint { gap, normal_levers, friction_levers: levers(near.dot(normal), -far.dot(normal)) }
        };
        let end = |end: usize| point(touch.arms[end], touch.gaps[end]);
        let (first, second) = if touch.solid && turns && small.count > 1 && large.count > 1 {
            let first = usize::from(is_earlier != self.leads);
            (end(first), Some(end(1 - first)))
        } else {
            (point(touch.one_arm(size), touch.gap()), None)
        };
        Manifold { normal: side * normal, first, second, solid: touch.solid }
    }
}
