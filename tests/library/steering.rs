//! Bodies that steer toward a target velocity.

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Edit, Result, Settings, Snapshot};

use crate::worlds::{G, builder, no_gravity, space, world_with};

on_both_backends!(
    fn body_gains_its_greatest_acceleration_until_it_has_its_target(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let steered = Body::circle(0.5).mass(7.0).target_velocity(6.0, 8.0).max_acceleration(5.0);
        let bodies =
            world.add_all([steered, steered.at(9.0, 0.0).kinematic(), steered.at(-9.0, 0.0).max_acceleration(0.0)])?;
        for (edit, steps, velocity) in [
            (Edit::MaxAcceleration(5.0), 60, vec2(3.0, 4.0)),
            (Edit::Acceleration(vec2(0.0, 1.0)), 90, vec2(6.0, 8.0)),
            (Edit::TargetVelocity(vec2(6.0, -50.0)), 60, vec2(6.0, 4.0)),
            (Edit::MaxAcceleration(0.0), 60, vec2(6.0, 5.0)),
        ] {
            world.edit(bodies[0], edit)?;
            world.step_by(steps)?;
            assert_near!(world.velocity(bodies[0])?, velocity, 0.001, "after {edit:?}");
        }
        assert_eq!([world.velocity(bodies[1])?, world.velocity(bodies[2])?], [Vec2::ZERO; 2]);
        Ok(())
    }

    fn steering_works_against_gravity_as_far_as_it_can(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let bodies = world.add_all([4.0, 20.0].map(|most| Body::circle(0.5).at(most, 0.0).max_acceleration(most)))?;
        world.step_by(60)?;
        assert_near!(vec2(world.velocity(bodies[0])?.y, world.velocity(bodies[1])?.y), vec2(4.0 - G, 0.0), 0.001);
        Ok(())
    }

    fn steering_is_saved_and_does_not_pass_to_the_next_body_in_its_slot(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world
            .add(Body::circle(0.5).kind(shingle::Kind::Dynamic).target_velocity(9.0, 0.0).max_acceleration(2.0))?;
        world.step_by(10)?;
        let mut twin = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
        world.step_by(10).and(twin.step_by(10))?;
        assert_eq!(world.body(body)?, twin.body(body)?);
        world.remove(body).and(world.step())?;
        let next = world.add(Body::circle(0.5))?;
        world.step_by(10)?;
        assert_eq!((next.slot(), world.velocity(next)?), (body.slot(), Vec2::ZERO));
        Ok(())
    }

    fn body_sleeps_only_while_its_target_is_rest(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().sleep(true))?;
        let body = world.add(Body::circle(0.5).velocity(1.0, 0.3).max_acceleration(3.0))?;
        world.step_by(90)?;
        assert!(world.is_asleep(body)?);
        let start = world.position(body)?;
        world.set_target_velocity(body, vec2(0.01, 0.0))?;
        world.step_by(120)?;
        assert_near!(world.position(body)? - start, vec2(0.02, 0.0), 0.001);
        Ok(())
    }

    fn world_takes_three_passes_while_a_body_steers(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let body = world.add(Body::circle(0.5))?;
        assert_eq!(world.passes(), 1);
        world.edit(body, Edit::MaxAcceleration(2.0))?;
        assert_eq!((world.passes(), builder(backend).restore(&world.snapshot()?)?.passes()), (3, 3));
        world.remove(body)?;
        assert_eq!(world.passes(), 1);
        Ok(())
    }

    fn crowd_that_steers_to_one_point_is_not_crushed(backend: Backend) -> Result<()> {
        let side = if backend == Backend::Cpu { 40 } else { 18 };
        let mut world = world_with(backend, Settings::default().gravity(Vec2::ZERO))?;
        let place = |k: i32| {
            1.1 * vec2((k % side - side / 2) as f32 + 0.3 * (k / side % 2) as f32, (k / side - side / 2) as f32)
        };
        let crowd = world
            .add_all((0..side * side).map(|k| Body::circle(0.5).at(place(k).x, place(k).y).max_acceleration(10.0)))?;
        for _ in 0..30 {
            for (&body, state) in crowd.iter().zip(world.states_of(&crowd)?) {
                world.set_target_velocity(body, -3.0 * state.position.normalize_or_zero())?;
            }
            world.step_by(10)?;
        }
        let mut radii: Vec<f32> = world.states()?.iter().map(|(_, state)| state.position.length()).collect();
        radii.sort_by(f32::total_cmp);
        let half = radii.len() / 2;
        let fraction = half as f32 * 0.25 / (radii[half] * radii[half]);
        assert!((0.78..0.92).contains(&fraction), "{fraction}");
        Ok(())
    }
);
