//! The binding of the 3D library, and all that it needs to know of space.

#[expect(clippy::duplicate_mod, reason = "it is written once, for both libraries")]
#[path = "binding/mod.rs"]
pub mod binding;

use shingle3d as library;
use shingle3d::glam::{Quat, Vec3};
use shingle3d::picture::Painter;
use shingle3d::{Body, Edit, HookContact, Joint, JointKind, Link, Region, Shape, ShapeCast, State};

use crate::failure::Result;

const SIDES: [&str; 3] = ["width", "height", "depth"];
const ANY_SIDE: &str = "width, height or depth";
const SIDE_MISSING: &str = "width, height and depth must all be given to make a box of a sphere or another shape";
const ORIENTATION_COLUMNS: &[&str] = &["qx", "qy", "qz", "qw"];
const OMEGA_COLUMNS: &[&str] = &["wx", "wy", "wz"];
const TORQUE_COLUMNS: &[&str] = &["tx", "ty", "tz"];
const OWN_JOINT: (&str, JointKind) = ("ball", JointKind::Ball);
/// The edits of the numeric fields that 2D lacks.
const OWN_EDITS: &[(&str, binding::NumberEdit)] =
    &[("vz", Edit::VelocityZ), ("twisting_friction", Edit::TwistingFriction)];

const ORIENTATION_EDIT: fn(Quat) -> Edit = Edit::Orientation;
const BODY_ORIENTATION: fn(&Body) -> Quat = Body::get_orientation;
const BALL: fn(f32) -> Shape = Shape::sphere;
const BALL_REGION: fn(Vec3, f32) -> Region = Region::sphere;
const BOX_REGION: fn(Vec3, Vec3) -> Region = Region::cuboid;
const TURN_REGION: fn(Region, Quat) -> Region = Region::orientation;
const TURN_CAST: fn(ShapeCast, Quat) -> ShapeCast = ShapeCast::orientation;

fn box_of(size: Vec3) -> Shape {
    Shape::cuboid(size.x, size.y, size.z)
}

fn ball_radius(shape: Shape) -> Option<f32> {
    if let Shape::Sphere { radius } = shape { Some(radius) } else { None }
}

fn box_size(shape: Shape) -> Option<Vec3> {
    if let Shape::Cuboid { width, height, depth } = shape { Some(Vec3::new(width, height, depth)) } else { None }
}

fn orientation_of(state: &State) -> Quat {
    state.orientation
}

fn rotate(orientation: Quat, point: Vec3) -> Vec3 {
    orientation.normalize() * point
}

fn with_ends(link: Link, a: Vec3, b: Vec3) -> Link {
    link.at_a(a.x, a.y, a.z).at_b(b.x, b.y, b.z)
}

fn with_pivot(joint: Joint, pivot: Vec3) -> Joint {
    joint.at(pivot.x, pivot.y, pivot.z)
}

fn surface_motion(contact: &mut HookContact) -> &mut Vec3 {
    &mut contact.surface_velocity
}

fn aimed(mut painter: Painter, camera: Option<Vec3>, cut: Option<(Vec3, Vec3)>) -> Result<Painter> {
    if let Some(direction) = camera {
        painter = painter.seen_from(direction)?;
    }
    if let Some((point, normal)) = cut {
        painter = painter.cut(point, normal)?;
    }
    Ok(painter)
}
