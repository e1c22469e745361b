mod gallery;
mod meshes;
mod readers;
mod running;

use crate::scene::Scene;
use crate::{Body, Result};

/// Reads entries into a 3D world. `world` is on line 1.
fn read(entries: &str) -> Result<Scene> {
    Scene::from_toml(&format!("world.dimensions = 3\n{entries}"), "scene.toml")
}

fn numbered(bodies: &[Body]) -> Vec<(u64, Body)> {
    (0..).zip(bodies.iter().copied()).collect()
}
