//! Keeps a body near the path that was searched for it.

use glam::Vec2;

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

/// The share of a move that keeps the body near its searched path.
#[inline]
pub(crate) fn share_within_leash(own: &Proxy, offset: Vec2, step: Vec2) -> f32 {
    let sink = SINK * own.half.min_element();
    if (offset + step).length_squared() <= sink * sink {
        return 1.0;
    }
    let (before, after, leash) = (stray(own, offset), stray(own, offset + step), leash(own));
    // The distance is convex along the move, so this share errs toward the inside.
    if after <= leash.max(before) { 1.0 } else { ((leash - before) / (after - before)).max(0.0) }
}
