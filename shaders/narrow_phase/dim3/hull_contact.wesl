// The four points at which two hulls touch: the outermost ones of the patch in which their facing sides overlap.
//
// The patch is measured afresh in every substep, and the impulses go by the points' numbers. So each point is the farthest
// in a direction that is fixed to a body, and moves smoothly from one corner of the patch to the next.

import package::math::angular::{axes_of, rotate, unrotate};
import package::math::vector::{Vector, greatest};
import package::narrow_phase::face::{Face, face_corner, face_of, height_at, insets_of};
import package::narrow_phase::hull::{Hull, Triangle, is_thin, triangle_of};
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::manifold::first_least;
import package::narrow_phase::mesh_edges::{COVER_HIDDEN, COVER_OPEN, COVER_SHARED, cover_of, is_behind_edge};
import package::narrow_phase::points::{PerPoint, PointArms, arm_at_each, least_of_points, sum_of_points};
import package::tuning::{CORNER_SLOP, HUGE, ROUNDING, SINK, TINY, TOUCH_SLOP};

// The points so far. A point is its x and y, the z of `a` there, and the gap.
struct Overlap {
    points: mat4x4f,
    scores: PerPoint,
    deepest: vec4f,
    scores_of_deepest: PerPoint,
    // How far the two sides overlap, negative if they miss each other.
    width: f32,
}

// Each point, moved its share of the way to another.
fn moved_toward(points: mat4x4f, goal: vec4f, shares: PerPoint) -> mat4x4f {
    var moved = points;
    @unroll for (var k = 0u; k < POINTS; k++) {
        moved[k] = points[k] * (1.0 - shares[k]) + goal * shares[k];
    }
    return moved;
}

fn gaps_in(points: mat4x4f) -> PerPoint {
    return PerPoint(points[0].w, points[1].w, points[2].w, points[3].w);
}

// Corners whose scores are within `blur` of each other share a point.
fn add_corner(found: ptr<function, Overlap>, corner: vec4f, scores: PerPoint, blur: f32) {
    let lead = clamp(scores - found.scores, PerPoint(-blur), PerPoint(blur));
    // Exactly 0 and 1 at the ends, which a GPU's division does not give.
    let shares = select(saturate(0.5 + lead / (2.0 * blur)), PerPoint(lead > PerPoint()), abs(lead) == PerPoint(blur));
    found.points = moved_toward(found.points, corner, shares);
    found.scores = found.scores * (1.0 - shares) + scores * shares;
    if corner.w < found.deepest.w {
        found.deepest = corner;
        found.scores_of_deepest = scores;
    }
}

// A patch with many corners may have its deepest between two points. The nearer one then moves toward it.
fn reaching_deepest(found: Overlap, size: f32) -> mat4x4f {
    let missed = least_of_points(gaps_in(found.points)) - found.deepest.w;
    let share = saturate(missed / max(0.5 * CORNER_SLOP * size, TINY));
    return moved_toward(found.points, found.deepest, share * first_least(found.scores - found.scores_of_deepest));
}

// The patch of two faces. `far_scores` says whose directions number the points.
fn clip_faces(near: Face, far: Face, are_segments: vec2<bool>, far_scores: bool, size: f32, slack: f32) -> Overlap {
    let none = vec4f(0.0, 0.0, 0.0, HUGE);
    var found = Overlap(mat4x4f(none, none, none, none), PerPoint(-HUGE), none, PerPoint(), HUGE);
    // A segment's strip is only for want of a true face, since its width would keep a capsule from rolling.
    let is_flat = vec2(near.is_level, far.is_level) & !are_segments;
    let far_bounds = is_flat.y | (far.is_level & !is_flat.x);
    let near_bounds = is_flat.x | (near.is_level & !far_bounds);
    var scoring = near;
    if far_scores {
        scoring = far;
    }
    let blur = max(CORNER_SLOP * size / max(scoring.reach, TINY), ROUNDING);
    var farthest = vec4f(-HUGE);
    // The four edges of the near face, and then those of the far one.
    for (var edge = select(4u, 0u, far_bounds); edge < select(4u, 8u, near_bounds); edge++) {
        var own = near;
        var bound = far;
        if edge >= 4u {
            own = far;
            bound = near;
        }
        let start = face_corner(own, edge);
        let end = face_corner(own, edge + 1u);
        let before = insets_of(bound, start) + slack;
        let after = insets_of(bound, end) + slack;
        farthest = select(max(farthest, before), before, edge == 4u);
        found.width = select(found.width, min(found.width, least_of_points(farthest)), edge % 4u == 3u);
        let crossings = abs(before) / max(abs(before) + abs(after), vec4f(TINY));
        let enters = -least_of_points(select(vec4f(), -crossings, before < vec4f()));
        let leaves = least_of_points(select(vec4f(1.0), crossings, after < vec4f()));
        if enters > leaves || least_of_points(max(before, after)) < 0.0 {
            continue;
        }
        @unroll for (var k = 0u; k < 2u; k++) {
            let share = select(enters, leaves, k == 1u);
            let point = start * (1.0 - share) + end * share;
            let both = vec2f(point.z, height_at(bound, point));
            let heights = select(both, both.yx, edge >= 4u);
            let scores = scoring.directions * Vector(point.xy, select(heights.x, heights.y, far_scores));
            add_corner(&found, vec4f(point.xy, heights.x, heights.x - heights.y), scores, blur);
        }
    }
    return found;
}

