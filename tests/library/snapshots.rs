//! Saving and restoring.

use shingle::{Backend, Body, BodyId, Edit, Kind, Oscillation, Result, Settings, Snapshot, World};

use crate::dimension::*;
use crate::only::stored_files::STORED;
use crate::soak::{any_body, any_edit};
use crate::worlds::{Draw, builder, effort, floor, pile};

/// A file with a checksum that matches, as a faulty or a later writer would make it.
fn sealed(content: &[&[u8]]) -> Vec<u8> {
    let content = content.concat();
    [&content[..], &crc32fast::hash(&content).to_le_bytes()].concat()
}

fn any_turning_edit(draw: &mut Draw, body: &Body) -> Edit {
    match draw.below(14) {
        0 => turn_to(draw.orientation()),
        1 => turn_to(Default::default()),
        2 => Edit::Omega(draw.spin(9.0)),
        3 => Edit::ForceAt(draw.vector(50.0), draw.vector(1.0)),
        4 => Edit::Torque(draw.spin(9.0)),
        5 => Edit::AngularImpulse(draw.spin(1.0)),
        6 => Edit::Inertia([None, Some(0.5)][draw.below(2)]),
        7 => Edit::LockRotation(draw.below(2) == 0),
        8 => Edit::AngularDamping(draw.between(0.0, 3.0)),
        9 => Edit::RollingFriction(draw.between(0.0, 0.3)),
        #[cfg(dim3)]
        10 => Edit::TwistingFriction(draw.between(0.0, 0.3)),
        _ => any_edit(draw, body),
    }
}

/// Edits, removals, settings and time. Refusals are part of the play.
fn play(world: &mut World, seed: u64) -> Result<()> {
    let mut draw = Draw::new(seed);
    world.advance([0.001, 0.02, 0.06][draw.below(3)])?;
    for (id, body) in world.bodies()?.split_off(1) {
        if draw.below(4) == 0 {
            _ = world.edit(id, any_turning_edit(&mut draw, &body));
        }
        if draw.below(40) == 0 {
            world.remove(id)?;
        }
    }
    while world.len() < 20 {
        world.add(any_body(&mut draw))?;
    }
    if draw.below(6) == 0 {
        let settings = Settings::default().rotation(draw.below(4) > 0).islands(draw.below(2) == 0).sleep(true);
        world.set_settings(settings.dt(draw.between(0.01, 0.02)).passes(1 + draw.below(3) as u32))?;
    }
    world.advance(0.001).map(drop)
}

/// A pile in mid-fall, with unread events and one of each edit that leaves state behind.
fn busy_world(backend: Backend) -> Result<World> {
    let mut world = builder(backend).settings(Settings::default().hit_speed(1.0)).build()?;
    world.listen_to_all(true);
    let ids = world.add_all(pile(10, 6))?;
    let bed = Body::block(3.0, 0.4).at_xy(6.0, 0.0).kinematic().oscillation(Oscillation::new(xy(0.1, 0.2), 1.7));
    world.add_all([bed, Body::ball(2.0).at_xy(3.0, 2.0).sensor()])?;
    world.step_by(25)?;
    world.edit_all(&[(ids[3], Edit::Kind(Kind::Static)), (ids[20], Edit::Damping(0.5))])?;
    world.remove(ids[1])?;
    world.advance(0.04)?;
    world.remove(ids[8])?;
    world.edit_all(&[(ids[55], Edit::Force(xy(90.0, 0.0))), (ids[56], Edit::Impulse(Vector::Y))])?;
    world.advance(0.001)?;
    Ok(world)
}

fn carry_on(world: &mut World) -> Result<Vec<BodyId>> {
    let added = world.add_all((0..3).map(|k| Body::ball(0.4).at_xy(2.0 + k as f32, 9.0)))?;
    world.advance(0.03)?;
    world.step_by(30).map(|()| added)
}

