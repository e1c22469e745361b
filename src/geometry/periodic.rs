//! Offsets in a world that wraps around.

use glam::Vec2;

/// The way to the nearest periodic image of a point that is this far off. An axis whose period is 0 does not wrap.
pub(crate) fn shortest(offset: Vec2, period: Vec2) -> Vec2 {
    Vec2::select(period.cmpgt(Vec2::ZERO), offset - period * (offset / period).round(), offset)
}
