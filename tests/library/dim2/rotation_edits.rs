//! Describing, editing and reading bodies that turn.

use std::f32::consts::FRAC_PI_2;

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Edit, Kind, Ray, Region, Result, Settings, World};

use crate::queries::{check_rays, check_regions};
use crate::worlds::{DT, Draw, floor, no_gravity, space, world_with};

fn turning_space(backend: Backend) -> Result<World> {
    world_with(backend, no_gravity().rotation(true))
}

/// Its mass is 2 and its inertia 4.
fn wheel() -> Body {
    Body::circle(2.0).mass(2.0)
}

on_both_backends!(
    fn angular_impulse_acts_at_once_and_a_torque_for_one_step(backend: Backend) -> Result<()> {
        let mut world = turning_space(backend)?;
        let bodies = [wheel(), wheel().inertia(8.0).at(10.0, 0.0), Body::rect(6.0, 2.0).mass(3.0).at(20.0, 0.0)];
        for (id, inertia) in world.add_all(bodies)?.into_iter().zip([4.0, 8.0, 10.0]) {
            world.apply_angular_impulse(id, 2.0)?;
            assert_near!(world.omega(id)?, 2.0 / inertia, 1e-6);
            world.edit_all(&[(id, Edit::Torque(90.0)), (id, Edit::Torque(-30.0))])?;
            world.step_by(3)?;
            assert_near!(world.omega(id)?, 3.0 / inertia, 1e-5);
            world.edit_all(&[
                (id, Edit::AngularImpulse(5.0)),
                (id, Edit::Omega(-1.0)),
                (id, Edit::AngularImpulse(inertia)),
            ])?;
            assert_eq!((world.omega(id)?, world.velocity(id)?), (0.0, Vec2::ZERO));
        }
        Ok(())
    }

    fn push_at_a_point_moves_and_turns_by_the_worlds_axes(backend: Backend) -> Result<()> {
        let mut world = turning_space(backend)?;
        let ids = world.add_all([
            wheel().angle(1.0),
            wheel().angle(1.0).at(10.0, 0.0),
            wheel().lock_rotation().at(20.0, 0.0),
        ])?;
        let (impulse, offset) = (vec2(0.0, 4.0), vec2(1.5, 0.7));
        world.apply_impulse_at(ids[0], impulse, offset)?;
        world.apply_force_at(ids[1], impulse / DT, offset)?;
        world.apply_impulse_at(ids[2], impulse, offset)?;
        world.step_by(2)?;
        for (state, omega) in world.states_of(&ids)?.iter().zip([1.5, 1.5, 0.0]) {
            assert_near!(state.velocity, vec2(0.0, 2.0), 1e-5);
            assert_near!(state.omega, omega, 1e-5);
        }
        Ok(())
    }

    fn torque_once_a_frame_turns_a_body_alike_at_any_frame_rate(backend: Backend) -> Result<()> {
        for frames in [20_u16, 60, 240] {
            let mut world = turning_space(backend)?;
            let id = world.add(wheel())?;
            for _ in 0..frames / 4 {
                world.apply_torque(id, 16.0)?;
                world.advance(1.0 / f32::from(frames))?;
            }
            assert_near!(world.omega(id)?, 4.0 * DT * world.steps() as f32, 1e-4, "at {frames} frames a second");
            assert_eq!(world.steps(), 15);
        }
        Ok(())
    }

    fn only_bodies_that_can_turn_feel_torques(backend: Backend) -> Result<()> {
        let others = [wheel().lock_rotation(), wheel().kinematic(), wheel().fixed()].map(|body| (body, true));
        for (body, rotation) in others.into_iter().chain([(wheel(), false)]) {
            let mut world = world_with(backend, no_gravity().rotation(rotation))?;
            let id = world.add(body.angle(0.5))?;
            world.edit_all(&[(id, Edit::Torque(100.0)), (id, Edit::AngularImpulse(100.0))])?;
            world.step_by(2)?;
            assert_eq!((world.angle(id)?, world.omega(id)?), (0.5, 0.0), "{body:?}");
        }
        Ok(())
    }

    fn angle_is_not_wrapped_and_interpolates_but_not_over_an_edit(backend: Backend) -> Result<()> {
        let mut world = turning_space(backend)?;
        let id = world.add(wheel().angle(100.0).omega(30.0))?;
        assert_eq!(world.state(id)?.interpolated_angle(0.3), 100.0);
        world.step_by(18)?;
        world.advance(2.5 * DT)?;
        let state = world.state(id)?;
        assert_near!(state.angle, 110.0, 1e-3);
        assert_near!(state.interpolated_angle(world.alpha()), 109.75, 1e-3);

        world.set_angle(id, -1.0)?;
        let state = world.state(id)?;
        assert_eq!((state.interpolated_angle(0.3), state.omega), (-1.0, 30.0));
        world.teleport(id, Vec2::ONE)?;
        world.step()?;
        assert_near!(world.body(id)?.get_angle(), -0.5, 1e-5);
        Ok(())
    }

    fn spin_stops_where_a_body_can_no_longer_turn_and_its_angle_stays(backend: Backend) -> Result<()> {
        type Change = fn(&mut World, shingle::BodyId) -> Result<()>;
        let changes: [(Change, f32); 4] = [
            (|world, id| world.edit(id, Edit::LockRotation(true)), 0.0),
            (|world, id| world.edit(id, Edit::Kind(Kind::Static)), 0.0),
            (|world, _| world.set_settings(no_gravity()), 0.0),
            (|world, id| world.edit(id, Edit::Kind(Kind::Kinematic)), 6.0 * FRAC_PI_2),
        ];
        for (change, omega) in changes {
            let mut world = turning_space(backend)?;
            let id = world.add(Body::rect(6.0, 0.2).inertia(1.0))?;
            world.apply_angular_impulse(id, 6.0 * FRAC_PI_2)?;
            world.step_by(10)?;
            change(&mut world, id)?;
            world.teleport(id, vec2(10.0, 0.0))?;
            world.step_by(20)?;
            assert_near!(world.omega(id)?, omega, 1e-5);
            assert_near!(world.angle(id)?, FRAC_PI_2 + 20.0 * DT * omega, 1e-4);
            // The bar is upright, although no edit has given it that angle.
            let found = world.overlaps(&[Region::point(vec2(10.0, 2.9)), Region::point(vec2(12.9, 0.0))])?;
            assert!(found == [vec![id], vec![]] && world.has_rotation(), "{found:?}");
        }
        Ok(())
    }

    fn edits_of_inertia_damping_and_rolling_friction_take_effect(backend: Backend) -> Result<()> {
        let mut world = turning_space(backend)?;
        let id = world.add(wheel().inertia(1.0).lock_rotation())?;
        let edits = [
            Edit::LockRotation(false),
            Edit::Inertia(None),
            Edit::Mass(4.0),
            Edit::AngularImpulse(8.0),
            Edit::AngularDamping(2.0),
        ];
        world.edit_all(&edits.map(|edit| (id, edit)))?;
        world.step_by(30)?;
        assert_near!(world.omega(id)?, (-1.0_f32).exp(), 1e-4);

        let mut world = world_with(backend, Settings::default().rotation(true))?;
        world.add(floor().friction(1.0))?;
        let id = world.add(Body::circle(0.5).at(0.0, 0.5).velocity(1.0, 0.0).omega(-2.0).friction(1.0))?;
        world.step_by(30)?;
        assert_near!(world.omega(id)?, -2.0, 0.02);
        world.edit(id, Edit::RollingFriction(0.3))?;
        world.step_by(60)?;
        assert_near!(world.omega(id)?, 0.0, 0.01);
        Ok(())
    }

    fn turning_a_static_makes_a_slope_and_wakes_what_lies_on_it(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default().sleep(true))?;
        let ids = world
            .add_all([Body::rect(20.0, 1.0).at(0.0, -0.5).fixed(), Body::circle(0.5).at(0.0, 0.5).friction(0.0)])?;
        world.step_by(60)?;
        assert!(world.is_asleep(ids[1])? && !world.has_rotation());
        world.set_angle(ids[0], -0.2)?;
        world.step_by(60)?;
        assert_near!(world.velocity(ids[1])?, 9.8 * 0.2_f32.sin() * Vec2::from_angle(-0.2), 0.05);
        assert!(world.has_rotation());
        Ok(())
    }

    fn queries_on_turned_boxes_match_the_oracle(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (turning_space(backend)?, Draw::new(13));
        let ids = world.add_all((0..200).map(|k| {
            let (place, size) = (draw.vector(30.0), draw.vector(3.0).abs() + 0.05);
            let body = Body::rect(2.0 * size.x, size.y).at(place.x, place.y).angle(draw.between(-9.0, 9.0));
            [body.omega(20.0), body.fixed(), body.kinematic().omega(-20.0)][k % 3].mask(0)
        }))?;
        for _ in 0..2 {
            assert!(check_rays(&mut world, &mut draw, 300, 40.0)? > 60);
            assert!(check_regions(&mut world, &mut draw, 300, 40.0)? > 200);
            world.step_by(3)?;
            ids.iter().step_by(4).try_for_each(|&id| world.set_angle(id, draw.between(-9.0, 9.0)))?;
        }
        Ok(())
    }

    fn region_turns_anticlockwise_and_a_ray_finds_a_slopes_normal(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let dot = Body::circle(0.1);
        let ids = world.add_all([
            dot.at(2.0, 2.0),
            dot.at(2.0, -2.0),
            Body::rect(9.0, 2.0).at(20.0, 0.0).angle(0.5).fixed(),
        ])?;
        let bar = Region::rect(Vec2::ZERO, vec2(8.0, 0.5));
        assert_eq!(world.overlaps(&[bar, bar.angle(0.8), bar.angle(-0.8)])?, [vec![], vec![ids[0]], vec![ids[1]]]);
        let hit = world.cast_ray(Ray::new(vec2(20.0, 5.0), -Vec2::Y, 9.0))?.expect("the slope is below");
        assert_near!(hit.normal, Vec2::from_angle(0.5).perp(), 1e-6);
        assert_near!(hit.point, vec2(20.0, 1.0 / 0.5_f32.cos()), 1e-5);
        Ok(())
    }

    fn bad_rotation_is_refused_by_name_and_changes_nothing(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let (free, locked) = (world.add(wheel())?, world.add(wheel().lock_rotation().at(9.0, 0.0))?);
        let before = world.snapshot()?.to_bytes();
        let refusals = [
            (world.add(wheel().omega(1.0)).map(drop), "unless rotation is turned on"),
            (world.set_omega(free, 1.0), "unless rotation is turned on"),
            (world.set_omega(locked, 1.0), "lock_rotation"),
            (world.add(wheel().angle(f32::NAN)).map(drop), "angle is NaN"),
            (world.set_angle(free, f32::INFINITY), "angle is inf"),
            (world.edit(free, Edit::Inertia(Some(0.0))), "inertia is 0"),
            (world.edit(free, Edit::AngularDamping(-1.0)), "angular_damping is -1"),
            (world.edit(free, Edit::RollingFriction(-1.0)), "rolling_friction is -1"),
            (world.apply_torque(free, f32::NAN), "torque is NaN"),
            (world.apply_angular_impulse(free, f32::NAN), "angular impulse is NaN"),
            (world.apply_force_at(free, Vec2::X, Vec2::NAN), "offset's x is NaN"),
            (world.apply_impulse_at(free, Vec2::NAN, Vec2::X), "impulse's x is NaN"),
            (world.edit_all(&[(free, Edit::Angle(1.0)), (free, Edit::Omega(1.0))]), "item 1: omega"),
            (world.overlaps(&[Region::point(Vec2::ZERO).angle(f32::NAN)]).map(drop), "region's angle"),
            (world.set_settings(no_gravity().rotation(true).passes(0)), "passes is 0"),
        ];
        for (result, expected) in refusals {
            let message = result.expect_err(expected).to_string();
            assert!(message.contains(expected), "{message}");
        }
        assert!(world.snapshot()?.to_bytes() == before);
        Ok(())
    }

    fn greatest_torques_leave_every_number_finite(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default().rotation(true))?;
        let ids =
            world.add_all([floor(), Body::rect(1.0, 1.0).at(0.0, 0.5), Body::circle(0.5).at(1.0, 0.5).mass(1e-6)])?;
        for _ in 0..5 {
            for &id in &ids {
                world.edit_all(&[(id, Edit::Torque(1e27)), (id, Edit::AngularImpulse(1e27))])?;
            }
            world.step()?;
        }
        for state in world.states_of(&ids)? {
            assert!((state.position + state.velocity + state.angle + state.omega).is_finite(), "{state:?}");
        }
        shingle::Snapshot::from_bytes(&world.snapshot()?.to_bytes()).map(drop)
    }
);
