//! A seeded game that does everything at once, checked by what its messages said.

use std::collections::HashSet;

use bevy_ecs::entity_disabling::Disabled;
use oorandom::Rand32;

use crate::game::*;

fn meddle(game: &mut Game, random: &mut Rand32, entities: &mut Vec<Entity>) {
    let place = at(4.0 * random.rand_float(), 4.0 * random.rand_float());
    let (action, index) = (random.rand_range(0..14), random.rand_range(0..entities.len().max(1) as u32) as usize);
    if action < 3 || entities.is_empty() {
        return entities.push(game.spawn((ball(), ContactEvents, place)));
    }
    if action >= 12 {
        return game.entity(entities.swap_remove(index)).despawn();
    }
    let mut entity = game.entity(entities[index]);
    match action {
        3 => entity.insert(place),
        4 => entity.insert(moving(place.translation.x - 2.0, place.translation.y - 2.0)),
        5 => entity.insert(Sensor),
        6 => entity.remove::<Sensor>(),
        7 => entity.remove::<RigidBody>(),
        8 => entity.insert([RigidBody::fixed(), RigidBody::kinematic(), RigidBody::dynamic()][index % 3]),
        9 => entity.insert(Disabled),
        _ => entity.remove::<Disabled>(),
    };
}

type Pairs = HashSet<(Entity, Entity)>;

/// Checks one step's events against the pairs that were open before it.
fn account(open: &mut Pairs, began: Vec<(Entity, Entity)>, ended: Vec<(Entity, Entity)>) {
    let passed_through: Vec<_> = ended.into_iter().filter(|pair| !open.remove(pair)).collect();
    assert!(began.into_iter().all(|pair| open.insert(pair)), "a pair began twice");
    assert!(passed_through.iter().all(|pair| open.remove(pair)), "a pair ended that had not begun");
}

on_both_backends! {
    fn every_start_has_one_stop_and_occupants_agree(game) {
        let (mut random, mut entities) = (Rand32::new(7), Vec::new());
        let (mut touching, mut inside, mut most) = (Pairs::new(), Pairs::new(), (0, 0));
        let unordered = |a: Entity, b: Entity| (a.min(b), a.max(b));
        for frame in 0..124 {
            match frame {
                ..100 => (0..4).for_each(|_| meddle(game, &mut random, &mut entities)),
                120 => entities.drain(..).for_each(|entity| game.entity(entity).despawn()),
                _ => {}
            }
            game.run(1);
            let started = game.take::<ContactStarted>().iter().map(|event| unordered(event.entity, event.other)).collect();
            let stopped = game.take::<ContactStopped>().iter().map(|event| unordered(event.entity, event.other)).collect();
            account(&mut touching, started, stopped);
            let entered = game.take::<SensorEntered>().iter().map(|event| (event.sensor, event.other)).collect();
            let left = game.take::<SensorLeft>().iter().map(|event| (event.sensor, event.other)).collect();
            account(&mut inside, entered, left);
            most = (most.0.max(touching.len()), most.1.max(inside.len()));
            if frame > 102 {
                let listed = |&sensor: &Entity| {
                    let occupants = game.app.world().get::<Occupants>(sensor).map_or(&[][..], |occupants| occupants);
                    occupants.iter().map(move |&other| (sensor, other))
                };
                assert!(frame >= 120 || entities.iter().flat_map(listed).collect::<Pairs>() == inside);
            }
        }
        assert!(most.0 > 5 && most.1 > 5, "too little happened: {most:?}");
        assert!(touching.is_empty() && inside.is_empty() && game.simulation().world().is_empty());
        assert!(game.take::<PhysicsError>().is_empty());
    }
}
