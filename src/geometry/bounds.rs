//! The boxes around shapes.

use crate::space::{DVector, Vector, Widen};

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: DVector,
    pub high: DVector,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVector::INFINITY, high: DVector::NEG_INFINITY };

    pub fn centred(half: Vector) -> Self {
        Self { low: -half.widened(), high: half.widened() }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn centre(self) -> DVector {
        self.low.midpoint(self.high)
    }

    pub fn half(self) -> DVector {
        0.5 * (self.high - self.low)
    }

    /// The half extents of the box that holds it and is centred on a point.
    pub fn half_about(self, point: DVector) -> DVector {
        (self.high - point).max(point - self.low)
    }
}

impl FromIterator<Self> for Bounds {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::EMPTY, Self::joined)
    }
}
