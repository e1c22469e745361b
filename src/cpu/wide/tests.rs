//! The vector stages against the plain ones, over many steps, since one wrong bit grows.

use proptest::prelude::*;

use crate::cpu::pipeline::Kernels;
use crate::space::{DIMENSIONS, Vector};
use crate::world::Engine;
use crate::{Backend, Body, BodyId, ContactLaw, Joint, Kind, Link, LinkKind, Part, Settings, Shape, World};

/// One of each kind, with and without what drives, stops or breaks it.
fn joints(a: BodyId, b: BodyId) -> [Joint; 6] {
    #[cfg(dim2)]
    let (hinge, other) = (Joint::hinge(a, b), Joint::wheel(a, b, Vector::Y).spring(3.0, 0.5).motor(4.0, 20.0));
    #[cfg(dim3)]
    let (hinge, other) = (Joint::hinge(a, b, Vector::Z), Joint::ball(a, b));
    let slider = Joint::slider(a, b, Vector::X).limits(-0.1, 0.5).spring(2.0, 0.3);
    [
        hinge.limits(-0.1, 0.2),
        other,
        slider,
        Joint::weld(a, None),
        hinge.motor(2.0, 5.0),
        Joint::weld(a, b).break_force(30.0),
    ]
}

/// `links` and `joints` say how many of each kind to make, as far as there are bodies. Joints need rotation.
fn assert_alike(settings: &Settings, bodies: &[Body], [links, joints]: [usize; 2], steps: u32) {
    let settings = settings.clone().sleep(bodies.len() % 2 == 1 && !settings.is_hertz());
    let mut worlds = [Kernels::default(), super::KERNELS].map(|kernels| {
        let mut world = World::builder().backend(Backend::Cpu).settings(settings.clone()).build().unwrap();
        let Engine::Cpu(stepper) = &mut world.engine else { unreachable!() };
        stepper.pipeline.kernels = kernels;
        let ids = world.add_all(bodies.iter().copied()).unwrap();
        let linked =
            ids.windows(2).step_by(7).zip([LinkKind::Rod, LinkKind::Rope, LinkKind::spring(4.0, 0.2)].repeat(links));
        world
            .add_links(&linked.map(|(pair, kind)| Link::new(kind, pair[0], pair[1], 1.5)).collect::<Vec<_>>())
            .unwrap();
        let dynamic = ids.iter().zip(bodies).filter(|(_, body)| body.get_kind() == Kind::Dynamic).map(|(&id, _)| id);
        let jointed: Vec<_> = dynamic.rev().take(if settings.get_rotation() { 6 * joints + 1 } else { 0 }).collect();
        let joints = jointed.windows(2).enumerate().map(|(k, pair)| self::joints(pair[0], pair[1])[k % 6]);
        world.add_joints(&joints.collect::<Vec<_>>()).unwrap();
        world
    });
    for step in 0..steps {
        let [plain, wide] = worlds.each_mut().map(|world| {
            world.step().unwrap();
            (world.states().unwrap().iter().collect::<Vec<_>>(), world.contacts().unwrap())
        });
        assert!(plain == wide, "in step {step}");
    }
}

#[cfg(all(dim2, feature = "scene"))]
#[test]
fn built_in_scenes_come_out_the_same() {
    for name in ["pile", "gas", "boulder", "mixer", "galton", "pyramid", "avalanche"] {
        let scene = crate::scene::Scene::builtin(name, Some(600)).unwrap();
        assert_alike(scene.settings(), scene.bodies(), [0, 0], 100);
        assert_alike(&scene.settings().clone().rotation(true).islands(true), scene.bodies(), [1, 0], 30);
    }
}

/// Walls that overlap cover each other's corners, and the tiles of a row each other's sides.
#[cfg(dim2)]
#[test]
fn bodies_among_covered_faces_come_out_the_same() {
    let walls =
        [Body::rect(8.0, 1.0).at(0.0, -0.5), Body::rect(1.0, 9.0).at(-3.5, 3.5), Body::rect(1.0, 1.0).at(3.5, 0.5)];
    let tiles = (0..4u8).map(|k| Body::rect(1.0, 0.5).at(f32::from(k) - 1.0, 2.0));
    let falling = (0..60u8).map(|k| {
        let shape = if k % 7 == 0 { Body::rect(0.4, 0.3) } else { Body::circle(0.2) };
        shape.at(0.6 * f32::from(k % 10) - 2.6, 0.55 * f32::from(k / 10) + 2.6).velocity(f32::from(k % 5) - 2.0, 0.0)
    });
    let bodies: Vec<_> = walls.into_iter().chain(tiles).map(Body::fixed).chain(falling).collect();
    for rotation in [false, true] {
        assert_alike(&Settings::default().islands(false).rotation(rotation), &bodies, [0, 0], 120);
    }
}

