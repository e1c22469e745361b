//! Groups of bodies that are near or joined to each other: how each is solved, and when it sleeps and wakes.

pub(crate) mod partition;
pub(crate) mod scale;
pub(crate) mod sleep;
pub(crate) mod union_find;
pub(crate) mod wake;
