//! Random edits with long pauses, in a world of links and sleepers. `SHINGLE_SOAK_STEPS` sets the length.

use std::collections::BTreeSet;

use shingle::glam::Vec2;
use shingle::{Anchor, Backend, Body, BodyId, EventKind, Kind, Link, LinkId, Result, Settings, Snapshot, World};

use crate::oracle;
use crate::soak::{any_body, any_edit};
use crate::worlds::{Draw, builder, floor, world_with};

/// What the events have said so far.
#[derive(Default)]
struct Story {
    asleep: BTreeSet<BodyId>,
    broken: BTreeSet<LinkId>,
    touching: BTreeSet<(BodyId, BodyId)>,
    wakings: usize,
}

impl Story {
    fn follow(&mut self, world: &mut World) -> Result<()> {
        for event in world.events()? {
            let in_turn = match event.kind {
                EventKind::Slept => self.asleep.insert(event.a),
                EventKind::Woke => self.asleep.remove(&event.a),
                EventKind::Broke => self.broken.insert(event.link.expect("a break names its link")),
                EventKind::Started => self.touching.insert((event.a, event.b)),
                EventKind::Stopped => self.touching.remove(&(event.a, event.b)),
                _ => true,
            };
            assert!(in_turn, "{event:?}");
            self.wakings += usize::from(event.kind == EventKind::Woke);
        }
        self.asleep.retain(|&body| world.contains(body));
        assert!(world.sleepers()?.iter().eq(&self.asleep));
        assert!(world.contacts()?.iter().map(|contact| (contact.a, contact.b)).eq(self.touching.iter().copied()));
        for (link, state) in world.link_states()? {
            assert!(state.force.is_finite() && state.broken == self.broken.contains(&link), "{link}: {state:?}");
        }
        Ok(())
    }
}

fn any_link(draw: &mut Draw, bodies: &[(BodyId, Body)]) -> Link {
    let [(a, first), (b, second)] = [(); 2].map(|()| bodies[draw.below(bodies.len())]);
    let point = first.get_position() + draw.vector(3.0);
    let (far, place) =
        if a == b || draw.below(3) == 0 { (point.into(), point) } else { (Anchor::from(b), second.get_position()) };
    let length = 0.1 + first.get_position().distance(place) * draw.between(0.9, 1.1);
    let link =
        [Link::rod(a, far, length), Link::rope(a, far, length), Link::spring(a, far, length, 3.0, 0.7)][draw.below(3)];
    [link, link.collide(), link.break_force(draw.between(5.0, 200.0))][draw.below(3)]
}

fn meddle(world: &mut World, draw: &mut Draw) -> Result<()> {
    let mut bodies = world.bodies()?.split_off(1);
    for (id, body) in &bodies {
        if body.get_position().length() > 60.0 || draw.below(40) == 0 {
            world.remove(*id)?;
        } else if draw.below(20) == 0 {
            world.edit(*id, any_edit(draw, body))?;
        }
    }
    while world.len() < 24 {
        let (body, place) = (any_body(draw).damping(6.0).velocity(0.0, 0.0), draw.vector(1.0));
        world.add(body.at(30.0 * place.x, 2.5 + 2.0 * place.y))?;
    }
    bodies = world.bodies()?;
    let links: Vec<_> = world.links().map(|(id, _)| id).filter(|_| draw.below(8) == 0).collect();
    world.remove_links(&links)?;
    while world.links().count() < 8 {
        world.add_link(any_link(draw, &bodies))?;
    }
    Ok(())
}

/// Every sleeper is held up, through contacts and links, by something fixed, and is in contact with what it overlaps.
fn check_sleepers(world: &mut World, story: &Story) -> Result<()> {
    let bodies = world.bodies()?;
    let mut held: BTreeSet<_> =
        bodies.iter().filter(|(_, body)| body.get_kind() != Kind::Dynamic).map(|body| body.0).collect();
    let mut bonds: Vec<_> = story.touching.iter().copied().collect();
    for (_, link) in world.links().filter(|(id, _)| !story.broken.contains(id)) {
        match link.get_b() {
            Anchor::Body(b) => bonds.push((link.get_a().min(b), link.get_a().max(b))),
            _ => drop(held.insert(link.get_a())),
        }
    }
    while let Some(&(a, b)) = bonds.iter().find(|(a, b)| held.contains(a) != held.contains(b)) {
        held.extend([a, b]);
    }
    for (id, body) in bodies.iter().filter(|(id, _)| story.asleep.contains(id)) {
        assert!(held.contains(id) && body.get_velocity() == Vec2::ZERO, "{id} hangs in the air: {body:?}");
        for (other_id, other) in bodies.iter().filter(|other| other.0 != *id && oracle::can_touch(body, &other.1)) {
            let overlaps = oracle::gap(body, other, Vec2::ZERO) < -0.03 * oracle::size(body, other);
            assert!(!overlaps || bonds.contains(&(*id.min(other_id), *id.max(other_id))), "{other:?} is in {body:?}");
        }
    }
    Ok(())
}

on_both_backends!(
    fn random_play_keeps_links_and_sleep_true(backend: Backend) -> Result<()> {
        let quick = if backend == Backend::Gpu { 900 } else { 20_000 };
        let steps = std::env::var("SHINGLE_SOAK_STEPS").map_or(quick, |steps| steps.parse().expect("a number"));
        let (mut world, mut draw) = (world_with(backend, Settings::default().sleep(true))?, Draw::new(8));
        let mut story = Story::default();
        world.add(floor())?;
        world.listen_to_all(true);
        while world.steps() < steps {
            meddle(&mut world, &mut draw)?;
            let mut twin = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
            let pause = [1, 2, 40, 150][draw.below(4)];
            world.step_by(pause).and(twin.step_by(pause))?;
            assert!(twin.snapshot()?.to_bytes() == world.snapshot()?.to_bytes(), "twins differ: {world:?}");
            assert!(world.states()?.iter().all(|(_, state)| (state.position + state.velocity).is_finite()));
            story.follow(&mut world)?;
            check_sleepers(&mut world, &story)?;
        }
        assert!(story.wakings > 5 && !story.broken.is_empty(), "{} wakings", story.wakings);
        Ok(())
    }
);
