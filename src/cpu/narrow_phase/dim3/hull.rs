//! A body's parts, each a convex *hull*: a point, a segment, a triangle or a box, grown by a radius.

use bytemuck::{cast, cast_slice};
use glam::{Mat3, Quat, UVec3, Vec3, Vec4, vec3};

use super::placed::Placed;
use crate::layout::{HULL_VECTORS, NONE, Properties, SEGMENT_SIZE, SHAPE_PARTS, SHAPE_PLACE, ShapeVector, TREE_START};
use crate::space::{UNTURNED, rotate, symmetric};

#[derive(Clone, Copy)]
pub(crate) struct Hull<'a> {
    /// Its corners: 1, 2, 3 or 8.
    pub count: usize,
    /// Half extents in its own frame. A segment lies along x.
    pub core: Vec3,
    pub radius: f32,
    pub size: f32,
    pub rotation: Quat,
    /// From the body's centre to its own, along the world's axes.
    pub arm: Vec3,
    pub triangle: Option<Triangle<'a>>,
}

/// One of a mesh's triangles.
#[derive(Clone, Copy)]
pub(crate) struct Triangle<'a> {
    mesh: &'a [ShapeVector],
    place: u32,
}

fn vector_in(words: ShapeVector) -> Vec3 {
    Vec4::from_array(cast(words)).truncate()
}

impl<'a> Triangle<'a> {
    fn vertex(&self, place: u32) -> Vec3 {
        vector_in(self.mesh[place as usize])
    }

    fn record(&self) -> ShapeVector {
        self.mesh[self.place as usize]
    }

    /// In the mesh's frame. The first is opposite the longest edge.
    pub fn vertices(&self) -> [Vec3; 3] {
        [0, 1, 2].map(|corner| self.vertex(self.record()[corner]))
    }

    /// From its centre, which is the middle of the box around it.
    pub fn corners(&self) -> [Vec3; 3] {
        let (vertices, [centre, _]) = (self.vertices(), self.bounds());
        vertices.map(|vertex| vertex - centre)
    }

    fn bounds(&self) -> [Vec3; 2] {
        let [a, b, c] = self.vertices();
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        [0.5 * (low + high), 0.5 * (high - low)]
    }

    pub fn normal(&self) -> Vec3 {
        let [a, b, c] = self.vertices();
        // The edges are made units first, or a tiny triangle's area would underflow.
        (b - a).normalize().cross((c - a).normalize()).normalize_or(Vec3::X)
    }

    /// Whether it has an `OWNS_*` bit.
    pub fn owns(&self, bit: u32) -> bool {
        self.record()[3] & bit != 0
    }

    /// The far vertex of the neighbour across the edge that starts at a corner.
    pub fn beyond(&self, edge: usize) -> Option<Vec3> {
        Some(self.mesh[self.place as usize + 1][edge]).filter(|&place| place != NONE).map(|place| self.vertex(place))
    }

    /// The vertices that edges join to a corner.
    pub fn around(self, corner: usize) -> impl Iterator<Item = Vec3> + use<'a> {
        let list = &cast_slice::<_, u32>(self.mesh)[self.mesh[self.record()[corner] as usize][3] as usize..];
        list.iter().take_while(|&&place| place != NONE).map(move |&place| self.vertex(place))
    }
}

impl Hull<'_> {
    pub fn plain(core: Vec3, radius: f32, rotation: Quat) -> Self {
        let count = if core.y != 0.0 || core.z != 0.0 { 8 } else { 1 + usize::from(core.x != 0.0) };
        Self { count, core, radius, size: core.min_element() + radius, rotation, arm: Vec3::ZERO, triangle: None }
    }

    /// From its centre, in its own frame.
    pub fn corner(&self, number: usize) -> Vec3 {
        let side = |axis: usize| if number >> axis & 1 != 0 { 1.0 } else { -1.0 };
        self.triangle.map_or_else(|| self.core * vec3(side(0), side(1), side(2)), |triangle| triangle.corners()[number])
    }

    /// Of the box around it, in its own frame.
    pub fn half(&self) -> Vec3 {
        self.core + self.radius
    }

    /// Whether it has a radius to roll on.
    pub fn rolls(&self) -> bool {
        self.count <= 2
    }

    /// If it is a mesh's triangle, that of its two normals which faces a direction.
    pub fn face_against(&self, direction: Vec3) -> Option<Vec3> {
        let normal = rotate(self.rotation, self.triangle?.normal());
        Some(if normal.dot(direction) > 0.0 { -normal } else { normal })
    }

    /// The largest sphere about its centre. No turn takes that into anything, as it may a corner.
    pub fn inscribed(self) -> Self {
        Self { arm: self.arm, ..Self::plain(Vec3::ZERO, self.size, UNTURNED) }
    }
}

impl<'a> Placed<'a> {
    pub(super) fn centroid(&self) -> Vec3 {
        vector_in(self.vector(1)[0])
    }

    /// The centre and half extents of a node's box, in its own frame.
    pub(super) fn node_box(&self, number: u32) -> [Vec3; 2] {
        let words = UVec3::from_slice(&self.vector(TREE_START + number)[0]);
        let (low, high, step) = ((words & 0xFFFF).as_vec3(), (words >> 16u32).as_vec3(), vector_in(self.vector(4)[0]));
        [vector_in(self.vector(3)[0]) + 0.5 * (low + high) * step, 0.5 * (high - low) * step]
    }

    pub(super) fn part(&self, part: u32) -> Hull<'a> {
        if self.is_chain() {
            let triangle = Triangle { mesh: self.vector(0), place: self.first_part() + 2 * part };
            let [centre, core] = triangle.bounds();
            let (size, arm) = (SEGMENT_SIZE * core.length(), self.arm_to(centre));
            return Hull { count: 3, core, radius: 0.0, size, rotation: self.rotation, arm, triangle: Some(triangle) };
        }
        let words = self.vector(self.first_part() + HULL_VECTORS * part);
        let rotation = self.rotation * Quat::from_array(cast(words[2]));
        Hull { arm: self.arm_to(vector_in(words[0])), ..Hull::plain(vector_in(words[1]), cast(words[1][3]), rotation) }
    }
}

/// A body's `Properties::anisotropy`, whole.
pub(crate) fn own_anisotropy(shapes: &[ShapeVector], body: &Properties) -> Mat3 {
    let (on, has_parts) = (body.anisotropy, body.shape & SHAPE_PARTS != 0);
    let off = if has_parts { vector_in(shapes[(body.shape & SHAPE_PLACE) as usize + 2]) } else { Vec3::ZERO };
    symmetric(on, off)
}
