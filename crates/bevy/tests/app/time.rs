//! The fixed step, and frames between steps.

use std::time::Duration;

use bevy_time::{Fixed, Time, TimeUpdateStrategy};

use crate::game::*;

pub fn take_four_frames_a_step(game: &mut Game) {
    let frame = TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / 256);
    game.app.insert_resource(frame).insert_resource(Interpolation::Linear);
}

on_both_backends! {
    fn the_step_follows_fixed_time(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.run(2);
        game.app.world_mut().resource_mut::<Time<Fixed>>().set_timestep_hz(16.0);
        game.see(3);
        assert_near!(game.position(ball), xy(2.0 + 3.0 * 4.0, 0.0), 1e-3);
    }

    fn frames_between_steps_are_smooth_unless_that_is_off(game) {
        take_four_frames_a_step(game);
        let smooth = game.spawn((ball(), moving(64.0, 0.0)));
        let exact = game.spawn((ball(), at(0.0, 5.0), moving(64.0, 0.0), NoInterpolation));
        let sees_the_truth = |bodies: Query<(&Transform, &Position)>| {
            assert!(bodies.iter().all(|(transform, position)| transform.translation.x == position.x));
        };
        game.app.add_systems(FixedUpdate, sees_the_truth.before(PhysicsSystems::Upload));
        game.run(8 + 4 * game.lag());
        for frame in 1..=9 {
            game.run(1);
            assert_near!(game.translation(smooth), xy(1.0 + 0.25 * frame as f32, 0.0), 1e-4);
            assert_near!(game.position(smooth), xy((2 + frame / 4) as f32, 0.0), 1e-4);
            assert_eq!(game.translation(exact), game.position(exact));
        }
        game.app.insert_resource(Interpolation::Off);
        game.run(1);
        assert_eq!(game.translation(smooth), game.position(smooth));
    }

    fn a_teleport_between_steps_is_neither_undone_nor_smeared(game) {
        take_four_frames_a_step(game);
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.run(13);
        game.edit::<Transform>(ball).translation.x = 100.0;
        let mut last = 100.0;
        for _ in 0..12 {
            game.run(1);
            let x = game.translation(ball).x;
            assert!((last..last + 0.26).contains(&x), "from {last} to {x}");
            last = x;
        }
        assert!(last > 101.0);
    }
}
