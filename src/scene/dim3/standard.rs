//! The standard scene, on which Shingle is timed and compared with other engines.

use glam::{DVec3, dvec3};

use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room};
use crate::{Body, Result, Settings, Shape};

/// From sphere to sphere. The largest just clear each other.
pub const PITCH: f64 = 1.25;
const LAYERS: usize = 30;
const WALL_THICKNESS: f64 = 10.0;

/// A sphere of radius 0.4 to 0.6.
pub fn grain(index: usize, position: DVec3) -> Body {
    let sphere = Body::sphere((0.4 + 0.2 * scatter(index)) as f32);
    Body { position: position.as_vec3(), ..sphere.friction(0.3).density(1.0) }
}

pub fn block(centre: DVec3, size: DVec3) -> Body {
    Body { position: centre.as_vec3(), ..Body::new(Shape::block(size.as_vec3())).friction(0.3).fixed() }
}

/// A cubic lattice whose odd layers are shifted by half a pitch, in a closed box twice as high.
pub fn bed(spheres: usize) -> Result<Scene> {
    check_room(6, spheres as u64)?;
    let in_layer = spheres.div_ceil(LAYERS).max(1);
    let columns = (in_layer as f64).sqrt().ceil() as usize;
    let grains = (0..spheres).map(|index| {
        let (layer, place) = (index / in_layer, index % in_layer);
        let shift = 0.5 * (layer % 2) as f64;
        let cell = dvec3((place % columns) as f64 + shift, layer as f64, (place / columns) as f64 + shift);
        grain(index, PITCH * (cell + 0.5))
    });
    let inside = PITCH * dvec3(columns as f64 + 0.5, 2.0 * LAYERS as f64, in_layer.div_ceil(columns) as f64 + 0.5);
    let walls = [1, 0, 2].into_iter().flat_map(|axis| {
        [-0.5 * WALL_THICKNESS, inside[axis] + 0.5 * WALL_THICKNESS].map(|place| {
            let (mut centre, mut size) = (0.5 * inside, inside + 2.0 * WALL_THICKNESS);
            (centre[axis], size[axis]) = (place, WALL_THICKNESS);
            block(centre, size)
        })
    });
    // Like spheres in one crowd gain little from islands, and are quicker and smaller without.
    Ok(Scene {
        settings: Settings::default().islands(false),
        bodies: grains.chain(walls).collect(),
        ..Scene::default()
    })
}
