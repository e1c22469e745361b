// The distance between two hulls. `between` is from the centre of `b` to that of `a`, and `size` is the length that
// tolerances are measured in. Only `b` may be a triangle.

import package::math::angular::{axes_of, relative_rotation, rotate, unrotate};
import package::math::vector::{Vector, X_AXIS, greatest, least, unit_axis};
import package::narrow_phase::hull::{Hull, Triangle, corner_of, is_thin, triangle_of};
import package::narrow_phase::rounded_box::Separation;
import package::tuning::{CORNER_SLOP, CROSSING, HUGE, TINY};

// Where each kind of candidate for the normal starts, after the faces of `b`.
const FACES_OF_A = 3u;
const EDGE_PAIRS = 6u;
const CORNERS_OF_A = 15u;
const CORNERS_OF_B = 23u;

// From the nearest point of a triangle to a point.
fn from_triangle(triangle: Triangle, point: Vector) -> Vector {
    var nearest = Vector(1.0 / TINY);
    var is_over_face = true;
    @unroll for (var k = 0u; k < 3u; k++) {
        let edge = triangle.corners[(k + 1u) % 3u] - triangle.corners[k];
        let offset = point - triangle.corners[k];
        let from_edge = offset - edge * saturate(dot(offset, edge) / dot(edge, edge));
        nearest = select(nearest, from_edge, dot(from_edge, from_edge) < dot(nearest, nearest));
        is_over_face &= dot(cross(triangle.normal, edge), offset) > 0.0;
    }
    // The nearest edge's plane is the truest, on a sliver.
    return select(nearest, triangle.normal * dot(triangle.normal, nearest), is_over_face);
}

// A bit for each candidate that two such hulls need.
fn candidates_for(a: Hull, b: Hull) -> u32 {
    let faces = select(7u, 1u, is_thin(b)) | select(0u, 7u << FACES_OF_A, a.count == 8u);
    // Three bits for each edge of `a`, with one of them for each edge of `b`.
    let pairs = select(b.count - 1u, 7u, b.count > 2u) * select(a.count - 1u, 0x49u, a.count > 2u);
    let is_round = ((a.count == 1u) & (b.count < 8u)) | (a.radius + b.radius > 0.0);
    let of_a = select(0u, (1u << a.count) - 1u, is_round & ((b.count > 1u) | (a.count == 1u)));
    let of_b = select(0u, (1u << b.count) - 1u, is_round & (a.count > 1u));
    return faces | (pairs << EDGE_PAIRS) | (of_a << CORNERS_OF_A) | (of_b << CORNERS_OF_B);
}

// The gap is the greatest along any direction, and only a few can have that: a face's normal, the cross product of two
// edges, and the line from a corner to its nearest point. Sharp hulls leave out the last kind, even corner to corner, as
// boxes do in 2D. Of those, the faces of `b` win a near tie, and then those of `a`.
fn separation_of_hulls(a: Hull, b: Hull, between: Vector, size: f32) -> Separation {
    // In the frame of `b`.
    let centre = unrotate(b.rotation, between);
    let axes = axes_of(relative_rotation(b.rotation, a.rotation));
    let triangle = triangle_of(b);
    let handicap = select(0.1 * CORNER_SLOP * size, 0.0, a.radius + b.radius > 0.0);
    var normal = X_AXIS;
    var gap = -HUGE;
    var to_beat = -HUGE;
    for (var left = candidates_for(a, b); left != 0u; left &= left - 1u) {
        let number = firstTrailingBit(left);
        let along = unit_axis(number % 3u);
        var axis = select(along, triangle.normal, is_thin(b));
        var shortest = TINY * TINY;
        if number >= CORNERS_OF_B {
            let of_triangle = triangle.corners * unit_axis(number - CORNERS_OF_B);
            let corner = (select(corner_of(b, number - CORNERS_OF_B), of_triangle, is_thin(b)) - centre) * axes;
            axis = axes * (clamp(corner, -a.core, a.core) - corner);
        } else if number >= CORNERS_OF_A {
            let corner = centre + axes * corner_of(a, number - CORNERS_OF_A);
            axis = corner - clamp(corner, -b.core, b.core);
            if is_thin(b) {
                axis = from_triangle(triangle, corner);
            }
        } else if number >= EDGE_PAIRS {
            axis = cross(axes * unit_axis((number - EDGE_PAIRS) / 3u), select(along, triangle.edges * along, is_thin(b)));
            shortest = CROSSING;
        } else if number >= FACES_OF_A {
            axis = axes * along;
        }
        if dot(axis, axis) <= shortest {
            continue;
        }
        axis *= 1.0 / length(axis);
        let heights = select(Vector(-1.0, 0.0, 1.0) * dot(b.core, abs(axis)), axis * triangle.corners, is_thin(b));
        let above = dot(centre, axis) - greatest(heights);
        let below = least(heights) - dot(centre, axis);
        let apart = max(above, below) - dot(abs(axis * axes), a.core);
        let score = apart - select(f32(min(number / 3u, 2u)), 0.0, number >= CORNERS_OF_A) * handicap;
        if score > to_beat {
            normal = select(-axis, axis, above >= below);
            gap = apart;
            to_beat = score;
        }
    }
    return Separation(rotate(b.rotation, normal), gap - (a.radius + b.radius), true);
}
