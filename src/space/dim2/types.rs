//! The plane.

use glam::{DVec2, IVec2, Vec2, vec2};

use super::{Narrow, Widen};

/// The number of axes.
pub const DIMENSIONS: usize = 2;

/// A point, a velocity or a force.
pub type Vector = Vec2;
/// An angular velocity or a torque: one number, anticlockwise.
pub type AngVector = f32;
/// How a body is turned: an angle in radians, anticlockwise and not wrapped.
pub type Orientation = f32;

pub(crate) type DVector = DVec2;
pub(crate) type DAngVector = f64;
pub(crate) type IVector = IVec2;
/// A cosine and a sine.
pub(crate) type Rotation = Vec2;

pub(crate) const UPRIGHT: Orientation = 0.0;
pub(crate) const UNTURNED: Rotation = Vec2::X;
pub(crate) const NO_SPIN: AngVector = 0.0;

/// What files and errors call these.
pub(crate) const OMEGA_FIELDS: [&str; 1] = ["omega"];
pub(crate) const ORIENTATION_FIELD: &str = "angle";

/// What a shape with no thickness is, and what a density is per unit of.
pub(crate) const THIN_SHAPE: &str = "a chain";
pub(crate) const MASS_BY_DENSITY: &str = "mass (density × area)";

/// A name for each axis: its letter, after a prefix.
macro_rules! per_axis {
    ($prefix:literal) => {
        [concat!($prefix, "x"), concat!($prefix, "y")]
    };
}
pub(crate) use per_axis;

/// With the same bits on every platform.
pub(crate) fn rotation_of(angle: Orientation) -> Rotation {
    let (sine, cosine) = libm::sincos(angle.into());
    vec2(cosine as f32, sine as f32)
}

#[inline(always)]
pub(crate) fn rotate(rotation: Rotation, vector: Vector) -> Vector {
    rotation.rotate(vector)
}

#[inline(always)]
pub(crate) fn inverse(rotation: Rotation) -> Rotation {
    vec2(rotation.x, -rotation.y)
}

/// A rotation, as it is from within another.
pub(crate) fn relative_rotation(frame: Rotation, rotation: Rotation) -> Rotation {
    inverse(frame).rotate(rotation)
}

/// An orientation, as it is from within another.
pub(crate) fn relative_to(frame: Orientation, orientation: Orientation) -> Orientation {
    orientation - frame
}

/// The half extents of the upright box around a turned one.
#[inline(always)]
pub(crate) fn upright_half(half: Vector, rotation: Rotation) -> Vector {
    half.x * rotation.abs() + half.y * rotation.perp().abs()
}

/// A conveyor runs clockwise.
pub(crate) fn belt_spin(_: Rotation, surface_speed: f32) -> AngVector {
    -surface_speed
}

/// The moment of a force at the end of an arm.
pub(crate) fn torque_of(arm: DVector, force: DVector) -> DAngVector {
    arm.perp_dot(force)
}

impl Widen for f32 {
    type Wide = f64;

    fn widened(self) -> f64 {
        self.into()
    }
}

impl Narrow for f64 {
    type Narrow = f32;

    fn narrowed(self) -> f32 {
        self as f32
    }
}
