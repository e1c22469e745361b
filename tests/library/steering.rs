//! Bodies that steer toward a target velocity.

use shingle::{Backend, Body, DIMENSIONS, Edit, Result, Settings, Snapshot};

use crate::dimension::*;
use crate::worlds::{G, builder, effort, no_gravity, space, world_with};

on_both_backends!(
    #[long]
    fn body_gains_its_greatest_acceleration_until_it_has_its_target(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let steered = Body::ball(0.5).mass(7.0).target_velocity_xy(6.0, 8.0).max_acceleration(5.0);
        let bodies = world.add_all([
            steered,
            steered.at_xy(9.0, 0.0).kinematic(),
            steered.at_xy(-9.0, 0.0).max_acceleration(0.0),
        ])?;
        for (edit, steps, velocity) in [
            (Edit::MaxAcceleration(5.0), 60, xy(3.0, 4.0)),
            (Edit::Acceleration(xy(0.0, 1.0)), 90, xy(6.0, 8.0)),
            (Edit::TargetVelocity(xy(6.0, -50.0)), 60, xy(6.0, 4.0)),
            (Edit::MaxAcceleration(0.0), 60, xy(6.0, 5.0)),
        ] {
            world.edit(bodies[0], edit)?;
            world.step_by(steps)?;
            assert_near!(world.velocity(bodies[0])?, velocity, 0.001, "after {edit:?}");
        }
        assert_eq!([world.velocity(bodies[1])?, world.velocity(bodies[2])?], [Vector::ZERO; 2]);
        Ok(())
    }

    fn steering_works_against_gravity_as_far_as_it_can(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let bodies = world.add_all([4.0, 20.0].map(|most| Body::ball(0.5).at_xy(most, 0.0).max_acceleration(most)))?;
        world.step_by(60)?;
        assert_near!(xy(world.velocity(bodies[0])?.y, world.velocity(bodies[1])?.y), xy(4.0 - G, 0.0), 0.001);
        Ok(())
    }

    fn steering_is_saved_and_does_not_pass_to_the_next_body_in_its_slot(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world
            .add(Body::ball(0.5).kind(shingle::Kind::Dynamic).target_velocity_xy(9.0, 0.0).max_acceleration(2.0))?;
        world.step_by(10)?;
        let mut twin = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
        world.step_by(10).and(twin.step_by(10))?;
        assert_eq!(world.body(body)?, twin.body(body)?);
        world.remove(body).and(world.step())?;
        let next = world.add(Body::ball(0.5))?;
        world.step_by(10)?;
        assert_eq!((next.slot(), world.velocity(next)?), (body.slot(), Vector::ZERO));
        Ok(())
    }

    #[long]
    fn body_sleeps_only_while_its_target_is_rest(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().sleep(true))?;
        let body = world.add(Body::ball(0.5).velocity_xy(1.0, 0.3).max_acceleration(3.0))?;
        world.step_by(90)?;
        assert!(world.is_asleep(body)?);
        let start = world.position(body)?;
        world.set_target_velocity(body, xy(0.01, 0.0))?;
        world.step_by(120)?;
        assert_near!(world.position(body)? - start, xy(0.02, 0.0), 0.001);
        Ok(())
    }

    fn world_takes_three_passes_while_a_body_steers(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world.add(Body::ball(0.5))?;
        assert_eq!(world.passes(), 1);
        world.edit(body, Edit::MaxAcceleration(2.0))?;
        assert_eq!((world.passes(), builder(backend).restore(&world.snapshot()?)?.passes()), (3, 3));
        world.remove(body)?;
        assert_eq!(world.passes(), 1);
        Ok(())
    }

    #[long]
    fn crowd_that_steers_to_one_point_is_not_crushed(backend: Backend) -> Result<()> {
        let side: i32 = effort(backend, [40, 18], [7, 5]);
        let mut world = world_with(backend, Settings::default().gravity(Vector::ZERO))?;
        let place = |k: i32| {
            let cell = Vector::from(std::array::from_fn(|axis| (k / side.pow(axis as u32) % side - side / 2) as f32));
            1.1 * (cell + 0.3 * (k / side % 2) as f32 * Vector::ONE.with_y(0.0))
        };
        let crowd = world.add_all(
            (0..side.pow(DIMENSIONS as u32)).map(|k| Body::ball(0.5).placed(place(k)).max_acceleration(10.0)),
        )?;
        for _ in 0..30 {
            for (&body, state) in crowd.iter().zip(world.states_of(&crowd)?) {
                world.set_target_velocity(body, -3.0 * state.position.normalize_or_zero())?;
            }
            world.step_by(10)?;
        }
        let mut radii: Vec<f32> = world.states()?.iter().map(|(_, state)| state.position.length()).collect();
        radii.sort_by(f32::total_cmp);
        let half = radii.len() / 2;
        let fraction = half as f32 * (0.5 / radii[half]).powi(DIMENSIONS as i32);
        assert!(if cfg!(dim3) { 0.55..0.74 } else { 0.78..0.92 }.contains(&fraction), "{fraction}");
        Ok(())
    }
);
