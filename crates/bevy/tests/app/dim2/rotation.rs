//! Colliders that turn with their `Transform`s, and bodies that turn them.

use std::f32::consts::{FRAC_PI_2, PI};

use bevy_shingle::shingle::glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::game::*;
use crate::time::take_four_frames_a_step;

fn turned(x: f32, y: f32, angle: f32) -> Transform {
    at(x, y).with_rotation(Quat::from_rotation_z(angle))
}

fn plank() -> Collider {
    Collider::rect(8.0, 0.2)
}

#[track_caller]
fn assert_close(got: f32, expected: f32, tolerance: f32) {
    assert!((got - expected).abs() <= tolerance, "{got}, expected {expected}");
}

#[track_caller]
fn assert_drawn_at_angle(game: &Game, entity: Entity, angle: f32) {
    let up = game.get::<GlobalTransform>(entity).affine().transform_vector3(Vec3::Y).truncate().normalize();
    assert_near!(up, Vec2::from_angle(angle).perp(), 1e-3);
}

/// The engine's own word on whether a collider covers a point.
fn covers(game: &mut Game, entity: Entity, point: Vec2) -> bool {
    let ask = move |mut space: SpatialQuery| space.overlap(Region::point(point).with_sensors()).unwrap();
    let system = game.app.register_system(ask);
    game.app.world_mut().run_system(system).unwrap().contains(&entity)
}

on_both_backends! {
    fn a_collider_turns_with_its_transform_only_while_it_is_oriented(game) {
        for (x, body) in [(0.0, RigidBody::fixed()), (20.0, RigidBody::dynamic())] {
            let start = turned(x, 0.0, FRAC_PI_2);
            let wall = game.spawn((body, plank(), start));
            let reach = |game: &mut Game| {
                game.see(1);
                assert_eq!(*game.get::<Transform>(wall), start);
                (covers(game, wall, vec2(x + 3.0, 0.0)), covers(game, wall, vec2(x, 3.0)))
            };
            assert_eq!((reach(game), game.angle(wall)), ((true, false), 0.0));
            game.entity(wall).insert(Oriented);
            assert_eq!(reach(game), (false, true));
            assert_close(game.angle(wall), FRAC_PI_2, 1e-6);
            game.entity(wall).remove::<Oriented>();
            assert_eq!((reach(game), game.angle(wall)), ((true, false), 0.0));
        }
    }

    fn a_kinematic_paddle_strikes_a_ball_with_rotation_off(game) {
        let paddle = game.spawn((RigidBody::kinematic(), plank(), AngularVelocity::new(2.0)));
        let ball = game.spawn((ball(), at(3.0, 1.0)));
        game.see(16);
        assert_drawn_at_angle(game, paddle, 0.5);
        assert!(game.velocity(ball).y > 4.0, "{}", game.velocity(ball));
        game.entity(paddle).remove::<AngularVelocity>();
        game.run(5);
        assert_close(game.angle(paddle), 0.5 + 2.0 * DT * game.lag() as f32, 1e-4);
    }

    fn a_dynamic_body_is_refused_a_spin_once_with_rotation_off(game) {
        let ball = game.spawn((ball(), AngularVelocity::new(1.0)));
        game.run(4);
        let [error] = &game.take::<PhysicsError>()[..] else { panic!("one error was expected") };
        assert!(error.entity() == Some(ball) && error.to_string().contains("rotation"), "{error}");
        assert_eq!(game.omega(ball), 0.0);
    }
}

