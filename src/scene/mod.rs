//! Scenes: the bodies and settings that a run starts from, in CSV and TOML files or built in.
//!
#![cfg_attr(
    dim2,
    doc = r##"```
use shingle::scene::Scene;

let scene = Scene::from_toml("[[fill]]\nfrom = [0, 0]\nto = [20, 20]\ncount = 100\nradius = [0.4, 0.6]", "grains")?;
assert_eq!(scene.bodies().len(), 100);
# Ok::<(), shingle::Error>(())
```"##
)]

mod area_index;
mod batch;
mod builtin;
mod capture;
mod cell;
mod change;
mod colouring;
mod columns;
mod csv;
mod defaults;
#[cfg_attr(dim2, path = "dim2/mod.rs")]
#[cfg_attr(dim3, path = "dim3/mod.rs")]
mod dimension;
mod distribution;
mod draft;
mod dump;
mod fields;
mod fill;
mod forces;
mod id_map;
mod lattice;
mod linking;
mod lists;
mod live;
mod materials;
pub(crate) mod outline;
mod pouring;
mod probe;
mod reads;
mod rows;
mod saved;
mod simulation;
mod sink;
mod source;
mod spelling;
pub(crate) mod spin;
mod stage;
mod stored;
mod sweep;
mod template;
#[cfg(test)]
mod tests;
mod text;
mod toml;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::batch::Batch;
pub use self::colouring::Colouring;
pub use self::columns::{Column, read_columns, write_columns};
pub use self::csv::{write_bodies, write_bodies_with_angles};
use self::defaults::Defaults;
#[cfg(dim3)]
pub use self::dimension::MeshFiles;
pub use self::dump::{left_out_of_dump, write_dump};
pub use self::forces::{ForceRow, LoadRow};
use self::probe::Probe;
pub use self::rows::{ContactRow, EventRow, StateRow};
pub use self::simulation::Simulation;
pub use self::sink::Drained;
use self::sink::Sink;
use self::source::Source;
use self::spin::FirstSpin;
use self::stage::Schedule;
use self::sweep::Seeding;
pub use self::sweep::Sweep;
use self::text::Text;
use crate::{Body, DIMENSIONS, Error, Joint, Link, MAX_BODIES, Material, Result, Settings};

/// Settings, materials, bodies, links, joints, the sources and sinks that add and remove bodies, and an experiment's stages
/// and probes. Every value has been checked.
///
/// A dynamic body's `omega`, a hinge, a wheel and a link's end off centre also need the setting `rotation`, which
/// [`set_settings`](Self::set_settings) may still turn on. Without it, [`Simulation::new`] refuses the scene.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    settings: Settings,
    bodies: Vec<Body>,
    /// Their handles are [stand-ins](linking::stand_in).
    links: Vec<Link>,
    joints: Vec<Joint>,
    sources: Vec<Source>,
    sinks: Vec<Sink>,
    materials: Vec<Material>,
    schedule: Schedule,
    probes: Vec<Probe>,
    colouring: Colouring,
    imports: Vec<PathBuf>,
    first_spin: FirstSpin,
    /// If it has an entry that draws at random.
    seeding: Option<Arc<Seeding>>,
    /// What the sweep that made it has to say.
    advice: Arc<[String]>,
    #[cfg(dim3)]
    mesh_files: MeshFiles,
}

/// Scenes with the same content are equal, wherever it was read from.
impl PartialEq for Scene {
    fn eq(&self, other: &Self) -> bool {
        let Self { settings, bodies, links, joints, sources, sinks, materials, schedule, probes, colouring, .. } = self;
        (settings, bodies, links, joints, sources, sinks, colouring)
            == (
                &other.settings,
                &other.bodies,
                &other.links,
                &other.joints,
                &other.sources,
                &other.sinks,
                &other.colouring,
            )
            && (materials, schedule, probes) == (&other.materials, &other.schedule, &other.probes)
    }
}

impl Scene {
    /// Reads a file: a LAMMPS dump if it starts as one, TOML if its name ends in `.toml`, and CSV otherwise.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        Self::load_ignoring(path, &[])
    }

    /// As [`load`](Self::load), but lets these columns of the user's own pass, in imported CSV files too.
    pub fn load_ignoring(path: impl AsRef<Path>, columns: &[&str]) -> Result<Self> {
        Self::from_text(&Self::read_text(&path)?, path, columns)
    }

    /// The text of a scene's file. With [`dimensions_of`](Self::dimensions_of) and [`from_text`](Self::from_text), a
    /// program that has both libraries reads a file once, as it must a pipe.
    pub fn read_text(path: impl AsRef<Path>) -> Result<String> {
        text::read(path.as_ref())
    }

    /// 3 if the text of the file `name` is a dump, or has `dimensions = 3` or a `z` column that is not ignored, and
    /// otherwise 2.
    pub fn dimensions_of(text: &str, name: impl AsRef<Path>, ignored_columns: &[&str]) -> Result<usize> {
        let text = Text::new(name.as_ref(), text);
        if dump::is_dump(text) {
            return Ok(3);
        }
        if text.is_toml() { toml::dimensions(text) } else { Ok(2 + usize::from(csv::has_z(text, ignored_columns))) }
    }

    /// Reads text as [`load_ignoring`](Self::load_ignoring) would the file `name`.
    pub fn from_text(text: &str, name: impl AsRef<Path>, ignored_columns: &[&str]) -> Result<Self> {
        let text = Text::new(name.as_ref(), text);
        if dump::is_dump(text) {
            return Self::from_dump(text, ignored_columns);
        }
        if text.is_toml() { toml::read_scene(text, ignored_columns) } else { Self::from_table(text, ignored_columns) }
    }

    /// Reads TOML text as if it were the file `name`, which errors cite and imports are relative to.
    pub fn from_toml(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        toml::read_scene(Text::new(name.as_ref(), text), &[])
    }

    /// Reads CSV text as if it were the file `name`, which errors cite.
    pub fn from_csv(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        Self::from_table(Text::new(name.as_ref(), text), &[])
    }

    /// A standard scene with this many loose bodies, followed by its walls. Most have 10,000 by default.
    pub fn builtin(name: &str, bodies: Option<usize>) -> Result<Self> {
        builtin::scene(name, bodies)
    }

    /// The names that [`builtin`](Self::builtin) takes.
    pub fn builtin_names() -> impl Iterator<Item = &'static str> {
        builtin::names()
    }

    /// What the built-in scene of this name shows, in one line.
    pub fn about(name: &str) -> Option<&'static str> {
        builtin::about(name)
    }

    /// The colouring that shows this scene best.
    pub fn colouring(&self) -> Colouring {
        self.colouring
    }

    /// The bodies. A body's index here is its id in a run's output.
    pub fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Its `[[material]]` entries, in the order of the file.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The steps of all its `[[stage]]` entries together, if it has any.
    pub fn stage_steps(&self) -> Option<u64> {
        self.schedule.steps()
    }

    /// The tables and dumps that its `[[import]]` entries read, and its meshes' files, which a run's outputs must not replace.
    pub fn imports(&self) -> &[PathBuf] {
        &self.imports
    }

    /// The files that its meshes came from.
    #[cfg(dim3)]
    pub fn mesh_files(&self) -> &MeshFiles {
        &self.mesh_files
    }

    /// The settings.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Replaces the settings, if they are valid.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        settings.validate()?;
        self.settings = settings;
        Ok(())
    }

    /// Refuses what would stop a run half way: its settings may have changed since it was read, and so may its bodies.
    fn check(&self) -> Result<()> {
        self.first_spin.check(&self.settings)?;
        let mut later = self.schedule.rehearse(&self.bodies, &self.settings)?;
        later.extend(self.sources.iter().flat_map(|source| source.template.extremes()));
        later.iter().try_for_each(|body| body.validate_for_law(&self.settings))?;
        self.settings.check_substeps(self.bodies.iter().chain(&later))
    }

    fn from_table(text: Text<'_>, ignored: &[&str]) -> Result<Self> {
        let mut scene = Self::default();
        csv::read_bodies(text, ignored, &Defaults::default(), &mut scene)?;
        Ok(scene)
    }

    fn from_dump(text: Text<'_>, ignored: &[&str]) -> Result<Self> {
        if DIMENSIONS == 2 {
            let problem = "a dump is a 3D scene, for shingle3d; to bring it into a 2D world, name it in an [[import]]";
            return Err(Error::file(text.path, None, problem));
        }
        let mut scene = Self::default();
        dump::read_bodies(text, ignored, &Defaults::default(), &mut scene)?;
        Ok(scene)
    }
}

/// Refuses `more` bodies, before they are allocated, if no world could hold them beside those `present`.
fn check_room(present: usize, more: u64) -> Result<()> {
    let (needed, limit) = (more.saturating_add(present as u64), MAX_BODIES as u64);
    if needed > limit {
        return Err(Error::Limit { what: "bodies", needed, limit });
    }
    crate::memory::check_growth("the scene's bodies", present, needed as usize, size_of::<Body>())
}
