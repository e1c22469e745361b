//! The commands' work with the 3D library, and all that it needs to know of space.

#[expect(clippy::duplicate_mod, reason = "it is written once, for both libraries")]
#[path = "drive/mod.rs"]
pub mod drive;

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use shingle_viewer3d as viewer;
use shingle3d as library;
use shingle3d::glam::{Quat, Vec3};
use shingle3d::picture::{self, Painter};
use shingle3d::scene::{MeshFiles, Scene, StateRow};
use shingle3d::{Body, Geometry, JointKind};

use crate::run::Look;

const AXES: &[&str] = &["x", "y", "z"];
const TURN_COLUMNS: &str = "qx,qy,qz,qw,wx,wy,wz";
const TORQUE_COLUMNS: &str = "tx,ty,tz";
const OWN_JOINT: (JointKind, &str) = (JointKind::Ball, "ball");

fn turn_of(row: &StateRow) -> (Quat, Vec3) {
    (row.orientation, row.omega)
}

/// Twice the kinetic energy of its spin.
fn twice_spin_energy(body: &Body) -> f64 {
    body.get_angular_momentum().as_dvec3().dot(body.get_omega().as_dvec3())
}

fn aimed(mut painter: Painter, look: &Look) -> Result<Painter> {
    if let Some(direction) = look.camera {
        painter = painter.seen_from(direction.into())?;
    }
    if let Some((axis, place)) = look.cut {
        painter = painter.cut(place * Vec3::AXES[axis], Vec3::AXES[axis])?;
    }
    Ok(painter)
}

/// What outputs say of meshes.
#[derive(Default)]
struct Meshes(MeshFiles);

impl Meshes {
    fn of(scene: &Scene) -> Self {
        Self(scene.mesh_files().clone())
    }

    fn write_bodies(&self, file: impl Write, bodies: &[(u64, Body)], table: &Path) -> io::Result<()> {
        self.0.write_bodies(file, bodies, table)
    }

    fn among(bodies: &[(u64, Body)]) -> Vec<(u64, Body)> {
        let is_mesh = |body: &Body| matches!(body.get_shape().geometry().as_deref(), Some(Geometry::Mesh { .. }));
        bodies.iter().filter(|(_, body)| is_mesh(body)).copied().collect()
    }

    fn write_vtu(file: impl Write, meshes: &[(u64, Body)]) -> io::Result<()> {
        picture::write_meshes_vtu(file, meshes)
    }
}
