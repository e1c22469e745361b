//! Snapshots that earlier versions wrote.

use shingle::EventKind::{Entered, Started, Stopped};
use shingle::glam::{Vec2, vec2};
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, Body, BodyId, Edit, Link, Result, Settings, Snapshot};

use crate::events::changes;
use crate::worlds::builder;

const FIXTURE: &[u8] = include_bytes!("../../fixtures/format-1.shingle");
/// Written by release 0.1.0, after 90 steps of `format-2-simulation.toml`.
const RELEASED: &[u8] = include_bytes!("../../fixtures/format-2-simulation.shingle");

/// In the present format, which is 3.
pub const STORED: &[u8] = include_bytes!("../../fixtures/format-3.shingle");

/// A simulation writes its part in the latest form, whatever the form that it read.
fn without_attachment(mut snapshot: Snapshot) -> Vec<u8> {
    snapshot.attach("simulation", Vec::new());
    snapshot.to_bytes()
}

fn sleepers(simulation: &mut Simulation) -> Result<Vec<u64>> {
    Ok(simulation.sleepers()?.into_iter().filter_map(|body| simulation.id_of(body)).collect())
}

on_both_backends!(
    fn fixture_of_format_3_opens_whole_and_goes_on(backend: Backend) -> Result<()> {
        let mut simulation = Simulation::restore(&Snapshot::from_bytes(STORED)?, builder(backend))?;
        assert!(simulation.snapshot()?.to_bytes() == STORED, "something was lost, or the stored form has changed");
        let settings = Settings::default().gravity(vec2(0.0, -10.0)).rotation(true).passes(2).sleep(true);
        let bodies: Vec<Body> = simulation.bodies()?.into_iter().map(|(_, body)| body).collect();
        let table = Scene::from_csv(include_str!("../../fixtures/format-3.csv"), "the table")?;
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
        let table = Scene::from_csv(include_str!("../../fixtures/format-2-simulation.csv"), "the release's table")?;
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
fn simulation_of_format_1_opens_with_its_sources() -> Result<()> {
    let snapshot = Snapshot::from_bytes(include_bytes!("../../fixtures/format-1-simulation.shingle"))?;
    let mut simulation = Simulation::restore(&snapshot, builder(Backend::Cpu))?;
    simulation.step_by(40)?;
    assert_eq!((simulation.world().steps(), simulation.motion()?.last().map(|row| row.id)), (65, Some(19)));
    Ok(())
}

#[test]
fn fixture_of_format_2_opens_with_its_links_sleepers_and_surfaces() -> Result<()> {
    for backend in [Backend::Cpu, Backend::Gpu] {
        let snapshot = Snapshot::from_bytes(include_bytes!("../../fixtures/format-2.shingle"))?;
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
