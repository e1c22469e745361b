//! The binding of the 2D library, and all that it needs to know of the plane.

#[path = "binding/mod.rs"]
pub mod binding;

use shingle as library;
use shingle::glam::Vec2;
use shingle::picture::Painter;
use shingle::{Body, Edit, HookContact, Joint, JointKind, Link, Region, Shape, ShapeCast, State};

use crate::failure::{Failure, Result};

const SIDES: [&str; 2] = ["width", "height"];
const ANY_SIDE: &str = "width or height";
const SIDE_MISSING: &str = "width and height must both be given to make a box of a circle or another shape";
const ORIENTATION_COLUMNS: &[&str] = &["angle"];
const OMEGA_COLUMNS: &[&str] = &["omega"];
const TORQUE_COLUMNS: &[&str] = &["torque"];
const OWN_JOINT: (&str, JointKind) = ("wheel", JointKind::Wheel);
/// The edits of the numeric fields that 3D lacks.
const OWN_EDITS: &[(&str, binding::NumberEdit)] = &[];

const ORIENTATION_EDIT: fn(f32) -> Edit = Edit::Angle;
const BODY_ORIENTATION: fn(&Body) -> f32 = Body::get_angle;
const BALL: fn(f32) -> Shape = Shape::circle;
const BALL_REGION: fn(Vec2, f32) -> Region = Region::circle;
const BOX_REGION: fn(Vec2, Vec2) -> Region = Region::rect;
const TURN_REGION: fn(Region, f32) -> Region = Region::angle;
const TURN_CAST: fn(ShapeCast, f32) -> ShapeCast = ShapeCast::angle;

fn box_of(size: Vec2) -> Shape {
    Shape::rect(size.x, size.y)
}

fn ball_radius(shape: Shape) -> Option<f32> {
    if let Shape::Circle { radius } = shape { Some(radius) } else { None }
}

fn box_size(shape: Shape) -> Option<Vec2> {
    if let Shape::Rect { width, height } = shape { Some(Vec2::new(width, height)) } else { None }
}

fn orientation_of(state: &State) -> f32 {
    state.angle
}

fn rotate(angle: f32, point: Vec2) -> Vec2 {
    Vec2::from_angle(angle).rotate(point)
}

fn with_ends(link: Link, a: Vec2, b: Vec2) -> Link {
    link.at_a(a.x, a.y).at_b(b.x, b.y)
}

fn with_pivot(joint: Joint, pivot: Vec2) -> Joint {
    joint.at(pivot.x, pivot.y)
}

fn surface_motion(contact: &mut HookContact) -> &mut f32 {
    &mut contact.surface_speed
}

fn aimed(painter: Painter, camera: Option<Vec2>, cut: Option<(Vec2, Vec2)>) -> Result<Painter> {
    if camera.is_some() || cut.is_some() {
        return Err(Failure::value("camera and cut are for 3D worlds, and this one is 2D".to_owned()));
    }
    Ok(painter)
}
