//! A body's parts, each a convex *hull*: up to eight corners, grown by a radius.

use bytemuck::{cast, cast_slice};
use glam::{Vec2, vec2};

use crate::Shape;
use crate::cpu::math::dimension::{Rotation, UNTURNED, Vector, upright_half};
use crate::geometry::Baked;
use crate::layout::{
    CIRCLE, DYNAMIC, HULL_VECTORS, NONE, Node, Properties, SEGMENT_SIZE, SHAPE_CAPSULE, SHAPE_CHAIN, SHAPE_PARTS,
    SHAPE_PLACE, ShapeVector,
};
use crate::tuning::ROUNDING;

/// The first node of a walk over a body's parts. The walk ends at node 0.
pub(crate) const ROOT: u32 = 1;

#[derive(Clone, Copy)]
pub(crate) struct Hull<'a> {
    /// From its centre, in its own frame. Without them it is the box ±`core`, or else the segment or the point.
    corners: &'a [Vector],
    pub count: usize,
    pub core: Vector,
    pub radius: f32,
    pub size: f32,
    pub rotation: Rotation,
    /// From the body's centre to its own, along the world's axes.
    pub arm: Vector,
    /// For a chain's segment: from each end to the next point, or zero if there is none.
    pub joins: Option<[Vector; 2]>,
}

impl Hull<'_> {
    pub fn plain(core: Vector, radius: f32, rotation: Rotation) -> Self {
        let count = [1, 2, 4][usize::from(core.x != 0.0) + usize::from(core.y != 0.0)];
        let size = core.min_element() + radius;
        Self { corners: &[], count, core, radius, size, rotation, arm: Vec2::ZERO, joins: None }
    }

    #[inline]
    pub fn corner(&self, number: usize) -> Vector {
        match (self.corners.get(number), self.count) {
            (Some(&corner), _) => corner,
            (None, 4) => self.core * vec2([-1.0, 1.0, 1.0, -1.0][number], [-1.0, -1.0, 1.0, 1.0][number]),
            (None, _) => self.core * [-1.0, 1.0][number],
        }
    }

    /// Of the box around it, in its own frame.
    pub fn half(&self) -> Vector {
        self.core.abs() + self.radius
    }

    /// The largest circle about its centre. No turn takes that into anything, as it may a corner.
    pub fn inscribed(self) -> Self {
        Self { arm: self.arm, ..Self::plain(Vec2::ZERO, self.size, UNTURNED) }
    }
}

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
    let radius = if matches!(shape, Shape::Circle { .. } | Shape::Capsule { .. }) { half.y } else { 0.0 };
    (half - radius, radius)
}

impl<'a> Placed<'a> {
    /// For the host: a shape at the world's origin, with no array of shapes but its own.
    pub fn alone(shape: Shape, baked: Option<&'a Baked>) -> Self {
        let ((core, radius), shapes) =
            (core_and_radius(shape, Vec2::ZERO), baked.map_or(&[][..], |baked| &baked.vectors));
        let shape = baked.map_or(0, |baked| SHAPE_PARTS | (SHAPE_CHAIN * u32::from(baked.is_chain())));
        Self { centre: Vec2::ZERO, rotation: UNTURNED, core, radius, shape, is_balanced: false, shapes }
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

    fn vector(&self, offset: u32) -> &'a [ShapeVector] {
        &self.shapes[((self.shape & SHAPE_PLACE) + offset) as usize..]
    }

    fn points(&self, offset: u32) -> [Vector; 2] {
        cast(self.vector(offset)[0])
    }

    /// From its centre to a point of its own frame.
    fn arm_to(&self, point: Vector) -> Vector {
        self.rotation.rotate(if self.is_balanced { point - self.points(0)[1] } else { point })
    }

    pub fn part_count(&self) -> u32 {
        if self.shape & SHAPE_PARTS != 0 { self.vector(0)[0][0] } else { 1 }
    }

    pub fn hull(&self, part: u32) -> Hull<'a> {
        let (rotation, plain) = (self.rotation, Hull::plain(self.core, self.radius, self.rotation));
        if self.shape & SHAPE_PARTS == 0 {
            return plain;
        }
        let first = 2 * self.vector(0)[0][1];
        if self.is_chain() {
            let ([before, start], [end, after]) = (self.points(first + part), self.points(first + part + 2));
            let (core, joins) = (0.5 * (end - start), Some([before - start, after - end]));
            let (size, arm) = (SEGMENT_SIZE * core.length(), self.arm_to(start + core));
            return Hull { count: 2, core, size, arm, joins, ..plain };
        }
        let place = first + HULL_VECTORS * part;
        let ([centre, core], [radius, size, count, _]) = (self.points(place), self.vector(place + 1)[0]);
        let (corners, count) = (&cast_slice(self.vector(place + 2))[..count as usize], count as usize);
        Hull {
            corners,
            count,
            core,
            radius: cast(radius),
            size: cast(size),
            rotation,
            arm: self.arm_to(centre),
            joins: None,
        }
    }

    /// A node of its tree of parts, with an upright box in the world. A leaf has its part for a slot.
    pub fn node(&self, number: u32) -> Node {
        if self.shape & SHAPE_PARTS == 0 {
            return Node { centre: self.centre, half: self.upright_half(), skip: 0, slot: 0 };
        }
        let ([count, leaves, ..], [middle, half]) = (self.vector(0)[0], self.points(number));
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
    if shape & (SHAPE_PARTS | SHAPE_CAPSULE) == 0 { shape } else { 0 }
}