struct Touch {
    // From `b` toward `a`.
    normal: Vector,
    // From the centre of `a`.
    arms: PointArms,
    gaps: PerPoint,
    // As `Overlap.width`.
    width: f32,
    // False where no force may act: at a covered edge of a mesh, or between two edges that graze.
    solid: bool,
}

// Axes whose last is the normal (Duff and others, 2017).
fn axes_around(normal: Vector) -> mat3x3f {
    let way = select(1.0, -1.0, normal.z < 0.0);
    let scale = -1.0 / (way + normal.z);
    let skew = normal.x * normal.y * scale;
    let first = Vector(1.0 + way * normal.x * normal.x * scale, way * skew, -way * normal.x);
    return mat3x3f(first, Vector(skew, way + normal.y * normal.y * scale, -normal.y), normal);
}

// The points along a given normal.
fn touch_along(a: Hull, b: Hull, between: Vector, normal: Vector, size: f32) -> Touch {
    let axes = axes_around(normal);
    let strip = 0.1 * CORNER_SLOP * size;
    let near = face_of(a, Vector(), transpose(axes) * axes_of(a.rotation), -1.0, strip);
    let far = face_of(b, -between * axes, transpose(axes) * axes_of(b.rotation), 1.0, strip);
    let low = first_least(near.corners[2]) * near.corners;
    let high = first_least(-far.corners[2]) * far.corners;
    let far_scores = (b.count < min(a.count, 3u)) | ((b.count == 8u) & (far.area < near.area));
    // A point, and sides that miss each other, touch at the foremost corner of the smaller.
    let foremost = vec4f(select(low.xy, high.xy, far_scores), low.z, low.z - high.z);
    var points = mat4x4f(foremost, foremost, foremost, foremost);
    var touch = Touch(normal, PointArms(), PerPoint(), -HUGE, true);
    if b.count > 1u {
        let slack = TOUCH_SLOP * size + ROUNDING * greatest(abs(between) + b.core);
        let found = clip_faces(near, far, vec2u(a.count, b.count) == vec2u(2u), far_scores, size, slack);
        if found.deepest.w < HUGE {
            points = reaching_deepest(found, size);
            touch.width = found.width;
        }
    }
    touch.gaps = gaps_in(points);
    // On the side of `a`, and half way into any overlap.
    @unroll for (var k = 0u; k < POINTS; k++) {
        touch.arms[k] = axes * Vector(points[k].xy, points[k].z - 0.5 * min(points[k].w, 0.0));
    }
    return touch;
}

// `between` is from the centre of `b` to that of `a`. Only `b` may be a mesh's triangle. Tiles have no edges here.
fn touch_of(a: Hull, b: Hull, between: Vector, size: f32, edges: u32) -> Touch {
    let bare = separation_of_hulls(a, b, between, size);
    var normal = bare.normal;
    var solid = true;
    var is_turned = false;
    let centre = unrotate(b.rotation, between);
    var triangle = Triangle();
    if is_thin(b) {
        triangle = triangle_of(b);
        let cover = cover_of(a, b, triangle, centre, unrotate(b.rotation, normal), size);
        is_turned = (a.count > 1u) & (cover == COVER_HIDDEN);
        // Sharing an edge must never let a sphere through, whatever rounding makes of a sliver.
        solid = is_turned | (cover == COVER_OPEN) | ((cover == COVER_SHARED) & (bare.gap < -0.5 * SINK * size));
        let face = select(triangle.normal, -triangle.normal, dot(triangle.normal, centre - triangle.corners[0]) < 0.0);
        normal = select(normal, rotate(b.rotation, face), is_turned);
    }
    if a.count == 1u {
        return Touch(normal, arm_at_each(-normal * (a.radius + 0.5 * min(bare.gap, 0.0))), PerPoint(bare.gap), 0.0, solid);
    }
    var touch = touch_along(a, b, between, normal, size);
    let has_corners = a.radius + b.radius == 0.0;
    if is_turned {
        // A long body can have its centre behind a triangle that it passes in front of.
        solid &= (touch.width >= 0.0) & (least_of_points(touch.gaps) > min(bare.gap, 0.0) - 0.5 * SINK * size);
    } else if !has_corners {
        touch.gaps -= least_of_points(touch.gaps) - bare.gap;
    }
    touch.solid = solid && (!has_corners || touch.width >= CORNER_SLOP * size);
    if touch.solid && is_thin(b) {
        touch.solid = !is_behind_edge(a, b, triangle, centre, touch, size);
    }
    touch.gaps = select(PerPoint(bare.gap), touch.gaps, touch.solid);
    return touch;
}

// The order of its points does not depend on the slots.
fn in_slot_order(touch: Touch, is_earlier: bool) -> Touch {
    return touch;
}

// The middle of the deepest points.
fn one_arm(touch: Touch, size: f32) -> Vector {
    let weights = PerPoint(touch.gaps <= PerPoint(least_of_points(touch.gaps) + TOUCH_SLOP * size));
    return touch.arms * weights / sum_of_points(weights);
}
