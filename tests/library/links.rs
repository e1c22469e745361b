//! Rods, ropes and springs, against their formulas.

use std::f32::consts::TAU;

use shingle::{Backend, Body, BodyId, Edit, Error, EventKind, Kind, Link, Result, World};

use crate::dimension::*;
use crate::worlds::{DT, G, builder, effort, ground, no_gravity, space, world_with};

/// The mean time between a body's passes through x = `middle` toward +x, and its greatest distance in the last swing.
fn swing(world: &mut World, body: BodyId, middle: f32, swings: usize) -> Result<(f32, f32)> {
    let (mut passes, mut before, mut reach) = (Vec::new(), world.position(body)?.x - middle, 0.0f32);
    while passes.len() <= swings {
        assert!(world.steps() < 5000, "it has stopped swinging");
        world.step()?;
        let x = world.position(body)?.x - middle;
        if before < 0.0 && x >= 0.0 {
            passes.push(DT * (world.steps() as f32 - x / (x - before)));
        }
        (before, reach) = (x, if passes.len() == swings { reach.max(x.abs()) } else { reach });
    }
    Ok(((passes[swings] - passes[0]) / swings as f32, reach))
}

/// 100 rods between two points 80 lengths apart, laid out as a V and left to hang. Returns every joint, ends included.
fn hanging_chain(backend: Backend, length: f32, steps: u32) -> Result<Vec<Vector>> {
    let mut world = builder(backend).build()?;
    let place = |k: i32| length * xy(0.8 * (k - 50) as f32, 0.6 * ((k - 50).abs() - 50) as f32);
    let bead = |k| Body::ball(0.3 * length).placed(place(k)).damping(0.5);
    let beads = world.add_all((1..100).map(bead))?;
    world.add_links(&beads.windows(2).map(|pair| Link::rod(pair[0], pair[1], length)).collect::<Vec<_>>())?;
    world.add_links(&[Link::rod(beads[0], place(0), length), Link::rod(beads[98], place(100), length)])?;
    world.step_by(steps)?;
    let joints = world.states_of(&beads)?.into_iter().map(|state| state.position);
    Ok([place(0)].into_iter().chain(joints).chain([place(100)]).collect())
}

