//! Offsets and positions on periodic axes.

use glam::Vec2;

use super::real::{Real, VectorOps};
use crate::layout::Params;

/// Floats this large have no fraction.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// The offset to the nearest periodic image.
#[inline(always)]
pub(crate) fn nearest_image<R: Real<Vec2 = V>, V: VectorOps<Real = R>>(params: &Params, delta: V) -> V {
    if params.period == Vec2::ZERO {
        return delta;
    }
    // Rounds to the nearest whole number, without the library call that `round` is on baseline x86-64.
    let across = (delta.x() * params.inv_period.x + ROUNDER) - ROUNDER;
    let up = (delta.y() * params.inv_period.y + ROUNDER) - ROUNDER;
    delta - R::vec2(across * params.period.x, up * params.period.y)
}

/// A position taken into `[0, period)` on each periodic axis.
pub(crate) fn wrapped(params: &Params, position: Vec2) -> Vec2 {
    if params.period == Vec2::ZERO {
        return position;
    }
    let inside = position - params.period * (position * params.inv_period).floor();
    // Rounding can land on either side of the edge, which is the same place as 0.
    let on_edge = params.period.cmpgt(Vec2::ZERO) & (inside.cmpge(params.period) | inside.cmplt(Vec2::ZERO));
    Vec2::select(on_edge, Vec2::ZERO, inside)
}
