//! The built-in scenes that are there to be watched. Each keeps its shape with any number of bodies.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3, Vec3, dvec2, dvec3};

use super::standard::{PITCH, block, grain};
use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room};
use crate::{Body, Result, Settings, Shape};

/// The flat sides of a round vessel.
const FACETS: u32 = 48;

fn on_circle(radius: f64, turns: f64) -> DVec2 {
    let (sine, cosine) = libm::sincos(TAU * turns);
    radius * dvec2(cosine, sine)
}

/// The surface between each of these loops of `FACETS` points and the next.
fn lofted(loops: u32, point: impl Fn(u32, u32) -> DVec3) -> Result<Shape> {
    let vertices: Vec<Vec3> = (0..loops * FACETS).map(|at| point(at / FACETS, at % FACETS).as_vec3()).collect();
    let quad = |at: u32| {
        let next = at - at % FACETS + (at + 1) % FACETS;
        [[at, next, at + FACETS], [next, next + FACETS, at + FACETS]]
    };
    Shape::mesh(&vertices, &(0..(loops - 1) * FACETS).flat_map(quad).collect::<Vec<_>>())
}

/// The places of a lattice within `reach` of the y axis, from `floor` up. Odd layers are shifted, so that no columns stand.
fn lattice(reach: DVec2, floor: f64) -> impl Iterator<Item = DVec3> {
    let [columns, rows] = (reach / PITCH).to_array().map(|half| -(half as i32) - 1..=half as i32);
    (0_u32..).flat_map(move |layer| {
        let (columns, shift) = (columns.clone(), 0.5 * f64::from(layer % 2));
        let cells = rows.clone().flat_map(move |z| columns.clone().map(move |x| dvec2(x.into(), z.into())));
        let inside = cells.map(move |cell| PITCH * (cell + shift)).filter(move |at| at.abs().cmple(reach).all());
        inside.map(move |at| dvec3(at.x, floor + PITCH * f64::from(layer), at.y))
    })
}

fn scene_of(loose: impl Iterator<Item = Body>, count: usize, fittings: &[Body]) -> Scene {
    Scene { bodies: loose.take(count).chain(fittings.iter().copied()).collect(), ..Scene::default() }
}

/// A cylinder with a cone under it, over a tray that holds all its grain.
pub fn silo(count: usize) -> Result<Scene> {
    check_room(2, count as u64)?;
    // In a narrower one, the opening would jam.
    let radius = (0.62 * libm::cbrt(count as f64)).max(8.0);
    let [opening, outlet, shoulder] = [0.42, 1.3, 2.0].map(|share| share * radius);
    let wall_at = |height: f64| (opening + (radius - opening) * (height - outlet) / (shoulder - outlet)).min(radius);
    let inside = lattice(DVec2::splat(radius), outlet + PITCH).filter(|at| at.x.hypot(at.z) < wall_at(at.y) - 0.85);
    let places: Vec<DVec3> = inside.take(count).collect();
    let rim = places.last().map_or(0.0, |top| top.y).max(shoulder) + PITCH;
    let vessel = |outline: [(f64, f64); 3]| {
        lofted(3, |ring, facet| {
            let (radius, height) = outline[ring as usize];
            let at = on_circle(radius, f64::from(facet) / f64::from(FACETS));
            dvec3(at.x, height, at.y)
        })
    };
    let silo = Body::new(vessel([(opening, outlet), (radius, shoulder), (radius, rim)])?).friction(0.2);
    let tray = Body::new(vessel([(0.0, 0.0), (2.0 * radius, 0.0), (2.0 * radius, 0.7 * radius)])?).friction(0.6);
    let grains =
        places.into_iter().enumerate().map(|(index, at)| grain(index, at).friction(0.4).rolling_friction(0.05));
    Ok(scene_of(grains, count, &[silo, tray]))
}

