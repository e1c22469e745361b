//! Each kind of joint, about and along directions that lie on no axis.

use std::f32::consts::TAU;

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, EventKind, Joint, Link, Result, Settings};

use crate::dimension::*;
use crate::mechanisms::opening;
use crate::worlds::{DT, G, space, world_with};

const ASKEW: Vec3 = vec3(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0);

on_both_backends!(
    fn ball_joint_and_rod_swing_in_a_cone(backend: Backend) -> Result<()> {
        // A sphere h below the pivot circles at √(g / h), and is pulled with m g L / h.
        let (mut world, start, omega) =
            (world_with(backend, Settings::default())?, xy(1.2, -1.6), (G / 1.6).sqrt() * Vec3::Y);
        let bobs =
            world.add_all([Body::sphere(0.5).placed(start).moving(omega.cross(start)).omega(omega).mask(0); 2])?;
        let joint = world.add_joint(Joint::ball(bobs[0], None).placed(Vec3::ZERO))?;
        let rod = world.add_link(Link::rod(bobs[1], Vec3::ZERO, 2.0))?;
        world.step_by(120)?;
        for state in world.states_of(&bobs)? {
            assert_near!(state.position, Quat::from_scaled_axis(2.0 * omega) * start, 0.02);
        }
        assert_near!(world.joint_state(joint)?.force, 1.25 * G, 0.1);
        assert_near!(world.link_state(rod)?.force, 1.25 * G, 0.1);
        Ok(())
    }

    fn hinged_bar_swings_in_its_plane_with_its_period(backend: Backend) -> Result<()> {
        let (mut world, axis) = (world_with(backend, Settings::default())?, vec3(0.6, 0.0, 0.8));
        let turn = Quat::from_axis_angle(axis, 0.1);
        let bar = world.add(Body::cuboid(0.2, 2.0, 0.2).placed(turn * -Vec3::Y).orientation(turn))?;
        let hinge = world.add_joint(Joint::hinge(bar, None, axis).placed(Vec3::ZERO))?;
        let rate = (G / (1.0 + 4.04 / 12.0)).sqrt() / 1.000_625;
        for _ in 0..6 {
            world.step_by(20)?;
            let angle = 0.1 * (rate * DT * world.steps() as f32).cos();
            assert_near!(world.joint_state(hinge)?.position, angle - 0.1, 0.002);
            assert_near!(world.position(bar)?, Quat::from_axis_angle(axis, angle) * -Vec3::Y, 0.002);
        }
        Ok(())
    }

    fn motor_turns_a_hinge_past_whole_circles_and_a_limit_stops_it(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let bricks = world.add_all([Body::cuboid(1.0, 2.0, 3.0).mask(0); 2])?;
        let driven = |k: usize| Joint::hinge(bricks[k], None, ASKEW).motor(TAU, 1e3);
        let hinges = world.add_joints(&[driven(0), driven(1).limits(-1.0, 4.0).motor(TAU, 20.0)])?;
        world.step_by(90)?;
        // The brick is out of balance, so its spin has precessed since the middle of the last substep.
        assert_near!(world.omega(bricks[0])?, TAU * ASKEW, 0.5 * TAU * TAU * DT / 8.0);
        assert_near!(world.joint_state(hinges[0])?.position, 1.5 * TAU, 0.05);
        assert_near!(world.joint_state(hinges[1])?.position, 4.0, 0.01);
        assert_near!(world.orientation(bricks[1])? * Vec3::X, Quat::from_axis_angle(ASKEW, 4.0) * Vec3::X, 0.01);
        Ok(())
    }

    fn slider_falls_along_its_axis_without_turning_until_its_limit(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default())?;
        let brick = world.add(Body::cuboid(1.0, 2.0, 0.5))?;
        let slider = world.add_joint(Joint::slider(brick, None, ASKEW).at(0.5, 0.0, -0.4).limits(-1.0, 1.0))?;
        world.step_by(30)?;
        assert_near!(world.velocity(brick)?, -0.5 * G * ASKEW.y * ASKEW, 0.01);
        world.step_by(45)?;
        assert_near!(world.position(brick)?, -ASKEW, 0.005);
        assert_near!(world.orientation(brick)?.to_scaled_axis(), Vec3::ZERO, 0.005);
        assert_near!(world.joint_state(slider)?.force, G, 0.05);
        Ok(())
    }

    fn weld_bears_a_cantilevers_moment_or_breaks(backend: Backend) -> Result<()> {
        let (mut world, reach) = (world_with(backend, Settings::default())?, vec3(1.2, 0.0, 1.6));
        let beams = world
            .add_all([Body::capsule(0.2, 2.0).placed(reach).orientation(Quat::from_scaled_axis(ASKEW)).mask(0); 2])?;
        let weld = |k: usize, strength| Joint::weld(beams[k], None).placed(Vec3::ZERO).break_torque(strength);
        let welds = world.add_joints(&[weld(0, 4.0 * G), weld(1, 1.8 * G)])?;
        world.step_by(45)?;
        assert_near!(world.position(beams[0])?, reach, 0.005);
        assert_near!(world.joint_state(welds[0])?.torque, 2.0 * G, 0.05);
        let events: Vec<_> = world.events()?.iter().map(|event| (event.kind, event.joint)).collect();
        assert_eq!(events, [(EventKind::Broke, Some(welds[1]))]);
        Ok(())
    }

    fn body_that_is_out_of_balance_keeps_its_spin_on_a_free_hinge(backend: Backend) -> Result<()> {
        let (mut world, tilt) = (space(backend)?, Quat::from_axis_angle(vec3(0.6, 0.8, 0.0), 0.6));
        let (brick, mut spun) = (Body::cuboid(2.0, 0.4, 1.0).orientation(tilt).omega(30.0 * ASKEW).mask(0), Vec::new());
        for body in [brick, Body::capsule(0.02, 2.0).omega(30.0 * ASKEW).mask(0)] {
            let [first, post, second] = [body, Body::sphere(0.1).fixed().mask(0), body].map(|body| world.add(body));
            let (first, second) = (first?, second?);
            world.add_joints(&[Joint::hinge(first, None, ASKEW), Joint::hinge(post?, second, ASKEW)])?;
            spun.extend([first, second]);
        }
        // The first step shares out the precession that a steady spin has.
        world.step()?;
        let before = world.states_of(&spun)?;
        world.step_by(if backend == Backend::Cpu { 600 } else { 40 })?;
        for (state, before) in world.states_of(&spun)?.iter().zip(before) {
            assert_near!(state.omega.dot(ASKEW), before.omega.dot(ASKEW), 0.1);
            assert_near!(state.omega.dot(ASKEW), 30.0, 0.3);
        }
        Ok(())
    }

    #[long]
    fn no_spin_gains_on_a_free_hinge(backend: Backend) -> Result<()> {
        let (mut world, rates) = (space(backend)?, [200.0, 300.0, 450.0, 1e3, 1e4]);
        let plates = world.add_all(rates.map(|rate| Body::cuboid(2.0, 0.02, 0.6).omega(rate * ASKEW).mask(0)))?;
        world.add_joints(&plates.iter().map(|&plate| Joint::hinge(plate, None, ASKEW)).collect::<Vec<_>>())?;
        world.step_by(60)?;
        let before = world.states_of(&plates)?;
        world.step_by(300)?;
        for (state, before) in world.states_of(&plates)?.iter().zip(before) {
            assert!(state.omega.length() < 1.002 * before.omega.length(), "{state:?} from {before:?}");
        }
        Ok(())
    }

    #[long]
    fn fast_flywheel_on_an_arm_sinks_no_lower_than_it_nods(backend: Backend) -> Result<()> {
        // Let go level, it dips by 2 m g L² I′ / (I ω)², where I′ is about the pivot: 0.034.
        let mut world = world_with(backend, Settings::default())?;
        let wheel = world.add(Body::cuboid(0.2, 1.0, 1.0).at(1.0, 0.0, 0.0).omega(150.0 * Vec3::X))?;
        world.add_joint(Joint::ball(wheel, None).placed(Vec3::ZERO))?;
        for step in 0..600 {
            world.step()?;
            assert_near!(world.position(wheel)?.y, -0.017, 0.025, "in step {step}");
        }
        Ok(())
    }

    fn spinning_top_precesses_about_its_ball_joint(backend: Backend) -> Result<()> {
        // Level, it goes round at m g L / (I ω).
        let (mut world, rate) = (world_with(backend, Settings::default())?, G * 0.5 / (2.0 / 3.0 * 30.0));
        let wheel =
            Body::cuboid(0.2, 2.0, 2.0).at(0.5, 0.0, 0.0).velocity(0.0, 0.0, -0.5 * rate).omega(vec3(30.0, rate, 0.0));
        let wheel = world.add(wheel)?;
        let joint = world.add_joint(Joint::ball(wheel, None).placed(Vec3::ZERO))?;
        world.step_by(120)?;
        assert_near!(world.position(wheel)?, Quat::from_rotation_y(2.0 * rate) * xy(0.5, 0.0), 0.01);
        assert_near!(opening(&mut world, joint)?, 0.0, 0.002);
        Ok(())
    }
);
