//! What differs between dimensions: how a `Transform`, which always has three, maps to a body's pose. The crate is
//! compiled once for each, with `dim2` or `dim3` set.

#[cfg_attr(dim2, path = "dim2.rs")]
#[cfg_attr(dim3, path = "dim3.rs")]
mod dimension;

pub(crate) use dimension::*;
use shingle::Vector;
use shingle::glam::{Quat, Vec3};

/// Comparison by bits, so that a NaN is a change only once.
pub(crate) trait SameBits: Copy {
    fn same_bits(self, other: Self) -> bool;
}

impl SameBits for f32 {
    #[inline]
    fn same_bits(self, other: Self) -> bool {
        self.to_bits() == other.to_bits()
    }
}

impl SameBits for Vec3 {
    #[inline]
    fn same_bits(self, other: Self) -> bool {
        self.to_array().map(f32::to_bits) == other.to_array().map(f32::to_bits)
    }
}

impl SameBits for Quat {
    #[inline]
    fn same_bits(self, other: Self) -> bool {
        self.to_array().map(f32::to_bits) == other.to_array().map(f32::to_bits)
    }
}

/// The axes along which two vectors' bits differ.
#[inline]
pub(crate) fn differs(a: Vector, b: Vector) -> Axes {
    Axes::new(
        !a.x.same_bits(b.x),
        !a.y.same_bits(b.y),
        #[cfg(dim3)]
        !a.z.same_bits(b.z),
    )
}

/// Gives a vector to a builder's method that takes a number for each axis.
macro_rules! by_axis {
    ($built:ident.$method:ident($vector:expr)) => {
        $built.$method(
            $vector.x,
            $vector.y,
            #[cfg(dim3)]
            $vector.z,
        )
    };
}
pub(crate) use by_axis;
