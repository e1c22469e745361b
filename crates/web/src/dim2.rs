//! The page with the 2D library.

#[path = "show/mod.rs"]
pub mod show;

use shingle as library;
use shingle_viewer as viewer;
