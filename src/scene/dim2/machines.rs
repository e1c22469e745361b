//! The built-in scenes that have joints.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec2, vec2};

use super::gallery::Stage;
use super::standard::grain;
use crate::scene::builtin::scatter;
use crate::scene::linking::stand_in;
use crate::scene::{Scene, check_room};
use crate::{Body, Joint, Part, Result, Settings, Shape};

/// A part of a ragdoll that stands on the origin and faces +x, seen from its side.
struct Bone {
    /// Of its centre.
    height: f32,
    /// The width and height of its upright capsule.
    size: Vec2,
    /// The earlier part that it is hinged to, the hinge's height, and its limits.
    hinge: Option<(usize, f32, [f32; 2])>,
}

const fn bone(height: f32, size: [f32; 2], hinge: Option<(usize, f32, [f32; 2])>) -> Bone {
    Bone { height, size: Vec2::from_array(size), hinge }
}

const RAGDOLL: [Bone; 11] = [
    bone(1.05, [0.26, 0.3], None),
    bone(1.37, [0.28, 0.38], Some((0, 1.19, [-0.8, 0.3]))),
    bone(1.7, [0.24, 0.28], Some((1, 1.56, [-0.7, 0.5]))),
    bone(0.72, [0.17, 0.48], Some((0, 0.95, [-0.3, 1.6]))),
    bone(0.26, [0.13, 0.5], Some((3, 0.5, [-2.0, 0.0]))),
    bone(0.72, [0.17, 0.48], Some((0, 0.95, [-0.3, 1.6]))),
    bone(0.26, [0.13, 0.5], Some((5, 0.5, [-2.0, 0.0]))),
    bone(1.35, [0.11, 0.34], Some((1, 1.5, [-0.8, 2.5]))),
    bone(1.03, [0.1, 0.34], Some((7, 1.19, [0.0, 2.2]))),
    bone(1.35, [0.11, 0.34], Some((1, 1.5, [-0.8, 2.5]))),
    bone(1.03, [0.1, 0.34], Some((9, 1.19, [0.0, 2.2]))),
];

/// Ragdolls of eleven parts fall into a bin. The last one may lack some.
pub(super) fn ragdolls(parts: usize) -> Result<Scene> {
    const PITCH: Vec2 = vec2(1.0, 2.0);
    /// The hinges' friction, as a torque.
    const STIFF_JOINTS: f32 = 0.002;
    check_room(3, parts as u64)?;
    let columns = (6 * parts.div_ceil(RAGDOLL.len())).isqrt().max(4);
    // The load on a limb grows as the heap's depth, and its hinge's stiffness as the square of the substeps.
    let rows = parts.div_ceil(RAGDOLL.len() * columns);
    let substeps = (80 * rows).isqrt().clamp(8, 64) as u32;
    let mut scene =
        Scene { settings: Settings::default().rotation(true).substeps(substeps).passes(4), ..Scene::default() };
    for index in 0..parts {
        let (doll, Bone { height, size, hinge }) = (index / RAGDOLL.len(), &RAGDOLL[index % RAGDOLL.len()]);
        let foot =
            PITCH * vec2((doll % columns) as f32 + 0.3 + 0.4 * scatter(doll) as f32, (doll / columns) as f32 + 0.5);
        let shape = Shape::capsule(0.5 * size.x, size.y - size.x);
        // Groups are used again only by dolls that are too far apart to meet.
        let body = Body { position: foot + *height * Vec2::Y, ..Body::new(shape).angle(FRAC_PI_2) }
            .group(1 + (doll % 1_000_000) as u32);
        let kick = 2.0 * scatter(index) as f32 - 1.0;
        scene.bodies.push(body.density(1.0).friction(0.4).layer(1 << (doll % 8)).velocity(kick, 0.0));
        if let Some((parent, height, [low, high])) = *hinge {
            let hinge = Joint::hinge(stand_in(index), stand_in(RAGDOLL.len() * doll + parent));
            scene.joints.push(hinge.at(foot.x, foot.y + height).limits(low, high).motor(0.0, STIFF_JOINTS));
        }
    }
    let (width, wall) = (PITCH.x * columns as f32, Body::rect(1.0, 1.0).fixed().friction(0.4));
    let height = PITCH.y * (rows + 1) as f32;
    scene.bodies.push(wall.shape(Shape::rect(width + 2.0, 1.0)).at(0.5 * width, -0.5));
    scene.bodies.extend([-0.5, width + 0.5].map(|x| wall.shape(Shape::rect(1.0, height)).at(x, 0.5 * height)));
    Ok(scene)
}

