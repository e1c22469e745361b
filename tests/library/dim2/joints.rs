//! Hinges, sliders, welds, wheels and links with ends off centre, against their formulas.

use std::f32::consts::{FRAC_PI_2, TAU};

use shingle::glam::{Vec2, vec2};
use shingle::{
    Backend, Body, BodyId, Edit, Error, EventKind, Joint, JointEdit, JointId, Kind, Link, Result, Settings, Snapshot,
    World,
};

use crate::mechanisms::opening;
use crate::worlds::{DT, G, builder, floor, no_gravity, world_with};

fn earth(backend: Backend) -> Result<World> {
    world_with(backend, Settings::default().rotation(true))
}

fn void(backend: Backend) -> Result<World> {
    world_with(backend, no_gravity().rotation(true))
}

/// The mean time between a number's rises through 0 in these steps, and its greatest value since the last but one.
fn swing(world: &mut World, steps: u32, mut measure: impl FnMut(&mut World) -> Result<f32>) -> Result<(f32, f32)> {
    let mut values = vec![measure(world)?];
    for _ in 0..steps {
        world.step()?;
        values.push(measure(world)?);
    }
    let rises = (0..).zip(values.windows(2)).filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let rises: Vec<f32> = rises.map(|(step, pair)| step as f32 + pair[0] / (pair[0] - pair[1])).collect();
    let last = values[rises[rises.len() - 2] as usize..].iter().copied().fold(0.0, f32::max);
    Ok((DT * (rises[rises.len() - 1] - rises[0]) / (rises.len() - 1) as f32, last))
}

/// Bars 0.5 long and of mass 1 in a line from the origin, with a ball at the end.
fn chain(world: &mut World, bars: usize, angle: f32, load: f32) -> Result<(BodyId, Vec<JointId>)> {
    let place = |k: f32| 0.5 * k * Vec2::from_angle(angle);
    let (mut last, mut hinges) = (None, Vec::new());
    for k in (0..=bars).map(|k| k as f32) {
        let (body, centre) = if k < bars as f32 {
            (Body::rect(0.5, 0.1), place(k + 0.5))
        } else {
            (Body::circle(0.3).mass(load), place(k))
        };
        let body = world.add(body.at(centre.x, centre.y).angle(angle).group(1))?;
        hinges.push(world.add_joint(Joint::hinge(body, last.replace(body)).at(place(k).x, place(k).y))?);
    }
    Ok((last.expect("there is a ball"), hinges))
}

