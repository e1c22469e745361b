//! Casts shapes and looks up regions, through a fresh grid and the tree of statics. Writes: reports.

pub(crate) mod cast;
pub(crate) mod crossing;
mod probe;
pub(crate) mod region;
pub(crate) mod survey;
