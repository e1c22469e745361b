//! Where a scene comes from. It is read again at every reset, so an edited file takes effect.

use std::path::PathBuf;

use shingle::scene::{Scene, Simulation};
use shingle::{Result, Settings, Snapshot, WorldBuilder};

/// Where a scene comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    /// One of [`Scene::builtin_names`].
    Builtin {
        /// Its name.
        name: String,
        /// Its size, if not the default.
        bodies: Option<usize>,
    },
    /// A CSV or TOML file.
    SceneFile {
        /// The file.
        path: PathBuf,
        /// Columns of the user's own, to pass over.
        ignored_columns: Vec<String>,
    },
    /// A snapshot file.
    Snapshot(PathBuf),
}

/// What an origin holds, read and checked.
pub(crate) enum Content {
    Scene(Box<Scene>),
    Snapshot(Box<Snapshot>, Settings),
}

impl Origin {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Builtin { name, .. } => name.clone(),
            Self::SceneFile { path, .. } | Self::Snapshot(path) => {
                path.file_name().unwrap_or_default().to_string_lossy().into_owned()
            }
        }
    }

    pub(crate) fn load(&self, overrides: &dyn Fn(Settings) -> Settings) -> Result<Content> {
        let mut scene = match self {
            Self::Builtin { name, bodies } => Scene::builtin(name, *bodies)?,
            Self::SceneFile { path, ignored_columns } => {
                Scene::load_ignoring(path, &ignored_columns.iter().map(String::as_str).collect::<Vec<_>>())?
            }
            Self::Snapshot(path) => {
                let snapshot = Snapshot::load(path)?;
                let settings = overrides(snapshot.settings());
                settings.validate()?;
                return Ok(Content::Snapshot(Box::new(snapshot), settings));
            }
        };
        scene.set_settings(overrides(scene.settings().clone()))?;
        Ok(Content::Scene(Box::new(scene)))
    }
}

impl Content {
    pub fn start(&self, builder: WorldBuilder) -> Result<Simulation> {
        match self {
            Self::Scene(scene) => Simulation::new(scene, builder),
            Self::Snapshot(snapshot, settings) => {
                let mut simulation = Simulation::restore(snapshot, builder)?;
                simulation.set_settings(settings.clone())?;
                simulation.listen_to_all(false);
                Ok(simulation)
            }
        }
    }
}
