//! The text dumps of LAMMPS and LIGGGHTS.

mod frame;
mod read;
mod write;

pub(super) use frame::is_dump;
pub(super) use read::read_bodies;
pub use write::{left_out_of_dump, write_dump};
