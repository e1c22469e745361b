//! Motion with a closed form.

use std::f32::consts::TAU;

use shingle::{Backend, Body, Oscillation, Result, Settings, World};

use crate::dimension::*;
use crate::worlds::{DT, Draw, G, both_shapes, effort, floor, no_gravity, space, world_with};

on_both_backends!(
    #[long]
    fn free_fall_is_semi_implicit_euler(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        for substeps in [1, 3, 8] {
            world.set_settings(Settings::default().substeps(substeps))?;
            let body = world.add(Body::ball(0.5).velocity_xy(2.0, 3.0).mass(7.0))?;
            world.step_by(60)?;
            let lag = 0.5 * G * DT / substeps as f32;
            assert_near!(world.position(body)?, xy(2.0, 3.0 - 0.5 * G - lag), 1e-3);
            assert_near!(world.velocity(body)?, xy(2.0, 3.0 - G), 1e-3);
        }
        Ok(())
    }

    fn head_on_collisions_follow_momentum_and_restitution(backend: Backend) -> Result<()> {
        let (mut world, mut cases) = (space(backend)?, Vec::new());
        for (left, right) in both_shapes(1.0).into_iter().flat_map(|a| both_shapes(1.0).map(|b| (a, b))) {
            for (mass, e) in [(1.0, 1.0), (4.0, 0.6), (0.01, 0.3), (100.0, 1.0), (2.0, 0.0)] {
                let y = 3.0 * cases.len() as f32;
                let a = world.add(left.at_xy(-1.0, y).velocity_xy(5.0, 0.0).restitution(e))?;
                let b = world.add(right.at_xy(1.03, y).velocity_xy(-2.0, 0.0).mass(mass))?;
                let common = (5.0 - 2.0 * mass) / (1.0 + mass);
                cases.push([(a, common - e * (5.0 - common)), (b, common + e * (2.0 + common))]);
            }
        }
        world.step_by(30)?;
        for (body, expected) in cases.concat() {
            assert_near!(world.velocity(body)?, xy(expected, 0.0), 0.02, "for {body}");
        }
        Ok(())
    }

    #[longest]
    fn rough_crowd_keeps_its_momentum(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (space(backend)?, Draw::new(1));
        world.add_all((0..225).map(|k| {
            let place = 1.15 * xy((k % 15) as f32 - 7.0, (k / 15) as f32 - 7.0);
            let velocity = draw.vector(5.0) - place;
            let body = both_shapes(1.0)[k % 2].placed(place).moving(velocity);
            body.mass(draw.between(0.2, 8.0)).friction(0.6).restitution(draw.between(0.0, 1.0))
        }))?;
        let momenta = |world: &mut World| {
            world.bodies().map(|all| all.iter().map(|(_, b)| b.get_mass() * b.get_velocity()).collect::<Vec<_>>())
        };
        let before = momenta(&mut world)?;
        world.step_by(effort(backend, [60, 60], [30, 20]))?;
        let after = momenta(&mut world)?;
        assert!(before.iter().zip(&after).filter(|(a, b)| a.distance(**b) > 0.1).count() > 200);
        assert_near!(after.iter().sum::<Vector>(), before.iter().sum::<Vector>(), 0.05);
        Ok(())
    }

    #[long]
    fn friction_gives_coulombs_stopping_distance(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add(floor().friction(0.8))?;
        for rate in [30, 60, 200] {
            world.set_settings(Settings::default().rotation(false).dt(1.0 / rate as f32))?;
            let sliders = [0, 1].map(|k| both_shapes(1.0)[k].at_xy(-20.0 * k as f32, 0.5).mass(1.0 + 30.0 * k as f32));
            let ids = world.add_all(sliders.map(|body| body.friction(0.2).velocity_xy(4.0, 0.0)))?;
            world.step_by(rate * 3 / 2)?;
            for (state, start) in world.states_of(&ids)?.iter().zip(sliders) {
                assert_near!(state.position.x - start.get_position().x, 8.0 / (0.4 * G), 0.04, "at {rate} Hz");
                assert_near!(state.velocity, Vector::ZERO, 0.005, "at {rate} Hz");
            }
            world.remove_all(&ids)?;
        }
        Ok(())
    }

    #[long]
    fn friction_holds_on_a_slope_below_its_angle_only(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default().gravity(xy(3.0, -10.0)))?;
        world.add(floor().friction(1.0))?;
        let held = world.add(Body::block(1.0, 1.0).at_xy(-5.0, 0.5).friction(0.35 * 0.35))?;
        let sliding = world.add(Body::block(1.0, 1.0).at_xy(0.0, 0.5).friction(0.2 * 0.2))?;
        world.step_by(180)?;
        assert_near!(world.position(held)?.x, -5.0, 0.01);
        assert_near!(world.velocity(sliding)?.x, 3.0, 0.05);
        Ok(())
    }

    #[long]
    fn platforms_and_lifts_carry_their_riders(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default().rotation(false))?;
        let mut riders = Vec::new();
        for (x, velocity) in [(0.0, xy(-3.0, 0.0)), (40.0, xy(1.0, 2.0)), (80.0, xy(1.0, -2.0))] {
            world.add(Body::block(20.0, 0.2).at_xy(x, -0.1).kinematic().moving(velocity).friction(0.7))?;
            for (k, shape) in both_shapes(1.0).into_iter().enumerate() {
                riders.push((world.add(shape.at_xy(x + 3.0 * k as f32, 0.5).friction(0.7))?, velocity));
            }
        }
        world.step_by(90)?;
        for (rider, velocity) in riders {
            assert_near!(world.velocity(rider)?, velocity, 0.01);
            assert_near!(world.position(rider)?.y, 0.5 + 1.5 * velocity.y, 0.01);
        }
        Ok(())
    }

    #[long]
    fn oscillation_follows_its_sine(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default())?;
        let amplitude = xy(0.3, -0.8);
        let swing = Oscillation::new(amplitude, 2.3).phase(1.0);
        let bed =
            world.add(Body::block(4.0, 1.0).at_xy(1.0, 2.0).kinematic().velocity_xy(0.5, 0.0).oscillation(swing))?;
        for round in 1..=20 {
            world.step_by(7)?;
            let time = 7.0 * round as f32 * DT;
            let swung = amplitude * ((TAU * 2.3 * time + 1.0).sin() - 1f32.sin());
            assert_near!(world.position(bed)?, xy(1.0 + 0.5 * time, 2.0) + swung, 1e-3, "at {time} s");
        }
        Ok(())
    }

    fn periodic_edges_wrap_and_collide_at_a_corner(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().periodic(xy(12.0, 8.0)))?;
        let a = world.add(Body::ball(0.5).at_xy(11.0, 7.0).velocity_xy(3.0, 3.0).restitution(1.0))?;
        let b = world.add(Body::ball(0.5).at_xy(0.4, 0.4))?;
        let racer = world.add(Body::ball(0.1).at_xy(6.0, 4.0).velocity_xy(-200.0, 0.0))?;
        world.step_by(30)?;
        assert_near!(world.velocity(a)?, Vector::ZERO, 0.02);
        assert_near!(world.velocity(b)?, xy(3.0, 3.0), 0.02);
        let racer = world.state(racer)?;
        assert_near!(racer.position, xy(2.0, 4.0), 1e-3);
        assert_near!(racer.position - racer.previous, xy(-200.0 * DT, 0.0), 1e-3);
        Ok(())
    }
);
