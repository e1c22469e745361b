//! Space. A body has its `Transform`'s whole translation and rotation.

use shingle::glam::{Affine3A, BVec3, Mat3, Mat3A, Quat, Vec3};
use shingle::{Body, Edit, State};

/// The component that holds a collider's orientation in the world.
pub(crate) use crate::Rotation as Facing;

/// A flag for each axis.
pub(crate) type Axes = BVec3;

pub(crate) const UPRIGHT: Quat = Quat::IDENTITY;
pub(crate) const NO_SPIN: Vec3 = Vec3::ZERO;
pub(crate) const VELOCITY_ALONG: [fn(f32) -> Edit; 3] = [Edit::VelocityX, Edit::VelocityY, Edit::VelocityZ];
pub(crate) const TURN_TO: fn(Quat) -> Edit = Edit::Orientation;
pub(crate) const TURNED: fn(Body, Quat) -> Body = Body::orientation;

#[inline(always)]
pub(crate) fn position_of(translation: Vec3) -> Vec3 {
    translation
}

#[inline(always)]
pub(crate) fn with_position(_: Vec3, position: Vec3) -> Vec3 {
    position
}

#[inline(always)]
pub(crate) fn orientation_of(rotation: Quat) -> Quat {
    rotation
}

#[inline(always)]
pub(crate) fn with_orientation(_: Quat, orientation: Quat) -> Quat {
    orientation
}

/// The rotation whose y axis and xy plane are where a linear map takes those of this one. Unlike the nearest rotation,
/// it is undone by the inverse map, also if that stretches or mirrors. There is none if the map flattens that plane.
fn mapped(map: Mat3A, rotation: Quat) -> Option<Quat> {
    let axis = |axis: Vec3| map.mul_vec3(rotation * axis).try_normalize();
    let y = axis(Vec3::Y)?;
    let z = axis(Vec3::X)?.cross(y).try_normalize()?;
    Some(Quat::from_mat3(&Mat3::from_cols(y.cross(z), y, z)).normalize())
}

fn inverse(frame: Affine3A) -> Option<Mat3A> {
    (frame.matrix3.determinant().abs() > 0.0).then(|| frame.matrix3.inverse())
}

/// The orientation in the world of a child with this rotation. Where there is none the child's own stands in, so a bad
/// rotation reaches the engine, which names the fault.
pub(crate) fn world_orientation(frame: Affine3A, rotation: Quat) -> Quat {
    mapped(frame.matrix3, rotation).unwrap_or(rotation)
}

/// The translation that puts a child at `position`. There is none if the frame is scaled to nothing.
pub(crate) fn local_position(frame: Affine3A, position: Vec3, _: Vec3) -> Option<Vec3> {
    Some(inverse(frame)?.mul_vec3(position - Vec3::from(frame.translation))).filter(|local| local.is_finite())
}

/// The rotation in the frame that gives a child this orientation in the world.
pub(crate) fn local_orientation(frame: Affine3A, orientation: Quat) -> Option<Quat> {
    mapped(inverse(frame)?, orientation)
}

/// Before the last step, and after it.
#[inline(always)]
pub(crate) fn orientations_in(state: &State) -> (Quat, Quat) {
    (state.previous_orientation, state.orientation)
}

/// A body that has not turned keeps its bits, so that its `Transform` is not marked as changed.
#[inline]
pub(crate) fn blend(previous: Quat, orientation: Quat, alpha: f32) -> Quat {
    if previous == orientation { orientation } else { previous.slerp(orientation, alpha).normalize() }
}

/// The moment of a force at the end of an arm.
pub(crate) fn torque_of(arm: Vec3, force: Vec3) -> Vec3 {
    arm.cross(force)
}
