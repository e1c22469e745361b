//! The types that differ between dimensions. The crate is compiled once for each, with `dim2` or `dim3` set.

#[cfg_attr(dim2, path = "dim2/types.rs")]
#[cfg_attr(dim3, path = "dim3/types.rs")]
mod types;

mod each;

pub(crate) use each::{Each, each};
pub use types::*;

/// The directions across a normal.
pub(crate) const TANGENTS: usize = DIMENSIONS - 1;
/// The most points in a contact, less the first.
pub(crate) const OTHER_POINTS: usize = (1 << TANGENTS) - 1;
/// The numbers in an `AngVector`.
pub(crate) const SPIN_AXES: usize = DIMENSIONS * TANGENTS / 2;
/// The ways in which a contact resists spin: rolling, and in 3D twisting.
pub(crate) const SPIN_FRICTIONS: usize = DIMENSIONS - 1;
/// A joint has a row for each way that a body can move.
pub(crate) const JOINT_ROWS: usize = DIMENSIONS + SPIN_AXES;

/// A vector in `f64`.
pub(crate) trait Widen {
    type Wide;

    fn widened(self) -> Self::Wide;
}

/// The way back.
pub(crate) trait Narrow {
    type Narrow;

    fn narrowed(self) -> Self::Narrow;
}

impl Widen for Vector {
    type Wide = DVector;

    fn widened(self) -> DVector {
        self.into()
    }
}

impl Narrow for DVector {
    type Narrow = Vector;

    fn narrowed(self) -> Vector {
        Vector::from(self.to_array().map(|axis| axis as f32))
    }
}

/// The unit vector along one of any length, or zero.
pub(crate) fn direction_of(vector: Vector) -> Vector {
    vector.widened().normalize_or_zero().narrowed()
}

/// Takes a vector from the world's axes to those of a rotation.
#[inline(always)]
pub(crate) fn into_frame(rotation: Rotation, vector: Vector) -> Vector {
    rotate(inverse(rotation), vector)
}

/// Declares a builder's methods that set a vector from one number for each axis.
macro_rules! vector_setters {
    ($($(#[$about:meta])* $name:ident($x:ident, $y:ident, $z:ident) => |$built:ident, $vector:ident| $result:expr;)*) => {$(
        $(#[$about])*
        pub fn $name(self, $x: f32, $y: f32, #[cfg(dim3)] $z: f32) -> Self {
            let ($built, $vector) = (self, $crate::space::Vector::from([$x, $y, #[cfg(dim3)] $z]));
            $result
        }
    )*};
}
pub(crate) use vector_setters;
