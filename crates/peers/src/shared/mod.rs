//! What is the same in both dimensions.

mod quality;
mod rapier;
mod shingle;

use std::rc::Rc;

use anyhow::Result;

use self::rapier::Rapier;
use self::shingle::Shingle;
use super::library::scene::{Scene, Simulation};
use super::library::{Backend, Body, Joint, Settings, World};
use super::rapier::math::{Pose, Vector};
use crate::{Contender, Name, Options};

/// What every engine is given.
#[derive(Clone)]
pub struct Setup {
    pub settings: Settings,
    pub bodies: Vec<Body>,
    /// Their bodies' slots are places in `bodies`.
    pub joints: Vec<Joint>,
    /// Nothing should move.
    pub stands: bool,
}

#[derive(Clone, Copy)]
pub struct Motion {
    pub pose: Pose,
    pub velocity: Vector,
}

pub trait Engine {
    fn label(&self) -> String;
    /// Takes the steps and waits for them.
    fn run(&mut self, steps: u32) -> Result<()>;
    /// Of each body, in the scene's order.
    fn motion(&mut self) -> Result<Vec<Motion>>;
}

struct Running(Rc<Setup>, Box<dyn Engine>);

impl Contender for Running {
    fn label(&self) -> String {
        self.1.label()
    }

    fn run(&mut self, steps: u32) -> Result<()> {
        self.1.run(steps)
    }

    fn quality(&mut self) -> Result<String> {
        quality::cells(&self.0, &self.1.motion()?)
    }
}

impl Setup {
    pub fn new(settings: Settings, bodies: Vec<Body>) -> Self {
        Self { settings, bodies, joints: Vec::new(), stands: false }
    }

    pub fn builtin(name: &str, count: usize) -> Result<Self> {
        let scene = Scene::builtin(name, Some(count))?;
        // A scene shows its joints only through a world.
        let simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?;
        let joints = simulation.world().joints().map(|(_, joint)| *joint).collect();
        Ok(Self { joints, ..Self::new(scene.settings().clone(), scene.bodies().to_vec()) })
    }

    fn changed(mut self, options: &Options, settler: Backend) -> Result<Self> {
        let turns = options.rotation || self.settings.get_rotation();
        self.settings = self.settings.rotation(turns);
        self.settings = options.substeps.into_iter().fold(self.settings, Settings::substeps);
        self.settings = options.passes.into_iter().fold(self.settings, Settings::passes);
        self.settings = options.islands.into_iter().fold(self.settings, Settings::islands);
        if options.settle > 0 {
            anyhow::ensure!(self.joints.is_empty(), "--settle takes no scene with joints");
            self.bodies = Shingle::new(&self, settler, 0)?.bodies_after(options.settle)?;
        }
        Ok(self)
    }

    /// `None` if the engine has no such physics.
    pub fn start(&self, name: Name, threads: usize) -> Result<Option<Box<dyn Engine>>> {
        Ok(Some(match name {
            Name::Cpu => Box::new(Shingle::new(self, Backend::Cpu, threads)?),
            Name::CpuOneThread => Box::new(Shingle::new(self, Backend::Cpu, 1)?),
            Name::Gpu => Box::new(Shingle::new(self, Backend::Gpu, threads)?),
            Name::Rapier if self.settings.get_contact() == Default::default() => Box::new(Rapier::new(self)?),
            _ => return super::own_peer(self, name, threads),
        }))
    }
}

/// Those of the engines that can run a scene, each at its start.
pub fn contenders(
    (scene, count): (&str, usize),
    options: &Options,
    (names, threads): (&[Name], usize),
) -> Result<Vec<(Name, Box<dyn Contender>)>> {
    let settler = if names.contains(&Name::Gpu) { Backend::Gpu } else { Backend::Cpu };
    let (setup, mut all) = (Rc::new(super::setup(scene, count)?.changed(options, settler)?), Vec::new());
    for &name in names {
        if let Some(engine) = setup.start(name, threads)? {
            all.push((name, Box::new(Running(Rc::clone(&setup), engine)) as _));
        }
    }
    Ok(all)
}
