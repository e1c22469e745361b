//! Contact and hit events.

use shingle::EventKind::{self, Active, Hit, Started, Stopped};
use shingle::{Backend, Body, BodyId, Edit, Error, Result, World};

use crate::dimension::*;
use crate::worlds::{DT, G, both_shapes, ground, no_gravity, space, world_with};

/// The unread events, without the active ones.
pub fn changes(world: &mut World) -> Result<Vec<(EventKind, BodyId, BodyId)>> {
    Ok(world
        .events()?
        .iter()
        .filter(|event| event.kind != Active)
        .map(|event| (event.kind, event.a, event.b))
        .collect())
}

/// A world, its floor, and a listening box whose contact with it has been reported.
fn resting_box(backend: Backend) -> Result<(World, BodyId, BodyId)> {
    let mut world = ground(backend)?;
    let floor = world.ids().next().unwrap();
    let block = world.add(Body::block(1.0, 1.0).at_xy(0.0, 0.5).listen())?;
    world.step_by(20)?;
    assert_eq!(changes(&mut world)?, [(Started, floor, block)]);
    Ok((world, floor, block))
}

on_both_backends!(
    fn resting_contact_is_active_in_every_step_and_bears_the_weight(backend: Backend) -> Result<()> {
        let (mut world, floor, block) = resting_box(backend)?;
        world.add(Body::ball(0.5).at_xy(5.0, 0.5))?;
        world.step_by(200)?;
        let events = world.events()?;
        assert_eq!(events.len(), 200);
        for (step, event) in (21..).zip(events) {
            assert_eq!((event.step, event.kind, event.a, event.b), (step, Active, floor, block));
            assert_eq!(event.normal, -Vector::Y);
            assert_near!(event.impulse, G * DT, 0.01 * G * DT);
        }
        assert_eq!(world.events()?, []);
        Ok(())
    }

    fn removal_stops_a_contact_and_its_slots_heir_inherits_nothing(backend: Backend) -> Result<()> {
        let (mut world, floor, block) = resting_box(backend)?;
        world.remove(block)?;
        assert_eq!(world.contacts()?, []);
        world.step()?;
        let [stop] = world.events()?[..] else { panic!("not one event") };
        assert_eq!((stop.kind, stop.step, stop.other(floor)), (Stopped, 21, Some(block)));
        assert_eq!((stop.normal, stop.depth), (Vector::ZERO, 0.0));

        let heir = world.add(Body::block(1.0, 1.0).at_xy(0.0, 0.505).gravity_scale(0.0).listen())?;
        assert_eq!(heir.slot(), block.slot());
        for stale in [world.set_velocity(block, Vector::X), world.remove(block), world.position(block).map(drop)] {
            assert!(matches!(stale, Err(Error::StaleHandle(id)) if id == block));
        }
        world.step_by(3)?;
        assert_eq!((world.events()?, world.position(heir)?), (vec![], xy(0.0, 0.505)));
        Ok(())
    }

    fn clearing_a_mask_or_ceasing_to_listen_stops_and_undoing_it_starts(backend: Backend) -> Result<()> {
        let (mut world, floor, block) = resting_box(backend)?;
        for (off, on) in [(Edit::Mask(0), Edit::Mask(!0)), (Edit::Listen(false), Edit::Listen(true))] {
            for edit in [off, on] {
                world.edit(block, edit)?;
                world.step()?;
            }
            assert_eq!(changes(&mut world)?, [(Stopped, floor, block), (Started, floor, block)]);
        }
        Ok(())
    }

    fn edits_that_keep_a_body_resting_do_not_flicker(backend: Backend) -> Result<()> {
        let (mut world, floor, block) = resting_box(backend)?;
        for edit in [Edit::Mass(0.01), Edit::Mass(50.0), Edit::Layer(3), Edit::Friction(1.0), Edit::Tag(1)] {
            world.edit_all(&[(block, edit), (floor, edit)])?;
            world.step_by(10)?;
            assert_eq!(changes(&mut world)?, [], "after {edit:?}");
            assert_near!(world.position(block)?.y, 0.5, 0.005);
        }
        Ok(())
    }

    fn only_overlap_or_load_starts_a_contact(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.listen_to_all(true);
        let [disc, block] = both_shapes(1.0);
        world.add_all([
            block.at_xy(0.0, 9.0),
            disc.at_xy(1.0, 9.0),
            block.at_xy(0.0, 20.0).fixed(),
            disc.at_xy(0.0, 20.0).fixed(),
        ])?;
        let ids =
            world.add_all([disc.at_xy(0.0, 0.8).kinematic(), block.fixed(), block.at_xy(-0.9, 0.0).kinematic()])?;
        world.teleport(ids[0], xy(0.3, 0.8))?;
        world.step()?;
        let [first, second] = world.events()?[..] else { panic!("not two events") };
        assert_eq!([(first.a, first.b), (second.a, second.b)], [(ids[0], ids[1]), (ids[1], ids[2])]);
        assert_near!(first.separation(), xy(0.0, 0.2), 1e-5);
        assert_near!(second.separation(), xy(0.1, 0.0), 1e-5);
        Ok(())
    }

    fn hit_has_point_and_speed_and_comes_only_above_the_chosen_speed(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().hit_speed(5.0))?;
        let wall = world.add(Body::block(1.0, 40.0).at_xy(2.5, 0.0).fixed())?;
        let fast = world.add(Body::ball(0.5).at_xy(0.0, 3.0).velocity_xy(70.0, 0.0).restitution(1.0).listen())?;
        let slow = world.add(Body::ball(0.5).at_xy(1.0, 6.0).velocity_xy(4.0, 9.0).listen())?;
        world.add(Body::ball(0.5).velocity_xy(70.0, 0.0))?;
        world.step_by(4)?;
        let [started, hit, stopped] = world.events()?[..] else { panic!("not three events") };
        let story = [started, hit, stopped].map(|event| (event.step, event.kind, event.a, event.b));
        assert_eq!(story, [(2, Started, wall, fast), (2, Hit, wall, fast), (3, Stopped, wall, fast)]);
        assert_near!(hit.point, xy(2.0, 3.0), 1e-3);
        assert_near!(hit.speed, 70.0, 0.01);
        assert_near!(started.impulse, 140.0, 0.5);
        assert_eq!((hit.normal, started.normal), (Vector::X, Vector::X));
        world.step_by(8)?;
        assert_eq!(changes(&mut world)?, [(Started, wall, slow)]);
        Ok(())
    }

    fn bodies_can_be_removed_while_going_through_events(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let player = world.add(Body::block(100.0, 1.0).kinematic().listen())?;
        world.add_all((0..40).map(|k| Body::ball(0.5).at_xy(2.0 * k as f32 - 40.0, 0.9).tag(u64::MAX - k)))?;
        world.step()?;
        for (k, event) in (0..).zip(world.events()?) {
            let coin = event.other(player).unwrap();
            assert_eq!(world.tag(coin)?, u64::MAX - k);
            world.remove(coin)?;
        }
        world.step_by(2)?;
        assert_eq!(changes(&mut world)?.iter().map(|event| event.0).collect::<Vec<_>>(), [Stopped; 40]);
        Ok(())
    }
);
