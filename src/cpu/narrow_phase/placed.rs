//! A body's whole shape, and the tree of its parts.

use crate::Shape;
use crate::geometry::Baked;
use crate::layout::{
    CIRCLE, DYNAMIC, NONE, Node, Properties, SHAPE_CAPSULE, SHAPE_CHAIN, SHAPE_HULLS, SHAPE_PARTS, SHAPE_PLACE,
    ShapeVector, TREE_START,
};

use super::hull::Hull;
use crate::space::{Rotation, UNTURNED, Vector, rotate, upright_half};
use crate::tuning::ROUNDING;

/// The first node of a walk over a body's parts. The walk ends at node 0.
pub(crate) const ROOT: u32 = 1;

/// A whole shape, somewhere.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    pub centre: Vector,
    pub rotation: Rotation,
    /// A box of these half extents, grown by the radius, is the shape or else holds its parts.
    pub core: Vector,
    pub radius: f32,
    /// As `Properties::shape`.
    pub shape: u32,
    /// Whether the centre is its centroid, and not its origin.
    pub is_balanced: bool,
    pub shapes: &'a [ShapeVector],
}

/// Those of a `Placed` with this shape, about a point of its own frame.
pub(crate) fn core_and_radius(shape: Shape, centre: Vector) -> (Vector, f32) {
    let half = shape.half_about(centre);
    let radius = if shape.is_ball() || matches!(shape, Shape::Capsule { .. }) { half.y } else { 0.0 };
    (half - radius, radius)
}

impl<'a> Placed<'a> {
    /// For the host: a shape at the world's origin, with no array of shapes but its own.
    pub fn alone(shape: Shape, baked: Option<&'a Baked>) -> Self {
        let ((core, radius), shapes) =
            (core_and_radius(shape, Vector::ZERO), baked.map_or(&[][..], |baked| &baked.vectors));
        let shape = baked.map_or(0, |baked| SHAPE_PARTS | (SHAPE_CHAIN * u32::from(baked.is_chain())));
        Self { centre: Vector::ZERO, rotation: UNTURNED, core, radius, shape, is_balanced: false, shapes }
    }

    pub fn new(shapes: &'a [ShapeVector], body: &Properties, centre: Vector, rotation: Rotation) -> Self {
        let is_round = body.flags & CIRCLE != 0 || body.shape & SHAPE_CAPSULE != 0;
        let (radius, is_balanced) = (if is_round { body.half.y } else { 0.0 }, body.flags & DYNAMIC != 0);
        Self { centre, rotation, core: body.half - radius, radius, shape: body.shape, is_balanced, shapes }
    }

    pub fn is_chain(&self) -> bool {
        self.shape & SHAPE_CHAIN != 0
    }

    /// The internal edges of a tile, or 0.
    pub fn internal_edges(&self) -> u32 {
        internal_edges_in(self.shape)
    }

    /// Of the upright box around it.
    pub fn upright_half(&self) -> Vector {
        upright_half(self.core, self.rotation) + self.radius
    }

    pub(super) fn vector(&self, offset: u32) -> &'a [ShapeVector] {
        &self.shapes[((self.shape & SHAPE_PLACE) + offset) as usize..]
    }

    /// Where its parts start, after its tree.
    pub(super) fn first_part(&self) -> u32 {
        TREE_START + 2 * self.vector(0)[0][1]
    }

    /// From its centre to a point of its own frame.
    pub fn arm_to(&self, point: Vector) -> Vector {
        rotate(self.rotation, if self.is_balanced { point - self.centroid() } else { point })
    }

    pub fn part_count(&self) -> u32 {
        if self.shape & SHAPE_PARTS != 0 { self.vector(0)[0][0] } else { 1 }
    }

    pub fn hull(&self, part: u32) -> Hull<'a> {
        if self.shape & SHAPE_PARTS == 0 { Hull::plain(self.core, self.radius, self.rotation) } else { self.part(part) }
    }

    /// A node of its tree of parts, with an upright box in the world. A leaf has its part for a slot.
    pub fn node(&self, number: u32) -> Node {
        if self.shape & SHAPE_PARTS == 0 {
            return Node { centre: self.centre, half: self.upright_half(), skip: 0, slot: 0 };
        }
        let ([count, leaves, ..], [middle, half]) = (self.vector(0)[0], self.node_box(number));
        let (arm, half) = (self.arm_to(middle), upright_half(half, self.rotation));
        let skip = (number + 1) >> (number + 1).trailing_zeros();
        let is_last = skip == ROOT || (skip << (leaves.ilog2() - skip.ilog2())) - leaves >= count;
        let slack = 2.0 * ROUNDING * (self.centre.abs() + arm.abs() + half).max_element();
        let slot = number.checked_sub(leaves).unwrap_or(NONE);
        Node { centre: self.centre + arm, half: half + slack, skip: if is_last { 0 } else { skip }, slot }
    }

    /// The parts, in order, under the nodes that pass a test.
    pub fn parts(&self, reaches: impl Fn(&Node) -> bool) -> impl Iterator<Item = Node> {
        let mut next = ROOT;
        std::iter::from_fn(move || {
            while next != 0 {
                let node = self.node(next);
                let is_reached = reaches(&node);
                next = if is_reached && node.slot == NONE { 2 * next } else { node.skip };
                if is_reached && node.slot != NONE {
                    return Some(node);
                }
            }
            None
        })
    }
}

#[inline(always)]
pub(crate) fn internal_edges_in(shape: u32) -> u32 {
    if cfg!(dim2) && shape & SHAPE_HULLS == 0 { shape } else { 0 }
}
