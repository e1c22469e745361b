//! What only the plane has.

mod bearing;
pub mod catalogue;
mod contact_forces;
mod crowds;
mod interop;
mod joints;
mod limits;
mod passable_tiles;
mod passive;
mod released_shaders;
mod resting;
mod rotation;
mod rotation_edits;
mod scales;
mod seams;
mod shapes;
pub mod stored_files;
mod warnings;
pub mod words;
