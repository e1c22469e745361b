//! The vector stages against the plain ones, over many steps, since one wrong bit grows.

use glam::{Vec2, vec2};
use proptest::prelude::*;

use crate::cpu::pipeline::Kernels;
use crate::scene::Scene;
use crate::world::Engine;
use crate::{Backend, Body, Link, LinkKind, Settings, World};

fn assert_alike(settings: &Settings, bodies: &[Body], links: usize, steps: u32) {
    let settings = settings.clone().sleep(bodies.len() % 2 == 1);
    let [plain, wide] = [Kernels::default(), super::KERNELS].map(|kernels| {
        let mut world = World::builder().backend(Backend::Cpu).settings(settings.clone()).build().unwrap();
        let Engine::Cpu(stepper) = &mut world.engine else { unreachable!() };
        stepper.pipeline.kernels = kernels;
        let ids = world.add_all(bodies.iter().copied()).unwrap();
        let linked =
            ids.windows(2).step_by(7).zip([LinkKind::Rod, LinkKind::Rope, LinkKind::spring(4.0, 0.2)].repeat(links));
        world
            .add_links(&linked.map(|(pair, kind)| Link::new(kind, pair[0], pair[1], 1.5)).collect::<Vec<_>>())
            .unwrap();
        world.step_by(steps).unwrap();
        (world.states().unwrap().iter().collect::<Vec<_>>(), world.contacts().unwrap())
    });
    assert!(plain == wide);
}

#[test]
fn built_in_scenes_come_out_the_same() {
    for name in ["pile", "gas", "boulder", "mixer", "galton", "pyramid", "avalanche"] {
        let scene = Scene::builtin(name, Some(600)).unwrap();
        assert_alike(scene.settings(), scene.bodies(), 0, 100);
        assert_alike(&scene.settings().clone().rotation(true).islands(true), scene.bodies(), 1, 30);
    }
}

fn body() -> impl Strategy<Value = Body> {
    // Whole coordinates make bodies coincide and line up.
    let place = prop_oneof![(0.0f32..12.0, 0.0f32..12.0), (0..12u8, 0..12u8).prop_map(|(x, y)| (x.into(), y.into()))];
    let speed = || prop_oneof![3 => Just(0.0), 3 => -4.0f32..4.0, 1 => -300.0f32..300.0];
    let size = prop_oneof![8 => Just(0.5), 8 => 0.1f32..0.6, 1 => 1.0f32..3.0];
    (place, (speed(), speed()), size, any::<bool>(), 0..16).prop_map(|((x, y), (vx, vy), size, round, role)| {
        let body = if round { Body::circle(size) } else { Body::rect(2.0 * size, 1.0) }.at(x, y).density(1.0);
        match role {
            0 | 1 => body.fixed(),
            2 => body.velocity(vx, vy).kinematic(),
            3 => body.velocity(vx, vy).sensor(),
            4 => body.velocity(vx, vy).static_for(1).damping(0.5),
            5..=8 => body.velocity(vx, vy).restitution(0.8).friction(0.0),
            9 => body.one_way(vx, vy).group(1),
            10 => body.surface_speed(vx).group(1),
            11 => body.velocity(vx, vy).angle(vx).rolling_friction(0.1),
            12 => body.angle(vy).omega(vx).kinematic(),
            _ => body.velocity(vx, vy),
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_worlds_come_out_the_same(
        bodies in prop::collection::vec(body(), 1..400),
        (periodic, rotation, islands) in any::<(bool, bool, bool)>(),
        (passes, links) in (1..4u32, prop_oneof![Just(0), Just(4)]),
    ) {
        let settings = Settings::default().periodic(if periodic { vec2(12.0, 12.0) } else { Vec2::ZERO });
        assert_alike(&settings.rotation(rotation).islands(islands).passes(passes), &bodies, links, 12);
    }
}
