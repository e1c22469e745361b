//! Bodies and colliders that have parents.

use bevy_shingle::shingle::glam::{Quat, Vec3};

use crate::game::*;

fn drawn_at(game: &Game, entity: Entity) -> Vector {
    vector_of(game.get::<GlobalTransform>(entity).translation())
}

on_both_backends! {
    fn a_child_moves_in_the_world_whatever_its_ancestors_do(game) {
        let turned = at(10.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
        let level = game.spawn(turned.with_scale(Vec3::splat(2.0)));
        let parent = game.spawn((ball(), ChildOf(level), at(1.0, 0.0), moving(64.0, 0.0)));
        let child = game.spawn((ball(), ChildOf(parent), at(2.0, 0.0), moving(-64.0, 0.0)));
        let leaf = game.spawn((ball(), ChildOf(child), Transform::from_xyz(2.0, 0.0, 3.0)));
        game.see(2);
        game.edit::<Transform>(level).translation.y += 30.0;
        game.run(2);
        for (entity, expected) in [(parent, xy(14.0, 2.0)), (child, xy(6.0, 6.0)), (leaf, vector_of(Vec3::new(10.0, 10.0, 6.0)))] {
            assert_near!(game.position(entity), expected, 1e-3);
            assert_near!(drawn_at(game, entity), expected, 1e-3);
        }
        assert_eq!(game.get::<Transform>(leaf).translation.z, 3.0);
    }

    fn statics_and_bodiless_colliders_follow_their_parents(game) {
        let holder = game.spawn(at(5.0, 0.0));
        let wall = game.spawn((RigidBody::fixed(), block(1.0, 1.0), ChildOf(holder), at(0.0, 9.0)));
        let player = game.spawn((ball(), at(0.0, 20.0), moving(64.0, 0.0)));
        let sword = game.spawn((round(0.2), ChildOf(player), at(1.0, 0.0)));
        game.see(2);
        game.edit::<Transform>(holder).translation.x = -5.0;
        game.run(1);
        assert_eq!((game.position(wall), game.translation(wall)), (xy(-5.0, 9.0), xy(0.0, 9.0)));
        assert_near!(game.position(sword), xy(3.0, 20.0), 1e-4);
    }

    fn a_new_parent_or_local_position_is_a_teleport(game) {
        let (parent, ball) = (game.spawn(at(10.0, 0.0)), game.spawn((ball(), at(1.0, 0.0))));
        game.run(2);
        game.entity(ball).insert(ChildOf(parent));
        game.run(2);
        assert_eq!(game.position(ball), xy(11.0, 0.0));
        game.edit::<Transform>(ball).translation.y = 4.0;
        game.run(2);
        assert_eq!(game.position(ball), xy(11.0, 4.0));
        game.entity(ball).remove::<ChildOf>();
        game.run(2);
        assert_eq!(game.position(ball), xy(1.0, 4.0));
    }

    fn a_parent_scaled_to_nothing_makes_no_nan(game) {
        let parent = game.spawn(at(0.0, 0.0).with_scale(Vec3::ZERO));
        let ball = game.spawn((ball(), ChildOf(parent), moving(64.0, 0.0)));
        game.see(2);
        assert_eq!(game.translation(ball), Vector::ZERO);
        game.edit::<Transform>(parent).scale = Vec3::ONE;
        game.run(1);
        assert_near!(game.translation(ball), xy(3.0, 0.0), 1e-4);
    }
}
