//! The GPU backend, with only spheres and static boxes, whose passes are quick to compile.

use bevy_shingle::shingle::Backend;
use bevy_shingle::shingle::glam::{Quat, Vec3, vec3};

use super::assert_turned;
use crate::game::*;

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    for latency in [Latency::OneStep, Latency::Zero] {
        let game = &mut Game::new(on_gpu().latency(latency));
        assert_eq!(game.simulation().world().backend(), Backend::Gpu);
        game.app.insert_resource(Gravity(xy(0.0, -9.8)));
        let ground = game.spawn((RigidBody::fixed(), block(100.0, 1.0).friction(1.0), at(0.0, -0.5)));
        let thrown = (RigidBody::dynamic(), round(0.5).friction(1.0), at(0.0, 0.5), Velocity::new(0.7, 0.0, 1.4));
        let ball = game.spawn((thrown, ContactEvents));
        game.see(16);
        let velocity = vec3(0.5, 0.0, 1.0);
        assert_near!(game.velocity(ball), velocity, 0.01);
        assert_near!(game.spin(ball), Vec3::Y.cross(velocity) / 0.5, 0.02);
        assert!(matches!(game.take()[..], [ContactStarted { entity, other, .. }] if [entity, other].contains(&ground)));

        let before = game.get::<Transform>(ball).rotation;
        game.run(8);
        let turn = Quat::from_scaled_axis(8.0 * DT * game.spin(ball));
        assert_turned(game.get::<Transform>(ball).rotation, turn * before, 1e-3);
    }
}
