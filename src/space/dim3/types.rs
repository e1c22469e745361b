//! Space, with y up and z toward the viewer.

use glam::{DVec3, IVec3, Mat3, Quat, Vec3};

/// The number of axes.
pub const DIMENSIONS: usize = 3;

/// A point, a velocity or a force.
pub type Vector = Vec3;
/// An angular velocity or a torque, along the world's axes.
pub type AngVector = Vec3;
/// How a body is turned: the quaternion that takes its own axes to the world's.
pub type Orientation = Quat;

pub(crate) type DVector = DVec3;
pub(crate) type DAngVector = DVec3;
pub(crate) type IVector = IVec3;
/// A unit quaternion.
pub(crate) type Rotation = Quat;

pub(crate) const UPRIGHT: Orientation = Quat::IDENTITY;
pub(crate) const UNTURNED: Rotation = Quat::IDENTITY;
pub(crate) const NO_SPIN: AngVector = Vec3::ZERO;

/// What files and errors call these.
pub(crate) const OMEGA_FIELDS: [&str; 3] = ["wx", "wy", "wz"];
pub(crate) const ORIENTATION_FIELD: &str = "orientation";

/// What a shape with no thickness is, and what a density is per unit of.
pub(crate) const THIN_SHAPE: &str = "a mesh";
pub(crate) const MASS_BY_DENSITY: &str = "mass (density × volume)";

/// A name for each axis: its letter, after a prefix.
macro_rules! per_axis {
    ($prefix:literal) => {
        [concat!($prefix, "x"), concat!($prefix, "y"), concat!($prefix, "z")]
    };
}
pub(crate) use per_axis;

/// One that is a unit to within rounding keeps its bits, so that a body that is read and added again is the same.
pub(crate) fn rotation_of(orientation: Orientation) -> Rotation {
    if (orientation.length_squared() - 1.0).abs() < 1e-6 { orientation } else { orientation.normalize() }
}

#[inline(always)]
pub(crate) fn rotate(rotation: Rotation, vector: Vector) -> Vector {
    let twice = 2.0 * rotation.xyz().cross(vector);
    vector + (rotation.w * twice + rotation.xyz().cross(twice))
}

#[inline(always)]
pub(crate) fn inverse(rotation: Rotation) -> Rotation {
    rotation.conjugate()
}

/// A rotation, as it is from within another.
pub(crate) fn relative_rotation(frame: Rotation, rotation: Rotation) -> Rotation {
    inverse(frame) * rotation
}

/// An orientation, as it is from within another.
pub(crate) fn relative_to(frame: Orientation, orientation: Orientation) -> Orientation {
    rotation_of(relative_rotation(rotation_of(frame), rotation_of(orientation)))
}

/// The half extents of the upright box around a turned one.
#[inline]
pub(crate) fn upright_half(half: Vector, rotation: Rotation) -> Vector {
    Mat3::from_quat(rotation).abs() * half
}

/// A conveyor runs clockwise about its own z axis, so that its top runs along its x axis.
pub(crate) fn belt_spin(rotation: Rotation, surface_speed: f32) -> AngVector {
    rotate(rotation, -surface_speed * Vec3::Z)
}

/// The matrix with this diagonal, and these entries yz, zx and xy.
pub(crate) fn symmetric(on: Vec3, off: Vec3) -> Mat3 {
    Mat3::from_cols_array(&[on.x, off.z, off.y, off.z, on.y, off.x, off.y, off.x, on.z])
}

/// The moment of a force at the end of an arm.
pub(crate) fn torque_of(arm: DVector, force: DVector) -> DAngVector {
    arm.cross(force)
}
