//! From a scene or a snapshot to a simulation that is ready to step.

use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;

use super::library::scene::{Scene, Simulation};
use super::library::{Backend, Material, Snapshot, World, WorldBuilder};
use super::run::Run;
use super::settings::Overrides;
use crate::failure::{Failure, Result};
use crate::fork;
use crate::source::{Content, TEXT_NAME};

/// What every way of making a world takes: the backend, the adapter, the threads and the settings.
#[derive(FromPyObject)]
pub struct Options(String, Option<usize>, Option<usize>, Overrides);

enum Start {
    Scene(Box<Scene>),
    Snapshot(Box<Snapshot>),
}

fn read(content: &Content) -> Result<Start> {
    Ok(Start::Scene(Box::new(match content {
        Content::Empty => Scene::default(),
        Content::Builtin { name, bodies } => Scene::builtin(name, *bodies)?,
        Content::SceneFile { path, text, ignored_columns } => {
            Scene::from_text(text, path, &Vec::from_iter(ignored_columns.iter().map(String::as_str)))?
        }
        Content::Toml(text) => Scene::from_toml(text, TEXT_NAME)?,
        Content::Snapshot { path, bytes } => {
            let refuse = |error| match path {
                Some(path) => Failure::value(format!("{}: {error}", path.display())),
                None => Failure::from(error),
            };
            return Ok(Start::Snapshot(Box::new(Snapshot::from_bytes(bytes).map_err(refuse)?)));
        }
    })))
}

pub fn warn_of_fallback(py: Python<'_>, world: &World) -> Result<()> {
    if let Some(why) = world.fallback() {
        py.import("warnings")?.call_method1("warn", (why, py.get_type::<PyRuntimeWarning>()))?;
    }
    Ok(())
}

impl Options {
    pub fn open(&self, content: &Content) -> Result<Run> {
        match read(content)? {
            Start::Scene(scene) => self.start(*scene),
            Start::Snapshot(snapshot) => self.resume(&snapshot),
        }
    }

    /// The scene of a batch's worlds, and the materials that they can name.
    pub fn scene(&self, content: &Content) -> Result<(Scene, Vec<Material>)> {
        let mut scene = match read(content)? {
            Start::Scene(scene) => *scene,
            Start::Snapshot(snapshot) => {
                Simulation::restore(&snapshot, World::builder().backend(Backend::Cpu))?.to_scene()?
            }
        };
        let materials = self.settle(&mut scene)?;
        Ok((scene, materials))
    }

    /// Overrides the scene's settings, and returns its materials with the new ones.
    fn settle(&self, scene: &mut Scene) -> Result<Vec<Material>> {
        let Self(.., overrides) = self;
        let (settings, materials) = overrides.over(scene.settings(), scene.materials())?;
        scene.set_settings(settings)?;
        Ok(materials)
    }

    fn start(&self, mut scene: Scene) -> Result<Run> {
        let materials = self.settle(&mut scene)?;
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

    pub fn builder(&self) -> Result<WorldBuilder> {
        let Self(backend, adapter, threads, _) = self;
        let builder = World::builder().backend(match backend.as_str() {
            "auto" => Backend::Auto,
            "gpu" => Backend::Gpu,
            "cpu" => Backend::Cpu,
            _ => return Err(Failure::value(format!("backend is {backend:?}; it must be auto, gpu or cpu"))),
        });
        let builder = adapter.iter().copied().fold(builder, WorldBuilder::adapter);
        // A fork inherits rayon's global pool without its threads, and would wait on it for ever.
        let own_pool = fork::is_fork().then(|| std::thread::available_parallelism().map_or(1, usize::from));
        Ok(threads.or(own_pool).into_iter().fold(builder, WorldBuilder::threads))
    }
}
