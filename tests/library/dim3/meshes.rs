//! A mesh acts as one surface, however it is cut into triangles.

use std::f32::consts::TAU;

use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Backend, Body, Ray, Result, Settings, Shape};

use super::catalogue::{SOLIDS, shape_of_kind};
use crate::dimension::*;
use crate::parry::gap;
use crate::worlds::{DT, Draw, G, no_gravity, space, world_with};

pub type Triangle = [Vec3; 3];

/// Each triangle has vertices of its own, as in an STL file.
pub fn mesh(triangles: impl IntoIterator<Item = Triangle>) -> Result<Body> {
    let vertices: Vec<_> = triangles.into_iter().flatten().collect();
    let indices: Vec<_> = (0..vertices.len() as u32).collect();
    Shape::mesh(&vertices, indices.as_chunks().0).map(Body::new)
}

fn fan(hub: Vec3, rim: Vec<Vec3>) -> impl Iterator<Item = Triangle> {
    (0..rim.len()).map(move |k| [hub, rim[k], rim[(k + 1) % rim.len()]])
}

fn ring(centre: Vec3, radius: f32, count: u8) -> Vec<Vec3> {
    let point = |k| centre + Quat::from_rotation_y(TAU * f32::from(k) / f32::from(count)) * (radius * Vec3::X);
    (0..count).map(point).collect()
}

/// Unit squares at y = 0, this far around the origin, each cut in two triangles that are wound opposite ways.
pub fn tiles(reach: i8) -> Result<Body> {
    let corners = (-reach..reach).flat_map(|x| (-reach..reach).map(move |z| vec3(x.into(), 0.0, z.into())));
    mesh(corners.flat_map(|at| [Vec3::X, Vec3::Z].map(|side| [at, at + side, at + Vec3::X + Vec3::Z])))
}

/// On a face, an edge and a vertex of `landscape`'s flat part.
const FLAT: [Vec3; 3] = [vec3(4.0, 0.0, -1.0), vec3(-4.0, 0.0, 0.0), Vec3::ZERO];
/// On its ridge and its apex.
const SHARP: [Vec3; 2] = [vec3(20.0, 0.0, 0.0), vec3(30.0, 0.0, 0.0)];

fn landscape() -> Result<Body> {
    let roof = [-2.0, 2.0].map(|side| [xy(18.0, 0.0), xy(22.0, 0.0), vec3(20.0, -2.0, side)]);
    mesh(fan(Vec3::ZERO, ring(Vec3::ZERO, 8.0, 12)).chain(roof).chain(fan(SHARP[1], ring(xy(30.0, -2.0), 2.0, 7))))
}

/// A cube of side 4 whose faces are fans about a point 0.002 from an edge.
fn cube_of_slivers() -> Vec<Triangle> {
    let face = |axis: usize, side: f32| {
        let point = |[u, v]: [f32; 2]| {
            side * Vec3::AXES[axis] + u * Vec3::AXES[(axis + 1) % 3] + v * Vec3::AXES[(axis + 2) % 3]
        };
        fan(point([1.998, 1.9]), [[-2.0, -2.0], [2.0, -2.0], [2.0, 2.0], [-2.0, 2.0]].map(point).to_vec())
    };
    (0..3).flat_map(|axis| face(axis, -2.0).chain(face(axis, 2.0))).collect()
}

/// A closed surface of 96 triangles, whose vertices are this far from the origin.
fn globe(radius: f32) -> Result<Body> {
    let point = |k: u8, j: u8| {
        Quat::from_rotation_y(TAU * f32::from(k % 8) / 8.0) * heading(TAU * (f32::from(j) / 14.0 - 0.25))
    };
    let cell = |k, j| [point(k + 1, j), point(k, j + 1)].map(|third| [point(k, j), point(k + 1, j + 1), third]);
    mesh((0..56).flat_map(|n| cell(n % 8, n / 8)).map(|triangle| triangle.map(|corner| radius * corner)))
}

/// Toward each of its vertices, and the middle of each edge.
fn aims_at(triangles: &[Triangle]) -> impl Iterator<Item = Vec3> {
    triangles.iter().flat_map(|&[a, b, c]| [a, b, a + b, b + c]).map(Vec3::normalize)
}

