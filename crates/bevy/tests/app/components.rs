//! Adding, changing and removing components, and asking where things are.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::system::RunSystemOnce;

use crate::game::*;

on_both_backends! {
    fn a_body_freezes_and_goes_on(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.see(3);
        game.entity(ball).insert(RigidBody::fixed().mass(0.0));
        game.run(4);
        assert_near!(game.translation(ball), xy(3.0, 0.0), 1e-4);
        game.entity(ball).insert(RigidBody::dynamic().density(2.0));
        game.see(2);
        assert_near!(game.translation(ball), xy(5.0, 0.0), 1e-4);
        assert!(game.take::<PhysicsError>().is_empty());
    }

    fn layers_hold_until_they_are_removed(game) {
        game.spawn((ground(), Layers::new(2, 2)));
        let ball = game.spawn((ball(), at(0.0, 1.0), moving(0.0, -16.0)));
        game.see(16);
        assert_near!(game.position(ball), xy(0.0, -3.0), 1e-3);
        game.entity(ball).insert((Layers::new(2, 2), moving(0.0, 16.0)));
        game.see(16);
        assert_near!(game.position(ball), xy(0.0, -1.5), 0.02);
        game.entity(ball).remove::<Layers>().insert(moving(0.0, 16.0));
        game.see(16);
        assert_near!(game.position(ball), xy(0.0, 2.5), 0.02);
    }

    fn a_changed_collider_bounces_at_its_new_size(game) {
        game.spawn(ground());
        let ball = game.spawn((ball(), at(0.0, 3.0), moving(0.0, -16.0)));
        game.run(1);
        *game.edit::<Collider>(ball) = round(2.0).restitution(1.0);
        game.see(7);
        assert_near!(game.position(ball), xy(0.0, 3.0), 0.05);
        assert_near!(game.velocity(ball), xy(0.0, 16.0), 0.05);
    }

    fn bodies_follow_the_life_of_their_colliders(game) {
        let ball = game.spawn((ball(), moving(64.0, 0.0)));
        game.spawn(at(0.0, 0.0));
        let count = |game: &mut Game| {
            game.run(2);
            game.simulation().world().len()
        };
        assert_eq!(count(game), 1);
        game.entity(ball).insert(Disabled);
        assert_eq!(count(game), 0);
        game.entity(ball).remove::<Disabled>();
        assert_eq!((count(game), game.velocity(ball)), (1, xy(64.0, 0.0)));
        let twin = game.entity(ball).clone_and_spawn();
        game.entity(twin).insert(at(0.0, 9.0));
        assert_eq!(count(game), 2);
        game.entity(ball).remove::<Collider>();
        assert_eq!(count(game), 1);
        game.entity(twin).despawn();
        assert_eq!(count(game), 0);
        assert!(game.take::<PhysicsError>().is_empty());
    }

    fn queries_name_entities(game) {
        let (near, far) = (game.spawn((ball(), at(3.0, 0.0))), game.spawn((ball(), at(6.0, 0.0))));
        let bodiless = game.spawn((round(0.5), at(1.0, 0.0)));
        game.run(1);
        let ask = |mut space: SpatialQuery| {
            let (ray, region) = (Ray::new(Vector::ZERO, Vector::X, 10.0), Region::point(xy(1.0, 0.0)));
            assert!(space.cast_ray(Ray::new(Vector::NAN, Vector::X, 1.0)).is_err());
            let hit = space.cast_ray(ray).unwrap().unwrap();
            assert_eq!(space.overlap(region).unwrap(), []);
            (hit.entity, hit.point, space.overlap(region.with_sensors()).unwrap())
        };
        assert_eq!(game.app.world_mut().run_system_once(ask).unwrap(), (near, xy(2.5, 0.0), vec![bodiless]));
        game.entity(near).despawn();
        assert_eq!(game.app.world_mut().run_system_once(ask).unwrap().0, far);
    }
}

#[test]
fn a_dynamic_body_becomes_a_static_surface_and_comes_back() {
    let game = &mut Game::new(ShinglePlugin::default().backend(bevy_shingle::shingle::Backend::Cpu));
    let (changing, falling) = (game.spawn(ball()), game.spawn((ball(), at(3.0, 1.0))));
    game.see(1);
    game.entity(changing).insert((RigidBody::fixed(), sheet()));
    game.entity(falling).insert(moving(0.0, -8.0));
    game.see(12);
    assert_near!(game.position(falling), xy(3.0, 0.5), 0.02);
    game.entity(changing).insert((ball(), moving(0.0, -64.0)));
    game.see(2);
    assert_near!(game.position(changing), xy(0.0, -2.0), 1e-4);
    assert!(game.take::<PhysicsError>().is_empty());
}
