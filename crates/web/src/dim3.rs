//! The page with the 3D library.

#[expect(clippy::duplicate_mod, reason = "it is written once, for both libraries")]
#[path = "show/mod.rs"]
pub mod show;

use shingle_viewer3d as viewer;
use shingle3d as library;
