//! The plane: Shingle, Box2D and Rapier.

mod box2d;
mod scenes;
#[path = "../shared/mod.rs"]
mod shared;

use anyhow::{Context, Result, bail};
use rapier::prelude::{GenericJoint, MotorModel, Pose, RevoluteJointBuilder, SharedShape, Vector};
use rapier2d as rapier;
use shingle as library;
use shingle::glam::Vec2;
use shingle::{Body, Geometry, Joint, Shape};

pub use self::scenes::setup;
pub use self::shared::{Engine, Motion, Setup, contenders};
use crate::Name;

fn own_peer(scene: &Setup, name: Name, threads: usize) -> Result<Option<Box<dyn Engine>>> {
    Ok(if name == Name::Box2d { Some(Box::new(box2d::Box2d::new(scene, threads)?)) } else { None })
}

fn vector(value: Vec2) -> Vector {
    value.to_array().into()
}

fn motion_of(body: &Body) -> Motion {
    Motion { pose: Pose::new(vector(body.get_position()), body.get_angle()), velocity: vector(body.get_velocity()) }
}

fn spin_of(body: &Body) -> f32 {
    body.get_omega()
}

fn rapier_shape(shape: Shape) -> Result<SharedShape> {
    let all = |points: &[Vec2]| Vec::from_iter(points.iter().copied().map(vector));
    Ok(match (shape, shape.geometry().as_deref()) {
        (Shape::Circle { radius }, _) => SharedShape::ball(radius),
        (Shape::Rect { width, height }, _) => SharedShape::cuboid(0.5 * width, 0.5 * height),
        (Shape::Capsule { radius, length }, _) => SharedShape::capsule_x(0.5 * length, radius),
        (_, Some(Geometry::Polygon { points, radius: 0.0, .. })) => {
            SharedShape::convex_hull(&all(points)).context("a polygon is flat")?
        }
        (_, Some(Geometry::Chain { points, closed: true, .. })) => {
            SharedShape::polyline(all(&[points, &points[..1]].concat()), None)
        }
        _ => bail!("the peers are given no rounded polygon, open chain or compound"),
    })
}

/// A hinge with limits and friction, between two bodies that start at one angle. No other joint is compared.
struct Hinge {
    /// Each body, and the pivot in its frame.
    ends: [(usize, Vec2); 2],
    /// Of the first body's angle less the second's.
    limits: [f32; 2],
    friction: f32,
}

impl Hinge {
    fn of(joint: &Joint) -> Result<Self> {
        let described = || {
            let (at_a, at_b, _) = joint.get_local()?;
            let ends = [(joint.get_a().slot(), at_a), (joint.get_b()?.slot(), at_b)];
            Some(Self { ends, limits: joint.get_limits()?, friction: joint.get_motor().1 })
        };
        described().context("the peers are given no joint but a hinge with limits between two bodies")
    }
}

fn rapier_joint(joint: &Joint) -> Result<([usize; 2], GenericJoint)> {
    let Hinge { ends: [a, b], limits, friction } = Hinge::of(joint)?;
    let hinge = RevoluteJointBuilder::new().local_anchor1(vector(b.1)).local_anchor2(vector(a.1)).limits(limits);
    let hinge = hinge.motor_model(MotorModel::ForceBased).motor_velocity(0.0, 1e6 * friction).motor_max_force(friction);
    Ok(([b.0, a.0], hinge.into()))
}

/// The widest opening of any hinge, and the most degrees past a limit.
pub fn joint_errors(joints: &[Joint], motion: &[Motion]) -> Result<[f32; 2]> {
    joints.iter().try_fold([0.0f32; 2], |[gap, past], joint| {
        let Hinge { ends, limits: [low, high], .. } = Hinge::of(joint)?;
        let [a, b] = ends.map(|(body, at)| (motion[body].pose * vector(at), motion[body].pose.rotation.angle()));
        let from_middle = Vec2::from_angle(a.1 - b.1 - 0.5 * (low + high)).to_angle();
        Ok([gap.max(a.0.distance(b.0)), past.max((from_middle.abs() - 0.5 * (high - low)).to_degrees())])
    })
}
