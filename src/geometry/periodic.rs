//! Offsets in a world that wraps around.

use crate::space::Vector;

/// The way to the nearest periodic image of a point that is this far off. An axis whose period is 0 does not wrap.
pub(crate) fn shortest(offset: Vector, period: Vector) -> Vector {
    Vector::select(period.cmpgt(Vector::ZERO), offset - period * (offset / period).round(), offset)
}