on_both_backends!(
    fn restored_world_goes_on_bit_for_bit_with_events_and_handles(backend: Backend) -> Result<()> {
        let mut world = busy_world(backend)?;
        let bytes = world.snapshot()?.to_bytes();
        let mut restored = builder(backend).restore(&Snapshot::from_bytes(&bytes)?)?;
        assert!(restored.snapshot()?.to_bytes() == bytes, "a restored world saves differently");
        assert_eq!(carry_on(&mut restored)?, carry_on(&mut world)?);
        assert!(restored.snapshot()?.to_bytes() == world.snapshot()?.to_bytes(), "the worlds drifted apart");
        let events = world.events()?;
        assert!(events.len() > 1000 && restored.events()? == events);
        Ok(())
    }

    fn restored_world_that_turns_goes_on_bit_for_bit_through_any_edits(backend: Backend) -> Result<()> {
        let mut world = builder(backend).settings(Settings::default().rotation(true)).build()?;
        world.add(floor())?;
        for seed in 0..effort(backend, [500, 15], [200, 8]) {
            let mut twin = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
            assert_eq!((twin.contacts()?, twin.loads()?), (world.contacts()?, world.loads()?));
            assert_eq!((twin.settings(), twin.has_rotation()), (world.settings(), world.has_rotation()));
            play(&mut world, seed).and(play(&mut twin, seed))?;
            assert_eq!(twin.bodies()?, world.bodies()?, "with the seed {seed}");
            assert!(twin.snapshot()?.to_bytes() == world.snapshot()?.to_bytes(), "twins differ with the seed {seed}");
        }
        Ok(())
    }
);

#[test]
fn gpu_and_cpu_open_each_others_snapshots() -> Result<()> {
    for (from, to) in [(Backend::Cpu, Backend::Gpu), (Backend::Gpu, Backend::Cpu)] {
        let mut world = busy_world(from)?;
        let mut other = builder(to).restore(&world.snapshot()?)?;
        assert_eq!((other.backend(), other.contacts()?), (to, world.contacts()?));
        world.step().and(other.step())?;
        for ((id, state), (_, expected)) in other.states()?.iter().zip(world.states()?.iter()) {
            assert_near!(state.position, expected.position, 1e-4, "for {id}");
        }
    }
    Ok(())
}

#[test]
fn every_cut_and_flipped_bit_is_refused() {
    let good = STORED.to_vec();
    for place in 0..good.len() {
        let mut flipped = good.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(Snapshot::from_bytes(&good[..place]).is_err() && Snapshot::from_bytes(&flipped).is_err(), "{place}");
    }
}

#[test]
fn later_formats_and_sections_are_refused_by_name() {
    let (header, sections) = STORED[..STORED.len() - 4].split_at(12);
    let empty_section = |tag: &[u8]| [tag, &[0; 8]].concat();
    for (bytes, expected) in [
        (sealed(&[header, sections, &empty_section(b"NEXT")]), "its section NEXT needs a later version"),
        (sealed(&[header, sections, &empty_section(b"TURN")]), "its sections are inconsistent"),
        (sealed(&[header, &empty_section(b"BASE")]), "its section BASE is damaged"),
        (sealed(&[header, &sections[..50]]), "a section is cut off"),
        (sealed(&[&header[..8], &[4, 0, 0, 0], sections]), "it has format 4"),
    ] {
        let message = Snapshot::from_bytes(&bytes).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn wrong_byte_under_a_matching_checksum_is_refused_or_steps_without_a_panic() {
    let content = &STORED[..STORED.len() - 4];
    let mut refused = 0;
    for (place, mask) in (0..content.len()).flat_map(|place| [1, 0x40, 0xff].map(|mask| (place, mask))) {
        let bytes = sealed(&[&content[..place], &[content[place] ^ mask], &content[place + 1..]]);
        let stepped = Snapshot::from_bytes(&bytes).and_then(|snapshot| {
            let mut world = builder(Backend::Cpu).restore(&snapshot)?;
            world.loads().and(world.step_by(2)).and(world.loads())
        });
        refused += usize::from(stepped.is_err());
    }
    assert!((content.len() / 2..2 * content.len()).contains(&refused), "{refused} of {}", 3 * content.len());
}

#[test]
fn damaged_file_is_refused_by_name_and_replaced_by_a_save() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.shingle");
    let snapshot = Snapshot::from_bytes(STORED)?;
    std::fs::write(&path, &snapshot.to_bytes()[..100]).unwrap();
    let message = Snapshot::load(&path).unwrap_err().to_string();
    assert!(message.contains("saved.shingle") && message.contains("damaged"), "{message}");
    snapshot.save(&path)?;
    assert_eq!(Snapshot::load(&path)?.to_bytes(), snapshot.to_bytes());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "a draft was left behind");
    Ok(())
}
