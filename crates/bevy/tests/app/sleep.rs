//! Bodies sleep unless the game disturbs them.

use bevy_shingle::shingle::glam::Quat;

use crate::game::*;

fn sleepers(game: &mut Game) -> Vec<Entity> {
    game.take::<Slept>().iter().map(|slept| slept.entity).collect()
}

on_both_backends! {
    with bevy_shingle::shingle::Settings::default().sleep(true);

    fn a_listener_reports_sleeping_and_waking(game) {
        let listener = game.spawn((ball(), ContactEvents));
        let restless = game.spawn((RigidBody::dynamic().stay_awake(), round(0.5), at(9.0, 0.0), ContactEvents));
        game.spawn((ball(), at(-9.0, 0.0)));
        game.entity(listener)
            .observe(|slept: On<Slept>, mut commands: Commands| _ = commands.entity(slept.entity).insert(Name::new("z")))
            .observe(|woke: On<Woke>, mut commands: Commands| _ = commands.entity(woke.entity).remove::<Name>());
        game.see(50);
        assert_eq!(sleepers(game), [listener]);
        assert!(game.entity(listener).contains::<Name>());
        game.edit::<Velocity>(listener).set_y(1.0);
        game.edit::<RigidBody>(restless).stay_awake = false;
        game.see(50);
        assert_eq!(game.take::<Woke>().iter().map(|woke| woke.entity).collect::<Vec<_>>(), [listener]);
        assert!(!game.entity(listener).contains::<Name>());
        assert_eq!(sleepers(game), [restless]);
    }

    fn the_plugins_own_writes_keep_nothing_awake(game) {
        game.app.insert_resource(Gravity(xy(0.0, -10.0))).insert_resource(Interpolation::Linear);
        let frame = std::time::Duration::from_secs_f32(1.3 * DT);
        game.app.insert_resource(bevy_time::TimeUpdateStrategy::ManualDuration(frame));
        let level = game.spawn(at(0.0, 0.0));
        game.spawn((ground(), ChildOf(level)));
        let turned = game.spawn(at(5.0, 0.0).with_rotation(Quat::from_rotation_z(0.3)));
        let root = game.spawn((ball(), at(0.0, 0.6), ContactEvents, Force::default(), Impulse::default()));
        let child = game.spawn((ball(), at(0.0, 0.7), ContactEvents, ChildOf(turned)));
        let carrier = game.spawn((ball(), at(-5.0, 0.6), ContactEvents));
        game.spawn((round(0.2), at(0.0, -0.5), ChildOf(carrier)));
        let lamp = game.spawn((ball(), at(20.0, 5.0), ContactEvents));
        let link = game.spawn(Link::rod(lamp, xy(20.0, 7.0), 2.0));
        for _ in 0..100 {
            game.edit::<Collider>(root).set_changed();
            #[cfg(dim2)]
            game.edit::<Transform>(root).rotate_z(0.1);
            game.edit::<Link>(link).set_changed();
            game.run(1);
        }
        let slept = sleepers(game);
        assert_eq!([root, child, carrier, lamp].map(|entity| slept.contains(&entity)), [true; 4]);
        assert_eq!(game.take::<Woke>(), []);
        game.entity(link).despawn();
        game.see(20);
        assert!(game.position(lamp).y < 4.7);
    }
}
