//! Keeps a body near the path that was searched for it, so that it meets no body that its list lacks.

use crate::cpu::math::dimension::{AngVector, Spin, turn_vector};
use crate::cpu::math::motion::reach_of_turns;
use crate::cpu::math::real::{Real, VectorOps};
use crate::layout::{Properties, Proxy, Turn};
use crate::space::Vector;
use crate::tuning::{SINK, TINY};

/// How far `offset` is from the path that was searched.
#[inline(always)]
pub(crate) fn stray<R: Real<Vector = V>, V: VectorOps<Real = R>>(travel: V, offset: V) -> R {
    let along = (offset.dot(travel) / travel.dot(travel).at_least(TINY)).at_least(0.0).at_most(1.0);
    (offset - travel * along).length()
}

/// How far the body may stray.
#[inline(always)]
pub(crate) fn bound<R: Real>(margin: R, size: R) -> R {
    margin + size * SINK
}

#[inline]
pub(crate) fn is_out_of_bound(own: &Proxy, offset: Vector) -> bool {
    stray(own.travel, offset) > 1.01 * bound(own.margin, own.size)
}

/// Whether a body is within its bound whatever its path.
#[inline(always)]
pub(crate) fn is_near_origin<R: Real>(size: R, offset: R::Vector) -> R::Mask {
    let sink = size * SINK;
    !offset.dot(offset).above(sink * sink)
}

/// The share of a move that keeps the body near its searched path.
#[inline]
pub(crate) fn share_within_bound(own: &Proxy, offset: Vector, step: Vector) -> f32 {
    if is_near_origin::<f32>(own.size, offset + step) {
        return 1.0;
    }
    let (before, after, bound) =
        (stray(own.travel, offset), stray(own.travel, offset + step), bound(own.margin, own.size));
    // The distance is convex along the move, so this share errs toward the inside.
    if after <= bound.max(before) { 1.0 } else { ((bound - before) / (after - before)).max(0.0) }
}

/// The share of a box's turn that keeps its corners within its bound. `turned` is its turn so far in the step.
#[inline]
pub(crate) fn share_of_turn(own: &Proxy, body: &Properties, turned: Turn, turn: AngVector) -> f32 {
    let (turned, bound) = (turn_vector(turned), bound(own.margin, own.size));
    let (before, after, most) = (turned.magnitude(), (turned + turn).magnitude(), bound / body.half.length());
    if reach_of_turns(body, own.half) <= bound || after <= most.max(before) {
        return 1.0;
    }
    ((most - before) / (after - before)).max(0.0)
}
