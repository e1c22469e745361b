//! What is worked out once about a scene, to show it.

use shingle::Vector;
use shingle::picture::{self, Colouring};
use shingle::{Body, BodyId, Kind, World};

use super::{described, is_loose};
use crate::Origin;
use crate::origin::Content;

/// More labels than this would hide the scene.
const MOST_LABELLED_SENSORS: usize = 64;

pub struct Outlook {
    pub origin: Origin,
    pub frame: (Vector, Vector),
    pub colouring: Colouring,
    pub top_speed: f32,
    pub top_pressure: f32,
    /// The layers that give a dynamic body its colour, one bit each.
    pub layers: u32,
    pub dynamic_bodies: usize,
    #[cfg(dim2)]
    pub has_sensors: bool,
    /// The first dynamic body, whose material the panel shows until the user changes it.
    pub sample: Body,
    /// The slot of each mesh, and how many triangles it has.
    #[cfg(dim3)]
    pub meshes: Vec<(u32, u32)>,
}

impl Outlook {
    pub(super) fn new(origin: Origin, content: &Content, world: &World) -> Self {
        let bodies: Vec<Body> = described(world).map(|(_, body)| *body).collect();
        let loose = || bodies.iter().filter(|body| is_loose(body));
        let lowest_bit = |bits: u32| bits & bits.wrapping_neg();
        Self {
            origin,
            frame: picture::frame(&bodies, world.settings()),
            colouring: if let Content::Scene(scene) = content { scene.colouring() } else { Colouring::default() },
            top_speed: picture::top_speed(&bodies, world.settings()),
            top_pressure: picture::top_pressure(&bodies, world.settings()),
            layers: loose().fold(0, |layers, body| layers | lowest_bit(body.get_layer())),
            dynamic_bodies: loose().count(),
            #[cfg(dim3)]
            meshes: meshes(world),
            #[cfg(dim2)]
            has_sensors: bodies.iter().any(Body::is_sensor),
            sample: loose().next().copied().unwrap_or(crate::space::ball(0.5)),
        }
    }
}

#[cfg(dim3)]
fn meshes(world: &World) -> Vec<(u32, u32)> {
    let counts = described(world).map(|(id, body)| (id.slot() as u32, body.get_shape().triangle_count() as u32));
    counts.filter(|&(_, triangles)| triangles > 0).collect()
}

/// The sensors that get a label. The host knows where a static one is.
pub(super) fn fixed_sensors(world: &World) -> Vec<BodyId> {
    let sensors = described(world).filter(|(_, body)| body.is_sensor() && body.get_kind() == Kind::Static);
    sensors.map(|(id, _)| id).take(MOST_LABELLED_SENSORS).collect()
}
