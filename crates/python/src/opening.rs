//! From a scene or a snapshot to a simulation that is ready to step.

use std::sync::OnceLock;

use pyo3::prelude::*;
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, Snapshot, World, WorldBuilder};

use crate::failure::{Failure, Result};
use crate::run::Run;
use crate::settings::Overrides;

/// The process that imported the module. Any other is a fork of it.
static IMPORTER: OnceLock<u32> = OnceLock::new();

pub fn note_import() {
    IMPORTER.get_or_init(std::process::id);
}

/// What every way of making a world takes.
#[derive(FromPyObject)]
pub struct Options(String, Option<usize>, Overrides);

impl Options {
    pub fn start(&self, mut scene: Scene) -> Result<Run> {
        let Self(.., overrides) = self;
        scene.set_settings(overrides.over(scene.settings()))?;
        let run = Run::new(Simulation::new(&scene, self.builder()?)?, scene.colouring());
        Ok(Run { imports: scene.imports().to_vec(), ..run })
    }

    pub fn resume(&self, snapshot: &Snapshot) -> Result<Run> {
        let Self(.., overrides) = self;
        let mut simulation = Simulation::restore(snapshot, self.builder()?)?;
        simulation.set_settings(overrides.over(simulation.world().settings()))?;
        Ok(Run::new(simulation, Default::default()))
    }

    fn builder(&self) -> Result<WorldBuilder> {
        let Self(backend, threads, _) = self;
        let builder = World::builder().backend(match backend.as_str() {
            "auto" => Backend::Auto,
            "gpu" => Backend::Gpu,
            "cpu" => Backend::Cpu,
            _ => return Err(Failure::value(format!("backend is {backend:?}; it must be auto, gpu or cpu"))),
        });
        // A fork inherits rayon's global pool without its threads, and would wait on it for ever.
        let is_fork = IMPORTER.get() != Some(&std::process::id());
        let own_pool = is_fork.then(|| std::thread::available_parallelism().map_or(1, usize::from));
        Ok(threads.or(own_pool).into_iter().fold(builder, WorldBuilder::threads))
    }
}