on_both_backends!(
    fn sphere_rebounds_once_from_a_face_an_edge_and_a_vertex_on_either_side(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add(landscape()?)?;
        let spots: Vec<_> =
            FLAT.into_iter().chain(SHARP).map(|at| (at, 1.0)).chain(FLAT.map(|at| (at, -1.0))).collect();
        let ball = Body::sphere(0.5).restitution(0.5).group(1);
        let balls = world.add_all(
            spots.iter().map(|&(at, side)| ball.placed(at.with_y(1.53 * side)).velocity_xy(0.0, -6.0 * side)),
        )?;
        world.step_by(20)?;
        for (state, (at, side)) in world.states_of(&balls)?.iter().zip(spots) {
            assert_near!(state.velocity, 3.0 * side * Vec3::Y, 0.01, "at {at}");
        }
        Ok(())
    }

    fn sphere_on_a_shared_edge_or_vertex_has_one_contact_and_sinks_as_on_a_face(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default())?;
        let balls = world
            .add_all(FLAT.into_iter().chain(SHARP).map(|at| Body::sphere(0.5).placed(at.with_y(0.5)).mass(2.0)))?;
        world.add(landscape()?)?;
        world.step_by(40)?;
        let (contacts, on_face) = (world.contacts()?, world.position(balls[0])?.y);
        assert_eq!(contacts.iter().map(|contact| contact.a).collect::<Vec<_>>(), balls);
        for contact in contacts {
            assert_near!(contact.force, 2.0 * G * Vec3::Y, 0.05, "for {contact:?}");
            assert_near!(world.position(contact.a)?.y, on_face, 1e-4, "for {contact:?}");
        }
        Ok(())
    }

    fn flat_mesh_has_no_bumps(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default())?;
        world.add(tiles(8)?.friction(0.5))?;
        let (mut bodies, askew) = (Vec::new(), Quat::from_rotation_y(0.5));
        for (z, drift) in [(0.0, 0.0), (2.02, 0.0), (0.0, 1.0), (-2.0, -0.3), (-5.0, 5.0)] {
            let (velocity, ball) = (vec3(5.0, 0.0, drift), Body::sphere(0.5).friction(0.5));
            let sliders = [
                ball,
                Body::cuboid(1.0, 1.0, 1.0),
                Body::cuboid(1.5, 1.0, 1.2).orientation(askew),
                Body::capsule(0.5, 1.3).orientation(askew),
            ];
            let all =
                sliders.map(|body| body.friction(0.0)).into_iter().chain([ball.omega(2.0 * Vec3::Y.cross(velocity))]);
            bodies.extend(all.map(|body| body.at(-5.0, 0.5, z).moving(velocity).group(1)));
        }
        let ids = world.add_all(bodies.iter().copied())?;
        world.step_by(15)?;
        for step in 0..if backend == Backend::Cpu { 100 } else { 20 } {
            world.step()?;
            for (state, start) in world.states_of(&ids)?.iter().zip(&bodies) {
                assert_near!(state.position.y, 0.5, 0.003, "in step {step} for {start:?}");
                assert_near!(state.velocity, start.get_velocity(), 0.03, "in step {step} for {start:?}");
            }
        }
        Ok(())
    }

    fn closed_mesh_with_slivers_holds_fast_bodies_and_rays(backend: Backend) -> Result<()> {
        let (mut world, triangles) = (space(backend)?, cube_of_slivers());
        let (turn, mut draw) = (Quat::from_axis_angle(vec3(2.0, 3.0, 6.0) / 7.0, 0.7), Draw::new(4));
        world.add(mesh(triangles.clone())?.orientation(turn).friction(0.0))?;
        let rays: Vec<_> = aims_at(&triangles).map(|aim| Ray::new(Vec3::ZERO, turn * aim, 4.0)).collect();
        assert_eq!(world.cast_rays(&rays)?.iter().position(Option::is_none), None);

        let (mut shots, mut others) = (Vec::new(), Vec::new());
        for (k, aim) in aims_at(&triangles).map(|aim| turn * aim).enumerate() {
            let shot = |body: Body, speed| body.placed(0.7 * aim).moving(speed * aim).restitution(1.0).group(1);
            shots.push(world.add(shot(Body::sphere(0.1), 50.0))?);
            let other = [Body::sphere(0.02), Body::cuboid(0.2, 0.1, 0.3), Body::capsule(0.05, 0.4)][k % 3];
            if backend == Backend::Cpu || k < 9 {
                others.push(world.add(shot(other.turned(draw.orientation()), 200.0))?);
            }
        }
        for step in 0..if backend == Backend::Cpu { 120 } else { 10 } {
            world.step()?;
            for (id, state) in world.states()?.iter() {
                assert_near!(turn.inverse() * state.position, Vec3::ZERO, 2.0, "for {id} in step {step}");
            }
        }
        world.states_of(&shots)?.iter().for_each(|state| assert_near!(state.velocity.length(), 50.0, 2.0));
        Ok(())
    }

    fn no_bullet_of_any_shape_leaves_a_globe(backend: Backend) -> Result<()> {
        for islands in [true, false] {
            let (mut world, mut draw) = (world_with(backend, no_gravity().islands(islands))?, Draw::new(3));
            world.add(globe(3.0)?.friction(0.0))?;
            let bullet = |k: usize| {
                let body = Body::new(shape_of_kind(&mut draw, k % SOLIDS, 0.15)).group(1).restitution(1.0);
                body.placed(draw.vector(1.0)).moving(draw.vector(300.0))
            };
            let bullets = world.add_all((0..if backend == Backend::Cpu { 40 } else { 4 }).map(bullet))?;
            let before = world.states_of(&bullets)?;
            for _ in 0..if backend == Backend::Cpu { 60 } else { 5 } {
                world.step()?;
                for (k, (state, before)) in world.states_of(&bullets)?.iter().zip(&before).enumerate() {
                    assert!(state.position.length() < 3.3, "bullet {k} escaped: {state:?}");
                    let gain = state.velocity.length() / before.velocity.length();
                    assert!(gain < 1.01 && (k % SOLIDS > 0 || gain > 0.99), "bullet {k} has {gain} of its speed");
                }
            }
        }
        Ok(())
    }

    fn body_that_lands_flat_across_edges_gets_no_spin(backend: Backend) -> Result<()> {
        let askew = Quat::from_rotation_y(0.4);
        let shapes = [Body::cuboid(1.0, 1.0, 1.0), Body::cuboid(3.1, 1.0, 2.2), Body::capsule(0.5, 1.7)];
        let spots =
            [(xy(0.0, 1.0), Quat::IDENTITY), (vec3(0.2, 1.0, -0.1), Quat::IDENTITY), (vec3(0.7, 1.0, 0.4), askew)];
        let mut drops = Vec::new();
        for (shape, (at, turn)) in shapes.iter().flat_map(|shape| spots.map(|spot| (shape, spot))) {
            let body = shape.placed(at).orientation(turn).group(1);
            let drop = |(speed, bounce): (f32, f32)| {
                (body.velocity_xy(0.0, -speed).restitution(bounce), bounce * speed * Vec3::Y)
            };
            drops.extend([(5.0, 0.0), (5.0, 0.5), (30.0, 0.0), (30.0, 0.9)].map(drop));
        }
        for islands in [true, false] {
            let mut world = world_with(backend, no_gravity().islands(islands))?;
            world.add(tiles(3)?)?;
            let ids = world.add_all(drops.iter().map(|drop| drop.0))?;
            world.step_by(10)?;
            for (state, (body, rebound)) in world.states_of(&ids)?.iter().zip(&drops) {
                assert_near!(state.velocity, *rebound, 0.02, "with islands {islands}, for {body:?}");
                assert_near!(state.omega, Vec3::ZERO, 0.02, "with islands {islands}, for {body:?}");
            }
        }
        Ok(())
    }

    fn box_that_lands_flat_with_its_middle_over_a_rim_tips_off(backend: Backend) -> Result<()> {
        let mut world = space(backend)?;
        world.add(tiles(3)?)?;
        let plank = world.add(Body::cuboid(6.0, 0.5, 1.0).at(4.0, 0.6, 0.5).velocity_xy(0.0, -30.0))?;
        world.step_by(2)?;
        assert!(world.omega(plank)?.z < -3.0 && world.velocity(plank)?.y < -5.0);
        Ok(())
    }

    fn long_body_that_reaches_over_a_step_rests_on_the_floor_before_it(backend: Backend) -> Result<()> {
        // Each leans on the crest with its centre past that, and is pressed down at its foot.
        let (mut world, mut bodies) = (world_with(backend, Settings::default())?, Vec::new());
        for (k, [foot, run, rise]) in [[-1.2, 0.0, 0.3], [-0.2, 1.0, 0.3], [-0.5, 0.0, 0.02]].into_iter().enumerate() {
            let (origin, slope) = (xy(20.0 * k as f32, 0.0), xy(run - foot, rise).normalize());
            let profile = [xy(-6.0, 0.0), Vec3::ZERO, xy(run, rise), xy(6.0, rise)];
            world.add(Body::new(terrain(&profile)?).placed(origin).friction(1.0))?;
            let (turn, up) = (Quat::from_rotation_arc(Vec3::X, slope), Vec3::Z.cross(slope));
            // A capsule's end touches the floor short of where its side would.
            let round_end = 0.1 * (1.0 - slope.x) / slope.y;
            for (body, shift, z) in
                [(Body::cuboid(4.0, 0.2, 0.6), 0.0, 2.0), (Body::capsule(0.1, 4.0), round_end, -2.0)]
            {
                let centre = origin + vec3(foot, 0.0, z) + (2.0 + shift) * slope + 0.1 * up;
                let body = body.placed(centre).orientation(turn).mass(1.0).friction(1.0);
                bodies.push((world.add(body)?, centre, -2.0 * slope));
            }
        }
        for _ in 0..20 {
            for &(id, _, foot) in &bodies {
                world.apply_force_at(id, -4.0 * G * Vec3::Y, foot)?;
            }
            world.step()?;
        }
        for (id, centre, _) in bodies {
            assert_near!(world.position(id)?, centre, 0.005);
        }
        Ok(())
    }

    fn box_that_has_sunk_into_a_cliff_top_slides_off_it_without_meeting_the_wall(backend: Backend) -> Result<()> {
        let mut world = world_with(backend, Settings::default())?;
        let mut boxes = Vec::new();
        for (y, overhang) in [(0.0, 0.0), (10.0, 0.5), (20.0, -0.5)] {
            let profile = [xy(-6.0, y), xy(0.0, y), xy(-overhang, y - 3.0)];
            world.add(Body::new(terrain(&profile)?).friction(0.0))?;
            for (z, angle) in [(-1.5, 0.0), (0.5, 0.4), (2.5, 0.0)] {
                let sunk = Body::cuboid(1.0, 1.0, 1.0).at(-0.75, y + 0.45, z).orientation(Quat::from_rotation_y(angle));
                boxes.push(world.add(sunk.velocity_xy(12.0, 0.0).friction(0.0))?);
            }
        }
        world.step_by(3)?;
        for state in world.states_of(&boxes)? {
            assert_near!(state.velocity.x, 12.0, 0.05, "for {state:?}");
        }
        Ok(())
    }

    fn turning_drum_carries_a_grain_over_the_top(backend: Backend) -> Result<()> {
        // At ω² r = 2.7 g the grain's load leans at most 21° from the radius, so it stays in a corner of the hexagon.
        let corner = |k: u8, z| about_z(TAU * f32::from(k % 6) / 6.0) * vec3(0.0, -2.0, z);
        let sides = (0..6).flat_map(|k| {
            [corner(k, -1.0), corner(k + 1, 1.0)].map(|third| [corner(k, 1.0), corner(k + 1, -1.0), third])
        });
        let (mut world, omega) = (world_with(backend, Settings::default())?, spin_z(4.0));
        let start = vec3(0.0, 0.25 / 0.75f32.sqrt() - 2.0, 0.2);
        world.add(mesh(sides)?.kinematic().omega(omega).friction(0.5))?;
        let grain =
            world.add(Body::sphere(0.25).placed(start).moving(omega.cross(start)).omega(omega).friction(0.5))?;
        for _ in 0..10 {
            world.step_by(10)?;
            assert_near!(world.position(grain)?, about_z(4.0 * DT * world.steps() as f32) * start, 0.02);
        }
        Ok(())
    }

    fn moving_mesh_carries_what_lies_on_it(backend: Backend) -> Result<()> {
        let (mut world, velocity) = (world_with(backend, Settings::default())?, vec3(0.8, 1.0, -0.6));
        world.add(tiles(4)?.kinematic().moving(velocity).friction(0.8))?;
        let riders = [Body::cuboid(1.5, 1.0, 1.5), Body::sphere(0.5).rolling_friction(0.5)];
        let riders = world.add_all(riders.map(|body| body.at(0.0, 0.5, 0.0).friction(0.8).group(1)))?;
        world.step_by(60)?;
        for state in world.states_of(&riders)? {
            assert_near!(state.velocity, velocity, 0.01);
            assert_near!(state.position.y, 1.5, 0.005);
        }
        Ok(())
    }
);

