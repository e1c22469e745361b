//! Pictures, films and series of a scene, made on the CPU with no adapter, and the colours and framing that a window
//! shares with them.
//!
#![cfg_attr(
    dim2,
    doc = r##"```
use shingle::picture::Painter;
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, World};

let scene = Scene::builtin("pile", Some(100))?;
let painter = Painter::new(scene.bodies(), scene.settings()).colouring(scene.colouring()).size(320, 240)?;
let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu))?;
simulation.step_by(60)?;

let mut png = Vec::new();
painter.paint(&simulation.bodies()?, &simulation.contacts()?).write_png(&mut png)?;
assert!(png.starts_with(b"\x89PNG"));
# Ok::<(), Box<dyn std::error::Error>>(())
```"##
)]

mod chains;
mod colour;
mod colour_bar;
#[cfg_attr(dim2, path = "dim2/mod.rs")]
#[cfg_attr(dim3, path = "dim3/mod.rs")]
mod dimension;
mod film;
mod framing;
mod image;
mod lettering;
mod painter;
mod scale;
#[cfg(test)]
mod tests;
mod vti;
mod vtk;

pub use self::colour::{BACKGROUND, KINEMATIC, LINK, SENSOR, SENSOR_OPACITY, STATIC, layer_colour, ramp};
pub use self::film::Film;
pub use self::framing::frame;
pub use self::image::Picture;
pub use self::painter::Painter;
pub use self::scale::{top_pressure, top_speed};
pub use self::vti::write_vti;
#[cfg(dim3)]
pub use self::vtk::write_meshes_vtu;
pub use self::vtk::{write_pvd, write_vtu, write_vtu_with_angles};
pub use crate::scene::Colouring;
