//! A 2D physics stepper that runs on the GPU.

mod body;
mod error;
mod layers;
mod range;
pub mod scene;
mod settings;
mod whole_file;

pub use body::{Body, BodyId, Kind, Oscillation, Shape};
pub use error::{Error, Result};
pub use glam;
pub use layers::LayerNames;
pub use range::MAX_BODIES;
pub use settings::Settings;
pub use whole_file::WholeFile;
