//! Random edits with long pauses, in a world of links, joints, every shape and sleepers. `SHINGLE_SOAK_STEPS` sets the length.

use std::collections::BTreeSet;

use shingle::{
    Anchor, Backend, Body, BodyId, Edit, EventKind, JointEdit, Kind, Link, Result, Settings, Snapshot, World,
};

use crate::dimension::*;
use crate::mechanisms::{any_joint, has_position};
use crate::only::catalogue::{KINDS_OF_SHAPE, shape_of_kind};
use crate::oracle;
use crate::parry;
use crate::soak::{any_body, any_edit};
use crate::worlds::{Draw, builder, effort, floor, world_with};

/// What the events have said so far.
#[derive(Default)]
struct Story {
    asleep: BTreeSet<BodyId>,
    /// The bits of links' and joints' handles, which never clash.
    broken: BTreeSet<u64>,
    touching: BTreeSet<(BodyId, BodyId)>,
    wakings: usize,
}

impl Story {
    fn follow(&mut self, world: &mut World) -> Result<()> {
        for event in world.events()? {
            let in_turn = match event.kind {
                EventKind::Slept => self.asleep.insert(event.a),
                EventKind::Woke => self.asleep.remove(&event.a),
                EventKind::Broke => {
                    let bits = event.link.map(|link| link.to_bits()).xor(event.joint.map(|joint| joint.to_bits()));
                    self.broken.insert(bits.expect("a break names a link or a joint"))
                }
                EventKind::Started => self.touching.insert((event.a, event.b)),
                EventKind::Stopped => self.touching.remove(&(event.a, event.b)),
                _ => true,
            };
            assert!(in_turn, "{event:?}");
            self.wakings += usize::from(event.kind == EventKind::Woke);
        }
        self.asleep.retain(|&body| world.contains(body));
        assert!(world.sleepers()?.iter().eq(&self.asleep));
        assert_eq!(self.touching, world.contacts()?.iter().map(|contact| (contact.a, contact.b)).collect());
        for (link, state) in world.link_states()? {
            assert!(
                state.force.is_finite() && state.broken == self.broken.contains(&link.to_bits()),
                "{link}: {state:?}"
            );
        }
        for (joint, state) in world.joint_states()? {
            let is_finite = (state.position + state.force + state.torque).is_finite();
            assert!(is_finite && state.broken == self.broken.contains(&joint.to_bits()), "{joint}: {state:?}");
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
            let edit = any_edit(draw, body);
            let is_possible = edit != Edit::Kind(Kind::Dynamic) || !is_thin(body.get_shape());
            assert_eq!(world.edit(*id, edit).is_ok(), is_possible, "{edit:?} of {body:?}");
        }
    }
    while world.len() < 24 {
        let (body, place) = (any_body(draw).damping(6.0).velocity_xy(0.0, 0.0), draw.vector(1.0));
        world.add(body.placed(place.with_x(30.0 * place.x).with_y(2.5 + 2.0 * place.y)))?;
    }
    bodies = world.bodies()?;
    let links: Vec<_> = world.links().map(|(id, _)| id).filter(|_| draw.below(8) == 0).collect();
    world.remove_links(&links)?;
    while world.links().count() < 8 {
        world.add_link(any_link(draw, &bodies))?;
    }
    Ok(())
}

fn meddle_with_shapes(world: &mut World, draw: &mut Draw) -> Result<()> {
    for (id, body) in world.bodies()?.split_off(1) {
        let kind = draw.below(3 * KINDS_OF_SHAPE);
        if kind < KINDS_OF_SHAPE - usize::from(body.get_kind() == Kind::Dynamic) {
            let size = draw.between(0.2, 1.5);
            world.edit(id, Edit::Shape(shape_of_kind(draw, kind, size)))?;
            assert_near!(world.position(id)?, body.get_position(), 1e-3);
        }
    }
    Ok(())
}

