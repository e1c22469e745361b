//! Restitution, alone and in crowds.

use shingle::{Backend, Body, Result, Settings, World};

use crate::dimension::*;
use crate::worlds::{G, both_shapes, builder, effort, ground, pile, space};

fn energy(world: &mut World) -> Result<f32> {
    let states = world.states()?;
    Ok(states.iter().map(|(_, state)| 0.5 * state.velocity.length_squared() + G * state.position.y).sum())
}

on_both_backends!(
    #[long]
    fn rebound_height_is_right_at_any_step_size(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        for (rate, substeps) in [(15, 8), (30, 4), (60, 1), (60, 8), (240, 8)] {
            world.set_settings(Settings::default().dt(1.0 / rate as f32).substeps(substeps))?;
            let cases = [(0, 0.4), (1, 0.4), (0, 0.75), (1, 0.75), (0, 1.0), (1, 1.0f32)];
            let dropped =
                |(k, e): (usize, f32)| both_shapes(1.0)[k].at_xy(20.0 * e + 2.0 * k as f32, 3.5).restitution(e);
            let ids = world.add_all(cases.map(dropped))?;
            world.step_by(rate)?;
            for (state, (_, e)) in world.states_of(&ids)?.iter().zip(cases) {
                // Semi-implicit Euler conserves the energy with the velocity of half a substep later.
                let rising = state.velocity.y - 0.5 * G / (rate * substeps) as f32;
                let apex = state.position.y - 0.5 + rising * rising / (2.0 * G);
                assert_near!(apex, 3.0 * e * e, 0.06, "for e = {e} at {rate} Hz with {substeps} substeps");
            }
            world.remove_all(&ids)?;
        }
        Ok(())
    }

    #[long]
    fn bouncing_bodies_come_to_rest(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let ids = world.add_all([0, 1].map(|k| both_shapes(1.0)[k].at_xy(3.0 * k as f32, 1.5).restitution(0.7)))?;
        world.step_by(240)?;
        for state in world.states_of(&ids)? {
            assert_near!(state.velocity, Vector::ZERO, 1e-3);
            assert_near!(state.position.y, 0.5, 0.01);
        }
        Ok(())
    }

    fn nothing_bounces_below_the_threshold(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add(Body::block(1.0, 20.0).at_xy(1.1, 0.0).fixed().restitution(1.0))?;
        let slow = world.add(Body::ball(0.5).velocity_xy(0.9, 0.0))?;
        let fast = world.add(Body::ball(0.5).at_xy(0.0, 3.0).velocity_xy(1.1, 0.0))?;
        world.step_by(30)?;
        assert_near!(world.velocity(slow)?.x, 0.0, 0.01);
        assert_near!(world.velocity(fast)?.x, -1.1, 0.01);
        Ok(())
    }

    fn newtons_cradle_passes_the_blow_to_the_last_ball(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let mut rows = Vec::new();
        for (lane, spacing) in [1.0, 1.001, 1.1].into_iter().enumerate() {
            let ball = |x| Body::ball(0.5).at_xy(x, 3.0 * lane as f32).restitution(1.0);
            let resting = (0..5).map(|k| ball(spacing * k as f32));
            rows.push((spacing, world.add_all([ball(-1.5).velocity_xy(4.0, 0.0)].into_iter().chain(resting))?));
        }
        world.step_by(40)?;
        for (spacing, row) in rows {
            for (k, state) in world.states_of(&row)?.iter().enumerate() {
                assert_near!(state.velocity.x, if k == 5 { 4.0 } else { 0.0 }, 0.05, "for ball {k}, {spacing} apart");
            }
        }
        Ok(())
    }

    fn simultaneous_bounces_keep_their_energy(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let ball = |x, y| Body::ball(0.5).at_xy(x, y).restitution(1.0).friction(0.0);
        world.add_all([
            Body::block(6.0, 1.0).at_xy(0.0, -0.5).fixed(),
            Body::block(1.0, 6.0).at_xy(-0.5, 0.0).fixed(),
        ])?;
        let cornered = world.add(ball(1.0, 1.0).velocity_xy(-5.0, -5.0))?;
        let squeezed =
            world.add_all([-1.0, 0.0, 1.0].map(|side| ball(1.5 * side, 20.0).velocity_xy(-5.0 * side, 0.0)))?;
        let split = world.add_all([ball(0.0, 40.0).velocity_xy(5.0, 0.0), ball(2.0, 40.5), ball(2.0, 39.5)])?;
        world.step_by(30)?;
        assert_near!(world.velocity(cornered)?, xy(5.0, 5.0), 0.02);
        for (ids, before) in [(squeezed, 50.0), (split, 25.0)] {
            let after: f32 = world.states_of(&ids)?.iter().map(|state| state.velocity.length_squared()).sum();
            assert_near!(after, before, 0.01 * before);
        }
        Ok(())
    }

    #[longest]
    fn bouncy_pile_never_gains_energy(backend: Backend) -> Result<()> {
        for restitution in [0.9, 1.0] {
            let mut world = builder(backend).build()?;
            world.add_all(
                pile(effort(backend, [8, 8], [4, 2]), effort(backend, [12, 12], [6, 3]))
                    .into_iter()
                    .map(|body| body.restitution(restitution).friction(0.0)),
            )?;
            let start = energy(&mut world)?;
            for round in 1..=effort(backend, [15, 15], [15, 4]) {
                world.step_by(20)?;
                let now = energy(&mut world)?;
                assert!(now <= 1.005 * start, "{start} became {now} in round {round} at e = {restitution}");
            }
        }
        Ok(())
    }
);
