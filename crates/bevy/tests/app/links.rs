//! Links follow their components and their bodies.

use bevy_ecs::entity_disabling::Disabled;
use bevy_shingle::LinkEnd;

use crate::game::*;
use crate::refusals::assert_refused;

fn links(game: &Game) -> usize {
    game.simulation().world().links().count()
}

/// A ball that weighs 10, and its rod.
fn hang(game: &mut Game) -> (Entity, Entity) {
    game.app.insert_resource(Gravity(xy(0.0, -10.0)));
    let ball = game.spawn((ball(), at(0.0, -2.0)));
    (ball, game.spawn(Link::rod(ball, Vector::ZERO, 2.0)))
}

on_both_backends! {
    fn a_link_waits_for_its_bodies_and_survives_new_ones(game) {
        game.app.insert_resource(Gravity(xy(0.0, -10.0)));
        let (ball, peg) = (game.spawn(at(0.0, -2.0)), game.spawn((RigidBody::fixed(), round(0.1))));
        let link = game.spawn(Link::rope(ball, peg, 2.0));
        game.see(2);
        assert!(!game.get::<LinkState>(link).is_attached());
        game.entity(ball).insert(crate::game::ball());
        game.see(20);
        game.entity(peg).insert(Sensor);
        game.see(20);
        assert_near!(game.position(ball), xy(0.0, -2.0), 0.02);
        let state = game.get::<LinkState>(link);
        assert!(state.is_attached() && (state.force() - 10.0).abs() < 0.2, "{state:?}");
        game.entity(peg).despawn();
        game.see(20);
        assert!(game.position(ball).y < -2.3);
        assert_eq!(game.get::<LinkState>(link), &LinkState::default());
        assert!(game.take::<PhysicsError>().is_empty());
    }

    fn a_link_that_changes_in_every_step_still_shows_its_force(game) {
        let (ball, link) = hang(game);
        for _ in 0..40 {
            game.edit::<Link>(link).length += 0.005;
            game.run(1);
        }
        assert!(game.get::<LinkState>(link).force() > 5.0);
        game.see(20);
        assert_near!(game.position(ball), xy(0.0, -2.2), 0.02);
        assert_eq!(links(game), 1);
    }

    fn a_break_is_sent_once_and_lasts_until_the_link_is_written(game) {
        let (ball, link) = hang(game);
        game.entity(link).observe(|broke: On<LinkBroke>, mut commands: Commands| {
            commands.entity(broke.link).insert(Name::new("snapped"));
        });
        game.edit::<Link>(link).break_force = Some(50.0);
        game.see(5);
        assert!(!game.get::<LinkState>(link).is_broken());
        game.entity(ball).insert(Impulse(xy(0.0, -20.0)));
        game.run(1);
        // With late results, the body is replaced before the break is known.
        game.entity(ball).insert(Sensor);
        game.see(5);
        assert_eq!(game.take::<LinkBroke>().iter().map(|broke| broke.link).collect::<Vec<_>>(), [link]);
        assert_eq!(game.get::<Name>(link).as_str(), "snapped");
        let state = game.get::<LinkState>(link);
        assert_eq!((state.is_broken(), state.is_attached(), state.force(), links(game)), (true, false, 0.0, 0));
        game.entity(ball).insert((at(0.0, -2.0), Velocity::default()));
        game.edit::<Link>(link).set_changed();
        game.see(10);
        assert!(!game.get::<LinkState>(link).is_broken());
        assert_near!(game.position(ball), xy(0.0, -2.0), 0.02);
    }

    fn a_bad_link_is_reported_once_and_the_last_good_one_holds(game) {
        let (ball, link) = hang(game);
        let nobody = game.spawn(());
        let bad = game.spawn(Link::rod(nobody, nobody, 1.0));
        assert_refused(game, Some(bad), "the same body");
        game.edit::<Link>(link).length = f32::NAN;
        assert_refused(game, Some(link), "length is NaN");
        game.entity(ball).insert(Sensor);
        game.see(20);
        assert_near!(game.position(ball), xy(0.0, -2.0), 0.02);
        assert!(game.take::<PhysicsError>().is_empty());
    }

    fn random_changes_leave_exactly_the_links_whose_parts_are_there(game) {
        let mut random = oorandom::Rand32::new(8);
        let mut balls: Vec<_> = (0..5).map(|index| game.spawn((ball(), at(2.0 * index as f32, 0.0)))).collect();
        let mut ropes: Vec<_> = (0..5).map(|_| game.spawn(())).collect();
        let mut most = 0;
        for _ in 0..80 {
            for _ in 0..3 {
                let [i, j] = [(); 2].map(|()| random.rand_range(0..5) as usize);
                match random.rand_range(0..12) {
                    0 => {
                        game.entity(balls[i]).despawn();
                        balls[i] = game.spawn((ball(), at(2.0 * i as f32, 0.0)));
                    }
                    1 => {
                        game.entity(ropes[i]).despawn();
                        ropes[i] = game.spawn(());
                    }
                    2 => _ = game.entity(ropes[i]).remove::<Link>(),
                    3 => _ = game.entity(balls[i]).insert(Sensor),
                    4 => _ = game.entity(balls[i]).remove::<Sensor>(),
                    5 => _ = game.entity([balls[i], ropes[i]][j % 2]).insert(Disabled),
                    6..=8 => {
                        game.entity(balls[i]).remove::<Disabled>();
                        game.entity(ropes[j]).remove::<Disabled>();
                    }
                    _ => _ = game.entity(ropes[i]).insert(Link::rope(balls[j], balls[(j + 1) % 5], 20.0)),
                }
            }
            game.run(1);
            let world = game.app.world();
            let there = |entity: Entity| world.get_entity(entity).is_ok_and(|entity| !entity.contains::<Disabled>());
            let ends_there = |link: &Link| there(link.a) && matches!(link.b, LinkEnd::Entity(b) if there(b));
            let holds = |rope: Entity| there(rope) && world.get(rope).is_some_and(ends_there);
            for &rope in &ropes {
                assert_eq!(world.get(rope).is_some_and(LinkState::is_attached), holds(rope));
            }
            assert_eq!(links(game), ropes.iter().filter(|&&rope| holds(rope)).count());
            most = most.max(links(game));
        }
        assert!(most >= 3 && game.take::<PhysicsError>().is_empty());
    }
}
