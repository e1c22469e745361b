//! Tables as people save them, and those of bodies, one a row.

mod decimal_mark;
mod header;
mod missing;
mod read;
#[cfg(all(test, dim2))]
mod tests;
mod write;

pub(super) use header::{Header, Key, has_z};
pub(super) use missing::is_missing;
pub(super) use read::{read_bodies, read_rows};
#[cfg(dim3)]
pub(super) use write::write_spelled;
pub use write::{write_bodies, write_bodies_with_angles};
