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

/// Whether two bodies touch or overlap, when the second's origin is `offset` from the first's.
pub(super) fn meet(a: &Body, b: &Body, offset: Vector) -> bool {
    let (others, turns) = (b.shape.pieces(), [a, b].map(|body| rotation_of(body.orientation)));
    let mut own = a.shape.pieces().into_iter().map(|piece| piece.placed(DVector::ZERO, turns[0]));
    own.any(|piece| others.iter().any(|other| piece.meets(&other.placed(offset.widened(), turns[1]))))
}
