//! A character between steep faces, whose crease may itself be steep.

use std::f32::consts::FRAC_PI_2;

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Character, Movement, Result, Settings, Shape};

use crate::dimension::*;
use crate::worlds::{DT, G, world_with};

/// Two faces that meet in a crease through the origin, which falls toward +z by an angle.
fn gully(angle: f32) -> Result<Body> {
    let profile = [xy(-3.0, 6.0), Vec3::ZERO, xy(3.0, 6.0)];
    let vertices = profile.map(|point| [-30.0, 30.0].map(|z| point.with_z(z))).concat();
    let shape = Shape::mesh(&vertices, &[[0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4, 5]])?;
    Ok(Body::new(shape).orientation(Quat::from_rotation_x(angle)))
}

/// The last half second of a fall of a second and a half.
fn dropped_into(level: &[Body]) -> Result<Vec<Movement>> {
    let mut world = world_with(Backend::Cpu, Settings::default())?;
    world.add_all(level.iter().copied())?;
    let body = world.add(Body::capsule(0.3, 1.0).turned(about_z(FRAC_PI_2)).kinematic().at(0.05, 2.0, 0.0))?;
    let (mut velocity, mut path) = (Vec3::ZERO, Vec::new());
    for _ in 0..90 {
        let movement = world.move_characters(&[Character::new(body, velocity - G * DT * Vec3::Y)])?.remove(0);
        velocity = movement.velocity;
        path.push(movement);
        world.step()?;
    }
    Ok(path.split_off(60))
}

#[test]
fn it_slides_down_a_steep_gully() -> Result<()> {
    for angle in [0.85, 1.05] {
        let path = dropped_into(&[gully(angle)?])?;
        assert!(!path.iter().any(Movement::is_grounded), "at {angle}");
        // A fall's part along the crease, from 1 s to 1.5 s.
        let (moved, crease) = (path[29].position - path[0].position, Quat::from_rotation_x(angle) * Vec3::Z);
        assert_near!(moved, 0.61 * G * angle.sin() * crease, 0.1, "at {angle}");
    }
    Ok(())
}

#[test]
fn it_stands_in_a_gentle_gully_and_in_a_steep_one_that_is_blocked() -> Result<()> {
    let wall = Body::cuboid(20.0, 20.0, 1.0).at(0.0, 0.0, 1.5).fixed();
    let bank = wall.orientation(Quat::from_rotation_x(0.3)).placed(vec3(0.0, 0.0, 1.7));
    for level in [vec![gully(0.0)?], vec![gully(0.7)?], vec![gully(1.05)?, wall], vec![gully(1.05)?, bank]] {
        let path = dropped_into(&level)?;
        assert!(path.iter().all(|movement| movement.is_grounded() && movement.velocity == Vec3::ZERO), "{path:?}");
        assert_near!(path[29].position, path[0].position, 1e-3);
    }
    Ok(())
}
