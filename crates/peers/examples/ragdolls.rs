//! Drops the built-in scene of 1,000 ragdolls in Shingle and in Box2D, and prints how well their hinges hold in each second.
//! `--gpu` takes Shingle's GPU backend.

use anyhow::{Context, Result};
use boxdd::{
    BodyBuilder, BodyType, Filter, Foundation, Position, ShapeDef, SurfaceMaterial, WorkerCount, WorldBuilder, shapes,
};
use shingle::glam::{Vec2, vec2};
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, Body, Joint, Shape, World};

const PARTS: usize = 11_000;
const SECONDS: u32 = 6;
const STEPS_PER_LOOK: u32 = 5;
/// Box2D's default, and Shingle's.
const SUBSTEPS: [i32; 2] = [4, 8];

/// A position and an angle.
type Pose = (Vec2, f32);

/// Two bodies' indices, with the pivot in each one's frame.
fn ends(joint: &Joint) -> Result<[(usize, Vec2); 2]> {
    let (at_a, at_b, _) = joint.get_local().context("it is placed")?;
    Ok([(joint.get_a().slot(), at_a), (joint.get_b().context("it is between bodies")?.slot(), at_b)])
}

/// The widest opening, and the most degrees past a limit. Every part starts at the same angle.
fn errors(joints: &[Joint], poses: &[Pose]) -> Result<Vec2> {
    joints.iter().try_fold(Vec2::ZERO, |worst, joint| {
        let [a, b] =
            ends(joint)?.map(|(body, at)| (poses[body].0 + Vec2::from_angle(poses[body].1).rotate(at), poses[body].1));
        let [low, high] = joint.get_limits().context("it has limits")?;
        let from_middle = Vec2::from_angle(a.1 - b.1 - 0.5 * (low + high)).to_angle();
        Ok(worst.max(vec2(a.0.distance(b.0), (from_middle.abs() - 0.5 * (high - low)).to_degrees())))
    })
}

fn watch(name: &str, joints: &[Joint], mut advance: impl FnMut() -> Result<Vec<Pose>>) -> Result<()> {
    print!("{name:20}");
    for _ in 0..SECONDS {
        let look = |worst: Vec2, _| errors(joints, &advance()?).map(|now| worst.max(now));
        let worst = (0..60 / STEPS_PER_LOOK).try_fold(Vec2::ZERO, look)?;
        print!(" {:5.1} mm {:4.1}° |", 1e3 * worst.x, worst.y);
    }
    println!();
    Ok(())
}

fn add_body(foundation: &Foundation, world: &mut boxdd::World, body: &Body) -> Result<boxdd::BodyId> {
    let (shape, place) = (body.get_shape(), body.get_position());
    let definition = BodyBuilder::from(foundation.body_def())
        .body_type(if matches!(shape, Shape::Capsule { .. }) { BodyType::Dynamic } else { BodyType::Static })
        .position(Position::new(place.x, place.y))
        .angle(body.get_angle())
        .linear_velocity(body.get_velocity().to_array());
    let id = world.create_body(definition.build()?)?;
    let filter = Filter { group_index: -body.get_group().cast_signed(), ..Filter::default() };
    let material = SurfaceMaterial::default().with_friction(body.get_friction())?;
    let definition =
        ShapeDef::builder().density(body.get_mass() / shape.area()).material(material).filter(filter).build()?;
    let half = shape.half_extent();
    match shape {
        Shape::Capsule { radius, length } => world
            .body(id)?
            .create_capsule(&definition, &shapes::capsule([-0.5 * length, 0.0], [0.5 * length, 0.0], radius)?)?,
        _ => world.body(id)?.create_polygon(&definition, &shapes::box_polygon(half.x, half.y)?)?,
    };
    Ok(id)
}

fn watch_box2d(scene: &Scene, joints: &[Joint], substeps: i32) -> Result<()> {
    let (foundation, settings) = (Foundation::initialize_default()?, scene.settings());
    let definition = WorldBuilder::from(foundation.world_def()).gravity(settings.get_gravity().to_array());
    let mut world =
        foundation.create_world(definition.enable_sleep(false).worker_count(WorkerCount::new(2)?).build()?)?;
    let ids = scene.bodies().iter().map(|body| add_body(foundation, &mut world, body)).collect::<Result<Vec<_>>>()?;
    for joint in joints {
        let ([(a, at), (b, _)], [low, high]) = (ends(joint)?, joint.get_limits().context("it has limits")?);
        let pivot = scene.bodies()[a].get_position() + Vec2::from_angle(scene.bodies()[a].get_angle()).rotate(at);
        let hinge = world.revolute(ids[b], ids[a]).anchor_world(Position::new(pivot.x, pivot.y));
        hinge.limit(low, high).motor(joint.get_motor().1, 0.0).build()?;
    }
    watch(&format!("Box2D, {substeps} substeps"), joints, || {
        (0..STEPS_PER_LOOK).try_for_each(|_| world.step(settings.get_dt(), substeps).map(drop))?;
        let pose = |&id| {
            let body = world.body(id)?;
            let position = body.position()?;
            Ok((vec2(position.x, position.y), body.rotation()?.angle()))
        };
        ids.iter().map(pose).collect()
    })
}

fn main() -> Result<()> {
    let backend = if std::env::args().any(|argument| argument == "--gpu") { Backend::Gpu } else { Backend::Cpu };
    let scene = Scene::builtin("ragdolls", Some(PARTS))?;
    let mut simulation = Simulation::new(&scene, World::builder().backend(backend))?;
    let joints: Vec<Joint> = simulation.world().joints().map(|(_, joint)| *joint).collect();
    SUBSTEPS.into_iter().try_for_each(|substeps| watch_box2d(&scene, &joints, substeps))?;
    watch("Shingle", &joints, || {
        simulation.step_by(STEPS_PER_LOOK)?;
        Ok(simulation.bodies()?.iter().map(|(_, body)| (body.get_position(), body.get_angle())).collect())
    })
}
