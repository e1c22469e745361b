//! Offsets and positions on periodic axes.

use super::real::{Real, VectorOps};
use crate::layout::Params;
use crate::space::{DIMENSIONS, Vector, each};

/// Floats this large have no fraction.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// The offset to the nearest periodic image.
#[inline(always)]
pub(crate) fn nearest_image<R: Real<Vector = V>, V: VectorOps<Real = R>>(params: &Params, delta: V) -> V {
    if params.period == Vector::ZERO {
        return delta;
    }
    // Rounds to the nearest whole number, without the library call that `round` is on baseline x86-64.
    let periods = delta.scaled(params.inv_period).axes();
    delta - R::vector(each!(k in DIMENSIONS => (periods[k] + ROUNDER) - ROUNDER)).scaled(params.period)
}

/// A position taken into `[0, period)` on each periodic axis.
pub(crate) fn wrapped(params: &Params, position: Vector) -> Vector {
    if params.period == Vector::ZERO {
        return position;
    }
    let inside = position - params.period * (position * params.inv_period).floor();
    // Rounding can land on either side of the edge, which is the same place as 0.
    let on_edge = params.period.cmpgt(Vector::ZERO) & (inside.cmpge(params.period) | inside.cmplt(Vector::ZERO));
    Vector::select(on_edge, Vector::ZERO, inside)
}
