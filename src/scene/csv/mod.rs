//! Tables of bodies, one a row.

mod decimal_mark;
mod header;
mod missing;
mod read;
#[cfg(test)]
mod tests;
mod write;

pub(super) use read::read_bodies;
pub use write::{write_bodies, write_bodies_with_angles};
