//! Shapes, their mass, and where two of them touch. The steps' own geometry is in the backends.

mod bounds;
mod part;
mod periodic;
mod shape;
mod store;

#[cfg_attr(dim2, path = "dim2/baked.rs")]
#[cfg_attr(dim3, path = "dim3/baked.rs")]
mod baked;
#[cfg_attr(dim2, path = "dim2/convex.rs")]
#[cfg_attr(dim3, path = "dim3/convex.rs")]
mod convex;
#[cfg_attr(dim2, path = "dim2/definition.rs")]
#[cfg_attr(dim3, path = "dim3/definition.rs")]
mod definition;
#[cfg_attr(dim2, path = "dim2/mass.rs")]
#[cfg_attr(dim3, path = "dim3/mass.rs")]
mod mass;

#[cfg(dim2)]
#[path = "dim2/manifold.rs"]
pub(crate) mod manifold;
#[cfg(dim3)]
#[path = "dim3/mesh/mod.rs"]
mod mesh;

pub(crate) use baked::Baked;
pub(crate) use bounds::Bounds;
pub(crate) use convex::Convex;
pub use definition::Geometry;
pub use part::Part;
pub(crate) use periodic::shortest;
pub(crate) use shape::Form;
pub use shape::Shape;
pub use store::GeometryId;
