//! `shingle._native`, the private half of the Python package.
//!
//! The Python half owns the public names, and turns what users pass into flat arrays of exact types. This half copies
//! those, lets go of the GIL, and calls the library.

mod characters;
mod columns;
mod directory;
mod edits;
mod engine;
mod failure;
mod files;
mod hook;
mod joints;
mod links;
mod opening;
mod picture;
mod queries;
mod reports;
mod run;
mod settings;
mod stepping;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    opening::note_import();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_BODIES", shingle::MAX_BODIES)?;
    module.add("KINDS", columns::KINDS.map(|(name, _)| name))?;
    module.add("LINK_KINDS", links::KINDS.map(|(name, _)| name))?;
    module.add("JOINT_KINDS", joints::KINDS.map(|(name, _)| name))?;
    module.add("EVENTS", reports::EVENTS.map(|(name, _)| name))?;
    module.add("SCENES", shingle::scene::Scene::builtin_names().collect::<Vec<_>>())?;
    module.add_class::<engine::Engine>()?;
    module.add_class::<hook::HookContact>()?;
    module.add_function(wrap_pyfunction!(files::write_file, module)?)
}