fn meddle_with_joints(world: &mut World, draw: &mut Draw) -> Result<()> {
    for (id, kind) in world.joints().map(|(id, joint)| (id, joint.get_kind())).collect::<Vec<_>>() {
        let edits = [
            JointEdit::MotorSpeed(draw.between(-2.0, 2.0).max(0.0)),
            JointEdit::Frequency(3.0),
            JointEdit::Limits(None),
        ];
        match draw.below(8) {
            0 => world.remove_joint(id)?,
            1 if has_position(kind) => world.edit_joint(id, edits[draw.below(3)])?,
            _ => {}
        }
    }
    let bodies = world.bodies()?.split_off(1);
    while world.joints().count() < 4 {
        let (a, body) = bodies[draw.below(bodies.len())];
        let near = |other: &&(BodyId, Body)| other.0 != a && other.1.get_position().distance(body.get_position()) < 4.0;
        let joint = any_joint(draw, a, bodies.iter().find(near).map(|other| other.0), body.get_position());
        world.add_joint([joint, joint.collide(), joint.break_force(draw.between(5.0, 200.0))][draw.below(3)])?;
    }
    Ok(())
}

/// Every sleeper is held up, through contacts and links, by something fixed, and is in contact with what it overlaps.
fn check_sleepers(world: &mut World, story: &Story) -> Result<()> {
    let bodies = world.bodies()?;
    let mut held: BTreeSet<_> =
        bodies.iter().filter(|(_, body)| body.get_kind() != Kind::Dynamic).map(|body| body.0).collect();
    let mut bonds: Vec<_> = story.touching.iter().copied().collect();
    for (_, link) in world.links().filter(|(id, _)| !story.broken.contains(&id.to_bits())) {
        match link.get_b() {
            Anchor::Body(b) => bonds.push((link.get_a().min(b), link.get_a().max(b))),
            _ => drop(held.insert(link.get_a())),
        }
    }
    for (_, joint) in world.joints().filter(|(id, _)| !story.broken.contains(&id.to_bits())) {
        match joint.get_b() {
            Some(b) => bonds.push((joint.get_a().min(b), joint.get_a().max(b))),
            None => drop(held.insert(joint.get_a())),
        }
    }
    while let Some(&(a, b)) = bonds.iter().find(|(a, b)| held.contains(a) != held.contains(b)) {
        held.extend([a, b]);
    }
    for (id, body) in bodies.iter().filter(|(id, _)| story.asleep.contains(id)) {
        assert!(held.contains(id) && body.get_velocity() == Vector::ZERO, "{id} hangs in the air: {body:?}");
        for (other_id, other) in bodies.iter().filter(|other| other.0 != *id && oracle::can_touch(body, &other.1)) {
            let overlaps = parry::gap(body, other) < -0.03 * oracle::size(body, other);
            assert!(!overlaps || bonds.contains(&(*id.min(other_id), *id.max(other_id))), "{other:?} is in {body:?}");
        }
    }
    Ok(())
}

fn play(backend: Backend, settings: Settings, has_shapes: bool, quick: u64) -> Result<()> {
    let steps = std::env::var("SHINGLE_SOAK_STEPS").map_or(quick, |steps| steps.parse().expect("a number"));
    let (mut world, mut draw) = (world_with(backend, settings.sleep(true))?, Draw::new(8));
    let mut story = Story::default();
    world.add(floor())?;
    world.listen_to_all(true);
    while world.steps() < steps {
        meddle(&mut world, &mut draw)?;
        if world.settings().get_rotation() {
            meddle_with_joints(&mut world, &mut draw)?;
        }
        if has_shapes {
            meddle_with_shapes(&mut world, &mut draw)?;
        }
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

on_both_backends!(
    #[long]
    fn random_play_keeps_links_and_sleep_true(backend: Backend) -> Result<()> {
        play(backend, Settings::default().rotation(false), false, effort(backend, [20_000, 900], [3000, 400]))
    }

    #[long]
    fn random_play_keeps_joints_and_sleep_true(backend: Backend) -> Result<()> {
        play(backend, Settings::default().rotation(true), false, effort(backend, [10_000, 600], [2000, 300]))
    }

    fn random_play_keeps_shapes_and_joints_true(backend: Backend) -> Result<()> {
        play(backend, Settings::default().rotation(true), true, effort(backend, [10_000, 600], [2000, 300]))
    }
);
