// A body's parts, each a convex *hull*: up to eight corners, grown by a radius.
//
// No pass has a binding left for the array of shapes, so they read a copy at the end of the half contacts' buffer.

import package::buffers::{contact_words, properties};
import package::job::frame;
import package::layout::{
    CIRCLE, DYNAMIC, HULL_VECTORS, NONE, Node, SEGMENT_SIZE, SHAPE_CAPSULE, SHAPE_CHAIN, SHAPE_HULLS, SHAPE_PARTS,
    SHAPE_PLACE,
};
import package::math::bits::has;
import package::math::dimension::{Rotation, UNTURNED, Vector, rotate, upright_half};
import package::math::vector::{greatest, least};
import package::tuning::ROUNDING;

// The first node of a walk over a body's parts. The walk ends at node 0.
const ROOT = 1u;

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

fn shape_points(place: u32) -> vec4f {
    return bitcast<vec4f>(contact_words[place]);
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

// A whole shape, somewhere.
struct Placed {
    centre: Vector,
    rotation: Rotation,
    // A box of these half extents, grown by the radius, is the shape or else holds its parts.
    core: Vector,
    radius: f32,
    // As `Properties.shape`.
    shape: u32,
    // Whether the centre is its centroid, and not its origin.
    is_balanced: bool,
}

fn placed(slot: u32, centre: Vector, rotation: Rotation) -> Placed {
    let body = &properties[slot];
    let radius = select(0.0, (*body).half.y, has((*body).flags, CIRCLE) | has((*body).shape, SHAPE_CAPSULE));
    return Placed(centre, rotation, (*body).half - radius, radius, (*body).shape, has((*body).flags, DYNAMIC));
}

fn internal_edges_in(shape: u32) -> u32 {
    return select(shape, 0u, has(shape, SHAPE_HULLS));
}

fn header_place(body: Placed) -> u32 {
    return frame.shapes + (body.shape & SHAPE_PLACE);
}

// From its centre to a point of its own frame.
fn arm_to(body: Placed, point: Vector) -> Vector {
    return rotate(body.rotation, point - select(Vector(0.0), shape_points(header_place(body)).zw, body.is_balanced));
}

fn part_count(body: Placed) -> u32 {
    if has(body.shape, SHAPE_PARTS) {
        return contact_words[header_place(body)].x;
    }
    return 1u;
}

fn hull_of(body: Placed, part: u32) -> Hull {
    if !has(body.shape, SHAPE_PARTS) {
        return plain_hull(body.core, body.radius, body.rotation);
    }
    let first = header_place(body) + 2u * contact_words[header_place(body)].y;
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

// A node of its tree of parts, with an upright box in the world. A leaf has its part for a slot.
fn part_node(body: Placed, number: u32) -> Node {
    if !has(body.shape, SHAPE_PARTS) {
        return Node(body.centre, upright_half(body.core, body.rotation) + body.radius, 0u, 0u);
    }
    let header = contact_words[header_place(body)];
    let around = shape_points(header_place(body) + number);
    let arm = arm_to(body, around.xy);
    let half = upright_half(around.zw, body.rotation);
    let skip = (number + 1u) >> firstTrailingBit(number + 1u);
    let is_last = (skip == ROOT) | ((skip << (firstLeadingBit(header.y) - firstLeadingBit(skip))) - header.y >= header.x);
    let slack = 2.0 * ROUNDING * greatest(abs(body.centre) + abs(arm) + half);
    return Node(body.centre + arm, half + slack, select(skip, 0u, is_last), select(NONE, number - header.y, number >= header.y));
}

// Moves a walk on from a node, and returns whether that is a part which has been reached.
fn walk_past(node: Node, is_reached: bool, next: ptr<function, u32>) -> bool {
    *next = select(node.skip, 2u * *next, is_reached & (node.slot == NONE));
    return is_reached & (node.slot != NONE);
}
