//! From the input and the flags to worlds that are ready to step.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::super::Meshes;
use super::library::picture::Colouring;
use super::library::scene::{Batch, Scene, Simulation, Sweep};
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

/// What a run steps.
pub enum Subject {
    Lone(Box<Simulation>),
    Swept(Box<Batch>),
}

impl Subject {
    pub fn batch(&mut self) -> &mut Batch {
        match self {
            Self::Lone(simulation) => (**simulation).as_mut(),
            Self::Swept(batch) => batch,
        }
    }

    /// For the outputs that are no tables.
    pub fn lone(&mut self) -> Option<&mut Simulation> {
        if let Self::Lone(simulation) = self { Some(simulation) } else { None }
    }

    /// The number of worlds, in a sweep.
    pub fn worlds(&self) -> Option<usize> {
        if let Self::Swept(batch) = self { Some(batch.world_count()) } else { None }
    }
}

/// What to step, the colouring that suits it, and its meshes.
pub(super) fn start(opened: Opened<'_>, flags: &Flags) -> Result<(Subject, Colouring, Meshes)> {
    let ignored: Vec<&str> = flags.ignore_columns.iter().map(String::as_str).collect();
    let mut started = match opened {
        Opened::Builtin(name) => build(Scene::builtin(name, flags.bodies)?, flags, &ignored)?,
        Opened::SceneFile(path, text) => {
            let scene = Scene::from_text(&text, path, &ignored)?;
            drop(text);
            build(scene, flags, &ignored)?
        }
        Opened::Snapshot(path, _) if flags.sweep.is_some() => {
            let cure = "write its bodies with --out, and sweep that table or a scene that imports it";
            bail!(WrongUsage(format!("--sweep takes a scene, and {} is a snapshot; {cure}", path.display())))
        }
        Opened::Snapshot(path, bytes) => {
            (Subject::Lone(resume(path, bytes, flags)?.into()), Colouring::default(), Default::default())
        }
    };
    let world = started.0.batch().world();
    if flags.backend == BackendName::Auto && world.backend() == Backend::Cpu && world.fallback().is_none() {
        console::note("no hardware GPU found, so this runs on the CPU");
    }
    Ok(started)
}

fn builder(flags: &Flags) -> WorldBuilder {
    let builder = World::builder().backend(flags.backend.into());
    let builder = flags.adapter.into_iter().fold(builder, WorldBuilder::adapter);
    flags.threads.into_iter().map(usize::from).fold(builder, WorldBuilder::threads)
}

fn build(mut scene: Scene, flags: &Flags, ignored: &[&str]) -> Result<(Subject, Colouring, Meshes)> {
    paths::check_imports(flags, scene.imports())?;
    scene.set_settings(overridden(scene.settings(), flags)?)?;
    let subject = match &flags.sweep {
        Some(path) => Subject::Swept(Batch::new(Sweep::load(path, ignored)?.scenes(&scene)?, builder(flags))?.into()),
        None => Subject::Lone(Simulation::new(&scene, builder(flags))?.into()),
    };
    Ok((subject, scene.colouring(), Meshes::of(&scene)))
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