/// A car drives over sand and over two buried rocks, for ever. As in the gallery, lengths are in sides.
pub(super) fn car(discs: usize) -> Result<Scene> {
    const WIDTH: f32 = 5.0;
    const WHEEL: f32 = 0.11;
    const AXLE: Vec2 = vec2(0.28, 0.48);
    let mut stage = Stage::new(discs, WIDTH)?;
    // In four parts, since a body must be under half a period across.
    for share in [0.125, 0.375, 0.625, 0.875] {
        stage.block(grain().friction(1.0).fixed(), vec2(share * WIDTH, -0.05), vec2(0.25 * WIDTH, 0.1));
    }
    for x in [2.5, 3.9] {
        stage.post(grain().friction(1.0), vec2(x, 0.1), 0.19);
    }
    let side = stage.side;
    let settings = Settings::default().rotation(true).periodic(vec2(side * WIDTH, 0.0));
    let mut scene = stage.finish(settings, 0.0, |disc| disc.friction(0.6).rolling_friction(0.2))?;

    let (chassis, middle) = (scene.bodies.len(), vec2(0.8, AXLE.y));
    check_room(chassis, 3)?;
    let part =
        |shape, at: Vec2| Body { shape, position: side * (middle + at), ..grain().density(0.3).layer(2).group(1) };
    let panel = |corners: [[f32; 2]; 4]| Shape::rounded_polygon(&corners.map(|at| side * Vec2::from(at)), 0.015 * side);
    let hull = panel([[-0.38, 0.0], [0.39, 0.0], [0.36, 0.06], [-0.39, 0.08]])?;
    let cabin = panel([[-0.26, 0.08], [0.17, 0.07], [0.07, 0.17], [-0.2, 0.17]])?;
    scene.bodies.push(part(Shape::compound(&[hull, cabin].map(Part::new))?, vec2(0.0, 0.085)));
    let (radius, speed) = (side * WHEEL, 0.5 * stage.natural_speed());
    let weight =
        scene.settings.get_gravity().length() * scene.bodies[chassis..].iter().map(Body::get_mass).sum::<f32>();
    for x in [-AXLE.x, AXLE.x] {
        let wheel = Joint::wheel(stand_in(scene.bodies.len()), stand_in(chassis), Vec2::Y);
        let sprung = wheel.spring(1.2 * speed / radius / PI, 0.7).limits(-0.4 * radius, 0.6 * radius);
        scene.joints.push(sprung.motor(-speed / radius, 0.6 * weight * radius));
        scene.bodies.push(part(Shape::circle(radius), vec2(x, 0.0)).friction(1.5).layer(4));
    }
    Ok(scene)
}

#[cfg(test)]
mod tests {
    use crate::scene::{Scene, Simulation};
    use crate::{Backend, World};

    fn run(name: &str, bodies: usize, steps: u32, backend: Backend) -> Simulation {
        let scene = Scene::builtin(name, Some(bodies)).unwrap();
        let mut simulation = Simulation::new(&scene, World::builder().backend(backend)).unwrap();
        simulation.step_by(steps).unwrap();
        simulation
    }

    #[test]
    fn ragdolls_lie_down_within_their_limits() {
        for backend in [Backend::Cpu, Backend::Gpu] {
            let mut simulation = run("ragdolls", 44, 200, backend);
            assert!(simulation.motion().unwrap().iter().all(|row| (0.0..1.2).contains(&row.position.y)), "{backend:?}");
            let states = simulation.joint_states().unwrap();
            assert_eq!(states.len(), 40);
            for (joint, state) in states {
                let [low, high] = simulation.world().joint(joint).unwrap().get_limits().unwrap();
                assert!((low - 0.01..high + 0.01).contains(&state.position), "{backend:?}: {joint} is at {state:?}");
            }
        }
    }

    #[test]
    fn car_drives_over_the_sand() {
        let chassis = run("car", 1600, 600, Backend::Cpu).motion().unwrap()[1600];
        assert!(chassis.position.x > 70.0 && chassis.position.y > 12.0 && chassis.angle.abs() < 0.6, "{chassis:?}");
    }
}
