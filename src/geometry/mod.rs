//! Shapes, their mass, and where two of them touch. The steps' own geometry is in the backends.

mod baked;
mod convex;
mod definition;
pub(crate) mod manifold;
mod mass;
mod periodic;
mod rotation;
mod shape;
mod store;

pub(crate) use baked::Baked;
pub(crate) use convex::{Bounds, Convex};
pub use definition::{Geometry, Part};
pub(crate) use periodic::shortest;
pub(crate) use rotation::rotation_of;
pub use shape::Shape;
pub use store::GeometryId;
