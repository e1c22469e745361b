//! Capsules, polygons, chains and compounds in motion.

use std::f32::consts::{FRAC_PI_6, TAU};

use shingle::glam::{Vec2, vec2};
use shingle::{Backend, Body, Edit, EventKind, Part, Result, Settings, Shape, Snapshot, World};

use super::catalogue::{KINDS_OF_SHAPE, shape_of_kind};
use crate::parry;
use crate::worlds::{Draw, G, builder, floor, no_gravity, world_with};

fn turning() -> Settings {
    Settings::default().rotation(true)
}

/// A straight chain of many segments.
fn line(from: Vec2, to: Vec2, segments: u32) -> Result<Body> {
    let points: Vec<_> = (0..=segments).map(|k| from.lerp(to, k as f32 / segments as f32)).collect();
    Shape::chain(&points).map(Body::new)
}

fn ring(radius: f32, corners: u16) -> Result<Body> {
    let corner = |k| radius * Vec2::from_angle(TAU * f32::from(k) / f32::from(corners));
    Shape::closed_chain(&(0..corners).map(corner).collect::<Vec<_>>()).map(Body::new)
}

fn wedge() -> Result<Shape> {
    Shape::polygon(&[Vec2::ZERO, vec2(3.0, 0.0), vec2(0.0, 1.5)])
}

fn energy(world: &mut World) -> Result<f32> {
    let gravity = world.settings().get_gravity();
    let of = |body: &Body| {
        let centre = body.get_position() + Vec2::from_angle(body.get_angle()).rotate(body.get_shape().centroid());
        body.get_mass() * (0.5 * body.get_velocity().length_squared() - gravity.dot(centre))
            + 0.5 * body.get_inertia() * body.get_omega().powi(2)
    };
    Ok(world
        .bodies()?
        .iter()
        .filter(|(_, body)| body.get_kind() == shingle::Kind::Dynamic)
        .map(|(_, body)| of(body))
        .sum())
}

