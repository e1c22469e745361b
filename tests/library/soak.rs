//! Random edits, steps and queries against the oracle. `SHINGLE_SOAK_STEPS` sets the length.

use std::collections::BTreeSet;

use shingle::{Backend, Body, BodyId, Edit, EventKind, Kind, Oscillation, Result, Settings, Shape, Snapshot, World};

use crate::dimension::*;
use crate::oracle;
use crate::queries::{check_rays, check_regions};
use crate::worlds::{Draw, builder, effort, world_with};

const REACH: f32 = 6.0;
const KINDS: [Kind; 5] = [Kind::Static, Kind::Kinematic, Kind::Dynamic, Kind::Dynamic, Kind::Dynamic];

type Pairs = BTreeSet<(BodyId, BodyId)>;

fn any_shape(draw: &mut Draw) -> Shape {
    let size = 0.05 * 40f32.powf(draw.between(0.0, 1.0));
    [Shape::ball(size), Shape::block(2.0 * size, draw.between(0.05, 3.0))][draw.below(2)]
}

pub fn any_body(draw: &mut Draw) -> Body {
    let (place, velocity) = (draw.vector(REACH), draw.vector(5.0));
    let body = Body::new(any_shape(draw)).placed(place).moving(velocity);
    let body = body.kind(KINDS[draw.below(5)]).restitution(draw.between(0.0, 1.0));
    [body.sensor(), body.senses_all()].get(draw.below(14)).copied().unwrap_or(body)
}

pub fn any_edit(draw: &mut Draw, body: &Body) -> Edit {
    match draw.below(15) {
        0 => Edit::Teleport(draw.vector(REACH)),
        1 => Edit::Velocity(draw.vector(300.0)),
        2 => Edit::Force(draw.vector(100.0)),
        3 => Edit::Impulse(draw.vector(10.0)),
        4 | 5 => Edit::Kind(KINDS[draw.below(5)]),
        6 => Edit::Shape(any_shape(draw)),
        7 => Edit::Mass(10f32.powf(draw.between(-1.0, 2.0))),
        8 => Edit::Layer(draw.below(4) as u32),
        9 => Edit::Mask(draw.below(4) as u32),
        10 => Edit::StaticFor(draw.below(4) as u32),
        11 => Edit::Friction(draw.between(0.0, 2.0)),
        12 => Edit::MaxSpeed(Some(draw.between(0.0, 20.0))),
        13 if body.get_kind() == Kind::Kinematic => Edit::Oscillation(Some(Oscillation::new(draw.vector(1.0), 2.0))),
        _ => Edit::Damping(draw.between(0.0, 3.0)),
    }
}

fn meddle(world: &mut World, draw: &mut Draw) -> Result<()> {
    let bodies = world.bodies()?;
    for (id, body) in bodies {
        if body.get_position().length() > 3.0 * REACH || draw.below(100) == 0 {
            world.remove(id)?;
        } else if draw.below(25) == 0 {
            world.edit(id, any_edit(draw, &body))?;
            world.edit(id, any_edit(draw, &body.fixed()))?;
        }
    }
    while world.len() < 50 {
        let id = world.add(any_body(draw))?;
        if draw.below(8) == 0 {
            world.remove(id)?;
        }
    }
    Ok(())
}

/// Applies the unread events to the open pairs, asserting that each comes in its turn. Returns their number.
fn follow_events(world: &mut World, touching: &mut Pairs, inside: &mut Pairs) -> Result<usize> {
    let events = world.events()?;
    assert!(events.is_sorted_by_key(|event| (event.step, event.a, event.b, event.kind)));
    for event in &events {
        let pair = (event.a, event.b);
        let in_turn = match event.kind {
            EventKind::Started => touching.insert(pair),
            EventKind::Stopped => touching.remove(&pair),
            EventKind::Entered => inside.insert(pair),
            EventKind::Left => inside.remove(&pair),
            _ => touching.contains(&pair),
        };
        let numbers = event.normal + event.point + event.depth + event.impulse + event.speed;
        assert!(in_turn && numbers.is_finite(), "{event:?}");
    }
    Ok(events.len())
}

/// Whoever is listed ended the step at the sensor, and whoever was in it at both ends of the step is listed.
fn check_sensors(start: &[(BodyId, Body)], end: &[(BodyId, Body)], inside: &Pairs) {
    for (i, j) in (0..end.len()).flat_map(|i| (0..end.len()).map(move |j| (i, j))) {
        let ((a, sensor), (b, other)) = (&end[i], &end[j]);
        let sensed = a != b && oracle::senses(sensor, other);
        let gap = |bodies: &[(BodyId, Body)]| oracle::gap(&bodies[i].1, &bodies[j].1, Vector::ZERO);
        if inside.contains(&(*a, *b)) {
            let tolerance = 0.03 * oracle::size(sensor, other) + 1e-3;
            assert!(sensed && gap(end) < tolerance, "{other:?} is {} outside {sensor:?}", gap(end));
        } else {
            assert!(!sensed || gap(start).max(gap(end)) > -1e-3, "{other:?} is in {sensor:?}");
        }
    }
}

on_both_backends!(
    fn random_play_agrees_with_the_oracle(backend: Backend) -> Result<()> {
        let quick = effort(backend, [3000, 150], [1000, 40]);
        let steps = std::env::var("SHINGLE_SOAK_STEPS").map_or(quick, |steps| steps.parse().expect("a number"));
        let (mut world, mut draw) =
            (world_with(backend, Settings::default().rotation(false).hit_speed(3.0))?, Draw::new(2024));
        let (mut touching, mut inside, mut events) = (Pairs::new(), Pairs::new(), 0);
        world.listen_to_all(true);
        while world.steps() < steps {
            meddle(&mut world, &mut draw)?;
            if draw.below(4) == 0 {
                check_rays(&mut world, &mut draw, 12, REACH)?;
                check_regions(&mut world, &mut draw, 6, REACH)?;
            }
            // Twins are on the CPU only, where a world is cheap to build.
            let saved = (backend == Backend::Cpu && draw.below(20) == 0).then(|| world.snapshot()).transpose()?;
            let unread = [0, 0, 3][draw.below(3)];
            world.step_by(unread)?;
            let start = world.bodies()?;
            world.step()?;
            if let Some(saved) = saved {
                let mut twin = builder(backend).restore(&Snapshot::from_bytes(&saved.to_bytes())?)?;
                twin.step_by(unread + 1)?;
                assert!(twin.snapshot()?.to_bytes() == world.snapshot()?.to_bytes(), "twins differ: {world:?}");
            }

            let (contacts, end) = (world.contacts()?, world.bodies()?);
            assert!(end.iter().all(|(_, body)| (body.get_position() + body.get_velocity()).is_finite()), "{world:?}");
            oracle::assert_contacts(&start, Vector::ZERO, &contacts, 1e-4);
            events += follow_events(&mut world, &mut touching, &mut inside)?;
            assert_eq!(touching, contacts.iter().map(|contact| (contact.a, contact.b)).collect());
            check_sensors(&start, &end, &inside);
        }
        world.remove_all(&world.ids().collect::<Vec<_>>())?;
        world.step()?;
        follow_events(&mut world, &mut touching, &mut inside)?;
        assert!(touching.is_empty() && inside.is_empty() && events as u64 > steps);
        Ok(())
    }
);
