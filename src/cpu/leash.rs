//! Keeps a body near the path that was searched for it.

use glam::Vec2;

use super::real::{Real, Vector};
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
fn leash(own: &Proxy) -> f32 {
    own.margin + SINK * own.half.min_element()
}

#[inline]
pub(crate) fn is_off_leash(own: &Proxy, offset: Vec2) -> bool {
    stray(own, offset) > 1.01 * leash(own)
}

/// Whether a body is within its leash whatever its path.
#[inline(always)]
pub(crate) fn is_near_origin<R: Real>(size: R, offset: R::Vec2) -> R::Mask {
    let sink = size * SINK;
    !offset.dot(offset).above(sink * sink)
}

/// The share of a move that keeps the body near its searched path.
#[inline]
pub(crate) fn share_within_leash(own: &Proxy, offset: Vec2, step: Vec2) -> f32 {
    if is_near_origin::<f32>(own.half.min_element(), offset + step) {
        return 1.0;
    }
    let (before, after, leash) = (stray(own, offset), stray(own, offset + step), leash(own));
    // The distance is convex along the move, so this share errs toward the inside.
    if after <= leash.max(before) { 1.0 } else { ((leash - before) / (after - before)).max(0.0) }
}
