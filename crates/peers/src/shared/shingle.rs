//! Shingle, on either backend.

use anyhow::Result;

use super::super::library::{Backend, Body, World};
use super::super::motion_of;
use super::{Engine, Motion, Setup};

pub struct Shingle {
    world: World,
    threads: usize,
}

impl Shingle {
    /// With 0 threads it takes every core.
    pub fn new(scene: &Setup, backend: Backend, threads: usize) -> Result<Self> {
        let builder = World::builder().settings(scene.settings.clone()).backend(backend);
        let mut world = if threads > 0 { builder.threads(threads) } else { builder }.build()?;
        world.add_all(scene.bodies.iter().copied())?;
        // A new world hands out the same handles as the one that the joints are from.
        world.add_joints(&scene.joints)?;
        Ok(Self { world, threads })
    }

    pub fn bodies_after(mut self, steps: u32) -> Result<Vec<Body>> {
        self.world.step_by(steps)?;
        Ok(self.world.bodies()?.into_iter().map(|(_, body)| body).collect())
    }
}

impl Engine for Shingle {
    fn label(&self) -> String {
        match self.world.adapter() {
            Some(adapter) if adapter.is_software() => format!("Shingle, {} (software)", adapter.name()),
            Some(adapter) => format!("Shingle, {}", adapter.name()),
            None => format!("Shingle CPU ×{}", self.threads),
        }
    }

    fn run(&mut self, steps: u32) -> Result<()> {
        self.world.step_by(steps)?;
        Ok(self.world.wait()?)
    }

    fn motion(&mut self) -> Result<Vec<Motion>> {
        Ok(self.world.bodies()?.iter().map(|(_, body)| motion_of(body)).collect())
    }
}
