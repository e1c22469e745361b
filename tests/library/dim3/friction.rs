//! Sliding, rolling and twisting, in directions that lie along no axis.

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Result, Settings, World};

use crate::dimension::*;
use crate::worlds::{G, floor, world_with};

/// A rough floor, with gravity that leans downhill by this tangent.
fn slope(backend: Backend, downhill: Vec3) -> Result<World> {
    let mut world = world_with(backend, Settings::default().gravity(G * (downhill - Vec3::Y)))?;
    world.add(floor().friction(1.0))?;
    Ok(world)
}

fn compass(count: u8) -> impl Iterator<Item = Vec3> {
    (0..count).map(|k| Quat::from_rotation_y(0.37 * f32::from(k)) * Vec3::X)
}

/// Its coefficient on that floor is `friction`.
fn rough(body: Body, friction: f32) -> Body {
    body.friction(friction * friction)
}

on_both_backends!(
    fn sphere_and_capsule_roll_down_a_slope_as_their_inertias_say(backend: Backend) -> Result<()> {
        let (axis, angle) = (vec3(0.6, 0.0, 0.8), 0.3f32);
        let (tilt, mut world) = (Quat::from_axis_angle(axis, angle), world_with(backend, Settings::default())?);
        let (normal, lying) = (tilt * Vec3::Y, Quat::from_rotation_arc(Vec3::X, axis));
        world.add(Body::cuboid(60.0, 1.0, 60.0).placed(-0.5 * normal).orientation(tilt).fixed().friction(0.6))?;
        // The capsule's cylinder has three fifths of its mass, so I = (0.6 / 2 + 0.4 × 2 / 5) m r².
        let rollers = [(Body::sphere(0.5), 0.4), (Body::capsule(0.5, 1.0).placed(3.0 * axis).orientation(lying), 0.46)];
        let ids =
            world.add_all(rollers.map(|(body, _)| body.placed(body.get_position() + 0.5 * normal).friction(0.6)))?;
        world.step_by(60)?;
        for (state, (_, inertia)) in world.states_of(&ids)?.iter().zip(rollers) {
            let velocity = G * angle.sin() / (1.0 + inertia) * axis.cross(normal);
            assert_near!(state.velocity, velocity, 0.01);
            assert_near!(state.omega, 2.0 * normal.cross(velocity), 0.02);
        }
        Ok(())
    }

    fn sliding_sphere_slows_in_a_line_and_rolls_at_five_sevenths(backend: Backend) -> Result<()> {
        let (mut world, heading) = (slope(backend, Vec3::ZERO)?, vec3(0.6, 0.0, -0.8));
        let ball = world.add(rough(Body::sphere(0.5), 0.3).at(0.0, 0.5, 0.0).moving(7.0 * heading))?;
        world.step_by(30)?;
        assert_near!(world.velocity(ball)?, (7.0 - 0.15 * G) * heading, 0.02);
        world.step_by(30)?;
        assert_near!(world.velocity(ball)?, 5.0 * heading, 0.01);
        assert_near!(world.omega(ball)?, 10.0 * Vec3::Y.cross(heading), 0.02);
        Ok(())
    }

    fn box_stops_after_the_same_distance_in_every_direction(backend: Backend) -> Result<()> {
        let mut world = slope(backend, Vec3::ZERO)?;
        let slab = rough(Body::cuboid(1.0, 0.4, 1.0), 0.4).at(0.0, 0.2, 0.0).group(1);
        let slabs = world.add_all(compass(8).map(|heading| slab.moving(3.0 * heading)))?;
        world.step_by(60)?;
        for (state, heading) in world.states_of(&slabs)?.iter().zip(compass(8)) {
            assert_near!(state.position, 4.5 / (0.4 * G) * heading + 0.2 * Vec3::Y, 0.02);
            assert_near!(state.velocity, Vec3::ZERO, 0.005);
        }
        Ok(())
    }

    fn friction_is_a_cone_whichever_way_the_slope_falls(backend: Backend) -> Result<()> {
        for downhill in compass(3) {
            let (mut world, slab) = (slope(backend, 0.5 * downhill)?, Body::cuboid(1.0, 0.4, 1.0).at(0.0, 0.2, 0.0));
            let ids = world.add_all([0.53, 0.45].map(|friction| rough(slab, friction).group(1)))?;
            world.step_by(60)?;
            assert_near!(world.position(ids[0])?, 0.2 * Vec3::Y, 0.01);
            assert_near!(world.velocity(ids[1])?, 0.05 * G * downhill, 0.02);
        }
        Ok(())
    }

    fn rolling_friction_holds_a_sphere_below_its_tangent_only(backend: Backend) -> Result<()> {
        let downhill = vec3(0.6, 0.0, 0.8);
        let (mut world, ball) = (slope(backend, 0.2 * downhill)?, rough(Body::sphere(0.5), 0.8).at(0.0, 0.5, 0.0));
        let ids = world.add_all([0.22, 0.14].map(|friction| ball.rolling_friction(friction).group(1)))?;
        world.step_by(120)?;
        assert_near!(world.position(ids[0])?, 0.5 * Vec3::Y, 0.01);
        assert_near!(world.omega(ids[0])?, Vec3::ZERO, 0.005);
        assert_near!(world.velocity(ids[1])?, 2.0 * 5.0 / 7.0 * 0.06 * G * downhill, 0.02);
        Ok(())
    }

    fn only_twisting_friction_stops_a_spin_about_the_normal(backend: Backend) -> Result<()> {
        let mut world = slope(backend, Vec3::ZERO)?;
        let top = rough(Body::sphere(0.5), 0.8).at(0.0, 0.5, 0.0).omega(4.0 * Vec3::Y).group(1);
        let tops = world.add_all([top.twisting_friction(0.1), top.rolling_friction(0.1)])?;
        world.step_by(30)?;
        // The torque is μ r m g, and the inertia 2/5 m r².
        assert_near!(world.omega(tops[0])?, (4.0 - 0.5 * 0.1 * G / 0.2) * Vec3::Y, 0.03);
        assert_near!(world.loads()?[0].torque, 0.1 * 0.5 * G * Vec3::Y, 0.01);
        world.step_by(30)?;
        assert_near!(world.omega(tops[0])?, Vec3::ZERO, 0.005);
        assert_near!(world.omega(tops[1])?, 4.0 * Vec3::Y, 1e-3);
        Ok(())
    }

    fn box_that_spins_on_its_face_is_slowed_by_its_four_corners(backend: Backend) -> Result<()> {
        let mut world = slope(backend, Vec3::ZERO)?;
        let cube = world.add(rough(Body::cuboid(1.0, 1.0, 1.0), 0.2).at(0.0, 0.5, 0.0).omega(6.0 * Vec3::Y))?;
        world.step_by(30)?;
        assert_near!(world.omega(cube)?, (6.0 - 0.5 * 6.0 * 0.2 * G * 0.5f32.sqrt()) * Vec3::Y, 0.05);
        world.step_by(30)?;
        assert_near!(world.omega(cube)?, Vec3::ZERO, 0.005);
        Ok(())
    }

    fn floor_has_the_torque_of_statics_under_a_plank_loaded_at_one_end(backend: Backend) -> Result<()> {
        for floor in [floor(), super::meshes::tiles(3)?] {
            let mut world = world_with(backend, Settings::default())?;
            world.add(floor.friction(1.0))?;
            let (place, pull) = (vec3(1.5, 0.3, 0.0), vec3(1.0, 0.0, 3.0));
            let load = Body::cuboid(0.5, 0.2, 0.5).placed(place).acceleration(pull.x, pull.y, pull.z);
            world.add_all(
                [Body::cuboid(4.0, 0.2, 1.0).at(0.0, 0.1, 0.0), load].map(|body| body.mass(1.0).friction(1.0)),
            )?;
            world.step_by(30)?;
            assert_near!(world.loads()?[0].torque, (place - floor.get_position()).cross(pull - G * Vec3::Y), 0.05);
            for contact in world.contacts()? {
                assert_near!(contact.points().iter().map(|point| point.force).sum::<Vec3>(), contact.force, 1e-4);
            }
        }
        Ok(())
    }

    fn conveyor_runs_along_its_own_x_axis(backend: Backend) -> Result<()> {
        let (mut world, turn) = (world_with(backend, Settings::default())?, Quat::from_rotation_y(1.0));
        world.add(floor().orientation(turn).friction(0.5).surface_speed(2.0))?;
        let parcel = world.add(Body::cuboid(1.0, 0.5, 1.0).at(0.0, 0.25, 0.0).friction(0.5))?;
        world.step_by(45)?;
        assert_near!(world.velocity(parcel)?, turn * (2.0 * Vec3::X), 0.005);
        Ok(())
    }
);
