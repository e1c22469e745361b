//! `shingle._native`, the private half of the Python package.
//!
//! The Python half owns the public names, and turns what users pass into flat arrays of exact types. This half copies
//! those, lets go of the GIL, and calls the library. `binding` is written once, and `dim2` and `dim3` each include it.

mod adapters;
mod columns;
mod components;
mod dim2;
mod dim3;
mod failure;
mod files;
mod fork;
mod guarded;
mod hook;
mod source;

use pyo3::prelude::*;

use dim2::binding::{fields, links, reports};

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    fork::note_import();
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add("MAX_BODIES", shingle::MAX_BODIES)?;
    module.add("MAX_WORLDS", shingle::MAX_WORLDS)?;
    module.add("KINDS", fields::KINDS.map(|(name, _)| name))?;
    module.add("LINK_KINDS", links::KINDS.map(|(name, _)| name))?;
    module.add("EVENTS", reports::EVENTS.map(|(name, _)| name))?;
    module.add("SCENES", Vec::from_iter(shingle::scene::Scene::builtin_names()))?;
    module.add("SCENES_3D", Vec::from_iter(shingle3d::scene::Scene::builtin_names()))?;
    module.add_class::<dim2::binding::engine::Engine>()?;
    module.add("Engine3d", module.py().get_type::<dim3::binding::engine::Engine>())?;
    module.add_class::<dim2::binding::batch::BatchEngine>()?;
    module.add("BatchEngine3d", module.py().get_type::<dim3::binding::batch::BatchEngine>())?;
    module.add_class::<hook::HookContact>()?;
    module.add_class::<source::Source>()?;
    module.add_function(wrap_pyfunction!(adapters::hardware_apis, module)?)?;
    module.add_function(wrap_pyfunction!(files::write_file, module)?)
}
