// A body's parts, each a convex *hull*: up to eight corners, grown by a radius.

import package::buffers::contact_words;
import package::layout::{HULL_VECTORS, NONE, SEGMENT_SIZE, SHAPE_CHAIN};
import package::math::angular::{Rotation, UNTURNED, rotate};
import package::math::bits::has;
import package::math::vector::{Vector, least, perp};
import package::narrow_phase::placed::{PartBox, Placed, arm_to, first_part, header_place, shape_points};

struct Hull {
    // Where its corners are, from its centre and in its own frame. With `NONE` it is the box ±`core`, or else the
    // segment or the point.
    corners: u32,
    count: u32,
    core: Vector,
    radius: f32,
    size: f32,
    rotation: Rotation,
    // From the body's centre to its own, along the world's axes.
    arm: Vector,
    // Where the four points around a chain's segment are, or `NONE`.
    joins: u32,
}

fn plain_hull(core: Vector, radius: f32, rotation: Rotation) -> Hull {
    let count = 1u << (u32(core.x != 0.0) + u32(core.y != 0.0));
    return Hull(NONE, count, core, radius, least(core) + radius, rotation, Vector(0.0), NONE);
}

fn corner_of(hull: Hull, number: u32) -> Vector {
    if hull.corners != NONE {
        let two = shape_points(hull.corners + number / 2u);
        return select(two.xy, two.zw, has(number, 1u));
    }
    let is_high = vec2(has(number + 1u, 2u), select(number == 1u, number > 1u, hull.count == 4u));
    return select(-hull.core, hull.core, is_high);
}

// Of the box around it, in its own frame.
fn hull_half(hull: Hull) -> Vector {
    return abs(hull.core) + hull.radius;
}

// The largest circle about its centre. No turn takes that into anything, as it may a corner.
fn inscribed_hull(hull: Hull) -> Hull {
    return Hull(NONE, 1u, Vector(0.0), hull.size, hull.size, UNTURNED, hull.arm, NONE);
}

// Whether it has a radius to roll on.
fn rolls(hull: Hull) -> bool {
    return hull.count == 1u;
}

// Whether it is a chain's segment.
fn is_thin(hull: Hull) -> bool {
    return hull.joins != NONE;
}

// A point on a segment is on neither side of it, so a ray's own direction says which it has hit.
fn face_against(segment: Hull, direction: Vector) -> Vector {
    let normal = rotate(segment.rotation, normalize(perp(segment.core)));
    return select(normal, -normal, dot(normal, direction) > 0.0);
}

fn centroid_of(body: Placed) -> Vector {
    return shape_points(header_place(body)).zw;
}

fn node_box(body: Placed, number: u32) -> PartBox {
    let around = shape_points(header_place(body) + number);
    return PartBox(around.xy, around.zw);
}

fn hull_of_part(body: Placed, part: u32) -> Hull {
    let first = first_part(body);
    if has(body.shape, SHAPE_CHAIN) {
        let ends = shape_points(first + part + 1u);
        let core = 0.5 * (ends.zw - ends.xy);
        return Hull(NONE, 2u, core, 0.0, SEGMENT_SIZE * length(core), body.rotation, arm_to(body, ends.xy + core), first + part);
    }
    let place = first + HULL_VECTORS * part;
    let around = shape_points(place);
    let head = contact_words[place + 1u];
    return Hull(place + 2u, head.z, around.zw, bitcast<f32>(head.x), bitcast<f32>(head.y), body.rotation, arm_to(body, around.xy), NONE);
}
