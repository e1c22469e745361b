//! Where two bodies touch: their separation, their contact points, and what their surfaces make of it.

pub(crate) mod collider;
pub(crate) mod friction;
pub(crate) mod half_contact;
pub(crate) mod hull_pair;
pub(crate) mod manifold;
mod materials;
pub(crate) mod pair;
pub(crate) mod placed;
pub(crate) mod rounded_box;
pub(crate) mod surface;

#[cfg_attr(dim2, path = "dim2/hull.rs")]
#[cfg_attr(dim3, path = "dim3/hull.rs")]
pub(crate) mod hull;
#[cfg_attr(dim2, path = "dim2/hull_contact.rs")]
#[cfg_attr(dim3, path = "dim3/hull_contact.rs")]
pub(crate) mod hull_contact;
#[cfg_attr(dim2, path = "dim2/hull_distance.rs")]
#[cfg_attr(dim3, path = "dim3/hull_distance.rs")]
pub(crate) mod hull_distance;
#[cfg_attr(dim2, path = "dim2/outline.rs")]
#[cfg_attr(dim3, path = "dim3/outline.rs")]
pub(crate) mod outline;

#[cfg(dim2)]
#[path = "dim2/boxes.rs"]
pub(crate) mod boxes;
#[cfg(dim2)]
#[path = "dim2/internal_edges.rs"]
pub(crate) mod internal_edges;
#[cfg(dim2)]
#[path = "dim2/joins.rs"]
pub(crate) mod joins;
#[cfg(dim2)]
#[path = "dim2/shape_pair.rs"]
pub(crate) mod shape_pair;

#[cfg(dim3)]
#[path = "dim3/face.rs"]
mod face;
#[cfg(dim3)]
#[path = "dim3/gyroscopic.rs"]
pub(crate) mod gyroscopic;
#[cfg(dim3)]
#[path = "dim3/mesh_edges.rs"]
mod mesh_edges;
