//! A body's parts, each a convex *hull*: up to eight corners, grown by a radius.

use bytemuck::{cast, cast_slice};
use glam::{Vec2, vec2};

use super::placed::Placed;
use crate::layout::{HULL_VECTORS, SEGMENT_SIZE};
use crate::space::{Rotation, UNTURNED, Vector};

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
        self.corners(&mut Default::default())[number]
    }

    /// All of them. `spare` holds those of a plain one.
    #[inline(always)]
    pub fn corners<'b>(&'b self, spare: &'b mut [Vector; 4]) -> &'b [Vector] {
        if !self.corners.is_empty() {
            return self.corners;
        }
        let across = self.core * vec2(1.0, -1.0);
        *spare = [-self.core, if self.count == 4 { across } else { self.core }, self.core, -across];
        &spare[..self.count]
    }

    /// Of the box around it, in its own frame.
    pub fn half(&self) -> Vector {
        self.core.abs() + self.radius
    }

    /// Whether it has a radius to roll on.
    pub fn rolls(&self) -> bool {
        self.count == 1
    }

    /// If it is a chain's segment, that of its two normals which faces a direction.
    pub fn face_against(&self, direction: Vector) -> Option<Vector> {
        let normal = self.joins.map(|_| self.rotation.rotate(self.core.perp().normalize()))?;
        Some(if normal.dot(direction) > 0.0 { -normal } else { normal })
    }

    /// The largest circle about its centre. No turn takes that into anything, as it may a corner.
    pub fn inscribed(self) -> Self {
        Self { arm: self.arm, ..Self::plain(Vec2::ZERO, self.size, UNTURNED) }
    }
}

impl<'a> Placed<'a> {
    fn points(&self, offset: u32) -> [Vector; 2] {
        cast(self.vector(offset)[0])
    }

    pub(super) fn centroid(&self) -> Vector {
        self.points(0)[1]
    }

    /// The centre and half extents of a node's box, in its own frame.
    pub(super) fn node_box(&self, number: u32) -> [Vector; 2] {
        self.points(number)
    }

    pub(super) fn part(&self, part: u32) -> Hull<'a> {
        let (rotation, first) = (self.rotation, self.first_part());
        if self.is_chain() {
            let ([before, start], [end, after]) = (self.points(first + part), self.points(first + part + 2));
            let (core, joins) = (0.5 * (end - start), Some([before - start, after - end]));
            let (size, arm) = (SEGMENT_SIZE * core.length(), self.arm_to(start + core));
            return Hull { count: 2, size, arm, joins, ..Hull::plain(core, 0.0, rotation) };
        }
        let place = first + HULL_VECTORS * part;
        let ([centre, core], [radius, size, count, _]) = (self.points(place), self.vector(place + 1)[0]);
        let (corners, count) = (&cast_slice(self.vector(place + 2))[..count as usize], count as usize);
        let (radius, size, arm) = (cast(radius), cast(size), self.arm_to(centre));
        Hull { corners, count, core, radius, size, rotation, arm, joins: None }
    }
}