#[test]
fn mixed_heap_settles_in_a_bowl_with_its_weight_on_that() -> Result<()> {
    for seed in 0..2 {
        let (mut world, mut draw) =
            (world_with(Backend::Cpu, Settings::default().islands(seed % 2 == 0))?, Draw::new(seed));
        world.add(globe(3.5)?.friction(0.5))?;
        world.add_all((0..18).map(|k| {
            let body = Body::new(shape_of_kind(&mut draw, k % SOLIDS, 0.4)).turned(draw.orientation()).density(1.0);
            let place = 1.5 * vec3((k % 3) as f32 - 1.0, (k / 9) as f32 - 0.5, (k / 3 % 3) as f32 - 1.0);
            body.placed(place).friction(0.5).rolling_friction(0.1).twisting_friction(0.1).restitution(0.2)
        }))?;
        world.step_by(360)?;
        let bodies = world.bodies()?;
        let weight: f32 = bodies[1..].iter().map(|(_, body)| G * body.get_mass()).sum();
        let deepest = (1..bodies.len())
            .flat_map(|i| (0..i).map(move |j| (i, j)))
            .map(|(i, j)| gap(&bodies[i].1, &bodies[j].1))
            .fold(0.0, f64::min);
        let fastest = bodies.iter().map(|(_, body)| body.get_velocity().length()).fold(0.0, f32::max);
        assert!(deepest > -0.005 && fastest < 0.005, "{deepest} deep and {fastest} fast with seed {seed}");
        assert_near!(world.loads()?[0].force / weight, -Vec3::Y, 0.001, "with seed {seed}");
    }
    Ok(())
}

