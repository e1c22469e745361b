//! Space: Shingle, Rapier and LAMMPS, with spheres and boxes.

mod lammps;
#[path = "../shared/mod.rs"]
mod shared;

use anyhow::{Result, bail};
use rapier::prelude::{GenericJoint, Pose, Rotation, SharedShape, Vector};
use rapier3d as rapier;
use shingle3d as library;
use shingle3d::{Body, ContactLaw, Joint, Shape};

pub use self::shared::{Engine, Motion, Setup, contenders};
use crate::Name;

fn setup(name: &str, count: usize) -> Result<Setup> {
    Setup::builtin(name, count)
}

fn own_peer(scene: &Setup, name: Name, _threads: usize) -> Result<Option<Box<dyn Engine>>> {
    let is_granular = name == Name::Lammps && scene.settings.get_contact() == ContactLaw::Hertz;
    Ok(if is_granular { Some(Box::new(lammps::Lammps::new(scene)?)) } else { None })
}

fn motion_of(body: &Body) -> Motion {
    let (position, rotation) =
        (body.get_position().to_array(), Rotation::from_array(body.get_orientation().to_array()));
    Motion { pose: Pose::from_parts(position.into(), rotation), velocity: body.get_velocity().to_array().into() }
}

fn spin_of(body: &Body) -> Vector {
    body.get_omega().to_array().into()
}

fn rapier_shape(shape: Shape) -> Result<SharedShape> {
    match shape {
        Shape::Sphere { radius } => Ok(SharedShape::ball(radius)),
        Shape::Cuboid { width, height, depth } => Ok(SharedShape::cuboid(0.5 * width, 0.5 * height, 0.5 * depth)),
        _ => bail!("in 3D the peers are given only spheres and boxes"),
    }
}

fn rapier_joint(_: &Joint) -> Result<([usize; 2], GenericJoint)> {
    bail!("in 3D the peers are given no joints")
}

fn joint_errors(_: &[Joint], _: &[Motion]) -> Result<[f32; 2]> {
    bail!("in 3D no joints are judged")
}
