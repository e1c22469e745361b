//! Bad values are named once, and stop nothing else.

use bevy_time::{Fixed, Time};

use crate::game::*;

#[track_caller]
pub fn assert_refused(game: &mut Game, entity: Option<Entity>, words: &str) {
    game.run(3);
    let errors = game.take::<PhysicsError>();
    let [error] = &errors[..] else { panic!("not one error: {errors:?}") };
    let text = error.to_string();
    assert_eq!(error.entity(), entity);
    assert!(text.contains(words) && entity.is_none_or(|entity| text.contains(&entity.to_string())), "{text}");
}

on_both_backends! {
    fn a_bad_spawn_waits_until_it_is_mended(game) {
        let bad = game.spawn((RigidBody::dynamic(), round(-1.0), at(f32::NAN, 9.0), moving(1.0, 0.0)));
        let good = game.spawn((ball(), moving(1.0, 0.0)));
        assert_refused(game, Some(bad), "radius is -1");
        assert!(game.position(good).x > 0.0);
        game.entity(bad).insert(round(1.0));
        assert_refused(game, Some(bad), "x is NaN");
        game.edit::<Transform>(bad).translation.x = 0.0;
        game.see(2);
        assert_near!(game.position(bad), xy(2.0 * DT, 9.0), 1e-5);
    }

    fn a_bad_change_leaves_the_body_as_it_was(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.see(1);
        game.edit::<Velocity>(ball).set(xy(f32::NAN, 5.0));
        assert_refused(game, Some(ball), "vx is NaN");
        game.edit::<Transform>(ball).translation.y = f32::INFINITY;
        assert_refused(game, Some(ball), "y is inf");
        game.entity(ball).insert(RigidBody::dynamic().damping(5.0).mass(-1.0));
        assert_refused(game, Some(ball), "mass is -1");
        game.entity(ball).insert(Force(Vector::NAN));
        assert_refused(game, Some(ball), "force");
        game.entity(ball).insert(Impulse(Vector::NAN));
        assert_refused(game, Some(ball), "impulse");
        game.app.insert_resource(Gravity(Vector::NAN));
        assert_refused(game, None, "gravity");
        assert_near!(game.translation(ball), xy(19.0, 0.0), 1e-3);
        assert_eq!(game.velocity(ball), xy(64.0, 0.0));
    }

    fn a_bad_place_for_a_static_is_reported_once(game) {
        let parent = game.spawn(at(0.0, 0.0));
        let wall = game.spawn((ground(), ChildOf(parent)));
        game.run(1);
        game.edit::<Transform>(parent).translation.x = 1e20;
        assert_refused(game, Some(wall), "x is 1e20");
        assert_eq!(game.position(wall), xy(0.0, -0.5));
    }

    fn a_step_that_is_too_long_is_not_taken(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.run(2);
        game.app.world_mut().resource_mut::<Time<bevy_time::Virtual>>().set_max_delta(std::time::Duration::MAX);
        game.app.world_mut().resource_mut::<Time<Fixed>>().set_timestep_seconds(1000.0);
        assert_refused(game, None, "dt is 1000");
        game.app.world_mut().resource_mut::<Time<Fixed>>().set_timestep_hz(64.0);
        game.see(1);
        assert_near!(game.position(ball), xy(3.0, 0.0), 1e-4);
    }
}