on_both_backends! {
    with bevy_shingle::shingle::Settings::default().rotation(true);

    fn a_disc_rolls_down_a_slope_unless_it_is_held(game) {
        game.app.insert_resource(Gravity(vec2(0.0, -9.8)));
        let slope = turned(0.0, 0.0, -0.2);
        game.spawn((RigidBody::fixed(), Collider::rect(100.0, 1.0).friction(1.0), slope));
        let (body, disc) = (RigidBody::dynamic(), Collider::circle(0.5).friction(1.0));
        let [free, locked, held] = [(0.0, body, disc), (-5.0, body.lock_rotation(), disc), (-9.0, body, disc.rolling_friction(0.3))]
            .map(|(x, body, disc)| game.spawn((body, disc, Transform::from_translation(slope * vec3(x, 1.0, 0.0)))));
        game.see(64);
        let speed = 2.0 / 3.0 * 9.8 * 0.2_f32.sin();
        assert_close(game.omega(free), -speed / 0.5, 0.04);
        assert_close(game.angle(free), -speed, 0.04);
        assert_drawn_at_angle(game, free, game.angle(free));
        assert_eq!(game.angle(locked), 0.0);
        assert_close(game.angle(held), 0.0, 0.01);
    }

    fn an_angular_impulse_acts_once_and_a_torque_goes_on(game) {
        let disc = Collider::circle(0.5);
        let driven = game.spawn((RigidBody::dynamic().inertia(2.0), disc, AngularVelocity::new(1.0), AngularImpulse(6.0), Torque(128.0)));
        let damped = game.spawn((RigidBody::dynamic().angular_damping(6.4), disc, at(5.0, 0.0), AngularVelocity::new(1.0)));
        game.see(5);
        assert_close(game.omega(driven), 1.0 + 3.0 + 5.0, 1e-3);
        assert_close(game.omega(damped), (-0.5_f32).exp(), 1e-3);
        assert_eq!(game.get::<AngularImpulse>(driven).0, 0.0);
    }

    fn a_lock_and_an_inertia_can_be_changed(game) {
        let ball = game.spawn((RigidBody::dynamic().mass(1e9).inertia(1e9), Collider::circle(0.5), AngularVelocity::new(1.0)));
        game.see(2);
        game.entity(ball).insert(RigidBody::dynamic().lock_rotation());
        game.see(1);
        assert_eq!(game.omega(ball), 0.0);
        game.entity(ball).insert((RigidBody::dynamic().mass(1e-9).inertia(1e-9), AngularImpulse(2e-9)));
        game.see(1);
        assert_close(game.omega(ball), 2.0, 1e-4);
        assert!(game.take::<PhysicsError>().is_empty());
    }

    fn a_late_result_leaves_a_newer_angle_and_spin(game) {
        let ball = game.spawn((ball(), Velocity::new(64.0, 0.0), AngularVelocity::new(64.0)));
        game.see(8);
        assert_close(game.angle(ball), 8.0, 1e-3);
        game.edit::<Transform>(ball).rotation = Quat::from_rotation_z(-1.0);
        game.edit::<AngularVelocity>(ball).set(6.4);
        for step in 1..=3 {
            game.run(1);
            assert_drawn_at_angle(game, ball, -1.0 + 0.1 * (step - game.lag()) as f32);
            assert_eq!(game.omega(ball), 6.4);
            assert_near!(game.translation(ball), vec2((8 + step) as f32, 0.0), 1e-4);
        }
    }

    fn a_new_body_goes_on_at_the_entitys_angle_and_spin(game) {
        let ball = game.spawn((ball(), AngularVelocity::new(64.0)));
        game.see(8);
        game.entity(ball).insert(Sensor);
        game.see(2);
        assert_close(game.angle(ball), 10.0, 1e-3);
        game.entity(ball).insert(RigidBody::fixed());
        game.see(2);
        assert_drawn_at_angle(game, ball, 10.0);
        game.entity(ball).insert(RigidBody::kinematic());
        game.see(2);
        assert_drawn_at_angle(game, ball, 12.0);
    }

    fn a_flipped_or_tilted_entity_stays_so_as_it_turns(game) {
        for (x, pose) in [(0.0, Quat::from_rotation_y(PI)), (5.0, Quat::from_rotation_x(FRAC_PI_2))] {
            let ball = game.spawn((ball(), at(x, 0.0).with_rotation(pose), AngularVelocity::new(6.4)));
            game.see(10);
            assert_close(game.angle(ball), 1.0, 1e-4);
            assert_close(game.get::<Transform>(ball).rotation.dot(Quat::from_rotation_z(1.0) * pose).abs(), 1.0, 1e-5);
        }
    }

    fn a_child_turns_in_the_world_whatever_its_ancestors_do(game) {
        let mirror = game.spawn(turned(0.0, 0.0, 0.5).with_scale(vec3(-2.0, 2.0, 1.0)));
        let parent = game.spawn((ball(), ChildOf(mirror), turned(0.0, 0.0, 0.2), AngularVelocity::new(6.4)));
        let child = game.spawn((ball(), ChildOf(parent), at(3.0, 0.0), AngularVelocity::new(-12.8)));
        game.see(2);
        game.edit::<Transform>(mirror).rotate_z(1.0);
        game.run(2);
        for (entity, expected) in [(parent, 0.3 + 0.4), (child, 0.3 - 0.8)] {
            assert_close(game.angle(entity), expected, 1e-3);
            assert_drawn_at_angle(game, entity, expected);
        }
    }

    fn a_bodiless_collider_turns_with_its_parent_and_a_new_parent_turns_a_body(game) {
        let (holder, player) = (game.spawn(turned(0.0, 0.0, FRAC_PI_2)), game.spawn(ball()));
        let sword = game.spawn((plank(), ChildOf(player), at(4.0, 0.0)));
        game.see(2);
        assert!(covers(game, sword, vec2(7.0, 0.0)));
        game.entity(player).insert(ChildOf(holder));
        game.see(2);
        assert_close(game.angle(player), FRAC_PI_2, 1e-5);
        assert!(covers(game, sword, vec2(0.0, 7.0)));
    }

    fn frames_between_steps_turn_smoothly_past_a_half_turn(game) {
        take_four_frames_a_step(game);
        let smooth = game.spawn((ball(), AngularVelocity::new(256.0)));
        let exact = game.spawn((ball(), at(0.0, 5.0), AngularVelocity::new(256.0), NoInterpolation));
        game.run(8 + 4 * game.lag());
        for frame in 1..=9 {
            game.run(1);
            assert_drawn_at_angle(game, smooth, (4 + frame) as f32);
            assert_drawn_at_angle(game, exact, (8 + frame / 4 * 4) as f32);
        }
    }

    fn a_still_body_is_not_marked_as_changed(game) {
        game.app.insert_resource(Interpolation::Linear);
        let holder = game.spawn(turned(9.0, 0.0, 0.3));
        game.spawn((ball(), turned(0.0, 0.0, 1.0)));
        game.spawn((ball(), ChildOf(holder), turned(0.0, 0.0, 1.0)));
        game.run(3);
        type Touched = Or<(Changed<Transform>, Changed<Angle>, Changed<AngularVelocity>)>;
        let count = game.app.register_system(|touched: Query<(), Touched>| touched.iter().count());
        assert_eq!(game.app.world_mut().run_system(count).unwrap(), 3);
        game.run(3);
        assert_eq!(game.app.world_mut().run_system(count).unwrap(), 0);
    }

    fn a_rotation_that_is_no_number_is_reported_once_and_mended(game) {
        let ball = game.spawn((ball(), AngularVelocity::new(6.4)));
        game.see(2);
        game.edit::<Transform>(ball).rotation = Quat::NAN;
        game.run(3);
        let [error] = &game.take::<PhysicsError>()[..] else { panic!("one error was expected") };
        assert!(error.to_string().contains("angle is NaN"), "{error}");
        assert_drawn_at_angle(game, ball, 0.5);
    }
}
