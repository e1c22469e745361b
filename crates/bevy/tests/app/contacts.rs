//! Contacts' points and forces, the loads on walls, and warnings about weights.

use bevy_ecs::entity_disabling::Disabled;

use crate::game::*;

/// Of a box's edge that runs along z.
const POINTS_AN_EDGE: usize = bevy_shingle::shingle::DIMENSIONS - 1;

/// The ground, and a box of mass 3 that friction holds against a slanting gravity.
fn crate_on_ground(game: &mut Game) -> (Entity, Entity) {
    game.app.insert_resource(Gravity(xy(2.0, -10.0)));
    let ground = game.spawn(ground());
    game.entity(ground).insert(block(100.0, 1.0).friction(1.0));
    let resting = game.spawn((RigidBody::dynamic().mass(3.0), block(2.0, 1.0).friction(1.0), at(3.0, 0.5)));
    (ground, resting)
}

on_both_backends! {
    with bevy_shingle::shingle::Settings::default().rotation(true);

    fn each_side_of_a_contact_has_its_points_and_the_whole_force(game) {
        let (ground, resting) = crate_on_ground(game);
        game.entity(ground).insert(Contacts::default());
        game.entity(resting).insert(Contacts::default());
        game.see(30);
        for (entity, other, sign) in [(resting, ground, 1.0), (ground, resting, -1.0)] {
            let [contact] = &game.get::<Contacts>(entity)[..] else { panic!("one contact was expected") };
            assert_eq!((contact.other, contact.points.len()), (other, 2 * POINTS_AN_EDGE));
            assert_near!(contact.normal, sign * Vector::Y, 1e-3);
            assert_near!(contact.force, sign * xy(-6.0, 30.0), 0.1);
            for point in &contact.points {
                let (x, load) = if point.position.x < 3.0 { (2.0, 13.5) } else { (4.0, 16.5) };
                assert_near!(xy(point.position.x, point.position.y), xy(x, 0.0), 0.02);
                assert!((sign * point.force.y * POINTS_AN_EDGE as f32 - load).abs() < 0.1, "{point:?}");
            }
        }
    }

    fn a_wall_has_a_load_until_its_burden_goes(game) {
        let (ground, resting) = crate_on_ground(game);
        game.run(30);
        game.entity(ground).insert((Load::default(), Contacts::default()));
        game.entity(resting).insert((Load::default(), Contacts::default()));
        game.see(1);
        let Load { force, torque, .. } = *game.get(ground);
        assert_near!(force, xy(6.0, -30.0), 0.1);
        assert!((about_z(torque) + 96.0).abs() < 0.5, "{torque}");
        assert_eq!(*game.get::<Load>(resting), Load::default());

        game.entity(resting).insert(Disabled);
        game.spawn((ball(), at(0.0, 9.0)));
        game.see(1);
        assert_eq!(*game.get::<Load>(ground), Load::default());
        assert!([ground, resting].iter().all(|&entity| game.get::<Contacts>(entity).is_empty()));
    }

    fn a_push_off_the_centre_also_turns_a_body(game) {
        let disc = (RigidBody::dynamic().mass(2.0).inertia(4.0), round(1.0));
        let struck = game.spawn((disc, Impulse::at(xy(4.0, 0.0), Vector::NEG_Y)));
        let pushed = game.spawn((disc, at(0.0, 5.0), Force::at(xy(64.0, 0.0), Vector::Y)));
        game.see(4);
        assert_near!(xy(game.velocity(struck).x, game.omega(struck)), xy(2.0, 1.0), 1e-4);
        assert_near!(xy(game.velocity(pushed).x, game.omega(pushed)), xy(2.0, -1.0), 1e-4);
    }

    fn a_warning_names_entities(game) {
        let (first, second) = (game.spawn(ball()), game.spawn((ball(), at(2.0, 0.0))));
        game.spawn(Link::spring(first, second, 2.0, 5000.0, 0.0));
        game.run(1);
        let [warning] = &game.simulation().warnings()[..] else { panic!("one warning was expected") };
        assert!(warning.contains(&format!("from entity {first} to entity {second} is too stiff")), "{warning}");
    }
}
