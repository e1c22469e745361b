//! The states from which the twins start. In 2D they lose their third coordinates.

use std::sync::LazyLock;

use super::staging::{Stage, on_cpu};
use crate::layout::{REPORT_BROKE, REPORT_SLEPT, REPORT_WOKE};
use crate::space::{AngVector, Orientation, Vector};
use crate::{Backend, Body, Joint, Link, LinkKind, Part, Settings, Shape, Snapshot, World};

fn world(settings: Settings) -> World {
    World::builder().backend(Backend::Cpu).settings(settings).build().unwrap()
}

pub(super) fn xyz(x: f32, y: f32, z: f32) -> Vector {
    Vector::from_slice(&[x, y, z])
}

/// About z, and in 3D a little about the other axes.
fn spin(speed: f32) -> AngVector {
    #[cfg(dim2)]
    return speed;
    #[cfg(dim3)]
    (speed * xyz(0.36, 0.48, 0.8))
}

pub(super) fn turned(angle: f32) -> Orientation {
    #[cfg(dim2)]
    return angle;
    #[cfg(dim3)]
    Orientation::from_scaled_axis(spin(angle))
}

fn ball(radius: f32, position: Vector) -> Body {
    Body { position, ..Body::new(Shape::ball(radius)) }
}

fn block(size: Vector, position: Vector) -> Body {
    Body { position, ..Body::new(Shape::block(size)) }
}

fn floor() -> impl Iterator<Item = Body> {
    let tile = |k| block(xyz(1.0, 1.0, 20.0), xyz(k as f32 + 0.5, -0.5, 0.0)).fixed();
    (0..30).map(move |k| tile(k).surface_speed(if k < 5 { 1.0 } else { 0.0 }))
}

/// A chain through these points, or the mesh that it sweeps along z.
fn sheet(points: &[[f32; 2]]) -> Shape {
    let along = |z| points.iter().map(move |&[x, y]| xyz(x, y, z));
    #[cfg(dim2)]
    return Shape::chain(&along(0.0).collect::<Vec<_>>()).unwrap();
    #[cfg(dim3)]
    {
        let count = points.len() as u32;
        let triangles: Vec<_> =
            (1..count).flat_map(|k| [[k - 1, k, k + count], [k - 1, k + count, k + count - 1]]).collect();
        Shape::mesh(&along(-2.0).chain(along(2.0)).collect::<Vec<_>>(), &triangles).unwrap()
    }
}

/// Every shape and kind on three grid levels, with tiles, sensors, fast bodies and, if asked, links.
fn mixture(seed: u64, settings: Settings, is_linked: bool, steps: u32) -> Snapshot {
    let mut random = oorandom::Rand32::new(seed);
    let mut between = |low: f32, high: f32| low + (high - low) * random.rand_float();
    let mut world = world(settings.hit_speed(2.0));
    for k in 0..600 {
        let size = if k % 100 == 0 { 2.0 } else { between(0.1, 0.5) };
        let shape = if k % 3 == 0 { Shape::block(xyz(2.0 * size, between(0.3, 1.0), 0.8)) } else { Shape::ball(size) };
        let speed = if k % 50 == 7 { 200.0 } else { 3.0 };
        let position = xyz(between(0.0, 30.0), between(1.0, 20.0), 0.03 * (k % 11) as f32);
        let orientation = turned(between(-3.0, 3.0));
        let velocity = xyz(between(-speed, speed), between(-speed, speed), 0.0);
        let body =
            Body { position, orientation, velocity, ..Body::new(shape) }.density(1.0).friction(between(0.0, 0.6));
        let body = match k % 23 {
            0 => body.kinematic().omega(spin(1.0)),
            1 => body.sensor(),
            2 => body.layer(2).mask(3).static_for(4),
            3 => body.layer(4).damping(0.5).max_speed(4.0),
            4..=9 => body.restitution(0.6),
            10..=12 => body.rolling_friction(0.1).listen(),
            13 => Body { one_way: Vector::Y, ..body },
            _ => body,
        };
        let id = world.add(body).unwrap();
        if is_linked && k % 23 > 19 {
            let kind = [LinkKind::Rod, LinkKind::Rope, LinkKind::spring(4.0, 0.2)][k % 3];
            let other = world.add(ball(0.2, position + Vector::X)).unwrap();
            world.add_link(Link::new(kind, id, other, 1.0)).unwrap();
        }
    }
    world.add_all(floor()).unwrap();
    world.step_by(steps).unwrap();
    world.snapshot().unwrap()
}

