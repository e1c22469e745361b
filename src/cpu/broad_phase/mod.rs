//! Finds the pairs that could touch within a step, and gives each mover a list of its own.

pub(crate) mod bin;
pub(crate) mod filter;
pub(crate) mod grid;
pub(crate) mod joint_list;
pub(crate) mod lists;
pub(crate) mod pairs;
pub(crate) mod region;
pub(crate) mod split;
pub(crate) mod table;
pub(crate) mod tree;
