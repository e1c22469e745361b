//! Who writes `Transform` and `Velocity`, and whose write stands.

use crate::game::*;

on_both_backends! {
    fn results_are_exactly_as_late_as_stated(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        for step in 1..=5 {
            game.run(1);
            assert_near!(game.position(ball), xy((step - game.lag()) as f32, 0.0), 1e-4);
        }
    }

    fn a_late_result_leaves_newer_writes(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.run(3);
        game.entity(ball).insert((at(-50.0, 0.0), moving(0.0, 64.0)));
        for step in 1..=3 {
            game.run(1);
            assert_near!(game.translation(ball), xy(-50.0, (step - game.lag()) as f32), 1e-4);
            assert_eq!(game.velocity(ball), xy(0.0, 64.0));
        }
    }

    fn writing_the_value_that_is_shown_counts(game) {
        game.app.insert_resource(Gravity(xy(0.0, -64.0)));
        let ball = game.spawn(ball());
        for _ in 0..5 {
            game.edit::<Velocity>(ball).set(Vector::ZERO);
            game.run(1);
            assert_near!(game.velocity(ball), xy(0.0, game.lag() as f32 - 1.0), 1e-4);
        }
    }

    fn a_write_in_the_middle_of_the_step_stands(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.run(3);
        let write = |mut ball: Single<(&mut Transform, &mut Velocity)>| {
            (*ball.0, *ball.1) = (at(9.0, 9.0), Velocity::default());
        };
        let write = write.run_if(run_once).after(PhysicsSystems::Step).before(PhysicsSystems::WriteBack);
        game.app.add_systems(FixedUpdate, write);
        for _ in 0..3 {
            game.run(1);
            assert_eq!((game.translation(ball), game.velocity(ball)), (xy(9.0, 9.0), Vector::ZERO));
        }
    }

    fn steering_along_x_leaves_the_fall_alone(game) {
        game.app.insert_resource(Gravity(xy(0.0, -64.0)));
        let ball = game.spawn(ball());
        for _ in 0..10 + game.lag() {
            game.edit::<Velocity>(ball).set_x(3.0);
            game.run(1);
        }
        assert_near!(game.velocity(ball), xy(3.0, -10.0), 1e-3);
    }

    fn a_copied_velocity_is_uploaded(game) {
        let (leader, follower) = (game.spawn((ball(), moving(2.0, 1.0))), game.spawn((ball(), at(0.0, 9.0))));
        game.run(3);
        *game.edit::<Velocity>(follower) = *game.get::<Velocity>(leader);
        game.run(3);
        assert_eq!(game.velocity(follower), xy(2.0, 1.0));
    }

    fn an_impulse_acts_once_and_a_force_goes_on(game) {
        let body = (RigidBody::dynamic().mass(2.0), round(0.5));
        let ball = game.spawn((body, moving(1.0, 0.0), Impulse(xy(6.0, 0.0)), Force(xy(0.0, 128.0))));
        game.see(5);
        assert_near!(game.velocity(ball), xy(4.0, 5.0), 1e-3);
        assert_eq!(game.get::<Impulse>(ball).0, Vector::ZERO);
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
