//! Saving and restoring.

use shingle::EventKind::{Entered, Started, Stopped};
use shingle::glam::{Vec2, vec2};
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, Body, BodyId, Edit, Kind, Link, Oscillation, Result, Settings, Snapshot, World};

use crate::events::changes;
use crate::soak::{any_body, any_edit};
use crate::worlds::{Draw, builder, floor, pile};

const FIXTURE: &[u8] = include_bytes!("../fixtures/format-1.shingle");
/// Written by release 0.1.0, after 90 steps of `format-2-simulation.toml`.
const RELEASED: &[u8] = include_bytes!("../fixtures/format-2-simulation.shingle");

const FORMAT_3: &[u8] = include_bytes!("../fixtures/format-3.shingle");

/// A simulation writes its part in the latest form, whatever the form that it read.
fn without_attachment(mut snapshot: Snapshot) -> Vec<u8> {
    snapshot.attach("simulation", Vec::new());
    snapshot.to_bytes()
}

/// A file with a checksum that matches, as a faulty or a later writer would make it.
fn sealed(content: &[&[u8]]) -> Vec<u8> {
    let content = content.concat();
    [&content[..], &crc32fast::hash(&content).to_le_bytes()].concat()
}

fn any_turning_edit(draw: &mut Draw, body: &Body) -> Edit {
    match draw.below(14) {
        0 => Edit::Angle(draw.between(-9.0, 9.0)),
        1 => Edit::Angle(0.0),
        2 => Edit::Omega(draw.between(-9.0, 9.0)),
        3 => Edit::ForceAt(draw.vector(50.0), draw.vector(1.0)),
        4 => Edit::Torque(draw.between(-9.0, 9.0)),
        5 => Edit::AngularImpulse(draw.between(-1.0, 1.0)),
        6 => Edit::Inertia([None, Some(0.5)][draw.below(2)]),
        7 => Edit::LockRotation(draw.below(2) == 0),
        8 => Edit::AngularDamping(draw.between(0.0, 3.0)),
        9 => Edit::RollingFriction(draw.between(0.0, 0.3)),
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

fn sleepers(simulation: &mut Simulation) -> Result<Vec<u64>> {
    Ok(simulation.sleepers()?.into_iter().filter_map(|body| simulation.id_of(body)).collect())
}

/// A pile in mid-fall, with unread events and one of each edit that leaves state behind.
fn busy_world(backend: Backend) -> Result<World> {
    let mut world = builder(backend).settings(Settings::default().hit_speed(1.0)).build()?;
    world.listen_to_all(true);
    let ids = world.add_all(pile(10, 6))?;
    let bed = Body::rect(3.0, 0.4).at(6.0, 0.0).kinematic().oscillation(Oscillation::new(vec2(0.1, 0.2), 1.7));
    world.add_all([bed, Body::circle(2.0).at(3.0, 2.0).sensor()])?;
    world.step_by(25)?;
    world.edit_all(&[(ids[3], Edit::Kind(Kind::Static)), (ids[20], Edit::Damping(0.5))])?;
    world.remove(ids[1])?;
    world.advance(0.04)?;
    world.remove(ids[8])?;
    world.edit_all(&[(ids[55], Edit::Force(vec2(90.0, 0.0))), (ids[56], Edit::Impulse(Vec2::Y))])?;
    world.advance(0.001)?;
    Ok(world)
}

fn carry_on(world: &mut World) -> Result<Vec<BodyId>> {
    let added = world.add_all((0..3).map(|k| Body::circle(0.4).at(2.0 + k as f32, 9.0)))?;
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
        for seed in 0..if backend == Backend::Gpu { 15 } else { 500 } {
            let mut twin = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
            assert_eq!((twin.contacts()?, twin.loads()?), (world.contacts()?, world.loads()?));
            assert_eq!((twin.settings(), twin.has_rotation()), (world.settings(), world.has_rotation()));
            play(&mut world, seed).and(play(&mut twin, seed))?;
            assert_eq!(twin.bodies()?, world.bodies()?, "with the seed {seed}");
            assert!(twin.snapshot()?.to_bytes() == world.snapshot()?.to_bytes(), "twins differ with the seed {seed}");
        }
        Ok(())
    }

    fn fixture_of_format_3_opens_whole_and_goes_on(backend: Backend) -> Result<()> {
        let mut simulation = Simulation::restore(&Snapshot::from_bytes(FORMAT_3)?, builder(backend))?;
        assert!(simulation.snapshot()?.to_bytes() == FORMAT_3, "something was lost, or the stored form has changed");
        let settings = Settings::default().gravity(vec2(0.0, -10.0)).rotation(true).passes(2).sleep(true);
        let bodies: Vec<Body> = simulation.bodies()?.into_iter().map(|(_, body)| body).collect();
        let table = Scene::from_csv(include_str!("../fixtures/format-3.csv"), "the table")?;
        assert_eq!(shingle::scene::write_columns(&bodies), shingle::scene::write_columns(table.bodies()));
        assert_eq!((simulation.world().settings().clone(), sleepers(&mut simulation)?), (settings, vec![1, 6]));

        simulation.step_by(30)?;
        let (bodies, loads) = (simulation.bodies()?, simulation.loads()?);
        // Rolling friction slows a disc by two thirds of μr g.
        assert_near!(bodies[3].1.get_omega(), -8.0 + 4.0 / 3.0, 0.02);
        assert_near!(bodies[4].1.get_omega(), 10.0 * (-0.5_f32).exp(), 1e-3);
        assert_near!(bodies[5].1.get_angle(), -4.0, 1e-4);
        assert_near!(loads[1].force, vec2(0.0, -10.0), 0.05);
        let (id, poured) = bodies[bodies.len() - 1];
        assert_eq!((id, poured.get_omega(), poured.get_rolling_friction()), (14, 3.0, 0.125));
        Ok(())
    }

    fn fixture_of_format_1_opens_and_goes_on(backend: Backend) -> Result<()> {
        let snapshot = Snapshot::from_bytes(FIXTURE)?;
        assert_eq!(snapshot.attachment("note"), Some(&b"format 1"[..]));
        let mut world = builder(backend).restore(&snapshot)?;
        let [floor, gone, block, ball, sensor, bed] = [0, 1, 2, 3, 4, 5].map(|slot| BodyId::from_bits(1 << 32 | slot));
        assert_eq!(world.ids().collect::<Vec<_>>(), [floor, block, ball, sensor, bed]);
        assert_eq!((world.steps(), world.settings().get_gravity()), (30, vec2(0.0, -10.0)));
        assert_eq!((world.layer("crates")?, world.tag(block)?), (2, 0xFEDC_BA98_7654_3210));
        assert_eq!(world.body(block)?.get_mass(), 3.0);
        assert_eq!(world.occupants(sensor)?, [ball]);
        let pairs: Vec<_> = world.contacts()?.iter().map(|contact| (contact.a, contact.b)).collect();
        assert_eq!(pairs, [(floor, block), (block, ball)]);
        let story = changes(&mut world)?;
        assert_eq!(story.len(), 5);
        assert!(story.contains(&(Entered, sensor, ball)) && story.contains(&(Started, block, ball)));
        assert_eq!(story[4], (Stopped, floor, gone));
        assert_near!(world.position(bed)?, vec2(10.0, 5.5), 1e-4);
        assert_near!(world.position(ball)?, vec2(0.0, 1.49), 0.005);

        world.step_by(60)?;
        assert_eq!(changes(&mut world)?, []);
        assert_near!(world.position(bed)?, vec2(10.0, 4.5), 1e-4);
        assert_eq!(world.contacts()?.len(), 2);
        assert_eq!(world.add(Body::circle(1.0))?, BodyId::from_bits(3 << 32 | 1));
        Ok(())
    }

    fn released_simulation_opens_whole(backend: Backend) -> Result<()> {
        let mut simulation = Simulation::restore(&Snapshot::from_bytes(RELEASED)?, builder(backend))?;
        let migrated = Snapshot::from_bytes(RELEASED)?;
        assert!(without_attachment(simulation.snapshot()?) == without_attachment(migrated), "something was lost");

        let (ids, bodies): (Vec<u64>, Vec<Body>) = simulation.bodies()?.into_iter().unzip();
        assert_eq!(ids, (0..=6).chain(21..=36).collect::<Vec<_>>());
        let table = Scene::from_csv(include_str!("../fixtures/format-2-simulation.csv"), "the release's table")?;
        assert_eq!(shingle::scene::write_columns(&bodies), shingle::scene::write_columns(table.bodies()));
        assert_eq!((simulation.world().steps(), sleepers(&mut simulation)?), (90, vec![1, 2, 6]));

        let body: Vec<BodyId> = simulation.world().ids().collect();
        let expected = [
            (Link::rod(body[3], vec2(20.0, 10.0), 2.0), 50.0003, false),
            (Link::rope(body[3], body[4], 2.0).collide(), 30.000_217, false),
            (Link::spring(body[5], vec2(24.0, 10.0), 2.0, 2.0, 1.0), 9.999_987, false),
            (Link::rod(body[6], vec2(5.0, 3.0), 2.0).break_force(50.0), 0.0, true),
        ];
        let states = simulation.link_states()?;
        assert_eq!(states.len(), expected.len());
        for ((handle, state), (link, force, broken)) in states.into_iter().zip(expected) {
            assert_eq!((simulation.world().link(handle)?, state.broken), (&link, broken));
            assert_near!(state.force, force, 1e-4);
        }
        Ok(())
    }

    fn released_simulation_goes_on_with_its_links_sleepers_source_and_sink(backend: Backend) -> Result<()> {
        let mut simulation = Simulation::restore(&Snapshot::from_bytes(RELEASED)?, builder(backend))?;
        let before = simulation.motion()?;
        simulation.step_by(30)?;
        let after = simulation.motion()?;
        // The ids and the last grain's place are those that the release gave after the same 30 steps.
        assert_eq!(
            after.iter().map(|row| row.id).collect::<Vec<_>>(),
            (1..=6).chain([32]).chain(34..=46).collect::<Vec<_>>()
        );
        assert_near!(after[after.len() - 1].position, vec2(40.715_057, 11.191_601), 1e-3);
        assert_eq!((sleepers(&mut simulation)?, &after[..2]), (vec![1, 2, 6], &before[..2]));
        for ((_, state), weight) in simulation.link_states()?.into_iter().zip([50.0, 30.0, 10.0, 0.0]) {
            assert_near!(state.force, weight, 0.05);
        }

        // The sleepers wake as one island, and the source stops at its count of 50.
        let block = simulation.world().ids().nth(1).unwrap();
        simulation.edit_all(&[(block, Edit::Impulse(Vec2::Y))])?;
        simulation.step_by(2)?;
        assert_eq!(sleepers(&mut simulation)?, [6]);
        simulation.step_by(150)?;
        let added = simulation.add_all(&[Body::circle(1.0).at(-50.0, 0.0)])?;
        assert_eq!((simulation.world().len(), simulation.id_of(added[0])), (8, Some(57)));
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
fn simulation_of_format_1_opens_with_its_sources() -> Result<()> {
    let snapshot = Snapshot::from_bytes(include_bytes!("../fixtures/format-1-simulation.shingle"))?;
    let mut simulation = Simulation::restore(&snapshot, builder(Backend::Cpu))?;
    simulation.step_by(40)?;
    assert_eq!((simulation.world().steps(), simulation.motion()?.last().map(|row| row.id)), (65, Some(19)));
    Ok(())
}

#[test]
fn fixture_of_format_2_opens_with_its_links_sleepers_and_surfaces() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let snapshot = Snapshot::from_bytes(include_bytes!("../fixtures/format-2.shingle"))?;
        let mut world = builder(backend).restore(&snapshot)?;
        world.step_by(10)?;
        let bodies = world.bodies()?;
        assert_eq!(world.sleepers()?, [bodies[1].0]);
        assert_eq!((bodies[1].1.get_group(), bodies[2].1.is_staying_awake()), (5, true));
        assert_eq!((bodies[4].1.get_one_way(), bodies[4].1.get_surface_speed()), (Vec2::Y, 2.0));
        let links = world.link_states()?;
        assert!(links.iter().map(|(_, state)| state.broken).eq([false, false, true]));
        assert_near!(links[0].1.force, 9.8, 0.05);
    }
    Ok(())
}

#[test]
fn every_cut_and_flipped_bit_is_refused() {
    let good = FIXTURE.to_vec();
    for place in 0..good.len() {
        let mut flipped = good.clone();
        flipped[place] ^= 1 << (place % 8);
        assert!(Snapshot::from_bytes(&good[..place]).is_err() && Snapshot::from_bytes(&flipped).is_err(), "{place}");
    }
}

#[test]
fn later_formats_and_sections_are_refused_by_name() {
    let (header, sections) = FORMAT_3[..FORMAT_3.len() - 4].split_at(12);
    let empty_section = |tag: &[u8]| [tag, &[0; 8]].concat();
    for (bytes, expected) in [
        (sealed(&[header, sections, &empty_section(b"MESH")]), "its section MESH needs a later version"),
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
    let content = &FORMAT_3[..FORMAT_3.len() - 4];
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
    let snapshot = Snapshot::from_bytes(FIXTURE)?;
    std::fs::write(&path, &snapshot.to_bytes()[..100]).unwrap();
    let message = Snapshot::load(&path).unwrap_err().to_string();
    assert!(message.contains("saved.shingle") && message.contains("damaged"), "{message}");
    snapshot.save(&path)?;
    assert_eq!(Snapshot::load(&path)?.to_bytes(), snapshot.to_bytes());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1, "a draft was left behind");
    Ok(())
}
