//! The plane. A body has its `Transform`'s x, y and rotation about z, and the rest is the game's.

use shingle::glam::{Affine3A, BVec2, Mat2, Quat, Vec2, Vec3};
use shingle::{Body, Edit, State};

/// The component that holds a collider's orientation in the world.
pub(crate) use crate::Angle as Facing;

/// A flag for each axis.
pub(crate) type Axes = BVec2;

pub(crate) const UPRIGHT: f32 = 0.0;
pub(crate) const NO_SPIN: f32 = 0.0;
pub(crate) const VELOCITY_ALONG: [fn(f32) -> Edit; 2] = [Edit::VelocityX, Edit::VelocityY];
pub(crate) const TURN_TO: fn(f32) -> Edit = Edit::Angle;
pub(crate) const TURNED: fn(Body, f32) -> Body = Body::angle;

/// Below this length in the plane, an entity's y axis points too nearly along z to give an angle.
const SHORTEST_UP: f32 = 0.1;

/// The part of a translation that is the body's.
#[inline(always)]
pub(crate) fn position_of(translation: Vec3) -> Vec2 {
    translation.truncate()
}

/// A translation with that part replaced.
#[inline(always)]
pub(crate) fn with_position(translation: Vec3, position: Vec2) -> Vec3 {
    position.extend(translation.z)
}

/// Where an entity's top points in the plane. Going by the y axis, a sprite that is flipped about it stays upright.
fn up(rotation: Quat) -> Vec2 {
    let up = (rotation * Vec3::Y).truncate();
    if up.length() < SHORTEST_UP { (rotation * Vec3::X).truncate().perp() } else { up }
}

/// The angle of an entity whose top points this way.
fn angle_of(up: Vec2) -> f32 {
    // Negating would turn a zero into −0, and π into −π.
    (0.0 - up.x).atan2(up.y)
}

/// The part of a rotation that is the body's.
pub(crate) fn orientation_of(rotation: Quat) -> f32 {
    angle_of(up(rotation))
}

/// A rotation turned about z to this angle. It keeps any flip or tilt.
pub(crate) fn with_orientation(rotation: Quat, angle: f32) -> Quat {
    if (rotation.x == 0.0 && rotation.y == 0.0) || !rotation.is_finite() {
        return Quat::from_rotation_z(angle);
    }
    (Quat::from_rotation_z(angle - orientation_of(rotation)) * rotation).normalize()
}

/// What a frame does to directions in the plane.
fn plane(frame: Affine3A) -> Mat2 {
    Mat2::from_cols(frame.matrix3.x_axis.truncate(), frame.matrix3.y_axis.truncate())
}

fn undo(plane: Mat2, vector: Vec2) -> Option<Vec2> {
    (plane.determinant().abs() > 0.0).then(|| plane.inverse() * vector).filter(|local| local.is_finite())
}

/// The angle in the world of a child with this rotation.
pub(crate) fn world_orientation(frame: Affine3A, rotation: Quat) -> f32 {
    angle_of(plane(frame) * up(rotation))
}

/// The x and y that put a child at `position`, with the z of its present translation. There are none if the frame is
/// scaled to nothing.
pub(crate) fn local_position(frame: Affine3A, position: Vec2, translation: Vec3) -> Option<Vec2> {
    undo(plane(frame), position - frame.transform_point3(Vec3::Z * translation.z).truncate())
}

/// The angle in the frame that gives a child this one in the world, also under a mirror.
pub(crate) fn local_orientation(frame: Affine3A, angle: f32) -> Option<f32> {
    undo(plane(frame), Vec2::from_angle(angle).perp()).map(angle_of)
}

/// Before the last step, and after it.
#[inline(always)]
pub(crate) fn orientations_in(state: &State) -> (f32, f32) {
    (state.previous_angle, state.angle)
}

#[inline(always)]
pub(crate) fn blend(previous: f32, angle: f32, alpha: f32) -> f32 {
    previous + alpha * (angle - previous)
}

/// The moment of a force at the end of an arm.
pub(crate) fn torque_of(arm: Vec2, force: Vec2) -> f32 {
    arm.perp_dot(force)
}
