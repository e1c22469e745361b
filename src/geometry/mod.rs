//! Shapes, their mass, and where two of them touch. The steps' own geometry is in the backends.

pub(crate) mod manifold;
mod mass;
mod rotation;
mod shape;

pub(crate) use rotation::rotation_of;
pub use shape::Shape;
