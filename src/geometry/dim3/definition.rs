//! Meshes and compounds as the user describes them.

use glam::{Quat, Vec3};

use super::{Part, Shape};
use crate::Result;

/// What a mesh or a compound was made from. Its points are in the body's own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// See [`Shape::mesh`].
    #[non_exhaustive]
    Mesh {
        /// Its vertices.
        vertices: Vec<Vec3>,
        /// Three indices into those for each triangle.
        triangles: Vec<[u32; 3]>,
    },
    /// See [`Shape::compound`].
    #[non_exhaustive]
    Compound {
        /// Its parts.
        parts: Vec<Part>,
    },
}

impl Geometry {
    /// Whether it is one convex piece.
    pub(crate) fn is_convex(&self) -> bool {
        false
    }
}

impl Shape {
    /// A ball.
    pub fn sphere(radius: f32) -> Self {
        Self::Sphere { radius }
    }

    /// A box of these full extents along x, y and z.
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::Cuboid { width, height, depth }
    }

    /// A surface of triangles, for a static or kinematic body. It has no thickness, is solid on both sides, and has no bump
    /// at its edges. Their winding does not matter. Vertices in one place are joined, triangles with no area or that
    /// come twice are left out, and a triangle is cut where a neighbour's corner lies on its open edge.
    pub fn mesh(vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self> {
        Self::claim(Geometry::Mesh { vertices: vertices.to_vec(), triangles: triangles.to_vec() })
    }

    /// How many triangles a mesh has once it is cleaned, which are those that a shader reads. It may be more or fewer than
    /// its [`geometry`](Self::geometry) was given. Any other shape has 0.
    pub fn triangle_count(self) -> usize {
        self.baked().map_or(0, |baked| baked.triangle_count)
    }

    /// The low and the high corner of the upright box around the shape, once it is turned about its origin.
    pub fn bounds(self, orientation: Quat) -> [Vec3; 2] {
        self.corners_at(orientation)
    }
}
