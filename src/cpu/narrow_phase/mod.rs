//! Where two bodies touch: their separation, their contact points, and what their surfaces make of it.

pub(crate) mod boxes;
pub(crate) mod collider;
pub(crate) mod half_contact;
pub(crate) mod hull;
pub(crate) mod hull_contact;
pub(crate) mod hull_distance;
pub(crate) mod hull_pair;
pub(crate) mod internal_edges;
mod joins;
pub(crate) mod manifold;
pub(crate) mod outline;
pub(crate) mod pair;
pub(crate) mod rounded_box;
pub(crate) mod shape_pair;
pub(crate) mod surface;
