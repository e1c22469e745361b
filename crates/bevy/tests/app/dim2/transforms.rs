//! The parts of a `Transform` that are the game's alone.

use bevy_shingle::shingle::glam::{Quat, vec3};

use crate::game::*;

on_both_backends! {
    fn a_ball_comes_to_rest_with_its_z_rotation_and_scale(game) {
        game.app.insert_resource(Gravity(xy(0.0, -9.8)));
        game.spawn(ground());
        let start = Transform::from_xyz(1.0, 1.0, 7.0).with_rotation(Quat::from_rotation_z(1.0)).with_scale(vec3(2.0, 3.0, 4.0));
        let ball = game.spawn((ball(), start));
        game.run(48);
        assert_near!(game.position(ball), xy(1.0, 0.5), 0.01);
        assert_eq!(*game.get::<Transform>(ball), start.with_translation(game.position(ball).extend(7.0)));
    }

    fn neither_the_write_back_nor_a_spin_is_an_edit(game) {
        game.app.insert_resource(Gravity(xy(0.0, -10.0))).insert_resource(Interpolation::Linear);
        let ball = game.spawn((ball(), at(0.0, 3.0), moving(1.0, 2.0)));
        for _ in 0..8 {
            game.edit::<Transform>(ball).rotate_z(0.1);
            game.edit::<Transform>(ball).translation.z += 1.0;
            game.run(1);
        }
        // A description holds the last position and velocity that were uploaded.
        let world = game.simulation().world();
        let body = world.description(world.ids().next().unwrap()).unwrap();
        assert_eq!((body.get_position(), body.get_velocity()), (xy(0.0, 3.0), xy(1.0, 2.0)));
        assert_near!(game.velocity(ball), xy(1.0, 2.0 - 10.0 * DT * (8 - game.lag()) as f32), 1e-4);
    }
}
