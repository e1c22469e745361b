//! Stacks, piles and overlaps come to rest.

use shingle::{Backend, Body, Result, Settings};

use crate::dimension::*;
use crate::worlds::{DT, G, both_shapes, builder, ground, pile, space};

on_both_backends!(
    #[long]
    fn stacks_stand_with_a_mass_ratio_of_100(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let mut tops = Vec::new();
        let stacks = [vec![1.0, 100.0], vec![100.0, 1.0, 100.0], vec![1.0, 1.0, 1.0, 100.0], vec![1.0; 25]];
        for (masses, shape) in stacks.iter().flat_map(|masses| both_shapes(1.0).map(|shape| (masses, shape))) {
            let x = 3.0 * tops.len() as f32;
            let ids =
                world.add_all(masses.iter().zip(0u8..).map(|(&m, k)| shape.at_xy(x, 0.5 + f32::from(k)).mass(m)))?;
            tops.push((ids[ids.len() - 1], xy(x, ids.len() as f32 - 0.5), masses));
        }
        world.step_by(400)?;
        for (top, place, masses) in tops {
            assert_near!(world.position(top)?, place, 0.05 * masses.len() as f32, "on {masses:?}");
            assert_near!(world.velocity(top)?, Vector::ZERO, 0.02, "on {masses:?}");
        }
        Ok(())
    }

    #[long]
    fn pile_settles_and_the_floor_bears_its_weight(backend: Backend) -> Result<()> {
        let mut world = builder(backend).settings(Settings::default().rotation(false)).build()?;
        let mut bodies = pile(10, 10);
        let floor = bodies.len() - 1;
        bodies[100..floor].iter_mut().for_each(|wall| *wall = wall.friction(0.0));
        let ids = world.add_all(bodies)?;
        world.step_by(600)?;
        let squares: f32 = world.states()?.iter().map(|(_, state)| state.velocity.length_squared()).sum();
        assert_near!((squares / 100.0).sqrt(), 0.0, 0.001);
        let contacts = world.contacts()?;
        assert_near!(contacts.iter().map(|contact| contact.depth).fold(0.0, f32::max), 0.0, 0.03);
        let borne: f32 = contacts.iter().filter(|contact| contact.b == ids[floor]).map(|contact| contact.impulse).sum();
        assert_near!(borne / DT, 100.0 * G, G);
        Ok(())
    }

    #[longest]
    fn resting_bodies_stay_put_when_the_step_changes(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let stack = world.add_all((0..5).map(|k| Body::block(1.0, 1.0).at_xy(0.0, 0.5 + k as f32)))?;
        world.step_by(90)?;
        for dt in [DT / 4.0, 2.0 * DT, DT] {
            world.set_settings(Settings::default().dt(dt))?;
            for _ in 0..10 {
                world.step()?;
                assert_near!(world.position(stack[4])?.y, 4.5, 0.03, "with dt = {dt}");
            }
        }
        Ok(())
    }

    #[long]
    fn coincident_spawns_part_gently(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let [disc, block] = both_shapes(1.0);
        let groups = [vec![disc; 2], vec![block; 2], vec![disc, block], vec![disc; 12], vec![block; 6]];
        for (k, group) in groups.into_iter().enumerate() {
            world.add_all(group.into_iter().map(|body| body.at_xy(40.0 * k as f32, 0.0)))?;
        }
        world.add_all([
            Body::block(20.0, 20.0).at_xy(0.0, 50.0).fixed(),
            disc.at_xy(0.0, 50.0),
            block.at_xy(3.0, 52.0),
        ])?;
        for _ in 0..24 {
            world.step_by(10)?;
            for (id, state) in world.states()?.iter() {
                assert!(state.velocity.length() <= 3.0, "{id} flies at {}", state.velocity);
            }
        }
        for contact in world.contacts()? {
            assert_near!(contact.depth, 0.0, 0.03, "for {contact:?}");
        }
        Ok(())
    }

    #[long]
    fn crushed_body_never_leaves_through_a_thin_static_wall(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let mut crushed = Vec::new();
        for (lane, (speed, count)) in [(1.0, 1), (1.0, 4), (20.0, 1), (20.0, 4), (600.0, 3)].into_iter().enumerate() {
            for (k, shape) in both_shapes(0.4).into_iter().enumerate() {
                let y = 200.0 * (2 * lane + k) as f32;
                world.add(Body::block(0.02, 150.0).at_xy(0.0, y).fixed())?;
                let face = -0.5 * count as f32 - 0.2;
                world.add(Body::block(4.0, 150.0).at_xy(face - 2.0, y).kinematic().velocity_xy(speed, 0.0))?;
                crushed.extend(world.add_all((0..count).map(|k| shape.at_xy(-0.3 - 0.5 * k as f32, y)))?);
            }
        }
        for round in 1..=30 {
            world.step_by(6)?;
            for state in world.states_of(&crushed)? {
                assert!(state.position.x < 0.0, "at {} in round {round}", state.position);
            }
        }
        Ok(())
    }
);