#[test]
fn a_bad_outline_is_told_what_to_use() {
    let polygon = |points: &[[f32; 2]]| Shape::polygon(&points.iter().copied().map(Vec2::from).collect::<Vec<_>>());
    let chain = Shape::chain(&[Vec2::ZERO, Vec2::X]).unwrap();
    for (shape, words) in [
        (polygon(&[[0.0, 0.0], [2.0, 0.0], [1.0, 0.2], [1.0, 2.0]]), ["concave", "compound"]),
        (polygon(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]), ["crosses itself", "compound"]),
        (polygon(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), ["a line", "capsule"]),
        (polygon(&[[0.0, 0.0], [1.0, 1.0]]), ["3 to 8", "capsule"]),
        (polygon(&[[0.0, 0.0], [1.0, f32::NAN], [2.0, 0.0]]), ["point 2", "finite"]),
        (Shape::chain(&[Vec2::X, Vec2::X]), ["twice", "leave one out"]),
        (Shape::compound(&[]), ["parts", "1 to 1024"]),
        (Shape::compound(&[Part::new(chain)]), ["chain", "polygon"]),
    ] {
        let message = shape.unwrap_err().to_string();
        assert!(words.iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_released_shape_lasts_while_a_world_has_it() -> Result<()> {
    let shape = Shape::polygon(&[Vec2::ZERO, vec2(1.234, 0.0), vec2(0.0, 5.678)])?;
    let mut world = builder(Backend::Cpu).build()?;
    let body = world.add(Body::new(shape))?;
    shape.release();
    let snapshot = world.step().and_then(|()| world.snapshot())?;
    assert!(shape.geometry().is_some());
    world.remove(body).and_then(|()| world.step_by(2))?;
    assert!(world.add(Body::new(shape)).unwrap_err().to_string().contains("released"));
    assert_eq!(builder(Backend::Cpu).restore(&snapshot)?.description(body)?.get_shape().area(), 0.5 * 1.234 * 5.678);
    Ok(())
}

on_both_backends!(
    fn a_box_slides_down_a_chain_as_down_one_plane(backend: Backend) -> Result<()> {
        let (mut world, down) = (world_with(backend, turning())?, Vec2::from_angle(-FRAC_PI_6));
        world.add(line(-2.0 * down, 30.0 * down, 100)?.friction(0.3))?;
        let start = 0.5 * down.perp();
        let block = world.add(Body::rect(1.0, 1.0).at(start.x, start.y).angle(-FRAC_PI_6).friction(0.3))?;
        world.step_by(180)?;
        assert_near!(world.velocity(block)? / 3.0, G * (0.5 - 0.3 * FRAC_PI_6.cos()) * down, 0.02);
        Ok(())
    }

    fn every_shape_glides_over_joins_on_either_side(backend: Backend) -> Result<()> {
        let flat = [
            Shape::circle(0.5),
            Shape::rect(1.0, 1.0),
            Shape::capsule(0.5, 1.0),
            Shape::compound(&[-1.0, 1.0].map(|x| Part::new(Shape::rect(0.5, 1.0)).at(x, 0.0)))?,
        ];
        for up in [1.0, -1.0] {
            let mut world = world_with(backend, turning().gravity(vec2(0.0, -G * up)))?;
            world.add(line(vec2(-5.0, 0.0), vec2(95.0, 0.0), 700)?.friction(0.0))?;
            let glider = |(k, shape)| Body::new(shape).at(10.0 * k as f32, 0.5 * up).velocity(8.0, 0.0);
            let gliders = world.add_all(flat.into_iter().enumerate().map(glider))?;
            world.step_by(120)?;
            for state in world.states_of(&gliders)? {
                assert_near!(state.velocity, vec2(8.0, 0.0), 0.01);
                assert_near!(vec2(state.position.y, state.angle), vec2(0.5 * up, 0.0), 0.005);
            }
        }
        Ok(())
    }

    fn a_box_that_lands_across_a_join_gets_no_spin(backend: Backend) -> Result<()> {
        for (speed, restitution) in [(5.0, 0.5), (30.0, 0.0)] {
            let mut world = world_with(backend, no_gravity().rotation(true))?;
            world.add(Body::new(Shape::chain(&[vec2(-5.0, 0.0), vec2(0.2, 0.0), vec2(5.0, 0.0)])?))?;
            let block = world.add(Body::rect(1.0, 1.0).at(0.0, 1.0).velocity(0.0, -speed).restitution(restitution))?;
            world.step_by(20)?;
            let state = world.state(block)?;
            assert_near!(vec2(state.omega, state.velocity.y), vec2(0.0, restitution * speed), 0.01);
        }
        Ok(())
    }

    fn a_box_glides_from_one_chain_to_the_next_and_over_a_periodic_edge(backend: Backend) -> Result<()> {
        for rotation in [false, true] {
            let mut world = world_with(backend, Settings::default().rotation(rotation).periodic(vec2(10.0, 0.0)))?;
            world.add_all([line(Vec2::ZERO, vec2(4.0, 0.0), 2)?, line(vec2(4.0, 0.0), vec2(10.0, 0.0), 3)?])?;
            let block = world.add(Body::rect(1.0, 1.0).at(2.0, 0.5).velocity(3.0, 0.0).friction(0.0))?;
            world.step_by(240)?;
            assert_near!(world.velocity(block)?, vec2(3.0, 0.0), 0.02);
        }
        Ok(())
    }

    #[longest]
    fn a_slider_travels_many_periods(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().rotation(true).periodic(vec2(10.0, 0.0)))?;
        let body = world.add(Body::new(wedge()?).at(1.0, 0.0).velocity(12.0, 12.0))?;
        world.add_joint(shingle::Joint::slider(body, None, Vec2::ONE).limits(-1.0, 25.0))?;
        world.step_by(150)?;
        assert_near!(vec2(world.joint_states()?[0].1.position, world.position(body)?.y), vec2(25.0, 17.678), 0.05);
        Ok(())
    }

    fn no_bullet_leaves_a_loop(backend: Backend) -> Result<()> {
        for islands in [true, false] {
            let (mut world, mut draw) =
                (world_with(backend, no_gravity().rotation(true).islands(islands))?, Draw::new(3));
            world.add(ring(3.0, 7)?.friction(0.0))?;
            let bullet = |k: usize| {
                let (place, velocity) = (draw.vector(1.0), draw.vector(400.0));
                let body =
                    Body::new(shape_of_kind(&mut draw, k % (KINDS_OF_SHAPE - 1), 0.15)).group(1).restitution(1.0);
                body.at(place.x, place.y).velocity(velocity.x, velocity.y)
            };
            let bullets = world.add_all((0..60).map(bullet).collect::<Vec<_>>())?;
            let before = world.states_of(&bullets)?;
            for _ in 0..if backend == Backend::Cpu { 600 } else { 40 } {
                world.step()?;
                for (k, (state, before)) in world.states_of(&bullets)?.iter().zip(&before).enumerate() {
                    assert!(state.position.length() < 3.3, "bullet {k} escaped: {state:?}");
                    let gain = state.velocity.length() / before.velocity.length();
                    assert!(
                        gain < 1.01 && (k % (KINDS_OF_SHAPE - 1) > 0 || gain > 0.99),
                        "bullet {k} has {gain} of its speed"
                    );
                }
            }
        }
        Ok(())
    }

    fn a_bullet_bounces_off_the_near_face_of_a_spike(backend: Backend) -> Result<()> {
        for (islands, side) in [(true, 1.0), (false, 1.0), (false, -1.0)] {
            let mut world = world_with(backend, no_gravity().islands(islands))?;
            world.add(Body::new(Shape::chain(&[vec2(-0.2, -5.0), vec2(0.0, 5.0), vec2(0.2, -5.0)])?).friction(0.0))?;
            let bullet =
                world.add(Body::circle(0.05).at(-2.9 * side, 0.0).velocity(300.0 * side, 0.0).restitution(1.0))?;
            world.step_by(2)?;
            assert_near!(world.velocity(bullet)?, vec2(-299.76 * side, 12.0), 0.1);
        }
        Ok(())
    }

    fn a_wedge_spins_about_its_centre_of_mass_and_reports_its_origin(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, no_gravity().rotation(true))?;
        let body = world.add(Body::new(wedge()?).at(5.0, 5.0).omega(2.0))?;
        world.step_by(45)?;
        let (centroid, state) = (vec2(1.0, 0.5), world.state(body)?);
        assert_near!(state.position, 5.0 + centroid - Vec2::from_angle(1.5).rotate(centroid), 1e-4);
        for edit in [
            Edit::Kind(shingle::Kind::Static),
            Edit::Shape(Shape::circle(1.0)),
            Edit::Shape(wedge()?),
            Edit::Kind(shingle::Kind::Dynamic),
            Edit::Omega(0.0),
            Edit::Angle(3.0),
        ] {
            world.edit(body, edit).and_then(|()| world.step_by(u32::from(edit == Edit::Omega(0.0))))?;
            assert_near!(world.position(body)?, state.position, 1e-4, "after {edit:?}");
        }
        Ok(())
    }

    fn a_table_has_one_event_and_a_contact_under_each_leg(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, turning())?;
        world.add(floor())?;
        let leg = |x| Part::new(Shape::rect(0.2, 1.0)).at(x, 0.5);
        let shape = Shape::compound(&[leg(-1.0), leg(1.0), Part::new(Shape::circle(0.3)).at(0.5, 1.0)])?;
        let table = world.add(Body::new(shape).at(0.0, 0.1).mass(3.0).listen())?;
        world.step_by(90)?;
        assert_eq!(world.events()?.iter().filter(|event| event.kind == EventKind::Started).count(), 1);
        let (contacts, load) = (world.contacts()?, world.loads()?[0]);
        assert_eq!(contacts.len(), 2);
        assert_near!(load.force, vec2(0.0, -3.0 * G), 0.01);
        assert_near!(load.torque, -3.0 * G * shape.centroid().x, 0.02);
        assert!(contacts.iter().flat_map(|contact| contact.points()).all(|point| point.position.y.abs() < 0.01));
        assert_near!(world.position(table)?, Vec2::ZERO, 0.005);
        Ok(())
    }

    fn a_mixed_heap_settles_in_a_bowl_with_no_gain_and_goes_on_from_a_snapshot(backend: Backend) -> Result<()> {
        for seed in 0..if backend == Backend::Cpu { 8 } else { 1 } {
            let (mut world, mut draw) = (world_with(backend, turning().islands(seed % 2 == 0))?, Draw::new(seed));
            world.add(ring(8.0, 40)?.friction(0.5))?;
            let body = |k: usize| {
                Body::new(shape_of_kind(&mut draw, k % (KINDS_OF_SHAPE - 1), 0.4))
                    .at(1.8 * (k % 6) as f32 - 4.5, 1.8 * (k / 6) as f32 - 4.5)
            };
            world.add_all(
                (0..36).map(body).map(|body| body.density(1.0).friction(0.5).rolling_friction(0.1).restitution(0.2)),
            )?;
            let start = energy(&mut world)?;
            for _ in 0..40 {
                world.step_by(10)?;
                assert!(energy(&mut world)? <= start + 0.1, "with seed {seed}");
            }
            let mut twin = builder(backend).restore(&Snapshot::from_bytes(&world.snapshot()?.to_bytes())?)?;
            world.step_by(80).and(twin.step_by(80))?;
            assert!(twin.snapshot()?.to_bytes() == world.snapshot()?.to_bytes(), "with seed {seed}");
            let bodies = world.bodies()?;
            let weight: f32 = bodies[1..].iter().map(|(_, body)| G * body.get_mass()).sum();
            assert_near!(world.loads()?[0].force / weight, -Vec2::Y, 0.02, "with seed {seed}");
            for (index, (_, body)) in bodies.iter().enumerate().skip(1) {
                let deepest = bodies[index + 1..].iter().map(|(_, other)| parry::gap(body, other)).fold(0.0, f64::min);
                assert!(deepest > -0.02 && body.get_position().length() < 8.3, "{deepest} with seed {seed}: {body:?}");
            }
        }
        Ok(())
    }
);
