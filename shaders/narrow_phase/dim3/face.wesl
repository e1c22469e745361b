// The side of a hull that faces a contact, in the frame whose z axis is the normal. Its four corners are handled at once.

import package::math::vector::{Vector, X_AXIS, Z_AXIS, place_of_greatest, unit_axis, unit_or};
import package::narrow_phase::hull::{Hull, is_thin, triangle_of};
import package::narrow_phase::points::{POINT_NUMBERS, PerPoint};
import package::tuning::{STEEPEST, TINY};

struct Face {
    // The x, y and z of its corners. A segment's ends come twice, and a triangle has the middle of an edge as well.
    corners: mat3x4f,
    // How far a point is inside each side, as factors of x and y and a constant.
    sides: mat3x4f,
    // Its z, likewise.
    plane: Vector,
    // Whether it is level enough for that plane to mean anything.
    is_level: bool,
    // For each of a contact's points, the direction in which that is the farthest, as factors of x, y and z.
    directions: mat3x4f,
    // Its half length, and a quarter of its area.
    reach: f32,
    area: f32,
}

// A box's sign along an axis, at four corners that share no edge. Every face has each of those or its opposite, so a
// corner keeps its number when the box tips onto another face.
fn diagonals_along(axis: Vector) -> vec4f {
    return axis.x * vec4f(1.0, 1.0, -1.0, -1.0) + axis.y * vec4f(1.0, -1.0, 1.0, -1.0) + axis.z * vec4f(1.0, -1.0, -1.0, 1.0);
}

fn rectangle(middle: Vector, along: Vector, across: Vector) -> mat3x4f {
    return transpose(mat4x3f(middle - along - across, middle + along - across, middle + along + across, middle - along + across));
}

// The one that faces most toward +z, or −z for a `side` of −1. A segment counts as a strip of this half width.
fn face_of(hull: Hull, centre: Vector, axes: mat3x3f, side: f32, width: f32) -> Face {
    let rises = side * (Z_AXIS * axes);
    let outward = unit_axis(select(place_of_greatest(abs(rises)), 2u, hull.count == 2u));
    let way = select(1.0, -1.0, dot(rises, outward) < 0.0);
    let halves = vec2f(dot(hull.core, outward.zxy), dot(hull.core, outward.yzx));
    let along = axes * outward.zxy;
    let across = axes * outward.yzx;
    var normal = axes * outward;
    let middle = centre + normal * (way * dot(hull.core, outward)) + side * hull.radius * Z_AXIS;
    var corners = rectangle(middle, along * halves.x, across * halves.y);
    var outline = corners;
    if hull.count == 2u {
        let aside = unit_or(cross(Z_AXIS, along), X_AXIS);
        outline = rectangle(middle, along * halves.x + width * along, width * aside);
        normal = cross(along, aside);
    } else if is_thin(hull) {
        let triangle = triangle_of(hull);
        let at = mat3x3f(centre, centre, centre) + axes * triangle.corners;
        corners = transpose(mat4x3f(at[0], at[1], 0.5 * (at[1] + at[2]), at[2]));
        outline = corners;
        normal = axes * triangle.normal;
    }
    let is_level = abs(normal.z) * STEEPEST > 1.0;
    let dx = outline[0].yzwx - outline[0];
    let dy = outline[1].yzwx - outline[1];
    let per_length = select(1.0, -1.0, normal.z < 0.0) / max(sqrt(dx * dx + dy * dy), vec4f(TINY));
    let slope = select(vec2f(), -normal.xy / select(1.0, normal.z, is_level), is_level);
    let scales = select(vec2f(), 1.0 / max(halves, vec2f(TINY)), halves > vec2f());
    let flips = select(way * diagonals_along(outward), vec4f(1.0), hull.count == 2u);
    let by_axis = mat2x4f(flips * diagonals_along(outward.zxy), flips * diagonals_along(outward.yzx));
    return Face(
        corners,
        mat3x4f(-dy * per_length, dx * per_length, (dy * outline[0] - dx * outline[1]) * per_length),
        Vector(slope, outline[2].x - slope.x * outline[0].x - slope.y * outline[1].x),
        is_level,
        by_axis * transpose(mat2x3f(along * scales.x, across * scales.y)),
        max(halves.x, halves.y),
        halves.x * halves.y,
    );
}

fn face_corner(face: Face, number: u32) -> Vector {
    return PerPoint(POINT_NUMBERS == PerPoint(f32(number % 4u))) * face.corners;
}

// How far a point is inside each side.
fn insets_of(face: Face, point: Vector) -> vec4f {
    return face.sides * Vector(point.xy, 1.0);
}

fn height_at(face: Face, point: Vector) -> f32 {
    return dot(face.plane, Vector(point.xy, 1.0));
}
