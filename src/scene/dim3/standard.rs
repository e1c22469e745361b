//! The standard scenes, on which Shingle is timed and compared with other engines.

use glam::{DVec3, dvec3, vec3};
use oorandom::Rand32;

use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room};
use crate::{Body, ContactLaw, Result, Settings, Shape};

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

/// Like spheres fall from a jittered lattice of 32 layers, periodic in x and z, on fixed ones that hinder crystals.
pub fn hertz(spheres: usize) -> Result<Scene> {
    const FLOOR_PITCH: f64 = 1.0 / 1.2;
    check_room(0, spheres as u64)?;
    let across = (spheres as f64 / 32.0).sqrt().round().max(4.0) as usize;
    let period = PITCH * across as f64;
    let floor_across = (period / FLOOR_PITCH).round() as usize;
    check_room(floor_across.pow(2), spheres as u64)?;

    let mut random = Rand32::new(1);
    let mut within = |reach: f64| DVec3::from([(); 3].map(|()| reach * (2.0 * f64::from(random.rand_float()) - 1.0)));
    let cell = |index: usize, across: usize| {
        dvec3((index % across) as f64, (index / across.pow(2)) as f64, (index / across % across) as f64) + 0.5
    };
    let sphere = Body::sphere(0.5).density(1.0).youngs_modulus(1e6).restitution(0.5).friction(0.5);
    let mut bodies = Vec::from_iter((0..spheres).map(|index| {
        let position = PITCH * cell(index, across) + 0.5 * DVec3::Y + within(0.48 * (PITCH - 1.0));
        Body { position: position.as_vec3(), velocity: within(2.0).as_vec3(), ..sphere }
    }));
    bodies.extend((0..floor_across.pow(2)).map(|index| {
        let position = (period / floor_across as f64 * cell(index, floor_across)).with_y(within(0.5).y - 0.5);
        Body { position: position.as_vec3(), ..sphere.fixed() }
    }));
    let settings = Settings::default().gravity(vec3(0.0, -10.0, 0.0)).contact(ContactLaw::Hertz).substeps(32);
    Ok(Scene { settings: settings.periodic(period as f32 * vec3(1.0, 0.0, 1.0)), bodies, ..Scene::default() })
}
