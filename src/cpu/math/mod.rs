//! Numbers, the types of a dimension, and periodic space.

pub(crate) mod dimension;
pub(crate) mod motion;
pub(crate) mod periodic;
pub(crate) mod real;
