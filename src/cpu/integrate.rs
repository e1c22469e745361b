//! A body's motion apart from its contacts.

use glam::Vec2;

use super::real::{Real, Vector};
use crate::layout::{DYNAMIC, Params, Properties, STATIC};
use crate::tuning::SPEED_BOUND;

#[inline]
pub(crate) fn acceleration_of(params: &Params, body: &Properties) -> Vec2 {
    if body.flags & STATIC != 0 {
        return Vec2::ZERO;
    }
    let weight = if body.flags & DYNAMIC != 0 { params.gravity * body.gravity_scale } else { Vec2::ZERO };
    bounded(body.acceleration_or_anchor + weight)
}

#[inline(always)]
pub(crate) fn bounded<R: Real<Vec2 = V>, V: Vector<Real = R>>(vector: V) -> V {
    R::vec2(
        vector.x().at_least(-SPEED_BOUND).at_most(SPEED_BOUND),
        vector.y().at_least(-SPEED_BOUND).at_most(SPEED_BOUND),
    )
}

#[inline]
pub(crate) fn under_top_speed(body: &Properties, velocity: Vec2) -> Vec2 {
    let speed = velocity.length();
    if speed > body.max_speed { velocity * (body.max_speed / speed) } else { velocity }
}

/// The displacement of a step's substeps of semi-implicit Euler: Σ h (v + k h a) for k from 1.
#[inline]
pub(crate) fn free_travel(params: &Params, velocity: Vec2, acceleration: Vec2) -> Vec2 {
    params.dt * (velocity + 0.5 * (params.dt + params.h) * acceleration)
}
