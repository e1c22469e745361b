//! Bodies whose moments of inertia differ.

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Part, Result, Shape};

use crate::dimension::*;
use crate::worlds::{DT, Draw, space};

/// Its moments are 13, 10 and 5.
fn brick() -> Body {
    Body::cuboid(1.0, 2.0, 3.0).mass(12.0)
}

fn energy(body: &Body) -> f32 {
    0.5 * (body.get_angular_momentum().dot(body.get_omega()) + body.get_mass() * body.get_velocity().length_squared())
}

on_both_backends!(
    fn box_flips_about_its_middle_axis_when_eulers_equations_say(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let id = world.add(brick().omega(vec3(0.1, 3.0, 0.1)))?;
        // Its y axis first lies level at 2.657 s.
        for (steps, is_up) in [(158, true), (3, false)] {
            world.step_by(steps)?;
            assert_eq!((world.orientation(id)? * Vec3::Y).y > 0.0, is_up);
            assert_near!(world.body(id)?.get_angular_momentum(), vec3(1.3, 30.0, 0.5), 0.03);
        }
        Ok(())
    }

    fn free_bodies_keep_their_angular_momentum_and_energy(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (space(backend)?, Draw::new(1));
        let head = Part::new(Shape::cuboid(0.4, 1.0, 0.3)).at(1.0, 0.3, 0.2).orientation(draw.orientation());
        let hammer = Shape::compound(&[Part::new(Shape::capsule(0.1, 2.0)), head])?;
        let shapes = [hammer, Shape::capsule(0.05, 3.0), Shape::cuboid(2.0, 0.02, 1.0), Shape::sphere(1.0)];
        let thrown = |k: usize| {
            let body = Body::new(shapes[k % 4]).orientation(draw.orientation()).mask(0);
            body.omega(draw.spin([2.0, 20.0][k / 4 % 2]))
        };
        let bodies: Vec<_> = (0..32).map(thrown).collect();
        world.add_all(bodies.iter().copied())?;
        world.step_by(120)?;
        for ((_, now), start) in world.bodies()?.iter().zip(&bodies) {
            let momentum = start.get_angular_momentum();
            assert_near!(now.get_angular_momentum(), momentum, 0.01 * momentum.length(), "for {start:?}");
            assert_near!(energy(now) / energy(start), 1.0, 0.002, "for {start:?}");
        }
        Ok(())
    }

    fn no_spin_is_too_fast_to_keep_its_energy(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let bodies = [300.0, 3e3, 1e5].map(|rate| brick().omega(rate * vec3(0.3, 1.0, 0.5)).mask(0));
        world.add_all(bodies)?;
        world.step_by(60)?;
        for ((_, now), start) in world.bodies()?.iter().zip(&bodies) {
            assert_near!(energy(now) / energy(start), 1.0, 0.01, "for {start:?}");
        }
        Ok(())
    }

    fn rod_that_spins_fast_about_its_length_keeps_its_tumble(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let shapes = [Shape::cuboid(2.0, 0.05, 0.05), Shape::cuboid(2.0, 0.03, 0.1), Shape::capsule(0.01, 2.0)];
        let spun = |rate| shapes.map(|shape| Body::new(shape).omega(vec3(rate, 0.0, 3.0)).mask(0));
        let bodies = [50.0, 200.0, 450.0, 5e3].map(spun).concat();
        world.add_all(bodies.iter().copied())?;
        world.step_by(60)?;
        for ((_, now), start) in world.bodies()?.iter().zip(&bodies) {
            let (momentum, before) = (now.get_angular_momentum(), start.get_angular_momentum());
            assert_near!(momentum.length() / before.length(), 1.0, 0.002, "for {start:?}");
            assert_near!(energy(now) / energy(start), 1.0, 0.002, "for {start:?}");
            if start.get_omega().length() * DT < 8.0 {
                assert_near!(momentum, before, 0.01 * before.length(), "for {start:?}");
            }
        }
        Ok(())
    }

    fn impulses_and_torques_go_by_the_inertia_as_it_is_turned(backend: Backend) -> Result<()> {
        let (mut world, turn) = (space(backend)?, Quat::from_axis_angle(vec3(2.0, 3.0, 6.0) / 7.0, 0.9));
        let ids = world.add_all([brick().orientation(turn).mask(0); 3])?;
        let (impulse, offset) = (vec3(0.0, 0.4, 0.1), vec3(1.5, 0.7, -0.4));
        world.apply_angular_impulse(ids[0], offset.cross(impulse))?;
        world.apply_impulse_at(ids[1], impulse, offset)?;
        world.apply_torque(ids[2], offset.cross(impulse) / DT)?;
        world.step_by(2)?;
        for state in world.states_of(&ids)? {
            assert_near!(state.omega, turn * (turn.inverse() * offset.cross(impulse) / vec3(13.0, 10.0, 5.0)), 2e-4);
        }
        Ok(())
    }

    fn orientation_interpolates_over_a_step_but_not_over_an_edit(backend: Backend) -> Result<()> {
        let (mut world, axis) = (space(backend)?, vec3(0.6, 0.0, 0.8));
        let id = world.add(Body::sphere(1.0).omega(30.0 * axis))?;
        world.advance(2.5 * DT)?;
        let between = world.state(id)?.interpolated_orientation(world.alpha());
        assert_near!(between * Vec3::Y, Quat::from_axis_angle(axis, 0.75) * Vec3::Y, 1e-3);
        world.set_orientation(id, about_z(1.0))?;
        assert_near!(world.state(id)?.interpolated_orientation(0.3) * Vec3::X, heading(1.0), 1e-6);
        Ok(())
    }

    fn glancing_bodies_keep_both_momenta_and_gain_no_energy(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (space(backend)?, Draw::new(2));
        for kinds in (0..if backend == Backend::Cpu { 32 } else { 6 }).map(|k| [k % 3, k / 3 % 3]) {
            let bodies = [-1.0, 1.0].into_iter().zip(kinds).map(|(side, kind)| {
                let body = Body::new(super::catalogue::shape_of_kind(&mut draw, kind, 0.7)).turned(draw.orientation());
                let body = body.placed(1.3 * side * Vec3::X + draw.vector(0.05)).moving(-6.0 * side * Vec3::X);
                body.omega(draw.spin(3.0))
                    .mass(draw.between(1.0, 4.0))
                    .friction(0.5)
                    .restitution(draw.between(0.0, 0.8))
            });
            let (ids, mut totals) = (world.add_all(bodies)?, Vec::new());
            for steps in [0, 20] {
                world.step_by(steps)?;
                let of_each = world.bodies()?.into_iter().map(|(_, body)| {
                    let momentum = body.get_mass() * body.get_velocity();
                    (momentum, body.get_position().cross(momentum) + body.get_angular_momentum(), energy(&body))
                });
                totals.extend(of_each.reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2)));
            }
            assert_near!(totals[1].0, totals[0].0, 1e-3, "for {kinds:?}");
            assert_near!(totals[1].1, totals[0].1, 0.2, "for {kinds:?}");
            assert!(totals[1].2 < 0.99 * totals[0].2, "{totals:?} for {kinds:?}");
            world.remove_all(&ids)?;
        }
        Ok(())
    }
);

#[test]
fn bad_rotation_is_refused_by_name() -> Result<()> {
    let mut world = space(Backend::Cpu)?;
    for (body, expected) in [
        (brick().orientation(Quat::NAN), "orientation"),
        (brick().orientation(Quat::from_array([0.0; 4])), "orientation"),
        (brick().omega(vec3(0.0, f32::NAN, 0.0)), "wy"),
        (brick().twisting_friction(-1.0), "twisting_friction"),
        (Body::cuboid(1.0, 1.0, 0.0), "depth"),
    ] {
        let message = world.add(body).expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}
