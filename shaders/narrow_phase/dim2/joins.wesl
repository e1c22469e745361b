// Makes a chain act as one surface. At a join, only the normals between the two segments' own may act, and only on the
// convex side. In each function, `between` is from the segment's centre to the other hull's.

import package::layout::NONE;
import package::math::angular::{rotate, unrotate};
import package::math::vector::{Vector, perp, perp_dot};
import package::narrow_phase::hull::Hull;
import package::narrow_phase::placed::shape_points;
import package::tuning::{LEAN, STRAIGHT_JOIN, TINY};

// One end of a segment, in the segment's own frame.
struct Join {
    // From the segment's centre.
    vertex: Vector,
    // From there to the next point, or zero if there is none.
    onward: Vector,
    // On the convex side: the segment's normal, and its neighbour's.
    normal: Vector,
    next_normal: Vector,
}

// The end that a direction points to.
fn join_toward(segment: Hull, direction: Vector) -> Join {
    let is_far = dot(direction, segment.core) > 0.0;
    let points = shape_points(segment.joins + select(0u, 2u, is_far));
    let end = select(-1.0, 1.0, is_far);
    let vertex = end * segment.core;
    let onward = end * (points.zw - points.xy);
    let side = select(1.0, -1.0, perp_dot(vertex, onward) > 0.0);
    return Join(vertex, onward, side * normalize(perp(vertex)), side * perp(onward) / max(length(onward), TINY));
}

// The normal as it is, unless it leans over a join so far that the next segment is in its way.
fn across_joins(segment: Hull, between: Vector, normal: Vector) -> Vector {
    let local = unrotate(segment.rotation, normal);
    let end = join_toward(segment, local);
    let offset = unrotate(segment.rotation, between) - end.vertex;
    let is_inside = (dot(offset, end.normal) < 0.0) & (dot(offset, end.next_normal) < 0.0);
    let is_covered = (dot(local, end.vertex) > LEAN * length(end.vertex)) & (dot(local, end.onward) > 0.0);
    return select(normal, rotate(segment.rotation, select(end.next_normal, -end.normal, is_inside)), is_covered);
}

// Whether a hull only reaches a segment's face by sinking through its neighbour, as a box on top of a cliff does the
// inside of the wall. It is given the normal, the two arms and the gaps of their contact.
fn is_behind_corner(segment: Hull, between: Vector, normal: Vector, arms: vec4f, gaps: vec2f, slack: f32) -> bool {
    let offset = unrotate(segment.rotation, between);
    let end = join_toward(segment, offset);
    let rise = dot(unrotate(segment.rotation, normal), end.onward);
    let along = normalize(end.vertex);
    let outward = rotate(segment.rotation, along);
    let past = dot(offset - end.vertex, along) + vec2f(dot(arms.xy, outward), dot(arms.zw, outward));
    let is_under_neighbour = any((past >= vec2f(-slack)) & (gaps < vec2f(0.5 * rise)));
    return (rise > LEAN * length(end.onward)) & (dot(offset - end.vertex, end.next_normal) > 0.0) & is_under_neighbour;
}

// How far a segment's face goes straight on over its neighbours, each way along the normal turned anticlockwise. A body
// that lands across a join then has the same two points on both segments, and gets no spin from where the join is.
fn straight_on(segment: Hull, normal: Vector) -> vec2f {
    let local = unrotate(segment.rotation, normal);
    if segment.joins == NONE || abs(dot(segment.core, local)) > STRAIGHT_JOIN * length(segment.core) {
        return vec2f();
    }
    let before = shape_points(segment.joins);
    let after = shape_points(segment.joins + 2u);
    let first = before.xy - before.zw;
    let second = after.zw - after.xy;
    let is_level = abs(vec2f(dot(first, local), dot(second, local))) <= STRAIGHT_JOIN * vec2f(length(first), length(second));
    let ahead = sign(dot(segment.core, perp(local)));
    let further = select(vec2f(), max(ahead * vec2f(-dot(first, perp(local)), dot(second, perp(local))), vec2f()), is_level);
    return select(further.yx, further, ahead > 0.0);
}

// Whether a normal points along a segment, out of its end.
fn is_end_on(segment: Hull, normal: Vector) -> bool {
    let local = unrotate(segment.rotation, normal);
    return abs(dot(local, segment.core)) > abs(dot(perp(local), segment.core));
}