/// A bed of circles or spheres, for the kernels that are compiled without the other features.
fn grains(settings: Settings, ropes: usize) -> Snapshot {
    let mut world = world(settings.periodic(30.0 * Vector::X));
    let grain = |k: u32| {
        let (column, row) = ((k % 30) as f32, (k / 30) as f32);
        ball(0.4 + 0.01 * (k * 7 % 10) as f32, xyz(column + 0.37 * row, 0.5 + row, 0.002 * (k % 7) as f32))
            .friction(0.5)
    };
    let grains = world.add_all((0..420).map(grain)).unwrap();
    for pair in grains.chunks(2).take(ropes) {
        world.add_link(Link::rope(pair[0], pair[1], 0.95)).unwrap();
    }
    world.add_all(floor().map(|tile| tile.surface_speed(0.0))).unwrap();
    world.step_by(60).unwrap();
    world.snapshot().unwrap()
}

/// Beds that are hit by bouncing, damped and very fast grains, under a sensor. Each takes other kernels for grains.
pub(super) fn hailstorms() -> impl Iterator<Item = Snapshot> {
    let kinds = [(false, false, 0.0), (true, false, 0.0), (true, true, 0.0), (true, false, 0.1), (true, true, 0.1)];
    kinds.into_iter().map(|(rotation, islands, rolling_friction)| {
        let bed = grains(Settings::default().rotation(rotation).islands(islands).hit_speed(1.0), 0);
        let mut world = World::builder().backend(Backend::Cpu).restore(&bed).unwrap();
        let stone = |k: u8| {
            let (place, speed) = (xyz(f32::from(k), 14.0, 0.0), if k.is_multiple_of(5) { 150.0 } else { 12.0 });
            let stone = ball(0.3, place).restitution(0.6).rolling_friction(rolling_friction).damping(f32::from(k % 2));
            Body { velocity: -speed * Vector::Y, ..stone.listen() }
        };
        world.add_all((0..30).map(stone).chain([ball(3.0, xyz(9.0, 9.0, 0.0)).sensor()])).unwrap();
        world.step_by(3).unwrap();
        world.snapshot().unwrap()
    })
}

/// Every kind of joint, and links with ends off centre, on boxes that steer or fall onto a floor.
fn machines(settings: Settings) -> Snapshot {
    let mut world = world(settings);
    world.add_all(floor()).unwrap();
    for k in 0..12 {
        let x = 1.5 + 2.4 * k as f32;
        let part = |position| block(xyz(0.8, 0.4, 0.6), position).friction(0.5);
        let steered = Body { orientation: turned(0.1), target_velocity: Vector::X, ..part(xyz(x, 0.3, 0.0)) };
        let a = world.add(steered.max_acceleration(k as f32 % 5.0)).unwrap();
        let b = world.add(part(xyz(x + 0.7, 0.9, 0.1)).mass(3.0).omega(spin(2.0))).unwrap();
        #[cfg(dim2)]
        let [hinge, weld, other] = [
            Joint::hinge(a, b).at(x, 0.7),
            Joint::weld(b, None).at(x, 1.5),
            Joint::wheel(a, b, Vector::Y).spring(4.0, 0.7).motor(-3.0, 5.0),
        ];
        #[cfg(dim3)]
        let [hinge, weld, other] =
            [Joint::hinge(a, b, Vector::Z).at(x, 0.7, 0.0), Joint::weld(b, None).at(x, 1.5, 0.3), Joint::ball(a, b)];
        let rod = Link { at_a: xyz(0.3, 0.1, 0.1), at_b: 0.2 * Vector::X, ..Link::rod(a, b, 0.9) };
        let spring = Link { at_a: xyz(-0.4, 0.2, 0.1), ..Link::spring(b, xyz(x, 3.0, 0.0), 1.5, 2.0, 0.3) };
        match k % 6 {
            0 => world.add_joint(hinge.limits(-0.1, 0.1).motor(1.0, 2.0)).map(drop),
            1 => world.add_joint(Joint::slider(a, b, Vector::Y).spring(3.0, 0.2).limits(-1.0, 0.05)).map(drop),
            2 => world.add_joint(weld.break_torque(k as f32 * 10.0)).map(drop),
            3 => world.add_joint(other).map(drop),
            4 => world.add_link(rod).map(drop),
            _ => world.add_link(spring).map(drop),
        }
        .unwrap();
    }
    world.step_by(25).unwrap();
    world.snapshot().unwrap()
}

