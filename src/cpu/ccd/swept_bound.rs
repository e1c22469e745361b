//! Keeps a body near the path that was searched for it, so that it meets no body that its list lacks.

use glam::Vec2;

use crate::cpu::math::real::{Real, VectorOps};
use crate::layout::Proxy;
use crate::tuning::{SINK, TINY};

/// How far `offset` is from the path that was searched.
#[inline]
fn stray(own: &Proxy, offset: Vec2) -> f32 {
    let along = (offset.dot(own.travel) / own.travel.length_squared().max(TINY)).clamp(0.0, 1.0);
    (offset - along * own.travel).length()
}

/// How far the body may stray.
#[inline]
fn bound(own: &Proxy) -> f32 {
    own.margin + SINK * own.size
}

#[inline]
pub(crate) fn is_out_of_bound(own: &Proxy, offset: Vec2) -> bool {
    stray(own, offset) > 1.01 * bound(own)
}

/// Whether a body is within its bound whatever its path.
#[inline(always)]
pub(crate) fn is_near_origin<R: Real>(size: R, offset: R::Vec2) -> R::Mask {
    let sink = size * SINK;
    !offset.dot(offset).above(sink * sink)
}

/// The share of a move that keeps the body near its searched path.
#[inline]
pub(crate) fn share_within_bound(own: &Proxy, offset: Vec2, step: Vec2) -> f32 {
    if is_near_origin::<f32>(own.size, offset + step) {
        return 1.0;
    }
    let (before, after, bound) = (stray(own, offset), stray(own, offset + step), bound(own));
    // The distance is convex along the move, so this share errs toward the inside.
    if after <= bound.max(before) { 1.0 } else { ((bound - before) / (after - before)).max(0.0) }
}