on_both_backends!(
    #[longest]
    fn hinged_bar_has_its_period_and_keeps_its_height_in_any_units(backend: Backend) -> Result<()> {
        for (unit, islands) in [(1.0, true), (1e-3, false), (40.0, true)] {
            let settings = Settings::default().rotation(true).units_per_metre(unit).islands(islands);
            let mut world = world_with(backend, settings)?;
            let bar = Body::rect(0.1 * unit, 2.0 * unit).at(unit * 1f32.sin(), -unit * 1f32.cos()).angle(1.0);
            let bar = world.add(bar.density(1.0))?;
            world.add_joint(Joint::hinge(bar, None).at(0.0, 0.0))?;
            let (period, reach) = swing(&mut world, 420, |world| world.angle(bar))?;
            // The last factor is the complete elliptic integral's.
            assert_near!(
                period / (TAU * ((4.01 / 12.0 + 1.0) / G).sqrt() * 1.066_334),
                1.0,
                0.002,
                "in units of {unit}"
            );
            assert_near!(reach, 1.0, 0.005, "in units of {unit}");
        }
        Ok(())
    }

    fn bead_swings_on_the_longest_arm(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        let bead = world.add(Body::circle(0.00101).at(0.0999, -0.995))?;
        let hinge = world.add_joint(Joint::hinge(bead, None).at(0.0, 0.0).limits(-1.0, 1.0))?;
        let (period, reach) = swing(&mut world, 360, |world| Ok(world.position(bead)?.x))?;
        assert_near!(vec2(period, reach), vec2(TAU / G.sqrt(), 0.1), 0.01);
        assert_near!(opening(&mut world, hinge)?, 0.0, 1e-4);
        Ok(())
    }

    fn chain_of_hinges_bears_a_heavy_end(backend: Backend) -> Result<()> {
        for (load, widest) in [(30.0, 0.001), (1000.0, 0.01)] {
            let mut world = earth(backend)?;
            let (_, hinges) = chain(&mut world, 10, -FRAC_PI_2, load)?;
            world.step_by(180)?;
            for (k, &hinge) in hinges.iter().enumerate() {
                let state = world.joint_state(hinge)?;
                assert_near!(state.force / (G * (load + 10.0 - k as f32)), 1.0, 0.01, "under {load}");
                assert_near!(opening(&mut world, hinge)?, 0.0, widest, "under {load}");
            }
        }
        Ok(())
    }

    fn chain_of_hinges_swings_to_the_other_side(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        let (ball, hinges) = chain(&mut world, 10, 0.0, 100.0)?;
        let (mut farthest, mut widest) = (Vec2::ZERO, 0.0f32);
        for _ in 0..36 {
            world.step_by(5)?;
            farthest = farthest.max(world.position(ball)? * vec2(-1.0, 1.0));
            widest = widest.max(opening(&mut world, hinges[5])?);
        }
        assert!(farthest.x > 4.8 && farthest.y < 0.05 && widest < 0.01, "it reached {farthest} and opened {widest}");
        Ok(())
    }

    fn motor_gives_its_torque_to_both_bodies_and_can_be_changed(backend: Backend) -> Result<()> {
        let mut world = void(backend)?;
        let wheels = world.add_all([2.0, 8.0].map(|mass| Body::circle(1.0).mass(mass)))?;
        let hinge = world.add_joint(Joint::hinge(wheels[0], wheels[1]).motor(5.0, 2.0))?;
        for (edit, steps, omegas, torque) in [
            (JointEdit::MotorSpeed(5.0), 60, vec2(2.0, -0.5), 2.0),
            (JointEdit::MotorMax(20.0), 30, vec2(4.0, -1.0), 0.0),
            (JointEdit::MotorSpeed(-100.0), 30, vec2(-6.0, 1.5), 20.0),
            (JointEdit::MotorMax(0.0), 30, vec2(-6.0, 1.5), 0.0),
        ] {
            world.edit_joint(hinge, edit)?;
            world.step_by(steps)?;
            assert_near!(vec2(world.omega(wheels[0])?, world.omega(wheels[1])?), omegas, 0.005, "after {edit:?}");
            assert_near!(world.joint_state(hinge)?.torque, torque, 0.01, "after {edit:?}");
        }
        let turned = world.angle(wheels[0])? - world.angle(wheels[1])?;
        assert_near!(world.joint_state(hinge)?.position, turned, 1e-4);
        Ok(())
    }

    fn motor_leaves_a_limit_at_once_and_a_brake_does_not_creep(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        let bar = world.add(Body::rect(2.0, 0.1).at(1.0, 0.0))?;
        let hinge = world.add_joint(Joint::hinge(bar, None).at(0.0, 0.0).limits(-0.5, 0.25))?;
        for (speed, max, steps, position) in [
            (0.0, 0.0, 60, -0.5),
            (0.6, 1e3, 30, -0.2),
            (0.0, 10.0, 120, -0.2),
            (9.0, 1e3, 20, 0.25),
            (-0.6, 1e3, 30, -0.05),
        ] {
            world.edit_joints(&[(hinge, JointEdit::MotorSpeed(speed)), (hinge, JointEdit::MotorMax(max))])?;
            world.step_by(steps)?;
            assert_near!(world.joint_state(hinge)?.position, position, 0.015, "at speed {speed}");
            assert_near!(world.omega(bar)?, if position == 0.25 { 0.0 } else { speed }, 0.002, "at speed {speed}");
        }
        Ok(())
    }

    fn springs_have_their_frequencies_and_do_not_run_down(backend: Backend) -> Result<()> {
        let joints: [fn(BodyId, BodyId) -> Joint; 3] = [
            |a, b| Joint::hinge(a, b).at(0.7, 0.4),
            |a, b| Joint::slider(a, b, vec2(1.0, 1.0)),
            |a, b| Joint::wheel(a, b, Vec2::Y),
        ];
        for joint in joints {
            let mut world = void(backend)?;
            let bodies =
                world.add_all([Body::rect(1.0, 0.5).at(1.5, 0.0), Body::rect(2.0, 1.0).mass(3.0).angle(2.0)])?;
            let joint = joint(bodies[0], bodies[1]).spring(2.0, 0.0).target(0.02);
            let spring = world.add_joint(joint)?;
            let (period, reach) = swing(&mut world, 180, |world| Ok(world.joint_state(spring)?.position - 0.02))?;
            assert_near!(vec2(period / 0.5, reach / 0.02), Vec2::ONE, 0.01, "for {joint:?}");
        }
        Ok(())
    }

    fn spring_too_stiff_for_the_substep_holds_its_target(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        let bar = world.add(Body::rect(2.0, 0.1).at(1.0, 0.0))?;
        world.add_joint(Joint::hinge(bar, None).at(0.0, 0.0).spring(1e6, 0.0).target(0.1))?;
        world.step_by(60)?;
        assert_near!(vec2(world.angle(bar)?, world.omega(bar)?), vec2(0.1, 0.0), 0.002);
        Ok(())
    }

    fn bead_flies_out_along_a_turning_rail(backend: Backend) -> Result<()> {
        let mut world = void(backend)?;
        let rail = world.add(Body::rect(1.0, 0.1).kinematic().omega(2.0))?;
        let bead = world.add(Body::circle(0.1).at(1.0, 0.0).velocity(0.0, 2.0).omega(2.0))?;
        let slider = world.add_joint(Joint::slider(bead, rail, Vec2::X).limits(0.0, 4.0))?;
        world.step_by(60)?;
        assert_near!(world.position(bead)?, 2f32.cosh() * Vec2::from_angle(2.0), 0.02);
        world.step_by(60)?;
        let state = world.joint_state(slider)?;
        assert_near!(vec2(state.position, state.force / (5.0 * 4.0)), vec2(4.0, 1.0), 0.005);
        Ok(())
    }

    fn slider_and_weld_need_no_rotation(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let bodies = world.add_all([Body::rect(1.0, 1.0), Body::circle(0.5).at(2.0, 0.0)])?;
        let slider = world.add_joint(Joint::slider(bodies[0], None, vec2(4.0, 3.0)))?;
        world.add_joint(Joint::weld(bodies[1], bodies[0]).at(1.0, 1.0))?;
        world.step_by(60)?;
        assert_near!(world.velocity(bodies[1])?, -0.6 * G * vec2(0.8, 0.6), 0.005);
        assert_near!(world.joint_state(slider)?.force, 2.0 * 0.8 * G, 0.05);
        Ok(())
    }

    fn welds_bear_a_cantilever_and_break_at_their_torque(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        let beams = world.add_all((0..4).map(|k| Body::rect(1.0, 0.3).at(k as f32 + 0.5, 0.0)))?;
        let weld = |k: usize| Joint::weld(beams[k], k.checked_sub(1).map(|before| beams[before])).at(k as f32, 0.0);
        let welds = world.add_joints(&[weld(0).break_torque(120.0), weld(1), weld(2), weld(3)])?;
        world.step_by(120)?;
        for (beyond, &weld) in [4.0, 3.0, 2.0, 1.0].into_iter().zip(&welds) {
            let state = world.joint_state(weld)?;
            assert_near!(vec2(state.force / beyond, 2.0 * state.torque / (beyond * beyond)) / G, Vec2::ONE, 0.01);
        }
        assert_near!(world.position(beams[3])?.y, 0.0, 0.01);

        world.edit(beams[3], Edit::Mass(3.0))?;
        world.step_by(30)?;
        let mut restored = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
        let breaks: Vec<_> = restored.events()?.iter().map(|event| (event.kind, event.link, event.joint)).collect();
        assert_eq!(breaks, [(EventKind::Broke, None, Some(welds[0]))]);
        let state = restored.joint_state(welds[0])?;
        assert!(state.broken && state.force == 0.0 && world.velocity(beams[0])?.y < -2.0, "{state:?}");
        Ok(())
    }

    fn joint_that_breaks_passes_on_no_more_than_its_strength(backend: Backend) -> Result<()> {
        let mut world = void(backend)?;
        let body = world.add(Body::circle(0.5).velocity(50.0, 0.0))?;
        world.add_joint(Joint::weld(body, None).break_force(480.0))?;
        world.step_by(2)?;
        assert_near!(world.velocity(body)?.x, 49.0, 0.01);
        Ok(())
    }

    fn car_speeds_up_as_its_torque_and_inertia_say(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        world.add(floor().friction(1.0))?;
        let chassis = world.add(Body::rect(2.4, 0.3).at(0.0, 0.8).mass(4.0))?;
        for x in [-1.0, 1.0] {
            let wheel = world.add(Body::circle(0.4).at(x, 0.4).friction(1.0))?;
            world.add_joint(Joint::wheel(wheel, chassis, Vec2::Y).spring(5.0, 0.7).motor(-10.0, 2.8))?;
        }
        world.step_by(60)?;
        assert_near!(world.velocity(chassis)?.x, 2.0, 0.03);
        world.step_by(120)?;
        assert_near!(world.velocity(chassis)?, vec2(4.0, 0.0), 0.01);
        Ok(())
    }

    fn links_pull_at_their_ends(backend: Backend) -> Result<()> {
        let stretch = G / (2.0 * TAU).powi(2);
        type Make = fn(BodyId) -> Link;
        let links: [(Make, f32); 3] = [
            (|a| Link::rod(a, Vec2::ZERO, 1.0), 1.0),
            (|a| Link::rope(a, Vec2::ZERO, 1.5), 1.5),
            (|a| Link::spring(a, Vec2::ZERO, 1.0, 2.0, 0.5), 1.0 + stretch),
        ];
        for (link, length) in links {
            let mut world = earth(backend)?;
            let body = world.add(Body::rect(2.0, 1.0).at(-1.0, -1.5).damping(3.0).angular_damping(3.0))?;
            let link = world.add_link(link(body).at_a(1.0, 0.5))?;
            world.step_by(360)?;
            assert_near!(world.position(body)?, vec2(0.0, -length - 1.25f32.sqrt()), 0.003, "for {length}");
            assert_near!(vec2(world.angle(body)?, world.link_state(link)?.force / G), vec2(2f32.atan(), 1.0), 0.003);
            assert_eq!((world.links().count(), world.link_states()?.len(), world.joint_states()?.len()), (1, 1, 0));
        }
        Ok(())
    }

    fn joint_is_placed_where_its_bodies_have_got_to(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().rotation(true).periodic(vec2(20.0, 0.0)))?;
        let a = world.add(Body::rect(1.0, 1.0).at(17.0, 0.0).velocity(2.0, 0.0).omega(1.0))?;
        let b = world.add(Body::circle(0.5).at(1.0, 0.0).angle(-1.0))?;
        world.step_by(60)?;
        world.edit_all(&[(a, Edit::Velocity(Vec2::ZERO)), (a, Edit::Omega(0.0))])?;
        let weld = world.add_joint(Joint::weld(a, b).at(0.0, 0.0))?;
        let (at_a, at_b, angle) = world.joint(weld)?.get_local().expect("it is placed");
        assert_near!(at_a, Vec2::from_angle(-1.0), 1e-4);
        assert_near!(at_b.extend(angle).distance((-Vec2::from_angle(1.0)).extend(2.0)), 0.0, 1e-4);
        world.step_by(30)?;
        assert_near!(world.position(a)?, vec2(19.0, 0.0), 1e-3);
        Ok(())
    }

    fn teleported_body_drags_its_partner_and_gives_it_no_speed(backend: Backend) -> Result<()> {
        let mut world = void(backend)?;
        let bodies = world.add_all([0.0, 1.0].map(|x| Body::rect(1.0, 0.2).at(x, 0.0)))?;
        let hinge = world.add_joint(Joint::hinge(bodies[0], bodies[1]).at(0.5, 0.0).limits(-1.0, 1.0))?;
        world.teleport(bodies[0], vec2(30.0, 100.0))?;
        world.step_by(60)?;
        assert_near!(opening(&mut world, hinge)?, 0.0, 0.001);
        assert!(world.joint_state(hinge)?.position.abs() < 1.01 && world.velocity(bodies[1])?.length() < 0.01);
        Ok(())
    }

    fn slow_motor_keeps_its_body_awake_and_a_new_speed_wakes_it(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default().rotation(true).sleep(true))?;
        let hand = world.add(Body::rect(2.0, 0.2).at(1.0, 0.0))?;
        let hinge = world.add_joint(Joint::hinge(hand, None).at(0.0, 0.0).motor(0.0, 100.0))?;
        world.step_by(90)?;
        world.edit_joint(hinge, JointEdit::MotorSpeed(0.0))?;
        world.step()?;
        assert!(world.is_asleep(hand)?);
        assert_near!(world.joint_state(hinge)?.torque, G, 0.05);
        world.edit_joint(hinge, JointEdit::MotorSpeed(0.001))?;
        world.step_by(120)?;
        assert_near!(world.angle(hand)?, 0.002, 1e-4);
        world.edit(hand, Edit::Kind(Kind::Static))?;
        assert_eq!(world.joint_state(hinge)?.torque, 0.0);
        Ok(())
    }

    fn joints_go_with_their_bodies_and_stale_handles_are_refused(backend: Backend) -> Result<()> {
        let mut world = earth(backend)?;
        let bodies = world.add_all([0.0, 0.5].map(|x| Body::circle(0.5).at(x, 0.0)))?;
        let (link, hinge) =
            (world.add_link(Link::rod(bodies[0], Vec2::Y, 1.0))?, world.add_joint(Joint::hinge(bodies[0], bodies[1]))?);
        world.step()?;
        assert!(world.contacts()?.is_empty());
        assert!(matches!(world.joint(JointId::from_bits(link.to_bits())), Err(Error::StaleJoint(_))));
        assert!(world.remove_link(shingle::LinkId::from_bits(hinge.to_bits())).is_err());
        world.remove(bodies[1])?;
        assert!(matches!(world.edit_joint(hinge, JointEdit::Target(1.0)), Err(Error::StaleJoint(_))));
        world.step()?;
        assert_eq!((world.joint_states()?.len(), world.link_states()?.len()), (0, 1));
        Ok(())
    }

    fn extreme_values_stay_finite(backend: Backend) -> Result<()> {
        for (mass, size) in [(1e-18, 1e-6), (1e18, 1e-6), (1e-18, 1e6), (1e18, 1e6)] {
            let mut world = earth(backend)?;
            let part =
                |k: u8| Body::rect(size, size).at(2.0 * size * f32::from(k), 0.0).mass(if k == 1 { 1.0 } else { mass });
            let parts = world.add_all((0..4).map(part))?;
            world.add_joints(&[
                Joint::hinge(parts[0], None).at(-100.0 * size, 0.0).motor(1e9, 1e18),
                Joint::slider(parts[1], parts[0], Vec2::ONE).spring(1e6, 1e3).target(-1e9),
                Joint::wheel(parts[2], parts[1], vec2(1e-30, 0.0)).limits(1e9, 1e9).motor(-1e9, 1e-30),
                Joint::weld(parts[3], parts[2]).break_torque(1e-18),
            ])?;
            world.step_by(10)?;
            let is_finite =
                |state: shingle::State| (state.position + state.velocity + state.angle + state.omega).is_finite();
            assert!(world.states()?.iter().all(|(_, state)| is_finite(state)), "with {mass} and {size}");
            Snapshot::from_bytes(&world.snapshot()?.to_bytes())?;
        }
        Ok(())
    }
);