/// Capsules, polygons or boxes, and compounds, some of them fast, as they land on hills and in a turning cup.
fn hulls(settings: Settings) -> Snapshot {
    let mut world = world(settings.hit_speed(2.0));
    let hills: Vec<_> = (0..40_u8).map(|k| [0.5 * f32::from(k), 0.1 * f32::from(k * 5 % 7)]).collect();
    let cup =
        Body { position: -2.0 * Vector::X, ..Body::new(sheet(&[[-2.0, 1.0], [-1.0, 0.0], [1.0, 0.0], [2.0, 1.0]])) };
    world.add_all([Body::new(sheet(&hills)), cup.kinematic().omega(spin(0.3))]).unwrap();
    #[cfg(dim2)]
    let [sharp, rounded] = [0.0, 0.05].map(|radius| {
        Shape::rounded_polygon(&[xyz(-0.3, -0.2, 0.0), xyz(0.4, -0.1, 0.0), xyz(0.0, 0.3, 0.0)], radius).unwrap()
    });
    #[cfg(dim3)]
    let [sharp, rounded] = [Shape::block(xyz(0.6, 0.4, 0.3)), Shape::capsule(0.1, 0.6)];
    let head = Part { position: xyz(0.2, 0.0, 0.1), ..Part::new(Shape::ball(0.2)) };
    let compound = Shape::compound(&[head, Part::new(Shape::block(xyz(0.6, 0.2, 0.3)))]).unwrap();
    let shapes = [Shape::capsule(0.2, 0.4), sharp, rounded, compound, Shape::ball(0.4)];
    for k in 0..66_u8 {
        let position = xyz(f32::from(k % 22) - 3.0, 1.3 + f32::from(k / 22), 0.05 * f32::from(k % 4));
        let body = Body { position, orientation: turned(k.into()), ..Body::new(shapes[usize::from(k % 5)]) };
        world
            .add(if k == 30 { body.sensor() } else { body.friction(0.4).restitution(0.3 * f32::from(k % 3)) })
            .unwrap();
    }
    world.step_by(40).unwrap();
    let velocity = xyz(20.0, -200.0, 0.0);
    world
        .add_all([0, 3].map(|k| Body { position: xyz(5.0 + k as f32, 4.0, 0.0), velocity, ..Body::new(shapes[k]) }))
        .unwrap();
    world.snapshot().unwrap()
}

/// Sixty stacks of one to four boxes, as they land. In 3D they are spheres, whose passes are far quicker to compile.
pub(super) fn scattered() -> Snapshot {
    let mut world = world(Settings::default().rotation(true));
    world.add(block(xyz(400.0, 1.0, 4.0), -0.5 * Vector::Y).fixed()).unwrap();
    let shape = if cfg!(dim3) { Shape::ball(0.5) } else { Shape::block(Vector::ONE) };
    let stack = |k: u32| {
        (0..=k % 4).map(move |row| Body { position: xyz(3.0 * k as f32, 0.55 + row as f32, 0.0), ..Body::new(shape) })
    };
    world.add_all((0..60).flat_map(stack)).unwrap();
    world.step_by(5).unwrap();
    world.snapshot().unwrap()
}

/// In mid-fall and mid-pile, for every variant of the solver's kernels.
pub(super) static BUSY: LazyLock<Vec<Snapshot>> = LazyLock::new(|| {
    let (upright, turning) = (Settings::default().rotation(false), Settings::default().rotation(true));
    vec![
        mixture(1, turning.clone(), true, 2),
        mixture(2, upright.clone(), false, 70),
        // In 3D its small islands would turn a millionth more gravity into more than the tolerance, on one backend too.
        mixture(3, turning.clone().periodic(30.0 * Vector::X).passes(3).islands(cfg!(dim2)), true, 200),
        grains(upright.islands(false), 0),
        grains(turning.clone().islands(false), 0),
        grains(turning.clone(), 0),
        grains(turning.clone(), 60),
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
        world.add_all((0..4).map(|k| block(Vector::ONE, xyz(x, 0.5 + k as f32, 0.0)).listen())).unwrap();
    }
    let thrown = Body { velocity: 3.0 * Vector::X, ..block(Vector::splat(0.5), xyz(4.0, 3.0, 0.0)) };
    world.add(thrown.omega(spin(2.0)).gravity_scale(0.0)).unwrap();
    let bob = world.add(ball(0.3, -5.0 * Vector::X)).unwrap();
    world.add_link(Link::rope(bob, xyz(-5.0, 1.0, 0.0), 30.0).break_force(1.0)).unwrap();
    [REPORT_SLEPT, REPORT_WOKE, REPORT_BROKE].map(|kind| {
        let before_each_step = std::iter::repeat_with(|| (world.snapshot().unwrap(), world.step().unwrap()).0);
        let is_next =
            |snapshot: &Snapshot| on_cpu(snapshot, Stage::Commit).reports.iter().any(|next| next.kind == kind);
        (kind, before_each_step.take(200).find(is_next).expect("it happens"))
    })
});
