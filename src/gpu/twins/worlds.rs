//! The states from which the twins start.

use std::sync::LazyLock;

use glam::{Vec2, vec2};

use super::staging::{Stage, on_cpu};
use crate::layout::{REPORT_BROKE, REPORT_SLEPT, REPORT_WOKE};
use crate::{Backend, Body, Joint, Link, LinkKind, Part, Settings, Shape, Snapshot, World};

fn world(settings: Settings) -> World {
    World::builder().backend(Backend::Cpu).settings(settings).build().unwrap()
}

fn floor() -> impl Iterator<Item = Body> {
    (0..30).map(|k| Body::rect(1.0, 1.0).at(k as f32 + 0.5, -0.5).fixed().surface_speed(if k < 5 { 1.0 } else { 0.0 }))
}

/// Every shape and kind on three grid levels, with tiles, sensors, fast bodies and, if asked, links.
fn mixture(seed: u64, settings: Settings, is_linked: bool, steps: u32) -> Snapshot {
    let mut random = oorandom::Rand32::new(seed);
    let mut between = |low: f32, high: f32| low + (high - low) * random.rand_float();
    let mut world = world(settings.hit_speed(2.0));
    for k in 0..600 {
        let size = if k % 100 == 0 { 2.0 } else { between(0.1, 0.5) };
        let body = if k % 3 == 0 { Body::rect(2.0 * size, between(0.3, 1.0)) } else { Body::circle(size) };
        let speed = if k % 50 == 7 { 200.0 } else { 3.0 };
        let place = vec2(between(0.0, 30.0), between(1.0, 20.0));
        let body = (body.at(place.x, place.y).density(1.0).angle(between(-3.0, 3.0)))
            .velocity(between(-speed, speed), between(-speed, speed))
            .friction(between(0.0, 0.6));
        let body = match k % 23 {
            0 => body.kinematic().omega(1.0),
            1 => body.sensor(),
            2 => body.layer(2).mask(3).static_for(4),
            3 => body.layer(4).damping(0.5).max_speed(4.0),
            4..=9 => body.restitution(0.6),
            10..=12 => body.rolling_friction(0.1).listen(),
            13 => body.one_way(0.0, 1.0),
            _ => body,
        };
        let id = world.add(body).unwrap();
        if is_linked && k % 23 > 19 {
            let kind = [LinkKind::Rod, LinkKind::Rope, LinkKind::spring(4.0, 0.2)][k % 3];
            let other = world.add(Body::circle(0.2).at(place.x + 1.0, place.y)).unwrap();
            world.add_link(Link::new(kind, id, other, 1.0)).unwrap();
        }
    }
    world.add_all(floor()).unwrap();
    world.step_by(steps).unwrap();
    world.snapshot().unwrap()
}

/// A bed of circles, for the kernels that are compiled without the other features.
fn grains(settings: Settings) -> Snapshot {
    let mut world = world(settings.periodic(vec2(30.0, 0.0)));
    let grain = |k: u32| {
        let (column, row) = ((k % 30) as f32, (k / 30) as f32);
        Body::circle(0.4 + 0.01 * (k * 7 % 10) as f32).at(column + 0.37 * row, 0.5 + row).friction(0.5)
    };
    world.add_all((0..420).map(grain)).unwrap();
    world.add_all(floor().map(|tile| tile.surface_speed(0.0))).unwrap();
    world.step_by(60).unwrap();
    world.snapshot().unwrap()
}

/// Every kind of joint, and links with ends off centre, on boxes that steer or fall onto a floor.
fn machines(settings: Settings) -> Snapshot {
    let mut world = world(settings);
    world.add_all(floor()).unwrap();
    for k in 0..12 {
        let (x, part) = (1.5 + 2.4 * k as f32, Body::rect(0.8, 0.4).friction(0.5));
        let a =
            world.add(part.at(x, 0.3).angle(0.1).target_velocity(1.0, 0.0).max_acceleration(k as f32 % 5.0)).unwrap();
        let b = world.add(part.at(x + 0.7, 0.9).mass(3.0).omega(2.0)).unwrap();
        match k % 6 {
            0 => world.add_joint(Joint::hinge(a, b).at(x, 0.7).limits(-0.1, 0.1).motor(1.0, 2.0)).map(drop),
            1 => world.add_joint(Joint::slider(a, b, Vec2::Y).spring(3.0, 0.2).limits(-1.0, 0.05)).map(drop),
            2 => world.add_joint(Joint::weld(b, None).at(x, 1.5).break_torque(k as f32 * 10.0)).map(drop),
            3 => world.add_joint(Joint::wheel(a, b, Vec2::Y).spring(4.0, 0.7).motor(-3.0, 5.0)).map(drop),
            4 => world.add_link(Link::rod(a, b, 0.9).at_a(0.3, 0.1).at_b(0.2, 0.0)).map(drop),
            _ => world.add_link(Link::spring(b, vec2(x, 3.0), 1.5, 2.0, 0.3).at_a(-0.4, 0.2)).map(drop),
        }
        .unwrap();
    }
    world.step_by(25).unwrap();
    world.snapshot().unwrap()
}

