//! Makes a chain act as one surface. At a join, only the normals between the two segments' own may act, and only on the
//! convex side. In each function, `between` is from the segment's centre to the other hull's.

use super::hull::Hull;
use crate::cpu::math::dimension::unrotate;
use crate::space::Vector;
use crate::tuning::{LEAN, STRAIGHT_JOIN};

/// One end of a segment, in the segment's own frame.
struct Join {
    /// From the segment's centre.
    vertex: Vector,
    /// From there to the next point.
    onward: Vector,
    /// On the convex side: the segment's normal, and its neighbour's.
    normal: Vector,
    next_normal: Vector,
}

impl Join {
    /// The end that a direction points to.
    fn toward(segment: &Hull, direction: Vector) -> Option<Self> {
        let end = usize::from(direction.dot(segment.core) > 0.0);
        let (vertex, onward) = (segment.corner(end), segment.joins?[end]);
        let side = if vertex.perp_dot(onward) > 0.0 { -1.0 } else { 1.0 };
        let [normal, next_normal] = [vertex, onward].map(|along| side * along.perp().normalize_or_zero());
        Some(Self { vertex, onward, normal, next_normal })
    }
}

/// The normal as it is, unless it leans over a join so far that the next segment is in its way.
pub(super) fn across_joins(segment: &Hull, between: Vector, normal: Vector) -> Vector {
    let local = unrotate(segment.rotation, normal);
    let Some(join) = Join::toward(segment, local) else { return normal };
    if local.dot(join.vertex) <= LEAN * join.vertex.length() || local.dot(join.onward) <= 0.0 {
        return normal;
    }
    let offset = unrotate(segment.rotation, between) - join.vertex;
    let is_inside = offset.dot(join.normal) < 0.0 && offset.dot(join.next_normal) < 0.0;
    segment.rotation.rotate(if is_inside { -join.normal } else { join.next_normal })
}

/// Whether a hull only reaches a segment's face by sinking through its neighbour, as a box on top of a cliff does the
/// inside of the wall. It is given the normal, arms and gaps of their contact.
pub(super) fn is_behind_corner(
    segment: &Hull,
    between: Vector,
    &(normal, arms, gaps): &(Vector, [Vector; 2], [f32; 2]),
    slack: f32,
) -> bool {
    let offset = unrotate(segment.rotation, between);
    let Some(join) = Join::toward(segment, offset) else { return false };
    let (rise, along) = (unrotate(segment.rotation, normal).dot(join.onward), join.vertex.normalize());
    let is_under_neighbour = |end: usize| {
        let past = (offset + unrotate(segment.rotation, arms[end]) - join.vertex).dot(along);
        past >= -slack && gaps[end] < 0.5 * rise
    };
    rise > LEAN * join.onward.length()
        && (offset - join.vertex).dot(join.next_normal) > 0.0
        && (0..2).any(is_under_neighbour)
}

/// How far a segment's face goes straight on over its neighbours, each way along the normal turned anticlockwise. A body
/// that lands across a join then has the same two points on both segments, and gets no spin from where the join is.
pub(super) fn straight_on(segment: &Hull, normal: Vector) -> (f32, f32) {
    let local = unrotate(segment.rotation, normal);
    let is_level = |along: Vector| along.dot(local).abs() <= STRAIGHT_JOIN * along.length();
    let onward = segment.joins.filter(|_| is_level(segment.core)).unwrap_or_default();
    let [first, second] = onward.map(|along| if is_level(along) { along.dot(local.perp()) } else { 0.0 });
    let ahead = segment.core.dot(local.perp()).signum();
    let (behind, beyond) = ((-ahead * first).max(0.0), (ahead * second).max(0.0));
    if ahead > 0.0 { (behind, beyond) } else { (beyond, behind) }
}

/// Whether a normal points along a segment, out of its end.
pub(super) fn is_end_on(segment: &Hull, normal: Vector) -> bool {
    let local = unrotate(segment.rotation, normal);
    local.dot(segment.core).abs() > local.perp_dot(segment.core).abs()
}
