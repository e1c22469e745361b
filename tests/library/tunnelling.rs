//! Nothing passes through anything, at up to 100 diameters a step.

use shingle::{Backend, Body, BodyId, Result, World};

use crate::dimension::*;
use crate::worlds::{Draw, both_shapes, no_gravity, space, world_with};

const DIAMETER: f32 = 0.2;
/// 100 diameters a step.
const SPEED: f32 = 1200.0;

fn thin_wall(x: f32, y: f32) -> Body {
    Body::block(0.02, 8.0).at_xy(x, y).fixed()
}

/// The thin walls of a square or a cube around the origin.
fn cage(half: f32) -> impl Iterator<Item = Body> {
    let wall = move |axis: Vector, side| Body::new(box_of(2.0 * half * (1.0 - axis) + 0.02)).placed(side * half * axis);
    Vector::AXES.into_iter().rev().flat_map(move |axis| [wall(axis, -1.0), wall(axis, 1.0)])
}

/// Steps, and asserts that the bodies stay in a cage of this half width, which drifts at this velocity.
fn assert_caged(world: &mut World, bodies: &[BodyId], (half, drift): (f32, Vector), steps: u32) -> Result<()> {
    for step in 1..=steps {
        world.step()?;
        let centre = drift * step as f32 * world.settings().get_dt();
        for (id, state) in bodies.iter().zip(world.states_of(bodies)?) {
            assert_near!(state.position, centre, half, "for {id} in step {step}");
        }
    }
    Ok(())
}