/// Capsules, polygons and compounds, some of them fast, as they land on a chain and in a turning cup.
fn hulls(settings: Settings) -> Snapshot {
    let mut world = world(settings.hit_speed(2.0));
    let hills: Vec<Vec2> = (0..40_u8).map(|k| vec2(0.5 * f32::from(k), 0.1 * f32::from(k * 5 % 7))).collect();
    let cup = Shape::chain(&[vec2(-2.0, 1.0), vec2(-1.0, 0.0), vec2(1.0, 0.0), vec2(2.0, 1.0)]).unwrap();
    world
        .add_all([Body::new(Shape::chain(&hills).unwrap()), Body::new(cup).at(-2.0, 0.0).kinematic().omega(0.3)])
        .unwrap();
    let corners = [vec2(-0.3, -0.2), vec2(0.4, -0.1), vec2(0.0, 0.3)];
    let shapes = [
        Shape::capsule(0.2, 0.4),
        Shape::polygon(&corners).unwrap(),
        Shape::rounded_polygon(&corners, 0.05).unwrap(),
        Shape::compound(&[Part::new(Shape::circle(0.2)).at(0.2, 0.0), Part::new(Shape::rect(0.6, 0.2))]).unwrap(),
        Shape::circle(0.4),
    ];
    for k in 0..66_u8 {
        let body =
            Body::new(shapes[usize::from(k % 5)]).at(f32::from(k % 22) - 3.0, 1.3 + f32::from(k / 22)).angle(k.into());
        world
            .add(if k == 30 { body.sensor() } else { body.friction(0.4).restitution(0.3 * f32::from(k % 3)) })
            .unwrap();
    }
    world.step_by(40).unwrap();
    world.add_all([0, 3].map(|k| Body::new(shapes[k]).at(5.0 + k as f32, 4.0).velocity(20.0, -200.0))).unwrap();
    world.snapshot().unwrap()
}

/// Sixty stacks of one to four boxes, as they land.
pub(super) fn scattered() -> Snapshot {
    let mut world = world(Settings::default().rotation(true));
    world.add(Body::rect(400.0, 1.0).at(0.0, -0.5).fixed()).unwrap();
    let stack = |k: u32| (0..=k % 4).map(move |row| Body::rect(1.0, 1.0).at(3.0 * k as f32, 0.55 + row as f32));
    world.add_all((0..60).flat_map(stack)).unwrap();
    world.step_by(5).unwrap();
    world.snapshot().unwrap()
}

/// In mid-fall and mid-pile, for every variant of the solver's kernels.
pub(super) static BUSY: LazyLock<Vec<Snapshot>> = LazyLock::new(|| {
    let (upright, turning) = (Settings::default(), Settings::default().rotation(true));
    vec![
        mixture(1, turning.clone(), true, 2),
        mixture(2, upright.clone(), false, 70),
        mixture(3, turning.clone().periodic(vec2(30.0, 0.0)).passes(3), true, 200),
        grains(upright.islands(false)),
        grains(turning.clone().islands(false)),
        grains(turning.clone()),
        machines(turning.clone().islands(false)),
        machines(turning.clone()),
        hulls(turning.clone().islands(false)),
        hulls(turning),
    ]
});

/// Just before a stack falls asleep, a thrown box wakes it, and a rope snaps.
pub(super) static EVENTFUL: LazyLock<[(u32, Snapshot); 3]> = LazyLock::new(|| {
    let mut world = world(Settings::default().rotation(true).sleep(true));
    world.add_all(floor()).unwrap();
    for x in [10.0, 20.0] {
        world.add_all((0..4).map(|k| Body::rect(1.0, 1.0).at(x, 0.5 + k as f32).listen())).unwrap();
    }
    world.add(Body::rect(0.5, 0.5).at(4.0, 3.0).velocity(3.0, 0.0).omega(2.0).gravity_scale(0.0)).unwrap();
    let bob = world.add(Body::circle(0.3).at(-5.0, 0.0)).unwrap();
    world.add_link(Link::rope(bob, Vec2::new(-5.0, 1.0), 30.0).break_force(1.0)).unwrap();
    [REPORT_SLEPT, REPORT_WOKE, REPORT_BROKE].map(|kind| {
        let before_each_step = std::iter::repeat_with(|| (world.snapshot().unwrap(), world.step().unwrap()).0);
        let is_next =
            |snapshot: &Snapshot| on_cpu(snapshot, Stage::Commit).reports.iter().any(|next| next.kind == kind);
        (kind, before_each_step.take(200).find(is_next).expect("it happens"))
    })
});
