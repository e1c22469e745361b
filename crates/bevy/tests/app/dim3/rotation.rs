//! A `Transform`'s whole translation and rotation, and motion about and along every axis.

use bevy_shingle::shingle::glam::{Quat, Vec3, vec3};

use super::{OBLIQUE, assert_turned, placed};
use crate::game::*;
use crate::refusals::assert_refused;
use crate::time::take_four_frames_a_step;

/// A tenth of a radian a step.
fn spinning() -> AngularVelocity {
    AngularVelocity::new(6.4 * OBLIQUE)
}

/// What that spin makes of a rotation in so many steps.
fn spun(start: Quat, steps: f32) -> Quat {
    Quat::from_axis_angle(OBLIQUE, 0.1 * steps) * start
}

on_both_backends! {
    fn a_body_moves_and_turns_its_transform_and_leaves_the_scale(game) {
        let start = placed(vec3(1.0, 2.0, 3.0), Quat::from_rotation_x(1.0)).with_scale(vec3(2.0, 3.0, 4.0));
        let ball = game.spawn((ball(), start, Velocity::new(0.0, 32.0, 64.0), spinning()));
        game.see(10);
        assert_near!(game.position(ball), vec3(1.0, 7.0, 13.0), 1e-4);
        assert_turned(game.rotation(ball), spun(start.rotation, 10.0), 1e-3);
        assert_eq!(*game.get::<Transform>(ball), placed(game.position(ball), game.rotation(ball)).with_scale(start.scale));
    }

    fn a_late_result_leaves_a_newer_z_rotation_and_spin(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0), AngularVelocity::new(Vec3::X)));
        game.see(3);
        let start = Quat::from_rotation_y(2.0);
        game.entity(ball).insert((placed(vec3(3.0, 0.0, 9.0), start), spinning()));
        for step in 1..=3 {
            game.run(1);
            let steps = (step - game.lag()) as f32;
            assert_near!(game.translation(ball), vec3(3.0 + steps, 0.0, 9.0), 1e-4);
            assert_turned(game.get::<Transform>(ball).rotation, spun(start, steps), 1e-3);
            assert_near!(game.spin(ball), *spinning(), 1e-4);
        }
    }

    fn steering_along_x_and_z_leaves_the_fall_alone(game) {
        game.app.insert_resource(Gravity(xy(0.0, -64.0)));
        let ball = game.spawn(ball());
        for _ in 0..10 + game.lag() {
            game.edit::<Velocity>(ball).set_x(3.0);
            game.edit::<Velocity>(ball).set_z(-2.0);
            game.run(1);
        }
        assert_near!(game.velocity(ball), vec3(3.0, -10.0, -2.0), 1e-3);
        game.edit::<Velocity>(ball).set_z(f32::NAN);
        assert_refused(game, Some(ball), "vz is NaN");
        assert_eq!(game.velocity(ball).z, -2.0);
    }

    fn a_bodys_own_vectors_have_a_z(game) {
        let falling = game.spawn((RigidBody::dynamic().acceleration(64.0 * OBLIQUE), round(0.5)));
        let mut steered = RigidBody::dynamic().max_acceleration(1000.0);
        steered.target_velocity = OBLIQUE;
        let steered = game.spawn((steered, round(0.5), at(9.0, 0.0)));
        game.see(5);
        assert_near!(game.velocity(falling), 5.0 * OBLIQUE, 1e-3);
        assert_near!(game.velocity(steered), OBLIQUE, 1e-3);
    }

    fn an_angular_impulse_acts_once_and_a_torque_goes_on(game) {
        let body = (RigidBody::dynamic().inertia(2.0), round(0.5));
        let ball = game.spawn((body, Impulse::at(6.0 * Vec3::Z, Vec3::Y), Torque(128.0 * Vec3::Y)));
        game.see(5);
        assert_near!(game.spin(ball), vec3(3.0, 5.0, 0.0), 1e-3);
        assert_eq!(game.get::<AngularImpulse>(ball).0, Vec3::ZERO);
    }

    fn twisting_friction_stops_a_top_once_it_is_given(game) {
        game.app.insert_resource(Gravity(xy(0.0, -10.0)));
        game.spawn(ground());
        let top = game.spawn((ball(), at(0.0, 0.5), AngularVelocity::new(5.0 * Vec3::Y)));
        game.see(16);
        assert_near!(game.spin(top), 5.0 * Vec3::Y, 1e-3);
        game.entity(top).insert(round(0.5).twisting_friction(0.1));
        // A torque of 0.1 × 0.5 × 10 on an inertia of 0.1, for half a second.
        game.see(32);
        assert_near!(game.spin(top), 2.5 * Vec3::Y, 0.05);
    }

    fn a_child_turns_in_the_world_under_a_stretched_mirror(game) {
        let mirror = game.spawn(placed(Vec3::ONE, Quat::from_rotation_y(0.5)).with_scale(vec3(-2.0, 1.0, 3.0)));
        let parent = game.spawn((ball(), ChildOf(mirror), spinning()));
        let child = game.spawn((ball(), ChildOf(parent), placed(3.0 * Vec3::Z, Quat::from_rotation_x(1.0))));
        game.run(1);
        let starts = [parent, child].map(|entity| game.position(entity));
        let still = game.rotation(child);
        game.edit::<Transform>(mirror).rotate_x(1.0);
        game.see(3);
        assert_turned(game.rotation(child), still, 1e-6);
        for (entity, start) in [parent, child].into_iter().zip(starts) {
            let drawn = game.get::<GlobalTransform>(entity);
            let axis = |axis| drawn.affine().transform_vector3(axis).normalize();
            assert_near!(drawn.translation(), start, 1e-4);
            assert_near!(axis(Vec3::Y), game.rotation(entity) * Vec3::Y, 1e-4);
            assert_near!(axis(Vec3::X).cross(axis(Vec3::Y)).normalize(), game.rotation(entity) * Vec3::Z, 1e-4);
        }
    }

    fn a_static_child_has_its_parents_rotation_before_its_own(game) {
        let (frame, own) = (Quat::from_axis_angle(OBLIQUE, 2.0), Quat::from_rotation_x(1.0));
        let holder = game.spawn(at(0.0, 0.0));
        let wall = game.spawn((RigidBody::fixed(), block(1.0, 1.0), ChildOf(holder), placed(Vec3::Z, own)));
        game.run(1);
        game.edit::<Transform>(holder).rotation = frame;
        game.run(1);
        assert_near!(game.position(wall), frame * Vec3::Z, 1e-5);
        assert_turned(game.rotation(wall), frame * own, 1e-5);
    }

    fn frames_between_steps_turn_smoothly(game) {
        take_four_frames_a_step(game);
        let start = Quat::from_rotation_x(1.0);
        let ball = game.spawn((ball(), placed(Vec3::ZERO, start), spinning()));
        game.run(8 + 4 * game.lag());
        for frame in 1..=9 {
            game.run(1);
            assert_turned(game.get::<Transform>(ball).rotation, spun(start, 1.0 + 0.25 * frame as f32), 1e-3);
        }
    }

    fn a_turned_body_at_rest_is_not_marked_as_changed(game) {
        take_four_frames_a_step(game);
        let turned = placed(Vec3::Z, Quat::from_axis_angle(OBLIQUE, 1.0));
        let holder = game.spawn(turned.with_translation(9.0 * Vec3::X));
        game.spawn((ball(), turned));
        game.spawn((ball(), ChildOf(holder), turned));
        game.run(16);
        type Touched = Or<(Changed<Transform>, Changed<Rotation>, Changed<AngularVelocity>)>;
        let count = game.app.register_system(|touched: Query<(), Touched>| touched.iter().count());
        assert_eq!(game.app.world_mut().run_system(count).unwrap(), 3);
        game.run(16);
        assert_eq!(game.app.world_mut().run_system(count).unwrap(), 0);
    }

    fn a_bad_rotation_is_reported_once_and_mended(game) {
        let holder = game.spawn(at(9.0, 0.0));
        for ball in [game.spawn(ball()), game.spawn((ball(), ChildOf(holder)))] {
            for bad in [Quat::NAN, Quat::from_array([0.0; 4])] {
                game.see(1);
                game.edit::<Transform>(ball).rotation = bad;
                assert_refused(game, Some(ball), "orientation is");
                assert_turned(game.get::<Transform>(ball).rotation, Quat::IDENTITY, 1e-6);
            }
        }
    }
}