on_both_backends!(
    #[longest]
    fn fast_elastic_discs_stay_in_a_cage_of_thin_kinematic_walls(backend: Backend) -> Result<()> {
        for drift in [Vector::ZERO, xy(3.0, -1.0)] {
            let (mut world, mut draw) = (space(backend)?, Draw::new(2));
            world.add_all(cage(12.0).map(|wall| wall.kinematic().moving(drift)))?;
            let discs = world.add_all((0..225).map(|k| {
                let velocity = 3000.0 * (heading(draw.between(0.0, 6.3)) + draw.depth(0.5));
                let disc = Body::ball(0.5).at_xy(1.6 * (k % 15 - 7) as f32, 1.6 * (k / 15 - 7) as f32);
                disc.moving(velocity).restitution(1.0).friction(0.0)
            }))?;
            assert_caged(&mut world, &discs, (12.0, drift), 40)?;
        }
        Ok(())
    }

    #[long]
    fn spinning_planks_stay_in_a_thin_cage(backend: Backend) -> Result<()> {
        let (mut world, mut draw) = (world_with(backend, no_gravity().rotation(true))?, Draw::new(3));
        world.add_all(cage(3.0).map(Body::fixed))?;
        let planks = world.add_all((0..600).map(|k| {
            let velocity = draw.vector([10.0, 100.0, SPEED][k % 3]);
            let plank =
                Body::new(box_of(Vector::splat(0.1).with_x(draw.between(0.1, 2.0)))).moving(velocity).layer(2).mask(1);
            plank.turned(draw.orientation()).omega(draw.spin(500.0)).restitution((k % 2) as f32)
        }))?;
        assert_caged(&mut world, &planks, (3.0, Vector::ZERO), 60)
    }

    #[long]
    fn thin_turning_paddle_sweeps_bodies_before_it(backend: Backend) -> Result<()> {
        for omega in [3.0, 30.0, 120.0] {
            let (mut world, mut draw) = (world_with(backend, no_gravity().rotation(true))?, Draw::new(4));
            let paddle = world.add(Body::block(12.0, 0.02).kinematic().omega(spin_z(omega)))?;
            let swept = world.add_all((0..60).map(|k| {
                let place = draw.between(1.0, 5.0) * heading(draw.between(0.3, 1.5));
                both_shapes(DIAMETER)[k % 2].placed(place).restitution((k / 2 % 2) as f32).layer(2).mask(1)
            }))?;
            // Ahead of one blade is within half a turn of it. Past its tip a body is free.
            let mut within = swept;
            for step in 1..=(180.0 / omega) as u32 + 2 {
                world.step()?;
                let (blade, states) = (orientation_of(&world.body(paddle)?), world.states()?);
                within.retain(|&id| states.get(id).unwrap().position.length() < 5.9);
                for state in world.states_of(&within)? {
                    assert!(
                        into_frame(blade, state.position.wide()).y > 0.0,
                        "{state:?} in step {step} at {omega} rad/s"
                    );
                }
            }
        }
        Ok(())
    }

    #[long]
    fn spinning_bat_drives_a_ball_before_it(backend: Backend) -> Result<()> {
        for (omega, angle) in [(8.0, 0.0), (8.0, 0.14), (20.0, 0.07), (40.0, 0.28)] {
            let mut world = world_with(backend, no_gravity().rotation(true))?;
            world.add(Body::block(6.0, 0.1).mass(1000.0).turned(about_z(angle)).omega(spin_z(omega)).friction(0.0))?;
            let ball = world.add(Body::ball(0.1).at_xy(0.0, 2.0).restitution(1.0).friction(0.0))?;
            world.step_by((96.0 / omega) as u32 + 4)?;
            assert_near!(world.state(ball)?.velocity.length() / omega, 4.0, 0.06, "at {omega}");
        }
        Ok(())
    }

    #[long]
    fn plank_that_is_set_spinning_within_a_step_strikes_what_lies_beside_it(backend: Backend) -> Result<()> {
        for speed in [30.0, 100.0] {
            let mut world = world_with(backend, no_gravity().rotation(true))?;
            let hammer = Body::ball(0.3).at_xy(2.8, 1.0).velocity_xy(0.0, -speed).mass(1000.0).restitution(1.0);
            let bodies = [Body::ball(0.05).at_xy(-2.8, 0.3).mass(0.01), Body::block(6.0, 0.1).mass(100.0), hammer];
            let bead = world.add_all(bodies.map(|body| body.friction(0.0)))?[0];
            world.step_by((102.0 / speed) as u32 + 3)?;
            assert!(world.state(bead)?.velocity.y > 0.8 * speed, "{:?}", world.state(bead)?);
        }
        Ok(())
    }

    #[long]
    fn heavier_bullet_stays_behind_the_body_that_it_pushes(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let mut shots = Vec::new();
        for (lane, mass) in [1.5, 3.0, 5.0, 7.0, 10.0, 30.0].into_iter().enumerate() {
            for (row, speed) in [120.0, 333.0, 600.0].into_iter().enumerate() {
                let y = (3 * lane + row) as f32;
                let bullet = world.add(Body::ball(0.1).at_xy(0.0, y).velocity_xy(speed, 0.0).mass(mass))?;
                shots.push((bullet, world.add(Body::ball(0.1).at_xy(3.0, y))?));
            }
        }
        world.step_by(40)?;
        for (bullet, target) in shots {
            assert!(world.position(bullet)?.x < world.position(target)?.x, "{bullet}");
        }
        Ok(())
    }

    #[long]
    fn fast_elastic_bodies_stay_in_thin_walled_boxes(backend: Backend) -> Result<()> {
        let (mut world, mut random, mut bodies) = (space(backend)?, oorandom::Rand32::new(5), Vec::new());
        let mut around = |reach: f32| reach * (2.0 * random.rand_float() - 1.0);
        // Each box has a layer of its own, so that they can share a place.
        for layer in (0..16).map(|bit| 1 << bit) {
            let walls = [(10.2, 0.1, 0.0, 5.05), (0.1, 10.2, 5.05, 0.0)].map(|(width, height, x, y)| {
                [1.0, -1.0]
                    .map(|side| Body::block(width, height).at_xy(side * x, side * y).fixed().layer(layer).mask(layer))
            });
            world.add_all(walls.concat())?;
            for _ in 0..10 {
                let disc = Body::ball(0.3 + around(0.2)).at_xy(around(4.0), around(4.0)).restitution(1.0).friction(0.0);
                bodies.push(world.add(disc.velocity_xy(around(1200.0), around(1200.0)).layer(layer).mask(layer))?);
            }
        }
        world.step_by(300)?;
        for state in world.states_of(&bodies)? {
            assert!(state.position.abs().max_element() < 5.0, "{state:?}");
        }
        Ok(())
    }

    #[long]
    fn shots_at_any_angle_and_at_exact_corners_stay_in_a_thin_cage(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        for side in [-3.0, 3.0] {
            world.add_all([
                Body::block(0.02, 6.02).at_xy(side, 0.0).fixed(),
                Body::block(6.02, 0.02).at_xy(0.0, side).fixed(),
            ])?;
        }
        let mut shots = Vec::new();
        for (shape, restitution) in both_shapes(DIAMETER).into_iter().flat_map(|shape| [(shape, 0.0), (shape, 1.0)]) {
            let corners = [xy(1.0, 1.0), xy(-1.0, 1.0), xy(1.0, -1.0), xy(-1.0, -1.0)].map(Vector::normalize);
            let aims = (0..24).map(|k| heading(0.27 * k as f32)).chain(corners).map(|aim| SPEED * aim);
            let shot = shape.layer(2).mask(1).restitution(restitution);
            shots.extend(world.add_all(aims.map(|velocity| shot.moving(velocity)))?);
        }
        for step in 1..=30 {
            world.step()?;
            for (shot, state) in shots.iter().zip(world.states_of(&shots)?) {
                assert_near!(state.position, Vector::ZERO, 3.0, "for {shot} in step {step}");
            }
        }
        Ok(())
    }

    fn diagonal_shot_rebounds_from_an_outer_corner(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add(Body::block(1.0, 1.0).fixed().friction(0.0))?;
        let shot = |k: usize| both_shapes(DIAMETER)[k].at_xy(-5.0, -5.0).velocity_xy(800.0, 800.0).layer(2).mask(1);
        let shots = world.add_all([0, 1].map(|k| shot(k).restitution(1.0).lock_rotation()))?;
        world.step_by(2)?;
        assert_near!(world.velocity(shots[0])?, xy(-800.0, -800.0), 8.0);
        let block = world.state(shots[1])?;
        assert!(block.position.min_element() < -0.5 && block.velocity.min_element() < -790.0, "{block:?}");
        Ok(())
    }

    fn thin_kinematic_wall_sweeps_bodies_before_it(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let wall = world.add(thin_wall(0.0, 0.0).kinematic().velocity_xy(SPEED, 0.0))?;
        let mut swept = Vec::new();
        for (k, shape) in both_shapes(DIAMETER).into_iter().enumerate() {
            let y = 3.0 * k as f32 - 3.0;
            let (oncoming, bouncy) = (shape.at_xy(31.0, y + 1.0).velocity_xy(-SPEED, 0.0), shape.at_xy(9.0, y + 2.0));
            swept.extend(world.add_all([
                shape.at_xy(7.0, y),
                shape.at_xy(13.0, y),
                oncoming,
                bouncy.restitution(1.0),
            ])?);
        }
        for step in 1..=8 {
            world.step()?;
            let front = world.position(wall)?.x;
            assert_near!(front, 20.0 * step as f32, 1e-3);
            for (id, state) in swept.iter().zip(world.states_of(&swept)?) {
                assert!(state.position.x > front, "{id} at {} is behind {front} in step {step}", state.position);
            }
        }
        Ok(())
    }

    #[long]
    fn struck_body_stays_before_a_thin_wall(backend: Backend) -> Result<()> {
        let (mut world, mut pairs) = (space(backend)?, Vec::new());
        for shape in both_shapes(DIAMETER) {
            for (gap, mass, e) in
                [(0.0, 1.0, 0.0), (0.05, 50.0, 0.0), (0.3, 1.0, 1.0), (2.0, 50.0, 1.0), (6.0, 1.0, 0.5)]
            {
                let y = 10.0 * pairs.len() as f32;
                world.add(thin_wall(0.0, y))?;
                let bullet = shape.at_xy(-9.0, y).velocity_xy(SPEED, 0.0).mass(mass).restitution(e);
                pairs.push(world.add_all([bullet, shape.at_xy(-0.11 - gap, y)])?);
            }
        }
        for step in 1..=12 {
            world.step()?;
            let states = world.states()?;
            for pair in &pairs {
                let [bullet, target] = [0, 1].map(|k| states.get(pair[k]).unwrap().position);
                assert!(bullet.x < target.x && target.x < 0.0, "{bullet} and {target} in step {step}");
            }
        }
        Ok(())
    }

    #[long]
    fn plank_that_is_crushed_at_its_middle_stays_on_the_pegs_under_its_ends(backend: Backend) -> Result<()> {
        let press = Body::ball(0.5).at_xy(0.0, 1.0);
        for (press, speed) in [(press.kinematic(), 100.0), (press.kinematic(), 10.0), (press.mass(1e4), 100.0)] {
            let mut world = world_with(backend, no_gravity().rotation(true))?;
            let plank = world.add(Body::block(4.0, 0.2).at_xy(0.0, 0.1))?;
            world.add_all([-1.5, 1.5].map(|x| Body::ball(0.3).at_xy(x, -0.3).fixed()))?;
            world.add(press.velocity_xy(0.0, -speed))?;
            for _ in 0..(100.0 / speed) as u32 + 1 {
                world.step()?;
                let height = world.position(plank)?.y;
                assert!(height > 0.0, "{height} at {speed}");
            }
        }
        Ok(())
    }

    #[long]
    fn rebound_stays_between_two_close_thin_walls(backend: Backend) -> Result<()> {
        let (mut world, mut shots) = (space(backend)?, Vec::new());
        for (shape, room) in both_shapes(DIAMETER).into_iter().flat_map(|s| [(s, 0.12), (s, 0.3), (s, 2.0)]) {
            let y = 10.0 * shots.len() as f32;
            world.add_all([thin_wall(-room, y), thin_wall(room, y)])?;
            shots.push((world.add(shape.at_xy(0.0, y).velocity_xy(SPEED, 0.0).restitution(1.0))?, room));
        }
        for step in 1..=20 {
            world.step()?;
            let states = world.states()?;
            for &(shot, room) in &shots {
                let state = states.get(shot).unwrap();
                assert_near!(state.position.x, 0.0, room, "in step {step}");
                assert_near!(state.velocity.x.abs(), SPEED, 0.01 * SPEED, "in step {step} with {room} of room");
            }
        }
        Ok(())
    }

    #[long]
    fn queue_of_bullets_keeps_its_order_at_a_wall(backend: Backend) -> Result<()> {
        let (mut world, mut queues) = (space(backend)?, Vec::new());
        for shape in both_shapes(DIAMETER) {
            for (spacing, e) in [(0.2, 0.0), (0.5, 0.0), (3.0, 0.0), (0.5, 1.0), (3.0, 1.0)] {
                let y = 10.0 * queues.len() as f32;
                world.add(thin_wall(0.0, y))?;
                let bullet = |k| shape.at_xy(-5.0 - spacing * k as f32, y).velocity_xy(SPEED, 0.0).restitution(e);
                queues.push(world.add_all((0..6).map(bullet))?);
            }
        }
        for step in 1..=15 {
            world.step()?;
            let states = world.states()?;
            for (lane, queue) in queues.iter().enumerate() {
                let xs: Vec<_> = queue.iter().map(|&id| states.get(id).unwrap().position.x).collect();
                assert!(xs[0] < 0.0 && xs.is_sorted_by(|a, b| a > b), "{xs:?} in lane {lane}, step {step}");
            }
        }
        Ok(())
    }

    fn fast_bodies_meet_head_on_and_crosswise(backend: Backend) -> Result<()> {
        let (mut world, mut draw, mut pairs) = (space(backend)?, Draw::new(5), Vec::new());
        for k in 0..24 {
            let (meeting, time) = (xy(200.0 * k as f32, 0.0), draw.between(0.002, 0.03));
            let first = draw.between(0.0, 6.0);
            let velocities = [first, first + draw.between(1.0, 3.2)].map(|angle| SPEED * heading(angle));
            let shot = |velocity: Vector| {
                let start = meeting - time * velocity;
                Body::ball(0.5 * DIAMETER).placed(start).moving(velocity).friction(1.0)
            };
            pairs.push((world.add_all(velocities.map(shot))?, 0.5 * (velocities[0] + velocities[1])));
        }
        world.step_by(4)?;
        for (pair, common) in pairs {
            assert_near!(world.velocity(pair[0])?, common, 0.02 * SPEED);
        }
        Ok(())
    }

    #[long]
    fn fast_body_does_not_slow_those_that_it_passes(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        let bullet = world.add(Body::ball(0.1).velocity_xy(SPEED, 0.0))?;
        let walkers = world.add_all((1..30).map(|k| Body::ball(0.1).at_xy(k as f32, 0.201).velocity_xy(3.0, 0.0)))?;
        world.step_by(2)?;
        assert_near!(world.position(bullet)?, xy(40.0, 0.0), 1e-3);
        for (k, state) in (1..30).zip(world.states_of(&walkers)?) {
            assert_near!(state.position, xy(k as f32 + 0.1, 0.201), 1e-4);
        }
        Ok(())
    }
);
