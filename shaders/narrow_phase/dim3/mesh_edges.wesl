// Makes a mesh act as one surface. A triangle's edge or corner acts only along normals that no neighbour stands out along,
// and on a sphere only through the first triangle that has it. All vectors are in the mesh's frame, and `centre` is from
// the triangle's centre to the other hull's.

import package::buffers::contact_words;
import package::layout::{NONE, OWNS_CORNER, OWNS_EDGE};
import package::math::angular::{rotate, unrotate};
import package::math::bits::has;
import package::math::vector::{Vector, greatest, least, place_of_greatest, unit_axis, unit_or};
import package::narrow_phase::hull::{Hull, Triangle};
import package::narrow_phase::hull_contact::Touch;
import package::narrow_phase::hull_distance::from_triangle;
import package::narrow_phase::placed::shape_points;
import package::tuning::{CORNER_SLOP, LEAN, ROUNDING, SINK_LIMIT, TINY};

// What the mesh makes of a contact: nothing, an earlier triangle has the same one, or a neighbour is in the way.
const COVER_OPEN = 0u;
const COVER_SHARED = 1u;
const COVER_HIDDEN = 2u;

// The part of a triangle that a contact is on. Corners count from 0, then come the edges that start at them.
const FEATURE_EDGES = 3u;
const FEATURE_FACE = 6u;

fn feature_near(triangle: Triangle, centre: Vector, slack: f32) -> u32 {
    let point = centre - from_triangle(triangle, centre);
    var distances = Vector();
    var insets = Vector();
    @unroll for (var k = 0u; k < 3u; k++) {
        distances[k] = length(point - triangle.corners[k]);
        insets[k] = dot(cross(triangle.normal, triangle.edges[k]), point - triangle.corners[k]);
    }
    let edge = select(FEATURE_FACE, FEATURE_EDGES + place_of_greatest(-insets), least(insets) <= slack);
    return select(edge, place_of_greatest(-distances), least(distances) <= slack);
}

fn feature_along(triangle: Triangle, normal: Vector, lean: f32) -> u32 {
    let top = place_of_greatest(normal * triangle.corners);
    let before = (top + 2u) % 3u;
    let rises = normal * triangle.edges;
    var feature = select(top, FEATURE_EDGES + before, dot(rises, unit_axis(before)) <= lean);
    feature = select(feature, FEATURE_EDGES + top, -dot(rises, unit_axis(top)) <= lean);
    return select(feature, FEATURE_FACE, length(cross(triangle.normal, normal)) <= lean);
}

// The unit vector that leads from an edge into the neighbour across it, or zero if there is none.
fn onward_from(hull: Hull, triangle: Triangle, edge: u32) -> Vector {
    let place = contact_words[hull.record + 1u][edge];
    if place == NONE {
        return Vector();
    }
    let along = triangle.edges * unit_axis(edge);
    let offset = shape_points(hull.mesh + place).xyz - triangle.vertices * unit_axis(edge);
    return unit_or(offset - along * dot(offset, along), Vector());
}

// Whether any vertex that an edge joins to a corner stands out along a normal.
fn is_overhung(hull: Hull, corner: u32, normal: Vector, lean: f32) -> bool {
    let vertex = contact_words[hull.mesh + contact_words[hull.record][corner]];
    var stands_out = false;
    for (var word = vertex.w; !stands_out; word++) {
        let place = contact_words[hull.mesh + word / 4u][word % 4u];
        if place == NONE {
            break;
        }
        stands_out = dot(normalize(shape_points(hull.mesh + place).xyz - bitcast<Vector>(vertex.xyz)), normal) > lean;
    }
    return stands_out;
}

fn cover_of(a: Hull, b: Hull, triangle: Triangle, centre: Vector, normal: Vector, size: f32) -> u32 {
    let slack = LEAN * size + 2.0 * ROUNDING * greatest(abs(centre) + b.core + abs(b.arm));
    // Twice as wide, so that what one triangle leaves to another is taken.
    let lean = 2.0 * select(LEAN, slack / max(size, TINY), a.count == 1u);
    let feature = select(feature_along(triangle, normal, lean), feature_near(triangle, centre, slack), a.count == 1u);
    if feature == FEATURE_FACE {
        return COVER_OPEN;
    }
    var is_hidden: bool;
    if feature >= FEATURE_EDGES {
        is_hidden = dot(onward_from(b, triangle, feature - FEATURE_EDGES), normal) > lean;
    } else {
        is_hidden = is_overhung(b, feature, normal, lean);
    }
    let is_owned = has(contact_words[b.record].w, select(OWNS_CORNER, OWNS_EDGE, feature >= FEATURE_EDGES) << (feature % 3u));
    return select(select(COVER_OPEN, COVER_SHARED, (a.count == 1u) & !is_owned), COVER_HIDDEN, is_hidden);
}

fn turned_toward(line: Vector, way: Vector) -> Vector {
    return select(line, -line, dot(line, way) < 0.0);
}

// Whether `a` only reaches a triangle by sinking through its neighbour, as a box on top of a cliff does the inside of the
// wall. A plank that reaches over a step to the floor does not, though its centre is past the step's face.
fn is_behind_edge(a: Hull, b: Hull, triangle: Triangle, centre: Vector, touch: Touch, size: f32) -> bool {
    let normal = unrotate(b.rotation, touch.normal);
    var is_behind = false;
    for (var k = 0u; k < 3u; k++) {
        let onward = onward_from(b, triangle, k);
        if dot(onward, normal) <= 4.0 * LEAN {
            continue;
        }
        let along = triangle.edges * unit_axis(k);
        let start = triangle.corners * unit_axis(k);
        let far = triangle.corners * unit_axis((k + 2u) % 3u) - start;
        // Across the neighbour and across the contact, each toward the triangle.
        let wall = turned_toward(cross(onward, along), far);
        let inward = turned_toward(cross(normal, along), far);
        let reach = dot(abs(unrotate(a.rotation, rotate(b.rotation, wall))), a.core) + a.radius;
        let rise = dot(shape_points(b.mesh + contact_words[b.record + 1u][k]).xyz - triangle.vertices * unit_axis(k), normal);
        let insets = dot(inward, centre - start) + rotate(b.rotation, inward) * touch.arms;
        let is_under_neighbour = any((insets <= vec4f(CORNER_SLOP * size)) & (touch.gaps < vec4f(0.5 * rise)));
        is_behind |= (dot(wall, centre - start) + reach < SINK_LIMIT * a.size) & is_under_neighbour;
    }
    return is_behind;
}
