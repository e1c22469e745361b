//! Bodies that turn follow the textbook: they roll, slip, topple and keep their angular momentum.

use std::f32::consts::FRAC_PI_2;

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, BodyId, ContactHook, EventKind, Result, Settings, World};

use crate::worlds::{G, floor, no_gravity, world_with};

fn earth() -> Settings {
    Settings::default().rotation(true)
}

fn weightless() -> Settings {
    no_gravity().rotation(true).restitution_threshold(0.0)
}

/// Sets a body on a slope of its own, which falls toward +x. Its y is its height over that slope.
fn on_slope(world: &mut World, body: Body, slope: f32) -> Result<BodyId> {
    let (origin, up) = (vec2(0.0, 30.0 * world.len() as f32), Vec2::from_angle(FRAC_PI_2 - slope));
    let ramp = Body::rect(40.0, 1.0).at(0.0, -0.5).fixed().friction(body.get_friction());
    let placed = [body, ramp].map(|each| {
        let place = origin + each.get_position().y * up;
        each.at(place.x, place.y).angle(-slope)
    });
    Ok(world.add_all(placed)?[0])
}

fn disc(friction: f32) -> Body {
    Body::circle(0.5).at(0.0, 0.5).friction(friction)
}

on_both_backends!(
    fn discs_roll_down_a_slope_or_slip_below_the_critical_friction(backend: Backend) -> Result<()> {
        let (mut world, (sine, cosine)) = (world_with(backend, earth())?, 0.5f32.sin_cos());
        // Each with the accelerations of its centre and its rim, over gravity.
        let cases = [
            (disc(0.6), sine / 1.5, sine / 1.5),
            (disc(0.6).inertia(0.25), sine / 2.0, sine / 2.0),
            (disc(0.6).lock_rotation(), 0.0, 0.0),
            (disc(0.12), sine - 0.12 * cosine, 0.24 * cosine),
            (disc(0.8).rolling_friction(0.2), (sine - 0.2 * cosine) / 1.5, (sine - 0.2 * cosine) / 1.5),
        ];
        let ids = cases.map(|(body, ..)| on_slope(&mut world, body, 0.5));
        world.step_by(60)?;
        for (id, (body, centre, rim)) in ids.into_iter().zip(cases) {
            let state = world.state(id?)?;
            assert_near!(state.velocity, G * centre * vec2(cosine, -sine), 0.03, "for {body:?}");
            assert_near!(-0.5 * state.omega, G * rim, 0.03, "for {body:?}");
        }
        Ok(())
    }

    fn friction_and_rolling_friction_hold_on_a_slope_without_creep(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, earth())?;
        let block = Body::rect(1.0, 0.5).at(0.0, 0.25).friction(0.5);
        let held = [
            on_slope(&mut world, disc(0.8).rolling_friction(0.2), 0.18f32.atan())?,
            on_slope(&mut world, block, 0.46f32.atan())?,
        ];
        let (slider, steep) = (on_slope(&mut world, block, 0.56f32.atan())?, 0.56f32.atan());
        world.step_by(30)?;
        let early = world.states_of(&held)?;
        world.step_by(150)?;
        for (late, early) in world.states_of(&held)?.iter().zip(early) {
            assert_near!(late.position, early.position, 2e-4);
            assert_near!(late.angle, early.angle, 2e-4);
        }
        assert_near!(world.velocity(slider)?.length(), 3.0 * G * (steep.sin() - 0.5 * steep.cos()), 0.05);
        assert_near!(world.angle(slider)?, -steep, 0.005);
        Ok(())
    }

    fn sliding_turns_to_rolling_which_only_rolling_friction_stops(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, earth())?;
        world.add(floor().friction(0.5))?;
        let bowled = world.add(disc(0.5).at(10.0, 0.5).velocity(6.0, 0.0))?;
        let braked = world.add(disc(0.5).velocity(2.0, 0.0).omega(-4.0).rolling_friction(0.2))?;
        world.step_by(120)?;
        assert_near!(vec2(world.velocity(bowled)?.x, world.omega(bowled)?), vec2(4.0, -8.0), 0.02);
        assert_near!(world.position(braked)?.x, 3.0 * 4.0 / (4.0 * 0.2 * G), 0.03);
        assert_near!(world.omega(braked)?, 0.0, 1e-3);
        Ok(())
    }

    fn box_topples_once_its_centre_is_past_its_support(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, earth())?;
        world.add_all([Body::rect(20.0, 1.0).at(0.0, -0.5).fixed().friction(0.8)])?;
        let block = Body::rect(1.0, 1.0).friction(0.8);
        let (stays, falls) = (world.add(block.at(-9.95, 0.5))?, world.add(block.at(10.05, 0.5))?);
        // A post on one corner, whose centre is over that corner at a tilt of 0.245.
        let post = |x: f32, tilt: f32| {
            let centre = Vec2::from_angle(tilt).rotate(vec2(0.25, 1.0));
            Body::rect(0.5, 2.0).at(x + centre.x, centre.y).angle(tilt).friction(0.8)
        };
        let (rights, tips) = (world.add(post(-3.0, 0.22))?, world.add(post(3.0, 0.27))?);
        world.step_by(480)?;
        assert_near!(world.position(stays)?, vec2(-9.95, 0.5), 0.005);
        assert!(world.position(falls)?.y < -2.0 && world.angle(falls)? < -1.0);
        assert_near!(world.angle(rights)?, 0.0, 0.005);
        assert_near!(world.angle(tips)?, FRAC_PI_2, 0.005);
        Ok(())
    }

    fn tower_of_twenty_boxes_stands(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, earth())?;
        world.add(floor())?;
        let block =
            |k: u8| Body::rect(1.0, 1.0).at(0.02 * (2.4 * f32::from(k)).sin(), 0.5 + f32::from(k)).friction(0.6);
        let top = world.add_all((0..20).map(block))?[19];
        world.step_by(300)?;
        assert_near!(world.position(top)?, block(19).get_position(), 0.02);
        assert_near!(world.velocity(top)?, Vec2::ZERO, 0.01);
        Ok(())
    }

    fn collisions_keep_angular_momentum(backend: Backend) -> Result<()> {
        let (mut world, mut pairs) = (world_with(backend, weightless())?, Vec::new());
        let (ball, plank) = (Body::circle(0.5), Body::rect(0.4, 2.0).mass(3.0).angle(0.3));
        for (shot, target) in [(ball, ball), (ball, plank), (plank, plank.angle(-0.5))] {
            for restitution in [0.0, 0.8] {
                let y = 20.0 * pairs.len() as f32;
                let shot = shot.at(-2.5, y + 0.5).velocity(3.0, 0.0).omega(1.0).restitution(restitution);
                let bodies = [shot, target.at(0.0, y)].map(|body| body.friction(0.8).rolling_friction(0.1));
                pairs.push((world.add_all(bodies)?, bodies, vec2(0.0, y)));
            }
        }
        world.step_by(70)?;
        for (ids, bodies, origin) in pairs {
            let about = |body: &Body| {
                let orbit = (body.get_position() - origin).perp_dot(body.get_velocity());
                body.get_mass() * orbit + body.get_inertia() * body.get_omega()
            };
            let after = [world.body(ids[0])?, world.body(ids[1])?];
            assert!(after[1].get_omega().abs() > 0.1, "{bodies:?} never met");
            assert_near!(after.iter().map(about).sum::<f32>(), about(&bodies[0]), 0.02, "for {bodies:?}");
        }
        Ok(())
    }

    fn turning_kinematic_bodies_bat_and_drive_what_they_touch(backend: Backend) -> Result<()> {
        let (mut world, mut balls) = (world_with(backend, weightless())?, Vec::new());
        for k in 0..8 {
            let x = 60.0 * k as f32;
            world.add(Body::rect(4.0, 0.1).at(x, 0.0).kinematic().angle(-0.2 - 0.13 * k as f32).omega(30.0))?;
            balls.push(world.add(Body::circle(0.05).at(x + 1.5, 0.0).restitution(1.0).friction(0.0))?);
        }
        // A wheel on a roller, held there by a standing acceleration.
        world.add(Body::circle(50.0).at(0.0, -100.0).kinematic().omega(0.02).friction(1.0))?;
        let wheel = world.add(Body::circle(0.5).at(0.0, -49.5).acceleration(0.0, -100.0).friction(1.0))?;
        world.step_by(4)?;
        for state in world.states_of(&balls)? {
            // A normal is as old as the substep, in which the bar turns by 1 / 16.
            assert_near!(state.velocity.length(), 90.0, 1.0);
            assert_near!(state.velocity.to_angle(), FRAC_PI_2 - 0.067, 1.0 / 16.0);
        }
        // The roller's rim moves at 1. A disc that grips it takes a third of that, and spins off the rest.
        assert_near!(vec2(world.velocity(wheel)?.x, 0.5 * world.omega(wheel)?), vec2(-1.0, -2.0) / 3.0, 0.01);
        Ok(())
    }

    fn spinning_body_stays_awake_and_a_turning_paddle_wakes_a_sleeper(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, earth().sleep(true))?;
        world.add(floor().friction(0.5))?;
        let top = world.add(disc(0.0).at(-9.0, 0.5).omega(1.0))?;
        let tilted = world.add(Body::rect(1.0, 1.0).at(0.0, 0.7).angle(0.3))?;
        let paddle = world.add(Body::rect(0.1, 4.0).at(-2.0, 0.6).kinematic())?;
        world.step_by(90)?;
        assert!(!world.is_asleep(top)? && world.is_asleep(tilted)?);
        assert_near!(vec2(world.angle(tilted)?, world.omega(tilted)?), Vec2::ZERO, 0.005);
        let before = world.position(tilted)?;
        world.set_omega(paddle, -3.0)?;
        world.step_by(36)?;
        assert!(!world.is_asleep(tilted)? && world.position(tilted)?.distance(before) > 0.05);
        Ok(())
    }

    fn sensor_notices_a_corner_that_turns_through_it(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, weightless())?;
        let inside = world.add(Body::circle(0.1).at(0.0, 1.8).sensor())?;
        world.add(Body::circle(0.1).at(1.6, 1.6).sensor())?;
        // A slanted sensor, whose upright bounds the bar does enter.
        world.add(Body::rect(6.0, 0.1).at(-1.8, 1.8).angle(0.5 * FRAC_PI_2).sensor())?;
        let bar = world.add(Body::rect(4.0, 0.1).omega(6.0))?;
        world.step_by(28)?;
        let events: Vec<_> = world.events()?.iter().map(|event| (event.kind, event.a, event.b)).collect();
        assert_eq!(events, [(EventKind::Entered, inside, bar), (EventKind::Left, inside, bar)]);
        Ok(())
    }

    fn hit_tells_where_and_how_fast_a_turning_end_lands(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, weightless().hit_speed(1.0))?;
        world.add_all([Body::rect(4.0, 0.1).angle(-0.5).omega(5.0), Body::circle(0.1).at(1.5, 0.15).listen()])?;
        world.step_by(9)?;
        let hits: Vec<_> = world.events()?.into_iter().filter(|event| event.kind == EventKind::Hit).collect();
        assert_eq!(hits.len(), 1);
        assert_near!(hits[0].point, vec2(1.5, 0.05), 0.02);
        assert_near!(hits[0].speed, 7.5, 0.1);
        assert_near!(hits[0].normal, Vec2::NEG_Y, 0.02);
        Ok(())
    }

    fn hook_sees_a_slope_and_its_friction_turns_a_disc(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, earth())?;
        let [gentle, steep] = [0.2, 0.5].map(|slope| on_slope(&mut world, disc(0.0), slope));
        let hook = ContactHook::new().closure(|contact| contact.friction = f32::from(contact.normal.x > 0.3));
        world.set_contact_hook(Some(hook.wgsl(
            "fn contact_hook(contact: ptr<function, ShingleHookContact>) { contact.friction = f32(contact.normal.x > 0.3); }",
        )))?;
        world.step_by(30)?;
        assert_near!(world.omega(gentle?)?, 0.0, 1e-4);
        assert_near!(world.omega(steep?)?, -G * 0.5f32.sin() / 1.5, 0.03);
        Ok(())
    }
);
