//! The built-in scenes in which a vessel turns.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, vec2};

use super::standard::grain;
use crate::scene::builtin::scatter;
use crate::scene::{Scene, check_room, outline};
use crate::{Body, Part, Result, Settings, Shape};

fn on_circle(radius: f32, turns: f32) -> Vec2 {
    radius * outline::rotation(TAU * turns).as_vec2()
}

/// The places of a square grid of unit pitch within `reach` of the origin that `has_room`, from the bottom up.
fn places(reach: f32, has_room: impl Fn(&Vec2) -> bool) -> impl Iterator<Item = Vec2> {
    let steps = -(reach as i32)..=reach as i32;
    steps.clone().flat_map(move |y| steps.clone().map(move |x| vec2(x as f32, y as f32))).filter(has_room)
}

/// `froude` is the acceleration at this radius, over gravity's. At one such number every size looks alike.
fn vessel_around(bodies: impl Iterator<Item = Body>, vessel: Body, radius: f32, froude: f32) -> Scene {
    let settings = Settings::default().rotation(true);
    let omega = (froude * settings.get_gravity().length() / radius).sqrt();
    Scene { settings, bodies: bodies.chain([vessel.kinematic().omega(omega)]).collect(), ..Scene::default() }
}

/// Bodies of every shape, in a square frame that turns.
pub(super) fn tumbler(count: usize) -> Result<Scene> {
    check_room(1, count as u64)?;
    let regular = |corners: u8, radius| {
        (0..corners).map(|k| on_circle(radius, f32::from(k) / f32::from(corners))).collect::<Vec<_>>()
    };
    let bar = Part::new(Shape::rect(0.9, 0.28));
    let shapes = [
        Shape::circle(0.38),
        Shape::rect(0.66, 0.66),
        Shape::capsule(0.22, 0.52),
        Shape::polygon(&regular(3, 0.48))?,
        Shape::rounded_polygon(&regular(5, 0.34), 0.1)?,
        Shape::compound(&[bar, bar.angle(0.5 * PI)])?,
    ];
    let half = (0.6 * (count as f32).sqrt()).max(4.0).ceil() + 0.5;
    let thickness = 0.04 * half + 0.5;
    let wall = |quarter: u8| {
        let (turns, shape) = (0.25 * f32::from(quarter), Shape::rect(thickness, 2.0 * (half + thickness)));
        let centre = on_circle(half + 0.5 * thickness, turns);
        Part::new(shape).at(centre.x, centre.y).angle(TAU * turns)
    };
    let frame = grain().shape(Shape::compound(&[0, 1, 2, 3].map(wall))?);
    let bodies = places(half - 0.5, |_| true).take(count).enumerate().map(|(index, position)| {
        let kind = (scatter(index) * shapes.len() as f64) as usize;
        Body { position, ..grain().shape(shapes[kind]).angle(index as f32).density(1.0).layer(1 << kind) }
    });
    Ok(vessel_around(bodies, frame, half, 0.1))
}

/// Two sizes of grain, mixed, in a drum. The small ones sift through the flowing layer and gather in the core.
pub(super) fn drum(count: usize) -> Result<Scene> {
    const RADII: [f32; 2] = [0.24, 0.48];
    const SHARE_OF_LARGE: f64 = 0.3;
    /// The length and the height of the lining's teeth, which keep the load from slipping.
    const TOOTH: Vec2 = vec2(2.5, 0.5);
    check_room(1, count as u64)?;
    let radius = (count as f32 / (0.85 * PI)).sqrt().max(4.0) + 1.5;
    let points = 2 * (TAU * radius / TOOTH.x) as u32;
    let lining = (0..points).map(|k| on_circle(radius - TOOTH.y * (k % 2) as f32, k as f32 / points as f32));
    let drum = grain().friction(0.8).shape(Shape::closed_chain(&lining.collect::<Vec<_>>())?);
    let inside = places(radius, |place| place.length() < radius - TOOTH.y - 0.6);
    let grains = inside.take(count).enumerate().map(|(index, position)| {
        let size = usize::from(scatter(index) < SHARE_OF_LARGE);
        // Grains of exactly one size would crystallise.
        let shape = Shape::circle(RADII[size] * (1.0 - 0.15 * scatter(count + index) as f32));
        Body { shape, position, ..grain().density(1.0).friction(0.5).rolling_friction(0.05).layer(1 << size) }
    });
    Ok(vessel_around(grains, drum, radius, 0.03))
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use crate::scene::{Scene, Simulation};
    use crate::{Backend, Body, World};

    fn after(name: &str, count: usize, steps: u32, backend: Backend) -> Vec<Body> {
        let scene = Scene::builtin(name, Some(count)).unwrap();
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend)).unwrap();
        simulation.step_by(steps).unwrap();
        assert_eq!(simulation.warnings(), [""; 0]);
        simulation.bodies().unwrap().into_iter().map(|(_, body)| body).collect()
    }

    #[test]
    fn tumbler_keeps_its_bodies() {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let bodies = after("tumbler", 60, 300, backend);
            let (back, inner_face) = (Vec2::from_angle(-bodies[60].orientation), 5.5);
            assert!(bodies[..60].iter().all(|body| back.rotate(body.position).abs().max_element() < inner_face));
        }
    }

    #[test]
    fn small_grains_gather_in_the_drums_core() {
        let spread_ratio = |steps| {
            let grains = &after("drum", 800, steps, Backend::Cpu)[..800];
            let middle = grains.iter().map(|grain| grain.position).sum::<Vec2>() / 800.0;
            let [small, large] = [1, 2].map(|layer| {
                let of_size = grains.iter().filter(|grain| grain.layer == layer);
                of_size.clone().map(|grain| grain.position.distance(middle)).sum::<f32>() / of_size.count() as f32
            });
            small / large
        };
        let (mixed, turned) = (spread_ratio(150), spread_ratio(6000));
        assert!(mixed > 0.9 && turned < 0.8, "from {mixed} to {turned}");
    }
}
