//! Messages, observers and occupants.

use bevy_shingle::shingle::Settings;

use crate::game::*;

#[derive(Resource, Default)]
struct Seen(Vec<(&'static str, Entity)>);

fn sorted(mut pair: [Entity; 2]) -> [Entity; 2] {
    pair.sort();
    pair
}

fn resting_ball(game: &mut Game) -> (Entity, Entity) {
    game.app.insert_resource(Gravity(xy(0.0, -9.8))).init_resource::<Seen>();
    (game.spawn(ground()), game.spawn((ball(), ContactEvents, at(0.0, 0.5))))
}

on_both_backends! {
    fn a_contact_is_one_message_and_a_trigger_on_each_side(game) {
        let (ground, resting) = resting_ball(game);
        game.spawn((ball(), at(9.0, 0.5)));
        for (entity, normal) in [(resting, Vector::Y), (ground, Vector::NEG_Y)] {
            game.entity(entity).observe(move |started: On<ContactStarted>, mut seen: ResMut<Seen>| {
                assert_near!(started.normal, normal, 1e-3);
                seen.0.push(("started", started.other));
            });
        }
        game.see(5);
        let started = game.take::<ContactStarted>();
        assert_eq!((started.len(), game.take::<ContactActive>().len()), (1, 4));
        assert_eq!(sorted([started[0].entity, started[0].other]), sorted([ground, resting]));
        let seen = &game.app.world().resource::<Seen>().0;
        assert!(seen.len() == 2 && seen.contains(&("started", ground)) && seen.contains(&("started", resting)));
    }

    fn a_despawned_entity_is_named_in_its_stop_though_its_slot_is_reused(game) {
        let (ground, resting) = resting_ball(game);
        game.entity(ground).observe(|stop: On<ContactStopped>, mut seen: ResMut<Seen>| seen.0.push(("stopped", stop.other)));
        game.run(4);
        game.entity(resting).despawn();
        for place in 1..5 {
            game.spawn((ball(), at(2.0 * place as f32, 9.0)));
            game.run(1);
        }
        let stopped: Vec<_> = game.take::<ContactStopped>().iter().map(|stop| sorted([stop.entity, stop.other])).collect();
        assert_eq!(stopped, [sorted([ground, resting])]);
        assert_eq!(game.app.world().resource::<Seen>().0, [("stopped", resting)]);
    }

    fn an_observer_may_despawn_its_entity(game) {
        let (_, resting) = resting_ball(game);
        game.entity(resting).observe(|on: On<ContactStarted>, mut commands: Commands| commands.entity(on.entity).despawn());
        game.run(6);
        assert_eq!((game.take::<ContactStopped>().len(), game.simulation().world().len()), (1, 1));
    }

    fn a_sensor_lists_its_occupants(game) {
        let zone = game.spawn((RigidBody::fixed(), Sensor, block(4.0, 4.0)));
        game.spawn(ground());
        let ball = game.spawn((ball(), at(-5.0, 1.0), moving(64.0, 0.0)));
        game.see(5);
        assert_eq!(game.occupants(zone), [ball]);
        game.run(5);
        assert_eq!((game.occupants(zone), game.velocity(ball)), (&[][..], xy(64.0, 0.0)));
        assert!(matches!(game.take()[..], [SensorEntered { sensor, other, .. }] if (sensor, other) == (zone, ball)));
        assert!(matches!(game.take()[..], [SensorLeft { sensor, other, .. }] if (sensor, other) == (zone, ball)));
    }

    fn colliders_without_bodies_follow_and_see_each_other(game) {
        game.app.insert_resource(Gravity(xy(0.0, -9.8)));
        let (hand, button) = (game.spawn((round(0.5), at(9.0, 0.0))), game.spawn(block(1.0, 1.0)));
        let ball = game.spawn((RigidBody::dynamic().gravity_scale(0.0), round(0.5), at(9.2, 0.0)));
        game.see(2);
        assert_eq!((game.occupants(hand), game.position(ball)), (&[ball][..], xy(9.2, 0.0)));
        game.entity(hand).insert(at(0.3, 0.0));
        game.see(1);
        assert_eq!((game.occupants(hand), game.occupants(button)), (&[button][..], &[hand][..]));
        assert_eq!((game.translation(hand), game.position(hand)), (xy(0.3, 0.0), xy(0.3, 0.0)));
        game.entity(hand).despawn();
        game.see(1);
        assert_eq!(game.occupants(button), []);
    }

    fn an_entity_with_a_new_body_leaves_before_it_enters(game) {
        let spare = game.spawn((ball(), at(50.0, 0.0)));
        game.run(1);
        let (zone, thing) = (game.spawn(block(4.0, 4.0)), game.spawn(ball()));
        game.run(2);
        game.entity(spare).despawn();
        game.run(2);
        game.app.init_resource::<Seen>();
        game.entity(zone)
            .observe(|on: On<SensorEntered>, mut seen: ResMut<Seen>| seen.0.push(("entered", on.other)))
            .observe(|on: On<SensorLeft>, mut seen: ResMut<Seen>| seen.0.push(("left", on.other)));
        game.entity(thing).remove::<RigidBody>();
        game.see(2);
        assert_eq!(game.app.world().resource::<Seen>().0, [("left", thing), ("entered", thing)]);
        assert_eq!((game.occupants(zone), game.occupants(thing)), (&[thing][..], &[zone][..]));
    }
}

#[test]
fn a_hard_landing_is_a_hit() {
    let mut game = Game::new(on_gpu().settings(Settings::default().hit_speed(3.0)));
    game.spawn(ground());
    game.spawn((ball(), ContactEvents, at(2.0, 1.0), moving(0.0, -8.0)));
    game.run(10);
    let [hit] = game.take::<ContactHit>()[..] else { panic!("not one hit") };
    assert!((hit.speed - 8.0).abs() < 0.01);
    assert_near!(hit.point, xy(2.0, 0.0), 0.02);
}
