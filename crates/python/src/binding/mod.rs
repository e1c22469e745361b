//! All that calls a library. The module that includes this names the `library`, and gives what differs by dimension.

pub mod batch;
mod characters;
mod directory;
mod edits;
pub mod engine;
mod errors;
pub mod fields;
mod hooking;
mod joints;
pub mod links;
mod materials;
mod measurements;
mod opening;
mod picture;
mod pushes;
mod queries;
pub mod reports;
mod run;
mod settings;
mod stepping;
mod worlds;

use super::*;

/// Sets a field that is one number.
pub type NumberEdit = fn(f32) -> library::Edit;
