// A body's whole shape, and the tree of its parts.
//
// No pass has a binding left for the array of shapes, so they read a copy at the end of the half contacts' buffer.

import package::broad_phase::tree::node_with;
import package::buffers::{contact_words, properties};
import package::job::frame;
import package::layout::{
    CIRCLE, DIMENSIONS, DYNAMIC, NONE, Node, SHAPE_CAPSULE, SHAPE_HULLS, SHAPE_PARTS, SHAPE_PLACE, TREE_START,
};
import package::math::angular::{Rotation, rotate, upright_half};
import package::math::bits::has;
import package::math::vector::{Vector, greatest};
import package::narrow_phase::hull::{Hull, centroid_of, hull_of_part, node_box, plain_hull};
import package::tuning::ROUNDING;

// The first node of a walk over a body's parts. The walk ends at node 0.
const ROOT = 1u;

fn shape_points(place: u32) -> vec4f {
    return bitcast<vec4f>(contact_words[place]);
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

// Only in 2D do tiles have them.
fn internal_edges_in(shape: u32) -> u32 {
    return select(shape, 0u, has(shape, SHAPE_HULLS) | (DIMENSIONS == 3u));
}

fn header_place(body: Placed) -> u32 {
    return frame.shapes + (body.shape & SHAPE_PLACE);
}

// Where its parts start, after its tree.
fn first_part(body: Placed) -> u32 {
    return header_place(body) + TREE_START + 2u * contact_words[header_place(body)].y;
}

// From its centre to a point of its own frame.
fn arm_to(body: Placed, point: Vector) -> Vector {
    return rotate(body.rotation, point - select(Vector(0.0), centroid_of(body), body.is_balanced));
}

fn part_count(body: Placed) -> u32 {
    if has(body.shape, SHAPE_PARTS) {
        return contact_words[header_place(body)].x;
    }
    return 1u;
}

fn hull_of(body: Placed, part: u32) -> Hull {
    if has(body.shape, SHAPE_PARTS) {
        return hull_of_part(body, part);
    }
    return plain_hull(body.core, body.radius, body.rotation);
}

// A box around some of a body's parts, and where its middle is on the body.
struct PartBox {
    arm: Vector,
    half: Vector,
}

// A node of its tree of parts, with an upright box in the world. A leaf has its part for a slot.
fn part_node(body: Placed, number: u32) -> Node {
    if !has(body.shape, SHAPE_PARTS) {
        return node_with(body.centre, upright_half(body.core, body.rotation) + body.radius, 0u, 0u);
    }
    let header = contact_words[header_place(body)];
    let around = node_box(body, number);
    let arm = arm_to(body, around.arm);
    let half = upright_half(around.half, body.rotation);
    let skip = (number + 1u) >> firstTrailingBit(number + 1u);
    let is_last = (skip == ROOT) | ((skip << (firstLeadingBit(header.y) - firstLeadingBit(skip))) - header.y >= header.x);
    let slack = 2.0 * ROUNDING * greatest(abs(body.centre) + abs(arm) + half);
    return node_with(body.centre + arm, half + slack, select(skip, 0u, is_last), select(NONE, number - header.y, number >= header.y));
}

// Moves a walk on from a node, and returns whether that is a part which has been reached.
fn walk_past(node: Node, is_reached: bool, next: ptr<function, u32>) -> bool {
    *next = select(node.skip, 2u * *next, is_reached & (node.slot == NONE));
    return is_reached & (node.slot != NONE);
}
