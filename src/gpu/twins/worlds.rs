//! The states from which the twins start.

use std::sync::LazyLock;

use glam::{Vec2, vec2};

use super::staging::{Stage, on_cpu};
use crate::layout::{REPORT_BROKE, REPORT_SLEPT, REPORT_WOKE};
use crate::{Backend, Body, Link, LinkKind, Settings, Snapshot, World};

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
        grains(turning),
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
