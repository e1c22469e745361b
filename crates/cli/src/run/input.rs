//! From the scene argument to a simulation that is ready to step.

use std::path::Path;

use anyhow::{Result, anyhow, bail};
use shingle::picture::Colouring;
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, Error, EventKind, Settings, Snapshot};

use super::flags::{BackendName, Flags, WrongUsage};
use super::paths;
use crate::console;

pub enum Input<'a> {
    Builtin(&'a str),
    SceneFile(&'a Path),
    Snapshot(&'a Path),
}

impl<'a> Input<'a> {
    pub fn named(path: &'a Path, bodies: Option<usize>) -> Result<Self> {
        let input = match Scene::builtin_names().find(|name| path.as_os_str().eq_ignore_ascii_case(name)) {
            Some(name) => Self::Builtin(name),
            None if has_extension(path, "shingle") => Self::Snapshot(path),
            None if path.extension().is_some() || path.exists() => Self::SceneFile(path),
            None => {
                let names = Scene::builtin_names().collect::<Vec<_>>().join(", ");
                bail!("{} is neither a file nor a built-in scene ({names})", path.display())
            }
        };
        if bodies.is_some() && !matches!(input, Self::Builtin(_)) {
            bail!(WrongUsage(format!("--bodies sizes a built-in scene, but {} is a file", path.display())));
        }
        Ok(input)
    }

    /// The simulation, and the colouring that suits it.
    pub fn start(&self, flags: &Flags) -> Result<(Simulation, Colouring)> {
        let ignored: Vec<&str> = flags.ignore_columns.iter().map(String::as_str).collect();
        let (simulation, colouring) = match *self {
            Self::Builtin(name) => build(Scene::builtin(name, flags.bodies)?, flags)?,
            Self::SceneFile(path) => build(Scene::load_ignoring(path, &ignored)?, flags)?,
            Self::Snapshot(path) => (resume(path, flags)?, Colouring::default()),
        };
        let world = simulation.world();
        if flags.backend == BackendName::Auto && world.backend() == Backend::Cpu && world.fallback().is_none() {
            console::note("no hardware GPU found, so this runs on the CPU");
        }
        Ok((simulation, colouring))
    }
}

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension))
}

fn build(mut scene: Scene, flags: &Flags) -> Result<(Simulation, Colouring)> {
    paths::check_imports(flags, scene.imports())?;
    scene.set_settings(overridden(scene.settings(), flags)?)?;
    Ok((Simulation::new(&scene, flags.builder())?, scene.colouring()))
}

fn resume(path: &Path, flags: &Flags) -> Result<Simulation> {
    let mut simulation = Simulation::restore(&Snapshot::load(path)?, flags.builder()).map_err(|error| match error {
        Error::Snapshot(_) => anyhow!("{}: {error}", path.display()),
        _ => error.into(),
    })?;
    let settings = overridden(simulation.world().settings(), flags)?;
    if settings != *simulation.world().settings() {
        simulation.set_settings(settings)?;
    }
    Ok(simulation)
}

fn overridden(settings: &Settings, flags: &Flags) -> Result<Settings> {
    let settings = flags.overrides.apply(settings.clone());
    if settings.get_hit_speed().is_none() && flags.event_kinds.iter().any(|named| named.kind == EventKind::Hit) {
        bail!(WrongUsage("hit events need a speed: give --hit-speed, or hit_speed in [world]".to_owned()));
    }
    Ok(settings)
}
