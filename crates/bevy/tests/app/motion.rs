//! Who writes `Transform` and `Velocity`, and whose write stands.

use bevy_shingle::PhysicsDevice;
use bevy_shingle::shingle::Backend;
use bevy_shingle::shingle::glam::{Quat, vec3};

use crate::game::*;

on_both_backends! {
    fn a_ball_comes_to_rest_with_its_z_rotation_and_scale(game) {
        game.app.insert_resource(Gravity(vec2(0.0, -9.8)));
        game.spawn(ground());
        let start = Transform::from_xyz(1.0, 1.0, 7.0).with_rotation(Quat::from_rotation_z(1.0)).with_scale(vec3(2.0, 3.0, 4.0));
        let ball = game.spawn((ball(), start));
        game.run(48);
        assert_near!(game.position(ball), vec2(1.0, 0.5), 0.01);
        assert_eq!(*game.get::<Transform>(ball), start.with_translation(game.position(ball).extend(7.0)));
    }

    fn results_are_exactly_as_late_as_stated(game) {
        let ball = game.spawn((ball(), Velocity::new(64.0, 0.0)));
        for step in 1..=5 {
            game.run(1);
            assert_near!(game.position(ball), vec2((step - game.lag()) as f32, 0.0), 1e-4);
        }
    }

    fn neither_the_write_back_nor_a_spin_is_an_edit(game) {
        game.app.insert_resource(Gravity(vec2(0.0, -10.0))).insert_resource(Interpolation::Linear);
        let ball = game.spawn((ball(), at(0.0, 3.0), Velocity::new(1.0, 2.0)));
        for _ in 0..8 {
            game.edit::<Transform>(ball).rotate_z(0.1);
            game.edit::<Transform>(ball).translation.z += 1.0;
            game.run(1);
        }
        // A description holds the last position and velocity that were uploaded.
        let world = game.simulation().world();
        let body = world.description(world.ids().next().unwrap()).unwrap();
        assert_eq!((body.get_position(), body.get_velocity()), (vec2(0.0, 3.0), vec2(1.0, 2.0)));
        assert_near!(game.velocity(ball), vec2(1.0, 2.0 - 10.0 * DT * (8 - game.lag()) as f32), 1e-4);
    }

    fn a_late_result_leaves_newer_writes(game) {
        let ball = game.spawn((ball(), Velocity::new(64.0, 0.0)));
        game.run(3);
        game.entity(ball).insert((at(-50.0, 0.0), Velocity::new(0.0, 64.0)));
        for step in 1..=3 {
            game.run(1);
            assert_near!(game.translation(ball), vec2(-50.0, (step - game.lag()) as f32), 1e-4);
            assert_eq!(game.velocity(ball), vec2(0.0, 64.0));
        }
    }

    fn writing_the_value_that_is_shown_counts(game) {
        game.app.insert_resource(Gravity(vec2(0.0, -64.0)));
        let ball = game.spawn(ball());
        for _ in 0..5 {
            game.edit::<Velocity>(ball).set(Vec2::ZERO);
            game.run(1);
            assert_near!(game.velocity(ball), vec2(0.0, game.lag() as f32 - 1.0), 1e-4);
        }
    }

    fn a_write_in_the_middle_of_the_step_stands(game) {
        let ball = game.spawn((ball(), Velocity::new(64.0, 0.0)));
        game.run(3);
        let write = |mut ball: Single<(&mut Transform, &mut Velocity)>| {
            (*ball.0, *ball.1) = (at(9.0, 9.0), Velocity::default());
        };
        let write = write.run_if(run_once).after(PhysicsSystems::Step).before(PhysicsSystems::WriteBack);
        game.app.add_systems(FixedUpdate, write);
        for _ in 0..3 {
            game.run(1);
            assert_eq!((game.translation(ball), game.velocity(ball)), (vec2(9.0, 9.0), Vec2::ZERO));
        }
    }

    fn steering_along_x_leaves_the_fall_alone(game) {
        game.app.insert_resource(Gravity(vec2(0.0, -64.0)));
        let ball = game.spawn(ball());
        for _ in 0..10 + game.lag() {
            game.edit::<Velocity>(ball).set_x(3.0);
            game.run(1);
        }
        assert_near!(game.velocity(ball), vec2(3.0, -10.0), 1e-3);
    }

    fn a_copied_velocity_is_uploaded(game) {
        let (leader, follower) = (game.spawn((ball(), Velocity::new(2.0, 1.0))), game.spawn((ball(), at(0.0, 9.0))));
        game.run(3);
        *game.edit::<Velocity>(follower) = *game.get::<Velocity>(leader);
        game.run(3);
        assert_eq!(game.velocity(follower), vec2(2.0, 1.0));
    }

    fn an_impulse_acts_once_and_a_force_goes_on(game) {
        let body = (RigidBody::dynamic().mass(2.0), Collider::circle(0.5));
        let ball = game.spawn((body, Velocity::new(1.0, 0.0), Impulse(vec2(6.0, 0.0)), Force(vec2(0.0, 128.0))));
        game.see(5);
        assert_near!(game.velocity(ball), vec2(4.0, 5.0), 1e-3);
        assert_eq!(game.get::<Impulse>(ball).0, Vec2::ZERO);
    }

    fn still_bodies_are_not_marked_as_changed(game) {
        game.app.insert_resource(Interpolation::Linear);
        game.spawn(ground());
        game.spawn((ball(), at(0.0, 5.0)));
        game.run(3);
        type Touched = Or<(Changed<Transform>, Changed<Position>, Changed<Velocity>)>;
        let count = game.app.register_system(|touched: Query<(), Touched>| touched.iter().count());
        assert_eq!(game.app.world_mut().run_system(count).unwrap(), 2);
        game.run(3);
        assert_eq!(game.app.world_mut().run_system(count).unwrap(), 0);
    }
}

#[test]
fn each_backend_has_its_default_latency() {
    for (backend, latency) in [(Backend::Cpu, Latency::Zero), (Backend::Gpu, Latency::OneStep)] {
        let game = Game::new(ShinglePlugin::default().backend(backend));
        assert_eq!((game.simulation().world().backend(), game.simulation().latency()), (backend, latency));
    }
}

#[test]
fn a_given_device_is_the_one_that_steps() {
    let (device, queue) = open_device(Default::default());
    let game = Game::new(ShinglePlugin::default().device(device.clone(), queue));
    assert_eq!(bevy_shingle::shingle::interop::device(game.simulation().world()).unwrap().device(), &device);
}

#[test]
fn a_device_can_be_handed_over_at_startup() {
    let (device, queue) = open_device(Default::default());
    let shared = device.clone();
    let share =
        move |mut commands: Commands| commands.insert_resource(PhysicsDevice::new(shared.clone(), queue.clone()));
    let mut app = App::new();
    app.insert_resource(Gravity(Vec2::ZERO));
    app.add_plugins(ShinglePlugin::default()).add_systems(PreStartup, share.before(PhysicsSystems::Start)).update();
    let ball = app.world_mut().spawn((ball(), Velocity::new(64.0, 0.0))).id();
    (0..3).for_each(|_| app.world_mut().run_schedule(FixedUpdate));
    assert_near!(**app.world().get::<Position>(ball).unwrap(), vec2(2.0, 0.0), 1e-4);
    let world = app.world().resource::<Simulation>().world();
    assert_eq!(bevy_shingle::shingle::interop::device(world).unwrap().device(), &device);
}
