use glam::vec3;

use crate::scene::{Scene, Simulation};
use crate::{Backend, Body, Kind, World};

fn after(name: &str, count: usize, steps: u32) -> Simulation {
    let mut scene = Scene::builtin(name, Some(count)).unwrap();
    // So few bodies would be one small island, which gets many more passes than the scene at its own size.
    scene.settings.islands = false;
    let mut simulation = Simulation::new(&scene, World::builder().backend(Backend::Cpu)).unwrap();
    simulation.step_by(steps).unwrap();
    simulation
}

#[test]
fn scenes_have_their_bodies_and_start_with_no_overlap() {
    for (name, count) in Scene::builtin_names().flat_map(|name| [1, 301, 2000].map(|count| (name, count))) {
        let mut simulation = after(name, count, 1);
        assert!(simulation.bodies().unwrap()[..count].iter().all(|(_, body)| body.get_kind() == Kind::Dynamic));
        let deepest = simulation.contacts().unwrap().iter().map(|contact| contact.depth).fold(0.0, f32::max);
        assert!(deepest < 0.01, "{name} with {count} bodies overlaps by {deepest}");
    }
}

#[test]
fn bed_is_thirty_staggered_layers_in_a_box() {
    let bodies = Scene::builtin("bed3d", Some(120)).unwrap().bodies;
    assert_eq!(bodies[4], Body::sphere(0.494_427_2).at(1.25, 1.875, 1.25).friction(0.3).density(1.0));
    assert_eq!(bodies[119].position, 1.25 * vec3(2.0, 29.5, 2.0));
    assert_eq!(bodies[120], Body::cuboid(23.125, 10.0, 23.125).at(1.5625, -5.0, 1.5625).friction(0.3).fixed());
}

#[test]
fn silo_drains_into_its_tray() {
    let grains = after("silo", 200, 360).motion().unwrap();
    assert!(grains.iter().all(|grain| (0.3..4.0).contains(&grain.position.y)));
}

#[test]
fn mill_keeps_its_charge_and_lifts_it_on_the_rising_side() {
    let mut simulation = after("mill", 200, 240);
    let (half, charge) = (simulation.bodies().unwrap()[200].1.shape.half_extent(), simulation.motion().unwrap());
    assert!(
        charge
            .iter()
            .all(|grain| grain.position.truncate().length() < 1.01 * half.x && grain.position.z.abs() < half.z)
    );
    assert!(charge.iter().map(|grain| grain.position.x).sum::<f32>() / 200.0 > 0.15 * half.x);
}

#[test]
fn wall_stands_until_the_ball_breaks_it() {
    let moved = |steps| {
        after("wall", 60, steps).motion().unwrap()[..60].iter().filter(|brick| brick.position.z.abs() > 0.1).count()
    };
    assert!(moved(20) == 0 && moved(120) > 20);
}
