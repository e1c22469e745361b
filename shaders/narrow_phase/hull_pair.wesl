// A pair of which one body is neither a circle nor a box: the two parts that may touch, and their manifold.

import package::layout::{PART_BITS, SHAPE_CHAIN};
import package::math::bits::has;
import package::math::dimension::{Vector, moment};
import package::math::vector::least;
import package::narrow_phase::hull::Hull;
import package::narrow_phase::hull_contact::{Touch, one_arm};
import package::narrow_phase::manifold::{Levers, Manifold, ManifoldPoint};

// Whether a body is its pair's major one, from each one's slot and `Properties.shape`.
fn is_major(slot: u32, shape: u32, other_slot: u32, other_shape: u32) -> bool {
    return select(slot > other_slot, has(shape, SHAPE_CHAIN), has(shape ^ other_shape, SHAPE_CHAIN));
}

// The major body's part, and the minor one's.
fn parts_in(parts: u32) -> vec2u {
    return vec2u(parts >> PART_BITS, parts & ((1u << PART_BITS) - 1u));
}

// The small one is measured against the large.
struct HullPair {
    small: Hull,
    large: Hull,
    // 1 if the body is the small one, and else −1.
    side: f32,
}

fn own_hull(hulls: HullPair) -> Hull {
    if hulls.side > 0.0 {
        return hulls.small;
    }
    return hulls.large;
}

// From the body's centre to its part's, and the same of its partner.
fn arms_of(hulls: HullPair) -> vec4f {
    return select(vec4f(hulls.large.arm, hulls.small.arm), vec4f(hulls.small.arm, hulls.large.arm), hulls.side > 0.0);
}

fn hull_point(hulls: HullPair, normal: Vector, delta: Vector, arm: Vector, gap: f32) -> ManifoldPoint {
    let near_arm = hulls.small.arm + arm;
    let far_arm = hulls.large.arm + (arm + hulls.side * delta);
    let near = vec2f(moment(near_arm, normal), dot(near_arm, normal));
    let far = vec2f(moment(far_arm, -normal), -dot(far_arm, normal));
    let own = select(far, near, hulls.side > 0.0);
    let other = select(near, far, hulls.side > 0.0);
    return ManifoldPoint(gap, Levers(own.x, other.x), Levers(own.y, other.y));
}

// `is_earlier` says whether the body has the earlier slot, and `turns` whether either can turn.
fn manifold_of_hulls(hulls: HullPair, touch: Touch, delta: Vector, size: f32, is_earlier: bool, turns: bool) -> Manifold {
    let has_second = touch.solid && turns && hulls.small.count > 1u && hulls.large.count > 1u;
    let is_in_order = is_earlier == (hulls.side > 0.0);
    var arms = select(vec4f(touch.high_arm, touch.low_arm), vec4f(touch.low_arm, touch.high_arm), is_in_order);
    arms = select(vec4f(one_arm(touch, size), one_arm(touch, size)), arms, has_second);
    let gaps = select(vec2f(least(touch.gaps)), select(touch.gaps.yx, touch.gaps, is_in_order), has_second);
    let first = hull_point(hulls, touch.normal, delta, arms.xy, gaps.x);
    return Manifold(hulls.side * touch.normal, first, hull_point(hulls, touch.normal, delta, arms.zw, gaps.y), has_second, touch.solid);
}
