//! What only space has.

pub mod catalogue;
mod cleaning;
mod experiments;
mod friction;
mod granular;
mod gullies;
mod joints;
mod meshes;
mod stacks;
pub mod stored_files;
mod tumbling;
mod twins;
pub mod words;
