//! Splits a pair of bodies with hulls into the pairs of their parts that could touch within the step.

use super::region::{Region, region_of, regions_meet};
use crate::cpu::math::motion::{greatest_turn, starting_twist};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::hull_distance::separation_of_hulls;
use crate::cpu::narrow_phase::hull_pair::is_major;
use crate::cpu::narrow_phase::placed::{Placed, ROOT};
use crate::layout::{CIRCLE, Node, PART_BITS, PARTNER_INDEX, PARTNER_STATIC, Params, SHAPE_CHAIN, SHAPE_PARTS};
use crate::space::Vector;

/// A shape, with its path and the margin around that.
#[derive(Clone, Copy)]
pub(crate) struct Swept<'a> {
    pub shape: Placed<'a>,
    pub travel: Vector,
    pub margin: f32,
}

impl<'a> Swept<'a> {
    /// A body, as a half contact names it, on its free path.
    pub fn of(scene: &Scene<'a>, name: u32, slot: u32) -> Self {
        let (body, motion) = (&scene.properties[slot as usize], &scene.motions[slot as usize]);
        let shape = Placed::new(scene.shapes, body, motion.position, motion.rotation);
        if name & PARTNER_STATIC != 0 {
            return Self { shape, travel: Vector::ZERO, margin: 0.0 };
        }
        let Region { travel, mut margin, .. } = region_of(&scene.proxies[(name & PARTNER_INDEX) as usize]);
        if body.flags & CIRCLE == 0 && body.shape & SHAPE_PARTS == 0 {
            // Its margin has only the turn that would take it out of its upright box.
            let (corner, turn) = (body.half.length(), greatest_turn(scene.params, body, starting_twist(body, motion)));
            margin += (turn * corner).min(corner - body.size);
        }
        Self { shape, travel, margin }
    }

    fn region_of(&self, node: &Node) -> Region {
        Region { origin: node.centre, half: node.half, travel: self.travel, margin: self.margin, is_circle: false }
    }

    /// Calls `visit` with a part of each, in order, wherever the boxes around the two may meet.
    pub fn visit_parts(&self, params: &Params, other: &Self, mut visit: impl FnMut(u32, u32)) {
        let whole = other.region_of(&other.shape.node(ROOT));
        for ours in self.shape.parts(|node| regions_meet(params, &self.region_of(node), &whole)) {
            let region = self.region_of(&ours);
            let theirs = other.shape.parts(|node| regions_meet(params, &region, &other.region_of(node)));
            theirs.for_each(|theirs| visit(ours.slot, theirs.slot));
        }
    }
}

/// Calls `take` with each pair's `parts`, in order. Each body is given as a half contact names it, with its slot.
#[inline(never)]
pub(crate) fn split(scene: &Scene, bodies: [(u32, u32); 2], mut take: impl FnMut(u32)) {
    let (params, [a, b]) = (scene.params, bodies.map(|(name, slot)| Swept::of(scene, name, slot)));
    if a.shape.shape & b.shape.shape & SHAPE_CHAIN != 0 {
        return;
    }
    let (major, minor) =
        if is_major((bodies[0].1, a.shape.shape), (bodies[1].1, b.shape.shape)) { (a, b) } else { (b, a) };
    major.visit_parts(params, &minor, |major_part, minor_part| {
        let (ours, theirs) = (major.shape.hull(major_part), minor.shape.hull(minor_part));
        let between = nearest_image(params, (major.shape.centre - minor.shape.centre) + (ours.arm - theirs.arm));
        let apart = separation_of_hulls(&theirs, &ours, -between, 0.0);
        let closing = major.travel.dot(apart.normal).max(0.0) + (-minor.travel.dot(apart.normal)).max(0.0);
        // Paths this long may meet through another periodic image.
        let reach = between.abs() + major.travel.abs() + minor.travel.abs();
        if apart.gap - closing <= major.margin + minor.margin || (reach * params.inv_period).max_element() >= 0.5 {
            take(major_part << PART_BITS | minor_part);
        }
    });
}