/// A closed drum with lifters, which turns about z. Its charge is heavy balls and smaller, lighter ore.
pub fn mill(count: usize) -> Result<Scene> {
    /// The acceleration at the shell, over gravity's. Near 0.5 the charge is thrown, and at 1 it would cling.
    const FROUDE: f64 = 0.5;
    const FACETS_PER_LIFTER: u32 = 4;
    const SHARE_OF_BALLS: f64 = 0.6;
    check_room(1, count as u64)?;
    let radius = 2.0 + libm::cbrt(count as f64 * PITCH.powi(3) / (0.5 * PI)).max(5.0);
    let (half_length, clear) = (0.45 * radius, 0.88 * radius);
    let shell = lofted(4, |ring, facet| {
        let reach = if facet % FACETS_PER_LIFTER == 0 { clear } else { radius };
        let at = on_circle(if ring % 3 == 0 { 0.0 } else { reach }, f64::from(facet) / f64::from(FACETS));
        at.extend(if ring < 2 { -half_length } else { half_length })
    })?;
    let omega = (FROUDE * f64::from(Settings::default().get_gravity().length()) / radius).sqrt();
    let drum = Body::new(shell).kinematic().friction(0.5).omega(omega as f32 * Vec3::Z);
    let places = lattice(dvec2(radius, half_length - 0.65), -radius).take_while(|at| at.y < radius);
    let charge = places.filter(|at| at.truncate().length() < clear - 0.65).enumerate().map(|(index, at)| {
        let grain = grain(index, at).friction(0.5);
        if scatter(index) > 1.0 - SHARE_OF_BALLS { grain.density(3.0) } else { grain.layer(2) }
    });
    Ok(scene_of(charge, count, &[drum]))
}

/// Bricks in a running bond, twice as long as high, in a yard with a kerb. The ball is as heavy as a fifth of them.
pub fn wall(count: usize) -> Result<Scene> {
    const BRICK: DVec3 = dvec3(2.0, 1.0, 1.0);
    /// Between neighbours in a course.
    const GAP: f64 = 0.04;
    check_room(6, count as u64)?;
    let columns = (count as f64).sqrt().ceil().max(2.0) as usize;
    let (length, pitch) = (columns as f64 * (BRICK.x + GAP), BRICK.x + GAP);
    // An odd course is a brick shorter, so that none overhangs.
    let courses = (0_usize..).flat_map(|course| (0..columns - course % 2).map(move |column| (course, column)));
    let bricks = courses.map(|(course, column)| {
        let along = pitch * (column as f64 + 0.5 * (1 + course % 2) as f64) - 0.5 * length;
        let position = dvec3(along, BRICK.y * (course as f64 + 0.5), 0.0).as_vec3();
        let brick = Body::new(Shape::block(BRICK.as_vec3())).friction(0.6).density(1.0);
        Body { position, ..brick.layer(if course % 4 < 2 { 1 << 1 } else { 1 << 7 }) }
    });
    let speed = (f64::from(Settings::default().get_gravity().length()) * length).sqrt();
    let ball = Body {
        position: (length * dvec3(0.0, 0.2, 0.5)).as_vec3(),
        velocity: (speed * dvec3(0.0, 0.3, -1.0)).as_vec3(),
        ..Body::sphere((0.08 * length) as f32).mass((0.2 * BRICK.element_product()) as f32 * count.max(4) as f32)
    };
    let (middle, yard, kerb) = (dvec3(0.0, 0.0, -0.15 * length), length * dvec3(1.4, 0.0, 1.6), 0.03 * length);
    let floor = block(middle - 0.5 * length * DVec3::Y, 20.0 * yard + length * DVec3::Y);
    let kerbs = [-0.5, 0.5].into_iter().flat_map(|side| {
        [DVec3::X, DVec3::Z]
            .map(|out| block(middle + side * yard * out + 0.5 * kerb * DVec3::Y, yard * (1.0 - out) + kerb))
    });
    let fittings: Vec<Body> =
        [ball.friction(0.6).rolling_friction(0.2), floor.friction(0.6)].into_iter().chain(kerbs).collect();
    Ok(scene_of(bricks, count, &fittings))
}
