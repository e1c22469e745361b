//! Bodies that come to rest, and where they then press.

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Result, Settings};

use super::catalogue::{SOLIDS, shape_of_kind};
use super::meshes::tiles;
use crate::dimension::*;
use crate::parry::gap;
use crate::worlds::{Draw, G, floor, ground, world_with};

on_both_backends!(
    fn stack_of_turned_cubes_stands(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default())?;
        let cube = |k: u8| {
            let place = vec3([0.05, -0.05][usize::from(k % 2)], 0.5 + f32::from(k), 0.04 * f32::from(k % 3));
            Body::cuboid(1.0, 1.0, 1.0).placed(place).orientation(Quat::from_rotation_y(0.4 * f32::from(k)))
        };
        let cubes = world.add_all((0..6).map(cube).chain([floor()]).map(|body| body.friction(0.6)))?;
        world.step_by(if backend == Backend::Cpu { 1200 } else { 120 })?;
        for (state, start) in world.states_of(&cubes)?.iter().zip((0..6).map(cube)) {
            assert_near!(state.position, start.get_position(), 0.02);
            assert_near!(state.orientation * Vec3::X, start.get_orientation() * Vec3::X, 0.01);
            assert_near!(state.velocity, Vec3::ZERO, 0.005);
        }
        assert_near!(world.loads()?[0].force, -6.0 * G * Vec3::Y, 0.1);
        Ok(())
    }

    fn wall_of_bricks_stands(backend: Backend) -> Result<()> {
        let (mut world, side) = (ground(backend)?, if backend == Backend::Cpu { 10 } else { 4 });
        let place = |k: i32| vec3((k % side) as f32 + 0.5 * (k / side % 2) as f32, 0.5 * (k / side) as f32 + 0.25, 0.0);
        let is_held = |&k: &i32| k % side < side - k / side % 2;
        let places: Vec<_> = (0..side * side).filter(is_held).map(place).collect();
        let brick = |&place: &Vec3| Body::cuboid(1.0, 0.5, 0.5).placed(place).friction(0.6);
        // An even row's last bricks would overhang by half.
        let places: Vec<_> = places
            .into_iter()
            .filter(|at| (at.x - 0.5 * (side - 1) as f32).abs() < 0.5 * side as f32 - at.y + 0.1)
            .collect();
        let bricks = world.add_all(places.iter().map(brick))?;
        world.step_by(if backend == Backend::Cpu { 300 } else { 60 })?;
        for (state, place) in world.states_of(&bricks)?.iter().zip(places) {
            assert_near!(state.position, place, 0.03);
            assert_near!(state.velocity, Vec3::ZERO, 0.01);
        }
        Ok(())
    }

    fn four_points_share_a_slabs_weight_by_the_law_of_the_lever(backend: Backend) -> Result<()> {
        let (mut world, centre) = (world_with(backend, Settings::default())?, vec3(0.4, 0.2, -0.2));
        let table = Body::cuboid(2.0, 1.0, 2.0).at(0.0, -0.5, 0.0).fixed();
        world.add_all([Body::cuboid(6.0, 0.4, 5.0).placed(centre).orientation(Quat::from_rotation_y(0.3)), table])?;
        world.step_by(90)?;
        let [contact] = world.contacts()?[..] else { panic!("not one contact") };
        assert_eq!(contact.points().len(), 4);
        contact.points().iter().for_each(|point| assert_near!(point.position.abs(), vec3(1.0, 0.0, 1.0), 0.01));
        let middle: Vec3 = contact.points().iter().map(|point| point.position * point.force.y / G).sum();
        assert_near!(middle, centre.with_y(0.0), 0.01);
        assert_near!(world.loads()?[0].torque, centre.cross(-G * Vec3::Y), 0.05);
        Ok(())
    }

    #[long]
    fn every_shape_lands_on_a_box_and_on_a_mesh_and_falls_asleep(backend: Backend) -> Result<()> {
        for ground in [floor(), tiles(9)?] {
            let (mut world, mut draw) = (world_with(backend, Settings::default().sleep(true))?, Draw::new(3));
            world.add(ground.friction(0.6))?;
            let ids = world.add_all((0..100).map(|k| {
                let body = Body::new(shape_of_kind(&mut draw, k % SOLIDS, 0.7)).turned(draw.orientation());
                let body = body.placed(draw.vector(3.0).with_y(1.5)).omega(draw.spin(2.0)).group(1);
                body.friction(0.6).rolling_friction(0.1).twisting_friction(0.1)
            }))?;
            while world.sleepers()? != ids {
                assert!(world.steps() < 600, "only {:?} sleep on {ground:?}", world.sleepers()?);
                world.step_by(30)?;
            }
            for (_, body) in &world.bodies()?[1..] {
                assert_near!(gap(body, &floor()) as f32, 0.0, 0.005, "for {body:?} on {ground:?}");
            }
        }
        Ok(())
    }
);
