// A body's parts, each a convex *hull*: a point, a segment, a triangle or a box, grown by a radius.

import package::buffers::contact_words;
import package::layout::{HULL_VECTORS, SEGMENT_SIZE, SHAPE_CHAIN, TREE_START};
import package::math::angular::{Rotation, UNTURNED, composed, rotate};
import package::math::bits::has;
import package::math::vector::{UVector, Vector, X_AXIS, least, unit_or};
import package::narrow_phase::placed::{PartBox, Placed, arm_to, first_part, header_place, shape_points};

struct Hull {
    // Its corners: 1, 2, 3 or 8.
    count: u32,
    // Half extents in its own frame. A segment lies along x.
    core: Vector,
    radius: f32,
    size: f32,
    rotation: Rotation,
    // From the body's centre to its own, along the world's axes.
    arm: Vector,
    // For a triangle, where its mesh starts and where its own two vectors are.
    mesh: u32,
    record: u32,
}

// One of a mesh's triangles, in the mesh's frame. Its first corner is opposite the longest edge.
struct Triangle {
    vertices: mat3x3f,
    // The same from its centre, which is the middle of the box around it.
    corners: mat3x3f,
    // The unit vector along the edge that starts at each.
    edges: mat3x3f,
    normal: Vector,
}

fn plain_hull(core: Vector, radius: f32, rotation: Rotation) -> Hull {
    let count = select(1u + u32(core.x != 0.0), 8u, any(core.yz != vec2f()));
    return Hull(count, core, radius, least(core) + radius, rotation, Vector(), 0u, 0u);
}

// From its centre, in its own frame. It is not for a triangle.
fn corner_of(hull: Hull, number: u32) -> Vector {
    return select(-hull.core, hull.core, (UVector(number) & UVector(1u, 2u, 4u)) != UVector());
}

// Of the box around it, in its own frame.
fn hull_half(hull: Hull) -> Vector {
    return hull.core + hull.radius;
}

// The largest sphere about its centre. No turn takes that into anything, as it may a corner.
fn inscribed_hull(hull: Hull) -> Hull {
    return Hull(1u, Vector(), hull.size, hull.size, UNTURNED, hull.arm, 0u, 0u);
}

// Whether it has a radius to roll on.
fn rolls(hull: Hull) -> bool {
    return hull.count <= 2u;
}

// Whether it is a mesh's triangle.
fn is_thin(hull: Hull) -> bool {
    return hull.count == 3u;
}

fn vertices_at(mesh: u32, record: u32) -> mat3x3f {
    let places = mesh + contact_words[record].xyz;
    return mat3x3f(shape_points(places.x).xyz, shape_points(places.y).xyz, shape_points(places.z).xyz);
}

fn box_around(vertices: mat3x3f) -> PartBox {
    let low = min(min(vertices[0], vertices[1]), vertices[2]);
    let high = max(max(vertices[0], vertices[1]), vertices[2]);
    return PartBox(0.5 * (low + high), 0.5 * (high - low));
}

// All zero for any other hull.
fn triangle_of(hull: Hull) -> Triangle {
    if !is_thin(hull) {
        return Triangle();
    }
    let at = vertices_at(hull.mesh, hull.record);
    let centre = box_around(at).arm;
    let edges = mat3x3f(normalize(at[1] - at[0]), normalize(at[2] - at[1]), normalize(at[0] - at[2]));
    // From unit edges, or a tiny triangle's area would underflow.
    return Triangle(at, at - mat3x3f(centre, centre, centre), edges, unit_or(cross(edges[2], edges[0]), X_AXIS));
}

// A point on a triangle is on neither side of it, so a ray's own direction says which it has hit.
fn face_against(hull: Hull, direction: Vector) -> Vector {
    let normal = rotate(hull.rotation, triangle_of(hull).normal);
    return select(normal, -normal, dot(normal, direction) > 0.0);
}

fn centroid_of(body: Placed) -> Vector {
    return shape_points(header_place(body) + 1u).xyz;
}

fn node_box(body: Placed, number: u32) -> PartBox {
    let words = contact_words[header_place(body) + TREE_START + number].xyz;
    let low = Vector(words & UVector(0xFFFFu));
    let high = Vector(words >> UVector(16u));
    let grain = shape_points(header_place(body) + 4u).xyz;
    return PartBox(shape_points(header_place(body) + 3u).xyz + 0.5 * (low + high) * grain, 0.5 * (high - low) * grain);
}

fn hull_of_part(body: Placed, part: u32) -> Hull {
    if has(body.shape, SHAPE_CHAIN) {
        let record = first_part(body) + 2u * part;
        let around = box_around(vertices_at(header_place(body), record));
        let size = SEGMENT_SIZE * length(around.half);
        return Hull(3u, around.half, 0.0, size, body.rotation, arm_to(body, around.arm), header_place(body), record);
    }
    let place = first_part(body) + HULL_VECTORS * part;
    let extents = shape_points(place + 1u);
    var hull = plain_hull(extents.xyz, extents.w, composed(body.rotation, shape_points(place + 2u)));
    hull.arm = arm_to(body, shape_points(place).xyz);
    return hull;
}
