// The two points at which two hulls touch: the ends of the stretch over which their facing edges overlap.

import package::layout::NONE;
import package::math::angular::{rotate, unrotate, upright_half};
import package::math::vector::{Vector, greatest, least};
import package::narrow_phase::hull::{Hull, corner_of};
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::internal_edges::{across_internal_edges, is_exposed};
import package::narrow_phase::joins::{across_joins, is_behind_corner, is_end_on, straight_on};
import package::narrow_phase::points::PointArms;
import package::narrow_phase::rounded_box::RoundedBox;
import package::tuning::{CORNER_SLOP, ROUNDING, STEEPEST, TINY, TOUCH_SLOP};

// An edge, in the frame whose x axis is the normal.
struct FacingEdge {
    // Its end that stands out the most, on the hull's surface.
    tip: Vector,
    // Its range of y, and how x changes with the distance from the tip.
    low: f32,
    high: f32,
    slope: f32,
}

// The edge of a hull that faces most toward +x, or −x for a `side` of −1.
fn facing_edge_of(hull: Hull, centre: Vector, normal: Vector, side: f32) -> FacingEdge {
    let axes = unrotate(normal, hull.rotation);
    var outermost = 0u;
    var tip = rotate(axes, corner_of(hull, 0u));
    for (var corner = 1u; corner < hull.count; corner++) {
        let at = rotate(axes, corner_of(hull, corner));
        outermost = select(outermost, corner, side * at.x > side * tip.x);
        tip = select(tip, at, side * at.x > side * tip.x);
    }
    let before = rotate(axes, corner_of(hull, select(outermost, hull.count, outermost == 0u) - 1u)) - tip;
    let after = rotate(axes, corner_of(hull, select(outermost + 1u, 0u, outermost + 1u == hull.count))) - tip;
    let edge = select(after, before, abs(before.x * after.y) < abs(after.x * before.y));
    tip = centre + tip + Vector(side * hull.radius, 0.0);
    let slope = min(abs(edge.x) / max(abs(edge.y), TINY), STEEPEST);
    return FacingEdge(tip, tip.y + min(edge.y, 0.0), tip.y + max(edge.y, 0.0), -side * slope);
}

fn heights_at(edge: FacingEdge, ends: vec2f) -> vec2f {
    return edge.tip.x + edge.slope * abs(clamp(ends, vec2f(edge.low), vec2f(edge.high)) - edge.tip.y);
}

struct Touch {
    // From `b` toward `a`.
    normal: Vector,
    // From the centre of `a`, in order along the normal turned anticlockwise.
    arms: PointArms,
    gaps: vec2f,
    // The distance between the points, negative if the edges miss each other.
    width: f32,
    // Half the length of the shorter edge.
    reach: f32,
    // How far the foremost corner of `b` lies inside the edge of `a`.
    inset: f32,
    // False where no force may act: at a covered face or join, or between two corners that graze.
    solid: bool,
}

fn touch_along(a: Hull, b: Hull, between: Vector, normal: Vector) -> Touch {
    let near = facing_edge_of(a, Vector(0.0), normal, -1.0);
    let far = facing_edge_of(b, -unrotate(normal, between), normal, 1.0);
    let onward = straight_on(b, normal);
    let low = max(near.low, far.low - onward.x);
    let high = min(near.high, far.high + onward.y);
    var ends = select(vec2f(low, high), vec2f(0.5 * (low + high)), low > high);
    ends = select(select(ends, vec2f(far.tip.y), b.count == 1u), vec2f(near.tip.y), a.count == 1u);
    let gaps = heights_at(near, ends) - heights_at(far, ends);
    // On the edge of `a`, and half way into any overlap.
    let depths = heights_at(near, ends) - 0.5 * min(gaps, vec2f());
    let reach = 0.5 * min(near.high - near.low, far.high - far.low);
    let inset = min(far.tip.y - near.low, near.high - far.tip.y);
    let arms = PointArms(rotate(normal, Vector(depths.x, ends.x)), rotate(normal, Vector(depths.y, ends.y)));
    return Touch(normal, arms, gaps, high - low, reach, inset, true);
}

// `between` is from the centre of `b` to that of `a`. Only `b` may be a chain's segment, or a tile with internal edges.
fn touch_of(a: Hull, b: Hull, between: Vector, size: f32, edges: u32) -> Touch {
    let bare = separation_of_hulls(a, b, between, size);
    var smoothed = bare;
    if b.joins != NONE {
        smoothed.normal = across_joins(b, between, bare.normal);
    } else if !is_exposed(bare.normal, edges) {
        let outline = RoundedBox(upright_half(abs(a.core), a.rotation) + b.core, a.radius);
        smoothed = across_internal_edges(bare, outline, between, b.core, edges);
    }
    var touch = touch_along(a, b, between, smoothed.normal);
    let slack = TOUCH_SLOP * size + ROUNDING * greatest(abs(between) + abs(b.arm));
    touch.solid = smoothed.solid;
    if any(smoothed.normal != bare.normal) {
        // A long body can have its centre behind a chain that it passes in front of.
        let is_wrong_side = (b.joins != NONE) & (least(touch.gaps) < min(bare.gap, 0.0) - a.size);
        touch.solid = touch.solid && touch.width >= -slack && !is_wrong_side;
    } else if a.radius + b.radius > 0.0 {
        touch.gaps -= least(touch.gaps) - bare.gap;
    } else {
        let least_width = select(min(touch.reach, CORNER_SLOP * size), 0.0, (b.joins != NONE) | (edges != 0u));
        let is_hidden = b.joins != NONE && touch.width < a.size
            && is_behind_corner(b, between, touch.normal, vec4f(touch.arms[0], touch.arms[1]), touch.gaps, slack);
        // A box that has sunk into one chain only grazes the end of the next.
        let grazes = b.joins != NONE && touch.inset < CORNER_SLOP * size && is_end_on(b, touch.normal);
        touch.solid = touch.solid && touch.width >= least_width - slack && !is_hidden && !grazes;
    }
    touch.gaps = select(vec2f(bare.gap), touch.gaps, touch.solid);
    return touch;
}

// The deeper point, or the middle if the two are level.
fn one_arm(touch: Touch, size: f32) -> Vector {
    let rise = touch.gaps.x - touch.gaps.y;
    return select(select(touch.arms[1], touch.arms[0], rise < 0.0), 0.5 * (touch.arms[0] + touch.arms[1]), abs(rise) <= TOUCH_SLOP * size);
}

// With its points in the same order for both bodies. `is_earlier` says whether `a` has the earlier slot.
fn in_slot_order(touch: Touch, is_earlier: bool) -> Touch {
    var ordered = touch;
    ordered.arms = PointArms(select(touch.arms[1], touch.arms[0], is_earlier), select(touch.arms[0], touch.arms[1], is_earlier));
    ordered.gaps = select(touch.gaps.yx, touch.gaps, is_earlier);
    return ordered;
}