#[test]
fn long_bodies_stay_on_top_of_rough_ground() -> Result<()> {
    let (mut world, mut draw) = (world_with(Backend::Cpu, Settings::default())?, Draw::new(2));
    let heights: Vec<_> = (0..17 * 17).map(|_| draw.between(-0.5, 0.5)).collect();
    let at = |x: usize, z: usize| vec3(x as f32 - 8.0, heights[17 * x + z], z as f32 - 8.0);
    let cell = |x, z| [at(x + 1, z), at(x, z + 1)].map(|third| [at(x, z), at(x + 1, z + 1), third]);
    let ground = mesh((0..256).flat_map(|k| cell(k / 16, k % 16)))?.friction(0.6);
    world.add(ground)?;
    world.add_all((0..16).map(|k| {
        let body = [Body::capsule(0.15, 3.0), Body::cuboid(3.0, 0.3, 0.6)][k % 2].turned(draw.orientation());
        body.placed(draw.vector(4.0).with_y(2.5)).group(1).friction(0.6)
    }))?;
    for steps in [120, 30, 30] {
        world.step_by(steps)?;
        for (id, body) in &world.bodies()?[1..] {
            let gap = gap(body, &ground);
            assert!(gap > -0.02 && body.get_position().y > -0.5, "{id} has a gap of {gap}: {body:?}");
        }
    }
    Ok(())
}

