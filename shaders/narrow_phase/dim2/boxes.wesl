// The two points at which two boxes touch: the ends of the stretch over which their facing edges overlap.

import package::math::angular::{Rotation, rotate, unrotate};
import package::math::vector::{Vector, perp};
import package::narrow_phase::collider::Collider;

// An edge, in the frame whose x axis is the normal.
struct Edge {
    middle: Vector,
    // Half its length along y, and the change of x with y.
    reach: f32,
    slope: f32,
}

// The edge of a box that faces most toward +x, or −x for a `side` of −1.
fn facing_edge(side: f32, centre: Vector, half: Vector, rotation: Rotation) -> Edge {
    let faces_by_x = abs(rotation.x) > abs(rotation.y);
    let outward = select(half.y * perp(rotation), half.x * rotation, faces_by_x);
    let along = select(half.x * rotation, half.y * perp(rotation), faces_by_x);
    return Edge(centre + side * sign(outward.x) * outward, abs(along.y), along.x / along.y);
}

struct Clipped {
    // From the first box's centre, in order along the normal turned anticlockwise.
    low_arm: Vector,
    high_arm: Vector,
    gaps: vec2f,
    // The distance between the points, negative if the edges miss each other.
    width: f32,
}

// `delta` and `normal` point from the second box to the first.
fn clip_boxes(a: Collider, b: Collider, delta: Vector, normal: Vector) -> Clipped {
    let near = facing_edge(-1.0, Vector(0.0), a.half, unrotate(normal, a.rotation));
    let far = facing_edge(1.0, -unrotate(normal, delta), b.half, unrotate(normal, b.rotation));
    let ends = vec2f(
        max(near.middle.y - near.reach, far.middle.y - far.reach), min(near.middle.y + near.reach, far.middle.y + far.reach),
    );
    let heights = near.middle.x + near.slope * (ends - near.middle.y);
    let gaps = heights - (far.middle.x + far.slope * (ends - far.middle.y));
    // On the first box's edge, and half way into any overlap.
    let depths = heights - 0.5 * min(gaps, vec2f());
    return Clipped(rotate(normal, Vector(depths.x, ends.x)), rotate(normal, Vector(depths.y, ends.y)), gaps, ends.y - ends.x);
}