/// Of the square or cube that random bodies are in.
const SIDE: u8 = if cfg!(dim3) { 6 } else { 12 };

fn vector(axis: impl Strategy<Value = f32>) -> impl Strategy<Value = Vector> {
    prop::array::uniform::<_, DIMENSIONS>(axis).prop_map(Vector::from)
}

fn body() -> impl Strategy<Value = Body> {
    // Whole coordinates make bodies coincide and line up.
    let place = prop_oneof![vector(0.0..f32::from(SIDE)), vector((0..SIDE).prop_map(f32::from))];
    let speed = prop_oneof![3 => Just(0.0), 3 => -4.0f32..4.0, 1 => -300.0f32..300.0];
    let size = prop_oneof![8 => Just(0.5), 8 => 0.1f32..0.6, 1 => 1.0f32..3.0];
    let parts = [-0.3, 0.3].map(|x| Part { position: x * Vector::X, ..Part::new(Shape::ball(0.4)) });
    let clump = Shape::compound(&parts).unwrap();
    (place, vector(speed), size, 0..8, 0..16).prop_map(move |(position, velocity, size, outline, role)| {
        let shape = match outline {
            0..3 => Shape::ball(size),
            3 => Shape::capsule(0.3, 2.0 * size),
            4 => clump,
            _ => Shape::block(Vector::ONE.with_x(2.0 * size)),
        };
        let body = Body { position, ..Body::new(shape).density(1.0) };
        #[cfg(dim2)]
        let (orientation, omega) = (velocity.y, velocity.x);
        #[cfg(dim3)]
        let (orientation, omega) = (glam::Quat::from_scaled_axis(velocity), velocity);
        let moving = Body { velocity, ..body };
        match role {
            0 | 1 => body.fixed(),
            2 => moving.kinematic(),
            3 => moving.sensor(),
            4 => moving.static_for(1).damping(0.5),
            5..=8 => moving.restitution(0.8).friction(0.0),
            9 => Body { one_way: velocity, ..body }.group(1),
            10 => body.surface_speed(velocity.x).group(1),
            11 => Body { orientation, ..moving }.rolling_friction(0.1),
            12 => Body { orientation, omega, ..body }.kinematic(),
            _ => moving,
        }
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: if cfg!(dim3) { 16 } else { 48 },
        rng_seed: proptest::test_runner::RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn random_worlds_come_out_the_same(
        bodies in prop::collection::vec(body(), 1..if cfg!(dim3) { 120 } else { 400usize }),
        (periodic, rotation, islands) in any::<(bool, bool, bool)>(),
        // Grains have paths of their own.
        only_balls in any::<bool>(),
        (passes, links, joints) in (1..4u32, prop_oneof![Just(0), Just(4)], 0..2usize),
    ) {
        let is_kept = |body: &Body| !only_balls || body.shape.is_ball() || body.get_kind() == Kind::Static;
        let bodies: Vec<_> = bodies.into_iter().filter(is_kept).collect();
        let settings = Settings::default().periodic(if periodic { Vector::splat(SIDE.into()) } else { Vector::ZERO });
        assert_alike(&settings.rotation(rotation).islands(islands).passes(passes), &bodies, [links, joints], if cfg!(dim3) { 4 } else { 12 });
    }

    #[test]
    fn small_islands_come_out_the_same(
        bodies in prop::collection::vec(body(), 2..24usize),
        (rotation, joints) in (prop::bool::weighted(0.8), 0..3usize),
    ) {
        let floor = Body::new(Shape::block(Vector::splat(100.0).with_y(1.0))).fixed();
        let gathered = bodies.into_iter().map(|body| Body { position: 0.4 * body.position + Vector::Y, ..body });
        assert_alike(&Settings::default().rotation(rotation), &Vec::from_iter(gathered.chain([floor])), [0, joints], 20);
    }

    #[test]
    fn random_worlds_come_out_the_same_under_hertz(
        bodies in prop::collection::vec(body(), 1..60usize),
        (periodic, rotation, only_balls) in any::<(bool, bool, bool)>(),
    ) {
        let is_kept = |body: &Body| !only_balls || body.shape.is_ball() || body.get_kind() == Kind::Static;
        let soft = |body: Body| body.youngs_modulus(2e3).cohesion(body.position.x.floor() % 2.0);
        let bodies: Vec<_> = bodies.into_iter().filter(is_kept).map(soft).collect();
        let settings = Settings::default().periodic(if periodic { Vector::splat(SIDE.into()) } else { Vector::ZERO });
        assert_alike(&settings.rotation(rotation).contact(ContactLaw::Hertz).dt(0.005), &bodies, [0, 0], 4);
    }
}
