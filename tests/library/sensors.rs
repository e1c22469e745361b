//! Sensors report who overlaps them, and push nothing.

use shingle::EventKind::{Entered, Left};
use shingle::{Backend, Body, Result};

use crate::dimension::*;
use crate::events::changes;
use crate::worlds::{both_shapes, ground, space};

on_both_backends!(
    fn visitor_enters_is_listed_and_leaves_unpushed(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        for zone in both_shapes(2.0) {
            let sensor = world.add(zone.sensor())?;
            let visitor = world.add(Body::ball(0.5).at_xy(-2.0, 0.0).velocity_xy(12.0, 0.0))?;
            world.step_by(10)?;
            assert_eq!(world.occupants(sensor)?, [visitor]);
            world.step_by(10)?;
            assert_eq!(world.occupants(sensor)?, []);
            assert_eq!(changes(&mut world)?, [(Entered, sensor, visitor), (Left, sensor, visitor)]);
            assert_eq!(world.velocity(visitor)?, xy(12.0, 0.0));
            world.remove_all(&[sensor, visitor])?;
        }
        Ok(())
    }

    fn crossing_within_one_step_gives_entered_and_left(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let beam = Body::block(0.01, 2.0).sensor();
        let ids = world.add_all([
            Body::ball(0.1).at_xy(-7.0, 0.0).velocity_xy(1200.0, 0.0),
            beam,
            beam.at_xy(-7.0, 10.0).kinematic().velocity_xy(1200.0, 0.0),
            Body::ball(0.1).at_xy(0.0, 10.0),
        ])?;
        world.step()?;
        let crossings = [(ids[1], ids[0]), (ids[2], ids[3])].map(|(a, b)| [(Entered, a, b), (Left, a, b)]);
        assert_eq!(changes(&mut world)?, crossings.concat());
        Ok(())
    }

    fn sensor_behind_a_wall_misses_the_bullet_that_the_wall_stops(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let bullet = world.add(Body::ball(0.1).at_xy(-7.0, 0.0).velocity_xy(1200.0, 0.0).restitution(1.0))?;
        let before = world.add(Body::block(0.01, 2.0).at_xy(-0.3, 0.0).sensor())?;
        world.add_all([Body::block(0.02, 2.0).fixed(), Body::block(0.01, 2.0).at_xy(0.3, 0.0).sensor()])?;
        world.step_by(3)?;
        assert_eq!(changes(&mut world)?, [(Entered, before, bullet), (Left, before, bullet)]);
        Ok(())
    }

    fn body_carried_against_a_wall_stays_in_the_sensor_around_it(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let sensor = world.add(Body::block(6.0, 2.0).sensor())?;
        let carried = world.add(Body::ball(0.5))?;
        world.add(Body::block(0.1, 2.0).at_xy(2.0, 0.0).fixed())?;
        world.add(Body::block(1.0, 2.0).at_xy(-1.1, 0.0).kinematic().velocity_xy(600.0, 0.0))?;
        world.step()?;
        assert_near!(world.position(carried)?, xy(1.0, 0.0), 1.0);
        assert_eq!(world.occupants(sensor)?, [carried]);
        Ok(())
    }

    fn statics_and_sensors_are_sensed_only_on_request(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let zone = Body::ball(2.0);
        let ids = world.add_all([zone.fixed(), zone.sensor(), zone.senses_all(), zone.senses_all().kinematic()])?;
        world.step()?;
        assert_eq!(world.occupants(ids[1])?, []);
        assert_eq!(world.occupants(ids[3])?, [ids[0], ids[1], ids[2]]);
        assert_eq!(world.occupants(ids[2])?, [ids[0], ids[1], ids[3]]);
        world.teleport(ids[2], xy(9.0, 0.0))?;
        world.step()?;
        assert_eq!((world.occupants(ids[2])?, world.position(ids[2])?), (vec![], xy(9.0, 0.0)));
        Ok(())
    }

    fn resting_visitor_stays_until_removed_teleported_or_masked(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let sensor = world.add(Body::block(20.0, 1.0).at_xy(0.0, 0.5).sensor())?;
        let ids = world.add_all((0..4).map(|k| Body::ball(0.5).at_xy(2.0 * k as f32, 0.6)))?;
        world.step_by(60)?;
        assert_eq!(changes(&mut world)?, ids.iter().map(|&id| (Entered, sensor, id)).collect::<Vec<_>>());
        world.remove(ids[0])?;
        world.teleport(ids[1], Vector::splat(50.0))?;
        world.edit(ids[2], shingle::Edit::Mask(0))?;
        world.step()?;
        assert_eq!(world.occupants(sensor)?, [ids[3]]);
        world.remove(sensor)?;
        world.step()?;
        assert_eq!(changes(&mut world)?, ids.iter().map(|&id| (Left, sensor, id)).collect::<Vec<_>>());
        Ok(())
    }
);
