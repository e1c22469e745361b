//! From the input and the flags to a simulation that is ready to step.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::super::Meshes;
use super::library::picture::Colouring;
use super::library::scene::{Scene, Simulation};
use super::library::{Backend, DIMENSIONS, Error, Settings, Snapshot, Vector, World, WorldBuilder};
use crate::console;
use crate::run::{BackendName, EventKindName, Flags, Opened, Overrides, WrongUsage, paths};

impl From<BackendName> for Backend {
    fn from(name: BackendName) -> Self {
        match name {
            BackendName::Auto => Self::Auto,
            BackendName::Gpu => Self::Gpu,
            BackendName::Cpu => Self::Cpu,
        }
    }
}

/// The simulation, the colouring that suits it, and its meshes.
pub(super) fn start(opened: Opened<'_>, flags: &Flags) -> Result<(Simulation, Colouring, Meshes)> {
    let ignored: Vec<&str> = flags.ignore_columns.iter().map(String::as_str).collect();
    let started = match opened {
        Opened::Builtin(name) => build(Scene::builtin(name, flags.bodies)?, flags)?,
        Opened::SceneFile(path, text) => {
            let scene = Scene::from_text(&text, path, &ignored)?;
            drop(text);
            build(scene, flags)?
        }
        Opened::Snapshot(path, bytes) => (resume(path, bytes, flags)?, Colouring::default(), Default::default()),
    };
    let world = started.0.world();
    if flags.backend == BackendName::Auto && world.backend() == Backend::Cpu && world.fallback().is_none() {
        console::note("no hardware GPU found, so this runs on the CPU");
    }
    Ok(started)
}

fn builder(flags: &Flags) -> WorldBuilder {
    let builder = World::builder().backend(flags.backend.into());
    flags.threads.into_iter().map(usize::from).fold(builder, WorldBuilder::threads)
}

fn build(mut scene: Scene, flags: &Flags) -> Result<(Simulation, Colouring, Meshes)> {
    paths::check_imports(flags, scene.imports())?;
    scene.set_settings(overridden(scene.settings(), flags)?)?;
    Ok((Simulation::new(&scene, builder(flags))?, scene.colouring(), Meshes::of(&scene)))
}

fn resume(path: &Path, bytes: Vec<u8>, flags: &Flags) -> Result<Simulation> {
    let snapshot = Snapshot::from_bytes(&bytes).with_context(|| path.display().to_string())?;
    drop(bytes);
    let mut simulation = Simulation::restore(&snapshot, builder(flags)).map_err(|error| match error {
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
    let settings = overriding(flags.overrides.clone())?(settings.clone());
    if settings.get_hit_speed().is_none() && flags.event_kinds.contains(&EventKindName::Hit) {
        bail!(WrongUsage("hit events need a speed: give --hit-speed, or hit_speed in [world]".to_owned()));
    }
    Ok(settings)
}

/// The change that the flags make to a scene's settings.
pub fn overriding(overrides: Overrides) -> Result<impl Fn(Settings) -> Settings> {
    let vector =
        |flag, numbers: Option<&[f32]>| numbers.map(|numbers| vectors::<1>(flag, numbers).map(|[one]| one)).transpose();
    let gravity = vector("--gravity", overrides.gravity.as_deref())?;
    let periodic = vector("--periodic", overrides.periodic.as_deref())?;
    Ok(move |settings| {
        let settings = gravity.into_iter().fold(settings, Settings::gravity);
        let settings = overrides.dt.into_iter().fold(settings, Settings::dt);
        let settings = overrides.substeps.into_iter().fold(settings, Settings::substeps);
        let settings = overrides.restitution_threshold.into_iter().fold(settings, Settings::restitution_threshold);
        let settings = overrides.units_per_metre.into_iter().fold(settings, Settings::units_per_metre);
        let settings = periodic.into_iter().fold(settings, Settings::periodic);
        let settings = if overrides.sleep { settings.sleep(true) } else { settings };
        let settings = if overrides.rotation { settings.rotation(true) } else { settings };
        let settings =
            if overrides.islands || overrides.no_islands { settings.islands(overrides.islands) } else { settings };
        let settings = overrides.passes.into_iter().fold(settings, Settings::passes);
        overrides.hit_speed.into_iter().fold(settings, Settings::hit_speed)
    })
}

pub(super) fn vectors<const COUNT: usize>(flag: &str, numbers: &[f32]) -> Result<[Vector; COUNT]> {
    let (given, needed) = (numbers.len(), COUNT * DIMENSIONS);
    if given != needed {
        bail!(WrongUsage(format!("{flag} has {given} numbers, and this scene is {DIMENSIONS}D; give {needed}")));
    }
    Ok(std::array::from_fn(|index| Vector::from_slice(&numbers[index * DIMENSIONS..])))
}
