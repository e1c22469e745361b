//! How well a car's joints hold on sand.

use shingle::glam::Vec2;
use shingle::scene::{Scene, Simulation};
use shingle::{Backend, BodyId, Result, World};

use crate::Finding;

/// In the wheel's radii.
const MOST_PLAY: f32 = 0.01;

/// The widest opening of a wheel's joint, across its axis.
fn opening(simulation: &mut Simulation) -> Result<f32> {
    let bodies = simulation.bodies()?;
    let (world, mut widest) = (simulation.world(), 0.0f32);
    let pose = |body: Option<BodyId>| {
        let body = &bodies[body.and_then(|body| simulation.id_of(body)).expect("it is between bodies") as usize].1;
        (body.get_position(), Vec2::from_angle(body.get_angle()))
    };
    for (_, joint) in world.joints() {
        let ((at_a, at_b, _), a, b) =
            (joint.get_local().expect("it is placed"), pose(Some(joint.get_a())), pose(joint.get_b()));
        let (mut gap, period) = (a.0 + a.1.rotate(at_a) - b.0 - b.1.rotate(at_b), world.settings().get_periodic().x);
        gap.x -= if period > 0.0 { period * (gap.x / period).round() } else { 0.0 };
        widest = widest.max(gap.perp_dot(b.1.rotate(joint.get_axis())).abs());
    }
    Ok(widest)
}

pub fn study(backend: Backend) -> Result<Finding> {
    let scene = Scene::builtin("car", Some(20_000))?;
    let radius = scene.bodies()[scene.bodies().len() - 1].get_shape().half_extent().x;
    let (mut simulation, mut widest) = (Simulation::new(&scene, World::builder().backend(backend))?, 0.0f32);
    for _ in 0..240 {
        simulation.step_by(5)?;
        widest = widest.max(opening(&mut simulation)? / radius);
    }
    println!("the widest opening is {:.3}% of a wheel's radius", 100.0 * widest);
    Ok(Finding { within_tolerance: Some(widest < MOST_PLAY), plot: None })
}
