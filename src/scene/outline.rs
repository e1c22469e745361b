//! The room that a body takes as it is turned. The arithmetic is portable, since fills and sources place bodies by it.

#[cfg(dim2)]
pub(crate) use super::dimension::turn::rotation;
use crate::Body;
use crate::geometry::Bounds;
use crate::space::{DVector, Vector, Widen, rotation_of};

/// The upright box around a body, from its origin.
pub(crate) fn around(body: &Body) -> Bounds {
    body.shape.turned_bounds(rotation_of(body.orientation))
}

/// The vertices and triangles of a body's mesh, where the body is. Any other shape has none.
#[cfg(all(dim3, feature = "picture"))]
pub(crate) fn mesh_in_world(body: &Body) -> (Vec<Vector>, Vec<[u32; 3]>) {
    let (geometry, rotation) = (body.shape.geometry(), rotation_of(body.orientation));
    let Some(crate::Geometry::Mesh { vertices, triangles }) = geometry.as_deref() else { return Default::default() };
    (vertices.iter().map(|&vertex| body.position + rotation * vertex).collect(), triangles.clone())
}

/// Whether two bodies touch or overlap, when the second's origin is `offset` from the first's.
pub(super) fn meet(a: &Body, b: &Body, offset: Vector) -> bool {
    let (others, turns) = (b.shape.pieces(), [a, b].map(|body| rotation_of(body.orientation)));
    let mut own = a.shape.pieces().into_iter().map(|piece| piece.placed(DVector::ZERO, turns[0]));
    own.any(|piece| others.iter().any(|other| piece.meets(&other.placed(offset.widened(), turns[1]))))
}
