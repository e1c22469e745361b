//! What only a 3D scene has: meshes and their files, turns about an axis, and its built-in scenes.

mod gallery;
mod mesh_file;
mod mesh_files;
mod obj;
pub(super) mod shapes;
mod standard;
mod stl;
#[cfg(test)]
mod tests;
pub(super) mod turn;

use self::gallery::{mill, silo, wall};
pub use self::mesh_files::MeshFiles;
use self::standard::{bed, hertz};
use super::builtin::{Entry, entry};
use super::colouring::Colouring::{Layer, Pressure, Speed};

pub(super) const SCENES: &[Entry] = &[
    entry("bed3d", "Spheres settle in a box, 30 layers deep at any size.", Pressure, bed),
    entry("hertz", "Elastic spheres pour onto a rough floor, under Hertz's law.", Pressure, hertz).sized(2048),
    entry("silo", "Grain drains from a silo into a tray.", Speed, silo).sized(4000),
    entry("mill", "Lifters throw balls and ore across a turning drum.", Layer, mill).sized(3000),
    entry("wall", "A ball knocks down a wall of bricks.", Layer, wall).sized(300),
];