on_both_backends!(
    #[long]
    fn link_between_bodies_that_stop_being_dynamic_has_no_force(backend: Backend) -> Result<()> {
        let mut world = crate::worlds::builder(backend).build()?;
        let [upper, lower] = [-1.0, -2.0].map(|y| world.add(Body::ball(0.2).at_xy(0.0, y)).unwrap());
        let links = world.add_links(&[Link::rod(upper, Vector::ZERO, 1.0), Link::rod(lower, upper, 1.0)])?;
        for (edit, forces) in [
            ((upper, Kind::Dynamic), [19.6, 9.8]),
            ((upper, Kind::Kinematic), [0.0, 9.8]),
            ((lower, Kind::Static), [0.0, 0.0]),
            ((lower, Kind::Dynamic), [0.0, 9.8]),
        ] {
            world.edit_all(&[(edit.0, Edit::Kind(edit.1)), (upper, Edit::Velocity(Vector::ZERO))])?;
            world.step_by(30)?;
            for (&link, force) in links.iter().zip(forces) {
                assert_near!(world.link_state(link)?.force, force, 0.01 * force, "after {edit:?}");
            }
        }
        Ok(())
    }

    #[long]
    fn pendulum_has_its_period_and_keeps_its_height(backend: Backend) -> Result<()> {
        // The second factor is the complete elliptic integral's, for each angle.
        for (angle, lengthening) in [(0.1f32, 1.000_625), (1.0, 1.066_334)] {
            let mut world = builder(backend).build()?;
            let bob = world.add(Body::ball(0.01).at_xy(2.0 * angle.sin(), -2.0 * angle.cos()).mass(3.0))?;
            world.add_link(Link::rod(bob, Vector::ZERO, 2.0))?;
            let (period, reach) = swing(&mut world, bob, 0.0, 2)?;
            assert_near!(period / (TAU * (2.0 / G).sqrt() * lengthening), 1.0, 0.002);
            assert_near!(reach / (2.0 * angle.sin()), 1.0, 0.005);
        }
        Ok(())
    }

    #[long]
    fn spring_has_its_frequency_and_damping_whatever_the_masses(backend: Backend) -> Result<()> {
        for (mass, ratio) in [(1.0, 0.0f32), (50.0, 0.05)] {
            let mut world = space(backend)?;
            let [a, b] = [Body::ball(0.1).mass(mass), Body::ball(0.1).at_xy(2.5, 0.0)].map(|body| world.add(body));
            let (a, b) = (a?, b?);
            world.add_link(Link::spring(a, b, 2.0, 2.0, ratio))?;
            let share = mass / (mass + 1.0);
            let (period, reach) = swing(&mut world, b, 2.5 - 0.5 * share, 2)?;
            assert_near!(period * 2.0 * (1.0 - ratio * ratio).sqrt(), 1.0, 0.002);
            assert_near!(reach / (0.5 * share * (-2.0 * TAU * ratio).exp()), 1.0, 0.02);
            assert_near!(mass * world.velocity(a)? + world.velocity(b)?, Vector::ZERO, 1e-3);
        }
        Ok(())
    }

    #[longest]
    fn chain_of_a_hundred_rods_hangs_in_a_catenary(backend: Backend) -> Result<()> {
        for length in effort::<&[f32]>(backend, [&[1.0, 0.25, 0.1], &[0.25]], [&[0.25], &[0.25]]) {
            let joints = hanging_chain(backend, *length, 1500)?;
            let stretch = joints.windows(2).map(|pair| pair[0].distance(pair[1]) / length - 1.0).fold(0.0, f32::max);
            // 100 = 2 a sinh(40 / a)
            let (a, sag) = (33.820 * length, 26.544 * length);
            let off = |joint: &Vector| (joint.y - (a * ((joint.x / a).cosh() - 1.0) - sag)).abs() / sag;
            let worst = joints.iter().map(off).fold(0.0, f32::max);
            assert!(stretch < 0.01 && worst < 0.02, "rods of {length} stretch by {stretch}, and are off by {worst}");
        }
        Ok(())
    }

    #[long]
    fn rope_lets_a_body_fall_to_its_length_and_then_bears_its_weight(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let post = world.add(Body::block(1.0, 1.0).at_xy(5.0, 0.0).fixed())?;
        let ball = world.add(Body::ball(0.2).at_xy(5.0, 1.0).mass(2.0))?;
        let rope = world.add_link(Link::rope(ball, post, 3.0))?;
        world.step_by(45)?;
        assert_near!(world.velocity(ball)?.y, -G * 0.75, 1e-3, "it fell through the post that it is tied to");
        assert_eq!(world.link_state(rope)?.force, 0.0);
        world.step_by(45)?;
        assert_near!(world.position(ball)?, xy(5.0, -3.0), 0.005);
        assert_near!(world.link_state(rope)?.force, 2.0 * G, 0.01);
        Ok(())
    }

    fn rod_pushes_too_and_takes_its_length_without_giving_speed(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let ball = world.add(Body::ball(0.2).at_xy(0.0, 1.0))?;
        let rod = world.add_link(Link::rod(ball, Vector::ZERO, 3.0))?;
        for _ in 0..30 {
            world.step()?;
            assert!(world.velocity(ball)?.length() < 0.1);
        }
        assert_near!(world.position(ball)?, xy(0.0, 3.0), 0.005);
        assert_near!(world.link_state(rod)?.force, -G, 0.01);
        Ok(())
    }

    #[long]
    fn rod_parts_bodies_that_start_at_one_place(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let balls = world.add_all([Body::ball(0.2); 2])?;
        world.add_link(Link::rod(balls[0], balls[1], 1.0))?;
        world.step_by(10)?;
        assert_near!(world.position(balls[0])? - world.position(balls[1])?, Vector::X, 0.005);
        Ok(())
    }

    fn link_breaks_once_above_its_force_and_then_does_nothing(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let balls = world.add_all([0.9, 1.1].map(|mass| Body::ball(0.2).at_xy(10.0 * mass, -1.0).mass(mass)))?;
        let hang = |k: usize, x| Link::rod(balls[k], xy(x, 0.0), 1.0).break_force(G);
        let links = world.add_links(&[hang(0, 9.0), hang(1, 11.0)])?;
        world.step_by(60)?;
        let events: Vec<_> = world.events()?.iter().map(|event| (event.kind, event.a, event.b, event.link)).collect();
        assert_eq!(events, [(EventKind::Broke, balls[1], balls[1], Some(links[1]))]);
        assert_eq!(world.link_states()?.iter().map(|(_, state)| state.broken).collect::<Vec<_>>(), [false, true]);
        assert_near!(world.velocity(balls[1])?.y, -G, 0.05);
        assert_near!(world.position(balls[0])?.y, -1.0, 1e-3);
        Ok(())
    }

    #[long]
    fn thousands_of_breaks_in_one_step_are_all_reported(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let balls = world.add_all((0..3000).map(|k| Body::ball(0.2).at_xy(k as f32, -1.0)))?;
        let hang = |&ball: &BodyId| Link::rope(ball, xy(ball.slot() as f32, 0.0), 1.0).break_force(1.0);
        let links = world.add_links(&balls.iter().map(hang).collect::<Vec<_>>())?;
        world.step_by(2)?;
        assert!(world.events()?.iter().map(|event| event.link).eq(links.into_iter().map(Some)));
        Ok(())
    }

    #[long]
    fn linked_bodies_collide_only_if_asked(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let balls = world.add_all((0..4).map(|k| {
            let side = [-1.0, 1.0][k % 2];
            Body::ball(0.5).at_xy(side, 5.0 * (k / 2) as f32).velocity_xy(-side, 0.0)
        }))?;
        world.add_links(&[Link::rope(balls[0], balls[1], 9.0), Link::rope(balls[2], balls[3], 9.0).collide()])?;
        world.step_by(120)?;
        assert_near!(world.position(balls[0])?.x, 1.0, 1e-3);
        assert_near!(world.position(balls[2])?.x, -0.5, 0.01);
        Ok(())
    }

    #[long]
    fn removing_a_body_removes_its_links_and_leaves_the_others(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let balls = world.add_all((1..4).map(|k| Body::ball(0.2).at_xy(0.0, -k as f32)))?;
        let [top, middle, bottom] = [balls[0], balls[1], balls[2]];
        let links = [Link::rod(top, middle, 1.0), Link::rod(top, Vector::ZERO, 1.0), Link::rod(bottom, middle, 1.0)];
        let links = world.add_links(&links)?;
        world.step_by(10)?;
        world.remove(middle)?;
        assert!(world.links().map(|(id, _)| id).eq([links[1]]));
        assert!(matches!(world.remove_link(links[0]), Err(Error::StaleLink(_))));
        world.step_by(30)?;
        assert_near!(world.link_state(links[1])?.force, G, 0.01);
        assert_near!(world.velocity(bottom)?.y, -0.5 * G, 0.01);
        Ok(())
    }

    fn link_cannot_pull_a_body_through_a_wall(backend: Backend) -> Result<()> {
        let mut world = ground(backend)?;
        let ball = world.add(Body::ball(0.05).at_xy(0.0, 2.0))?;
        let winch = world.add(Body::ball(0.5).at_xy(0.0, -3.0).kinematic().velocity_xy(0.0, -200.0))?;
        world.add_link(Link::rope(ball, winch, 5.0))?;
        for _ in 0..20 {
            world.step()?;
            assert!(world.position(ball)?.y > 0.0);
        }
        Ok(())
    }

    fn link_reaches_across_a_periodic_edge(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().periodic(xy(10.0, 0.0)))?;
        let balls =
            world.add_all([Body::ball(0.1).at_xy(9.5, 0.0), Body::ball(0.1).at_xy(0.5, 0.0).velocity_xy(2.0, 0.0)])?;
        world.add_link(Link::rod(balls[0], balls[1], 1.0))?;
        world.step_by(60)?;
        assert_near!(world.position(balls[0])?.x, 0.5, 0.01);
        Ok(())
    }

    fn bad_links_are_refused_by_name_and_none_is_added(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let balls = world.add_all([Body::ball(0.1); 3])?;
        world.remove(balls[2])?;
        let good = Link::rod(balls[0], balls[1], 1.0);
        for (bad, named) in [
            (Link::rod(balls[0], balls[0], 1.0), "same body"),
            (Link::rod(balls[0], balls[2], 1.0), "removed"),
            (Link::rope(balls[0], balls[1], 0.0), "length"),
            (Link::rope(balls[0], Vector::NAN, 1.0), "anchor"),
            (Link::spring(balls[0], balls[1], 1.0, -1.0, 0.0), "frequency"),
            (Link::spring(balls[0], balls[1], 1.0, 1.0, f32::NAN), "damping_ratio"),
            (good.break_force(0.0), "break_force"),
        ] {
            let message = world.add_links(&[good, bad]).unwrap_err().to_string();
            assert!(message.starts_with("item 1") && message.contains(named), "{message}");
        }
        assert_eq!(world.links().count(), 0);
        Ok(())
    }

    #[long]
    fn extreme_links_stay_finite_and_stiff_springs_stay_calm(backend: Backend) -> Result<()> {
        let mut world = builder(backend).build()?;
        let grid = world.add_all((0..36).map(|k| Body::ball(0.1).at_xy((k % 6) as f32, (k / 6) as f32)))?;
        for (k, ratio) in (0..36).zip([0.0, 0.3, 1000.0].into_iter().cycle()) {
            let neighbours = [(k % 6 < 5).then_some(k + 1), (k < 30).then_some(k + 6)];
            for other in neighbours.into_iter().flatten() {
                world.add_link(Link::spring(grid[k], grid[other], 1.0, 1e6, ratio))?;
            }
        }
        world.add_links(&[Link::rod(grid[30], xy(0.0, 6.0), 1.0), Link::rod(grid[35], xy(5.0, 6.0), 1.0)])?;
        let odd = world.add_all([1e-18, 1e18, 1.0].map(|mass| Body::ball(1.0).at_xy(1e9, 1e9).mass(mass)))?;
        let far = xy(-1e9, -1e9);
        world.add_links(&[
            Link::rod(odd[0], odd[1], 1e-9),
            Link::rod(odd[1], far, 1.0),
            Link::rope(odd[0], far, 1e9),
        ])?;
        world.add_links(&[Link::spring(odd[1], far, 0.0, 1e6, 1e3), Link::spring(odd[2], odd[0], 0.0, 1e6, 1e3)])?;
        world.step_by(120)?;
        assert!(world.states_of(&grid)?.iter().all(|state| state.velocity.length() < 15.0));
        assert!(world.states()?.iter().all(|(_, state)| (state.position + state.velocity).is_finite()));
        assert!(world.link_states()?.iter().all(|(_, state)| state.force.is_finite()));
        Ok(())
    }
);

#[test]
fn gpu_and_cpu_agree_on_a_falling_chain() -> Result<()> {
    let (gpu, cpu) = (hanging_chain(Backend::Gpu, 1.0, 30)?, hanging_chain(Backend::Cpu, 1.0, 30)?);
    gpu.into_iter().zip(cpu).for_each(|(gpu, cpu)| assert_near!(gpu, cpu, 1e-3));
    Ok(())
}