#[test]
fn empty_and_repeated_triangles_are_left_out_and_bad_meshes_are_refused_by_name() -> Result<()> {
    let [a, b, c] = [vec3(-2.0, 0.0, -2.0), vec3(2.0, 0.0, -2.0), vec3(0.0, 0.0, 2.0)];
    let mut world = world_with(Backend::Cpu, Settings::default())?;
    world.add_all([
        mesh([[a, a, b], [a, b, c], [c, b, a], [a, a.midpoint(b), b]])?,
        Body::sphere(0.5).at(0.0, 0.5, 0.0),
    ])?;
    world.step_by(10)?;
    assert_eq!(world.contacts()?.len(), 1);
    for (result, expected) in [
        (mesh([]).map(drop), "area"),
        (mesh([[a, b, b]]).map(drop), "area"),
        (mesh([[a, b, Vec3::NAN]]).map(drop), "triangle 1"),
        (Shape::mesh(&[a, b, c], &[[0, 1, 3]]).map(drop), "vertex 3"),
        (world.add(mesh([[a, b, c]])?.kind(shingle::Kind::Dynamic)).map(drop), "static or kinematic"),
    ] {
        let message = result.expect_err(expected).to_string();
        assert!(message.contains(expected), "{message}");
    }
    Ok(())
}