#[test]
fn bad_joint_is_refused_and_changes_nothing() -> Result<()> {
    let mut world = builder(Backend::Cpu).build()?;
    let [a, b] = [0.0, 2.0].map(|x| world.add(Body::circle(0.5).at(x, 0.0)).unwrap());
    let (good, before) = (Joint::weld(a, b), world.snapshot()?.to_bytes());
    for (joint, expected) in [
        (Joint::weld(a, a), "b is the same body as a"),
        (Joint::weld(a, BodyId::from_bits(9)), "is not in this world"),
        (Joint::hinge(a, b), "kind is hinge; it must be one that turns no body, unless rotation is turned on"),
        (good.at(f32::NAN, 0.0), "at's x is NaN"),
        (good.at(600.0, 0.0), "at is 600 from the centre of a; it must be within 500"),
        (good.motor(1.0, 1.0), "motor_max is given"),
        (good.break_torque(0.0), "break_torque is 0"),
        (Joint::slider(a, b, Vec2::ZERO), "axis is [0, 0]"),
        (Joint::slider(a, b, Vec2::X).limits(1.0, 0.0), "limits is [1, 0]"),
        (Joint::slider(a, b, Vec2::X).spring(-1.0, 0.0), "frequency is -1"),
    ] {
        let message = world.add_joints(&[good, joint]).unwrap_err().to_string();
        assert!(message.starts_with("item 1: ") && message.contains(expected), "{message}");
    }
    let message = world.add_link(Link::rod(a, b, 1.0).at_b(0.5, 0.0)).unwrap_err().to_string();
    assert!(message.starts_with("at_b is [0.5, 0]") && message.contains("rotation"), "{message}");
    assert!(world.snapshot()?.to_bytes() == before);
    Ok(())
}
