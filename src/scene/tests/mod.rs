//! Tests that hold in both dimensions. Their scenes are written for the plane, and `~` stands for a z.

mod dumps;
mod experiments;
mod fills;
mod materials;
mod traffic;

use super::{Scene, Simulation};
use crate::{Backend, Body, DIMENSIONS, Result, Snapshot, World, WorldBuilder};

/// A vector that ends in `~z]` loses that number in 2D.
fn spelled(text: &str) -> String {
    let mut pieces = text.split('~');
    let mut scene = format!("world.dimensions = {DIMENSIONS}\n{}", pieces.next().unwrap_or_default());
    for piece in pieces {
        scene += &if cfg!(dim3) { format!(", {piece}") } else { piece[piece.find(']').unwrap()..].to_owned() };
    }
    scene
}

/// The text starts on line 2.
fn read(text: &str) -> Result<Scene> {
    Scene::from_toml(&spelled(text), "scene.toml")
}

/// Reads a scene that lies beside a file named `data`.
fn read_beside(text: &str, data: &str) -> Result<Scene> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("data"), data).unwrap();
    Scene::from_toml(&spelled(text), folder.path().join("scene.toml"))
}

fn on_cpu() -> WorldBuilder {
    World::builder().backend(Backend::Cpu).threads(1)
}

fn start(text: &str) -> Result<Simulation> {
    Simulation::new(&read(text)?, on_cpu())
}

fn restored(simulation: &mut Simulation) -> Result<Simulation> {
    Simulation::restore(&Snapshot::from_bytes(&simulation.snapshot()?.to_bytes())?, on_cpu())
}

fn numbered(bodies: &[Body]) -> Vec<(u64, Body)> {
    (0..).zip(bodies.iter().copied()).collect()
}

#[track_caller]
fn assert_refused<T>(result: Result<T>, expected: &str) {
    let message = result.err().map(|error| error.to_string()).unwrap_or_default();
    assert!(message.contains(expected), "expected {expected:?}, and got {message:?}");
}
