//! Frames, interpolation, and reads that do not wait.

use shingle::{Backend, Body, Pending, Ray, Region, Result, World};

use crate::dimension::*;
use crate::worlds::{ground, space};

fn polled<T>(world: &mut World, mut pending: Pending<T>) -> Result<T> {
    loop {
        if let Some(answer) = world.try_take(&mut pending)? {
            assert!(world.try_take(&mut pending).is_err(), "an answer is given once");
            return Ok(answer);
        }
        std::thread::yield_now();
    }
}

on_both_backends!(
    fn no_time_takes_no_step_and_an_hour_only_the_cap(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world.add(Body::ball(0.5).velocity_xy(60.0, 0.0))?;
        assert_eq!((world.advance(0.0)?, world.position(body)?), (0, Vector::ZERO));
        assert_eq!((world.advance(3600.0)?, world.advance(0.0)?), (4, 0));
        assert_near!(world.position(body)?.x, 4.0, 1e-4);
        assert_eq!(world.advance(1e300)?, 4);
        assert!((0.0..1.0).contains(&world.alpha()));
        Ok(())
    }

    #[long]
    fn force_applied_each_frame_moves_alike_at_any_frame_rate(backend: Backend) -> Result<()> {
        let (mut world, mut ends) = (space(backend)?, Vec::new());
        for rate in [60, 20, 45, 144, 500] {
            let (body, mut steps) = (world.add(Body::ball(0.5).mass(2.0))?, 0);
            for _ in 0..rate {
                world.apply_force(body, xy(12.0, 0.0))?;
                steps += world.advance(1.0 / f64::from(rate))?;
            }
            ends.push((steps, world.state(body)?));
            world.remove(body)?;
        }
        assert_near!(ends[0].1.velocity.x, 6.0, 1e-3);
        assert!(ends.iter().all(|end| *end == ends[0]), "{ends:?}");
        Ok(())
    }

    fn interpolation_follows_the_frame_and_never_smears(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world.add(Body::ball(0.5).velocity_xy(60.0, 0.0))?;
        world.advance(2.25 / 60.0)?;
        assert_near!(world.state(body)?.interpolated(world.alpha()), xy(1.25, 0.0), 1e-4);
        world.teleport(body, xy(102.0, 0.0))?;
        let spawn = world.add(Body::ball(0.5).at_xy(7.0, 7.0))?;
        assert_eq!(world.state(body)?.interpolated(0.5), xy(102.0, 0.0));
        assert_eq!(world.state(spawn)?.interpolated(0.5), xy(7.0, 7.0));
        world.step()?;
        assert_near!(world.state(body)?.interpolated(0.5), xy(102.5, 0.0), 1e-4);
        Ok(())
    }

    fn queued_reads_show_the_world_as_it_was_when_asked(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let body = world.add(Body::ball(0.5).at_xy(0.0, 0.5).listen())?;
        world.step_by(3)?;
        let (states, contacts) = (world.request_states()?, world.request_contacts()?);
        drop(world.request_bodies()?);
        let (one, snapshot) = (world.request_states_of(&[body])?, world.request_snapshot()?);
        let rays = world.request_rays(&[Ray::new(5.0 * Vector::Y, -Vector::Y, 9.0)])?;
        let regions = world.request_overlaps(&[Region::point(0.5 * Vector::Y)])?;
        world.remove(body)?;
        world.step()?;
        let heir = world.add(Body::ball(3.0))?;

        assert_eq!(polled(&mut world, regions)?, [[body]]);
        assert_eq!(polled(&mut world, rays)?[0].map(|hit| hit.body), Some(body));
        assert_eq!(polled(&mut world, contacts)?[0].b, body);
        let states = polled(&mut world, states)?;
        assert_eq!((states.get(body), states.get(heir)), (Some(polled(&mut world, one)?[0]), None));
        let restored = World::builder().backend(Backend::Cpu).restore(&polled(&mut world, snapshot)?)?;
        assert_eq!((restored.steps(), restored.contains(body)), (3, true));
        let mut steps = Vec::new();
        while steps.len() < 4 {
            let finished = world.steps_so_far();
            steps.extend(world.events_so_far()?.iter().map(|event| event.step));
            assert!(steps.len() as u64 >= finished);
        }
        assert_eq!(steps, [1, 2, 3, 4]);
        Ok(())
    }
);
