//! Polygons, chains and characters.

use bevy_shingle::shingle::Shape;
use bevy_shingle::shingle::glam::{Vec2, vec2};

use crate::game::*;

fn level(game: &mut Game) -> Entity {
    game.app.insert_resource(Gravity(vec2(0.0, -9.8)));
    let points = [vec2(-9.0, 0.0), vec2(0.0, 0.0), vec2(4.0, 2.0), vec2(4.0, 9.0)];
    game.spawn((RigidBody::fixed(), Collider::new(Shape::chain(&points).unwrap())))
}

on_both_backends! {
    with bevy_shingle::shingle::Settings::default().rotation(true);

    fn a_polygon_rests_with_its_origin_at_its_entity(game) {
        level(game);
        let wedge = Shape::polygon(&[Vec2::ZERO, vec2(2.0, 0.0), vec2(0.0, 1.0)]).unwrap();
        let body = game.spawn((RigidBody::dynamic(), Collider::new(wedge), at(-5.0, 0.5)));
        game.see(90);
        assert_near!(game.position(body), vec2(-5.0, 0.0), 0.01);
    }

    fn a_character_climbs_to_a_wall_while_a_refused_one_is_reported_once(game) {
        let level = level(game);
        let walker = game.spawn((CharacterController::default(), Collider::circle(0.3), at(-1.0, 0.3)));
        game.spawn((CharacterController::default(), RigidBody::dynamic(), Collider::circle(0.3), at(-6.0, 0.3)));
        for _ in 0..120 {
            game.edit::<CharacterController>(walker).velocity = vec2(4.0, -1.0);
            game.run(1);
            assert_eq!(game.get::<Footing>(walker).ground, Some(level));
        }
        assert_eq!(game.get::<Footing>(walker).blocked_by[0].0, level);
        assert_near!(game.position(walker), vec2(3.7, 2.19), 0.02);
        assert_eq!(game.take::<PhysicsError>().len(), 1);
    }
}
