//! From a scene or a snapshot to a simulation that is ready to step.

use pyo3::prelude::*;

use super::library::scene::{Scene, Simulation};
use super::library::{Backend, Snapshot, World, WorldBuilder};
use super::run::Run;
use super::settings::Overrides;
use crate::failure::{Failure, Result};
use crate::fork;
use crate::source::{Content, TEXT_NAME};

/// What every way of making a world takes.
#[derive(FromPyObject)]
pub struct Options(String, Option<usize>, Overrides);

impl Options {
    pub fn open(&self, content: &Content) -> Result<Run> {
        match content {
            Content::Empty => self.start(Scene::default()),
            Content::Builtin { name, bodies } => self.start(Scene::builtin(name, *bodies)?),
            Content::SceneFile { path, text, ignored_columns } => {
                let ignored = Vec::from_iter(ignored_columns.iter().map(String::as_str));
                self.start(Scene::from_text(text, path, &ignored)?)
            }
            Content::Toml(text) => self.start(Scene::from_toml(text, TEXT_NAME)?),
            Content::Snapshot { path, bytes } => {
                let refuse = |error| match path {
                    Some(path) => Failure::value(format!("{}: {error}", path.display())),
                    None => Failure::from(error),
                };
                self.resume(&Snapshot::from_bytes(bytes).map_err(refuse)?)
            }
        }
    }

    fn start(&self, mut scene: Scene) -> Result<Run> {
        let Self(.., overrides) = self;
        let (settings, materials) = overrides.over(scene.settings(), scene.materials())?;
        scene.set_settings(settings)?;
        let mut simulation = Simulation::new(&scene, self.builder()?)?;
        simulation.set_materials(materials);
        Ok(Run { imports: scene.imports().to_vec(), ..Run::new(simulation, scene.colouring()) })
    }

    fn resume(&self, snapshot: &Snapshot) -> Result<Run> {
        let Self(.., overrides) = self;
        let mut simulation = Simulation::restore(snapshot, self.builder()?)?;
        overrides.apply(&mut simulation)?;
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
        let own_pool = fork::is_fork().then(|| std::thread::available_parallelism().map_or(1, usize::from));
        Ok(threads.or(own_pool).into_iter().fold(builder, WorldBuilder::threads))
    }
}
