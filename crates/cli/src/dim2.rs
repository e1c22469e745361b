//! The commands' work with the 2D library, and all that it needs to know of the plane.

#[path = "drive/mod.rs"]
pub mod drive;

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Result, bail};
use shingle as library;
use shingle::picture::Painter;
use shingle::scene::{self, Scene, StateRow};
use shingle::{Body, JointKind};
use shingle_viewer as viewer;

use crate::run::{Look, WrongUsage};

const AXES: &[&str] = &["x", "y"];
const TURN_COLUMNS: &str = "angle,omega";
const TORQUE_COLUMNS: &str = "torque";
const OWN_JOINT: (JointKind, &str) = (JointKind::Wheel, "wheel");

fn turn_of(row: &StateRow) -> (f32, f32) {
    (row.angle, row.omega)
}

/// Twice the kinetic energy of its spin.
fn twice_spin_energy(body: &Body) -> f64 {
    f64::from(body.get_inertia()) * f64::from(body.get_omega()).powi(2)
}

fn aimed(painter: Painter, look: &Look) -> Result<Painter> {
    if look.camera.is_some() || look.cut.is_some() {
        bail!(WrongUsage("--camera and --cut are for 3D scenes, and this one is 2D".to_owned()));
    }
    Ok(painter)
}

/// The plane has no meshes.
#[derive(Default)]
struct Meshes;

impl Meshes {
    fn of(_: &Scene) -> Self {
        Self
    }

    fn write_bodies(&self, file: impl Write, bodies: &[(u64, Body)], _: &Path) -> io::Result<()> {
        scene::write_bodies_with_angles(file, bodies)
    }

    fn among(_: &[(u64, Body)]) -> Vec<(u64, Body)> {
        Vec::new()
    }

    fn write_vtu(_: impl Write, _: &[(u64, Body)]) -> io::Result<()> {
        Ok(())
    }
}
