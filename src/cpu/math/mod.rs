//! Numbers, the types of a dimension, and periodic space.

#[cfg_attr(dim2, path = "dim2/angular.rs")]
#[cfg_attr(dim3, path = "dim3/angular.rs")]
mod angular;
pub(crate) mod bits;
pub(crate) mod dimension;
pub(crate) mod motion;
pub(crate) mod periodic;
pub(crate) mod real;
