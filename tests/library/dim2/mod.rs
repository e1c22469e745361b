//! What only the plane has.

mod bearing;
pub mod catalogue;
mod contact_forces;
mod crowds;
mod joints;
mod passable_tiles;
mod released_shaders;
mod rotation;
mod rotation_edits;
mod seams;
mod shapes;
pub mod stored_files;
mod warnings;
pub mod words;
