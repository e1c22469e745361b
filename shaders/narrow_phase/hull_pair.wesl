// A pair of which one body has hulls: the two parts that may touch, and their manifold.

import package::layout::{PART_BITS, SHAPE_CHAIN};
import package::math::bits::has;
import package::math::vector::{Vector, manhattan};
import package::narrow_phase::hull::{Hull, hull_half};
import package::narrow_phase::hull_contact::{Touch, in_slot_order, one_arm};
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::manifold::{Manifold, manifold_of_arms, seen_by};
import package::narrow_phase::points::{PerPoint, arm_at_each, least_of_points};
import package::tuning::{HUGE, SWEEP_STEPS, TINY, TOUCH_SLOP};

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
struct PartArms {
    own: Vector,
    other: Vector,
}

fn arms_of(hulls: HullPair) -> PartArms {
    let leads = hulls.side > 0.0;
    return PartArms(select(hulls.large.arm, hulls.small.arm, leads), select(hulls.small.arm, hulls.large.arm, leads));
}

// `is_earlier` says whether the body has the earlier slot, and `turns` whether either can turn.
fn manifold_of_hulls(hulls: HullPair, found: Touch, delta: Vector, size: f32, is_earlier: bool, turns: bool) -> Manifold {
    let has_several = found.solid && turns && hulls.small.count > 1u && hulls.large.count > 1u;
    var touch = in_slot_order(found, is_earlier == (hulls.side > 0.0));
    if !has_several {
        touch.arms = arm_at_each(one_arm(found, size));
        touch.gaps = PerPoint(least_of_points(found.gaps));
    }
    let far = arm_at_each(hulls.large.arm) + (touch.arms + arm_at_each(hulls.side * delta));
    var manifold = manifold_of_arms(touch.normal, touch.gaps, arm_at_each(hulls.small.arm) + touch.arms, far);
    manifold.has_several = has_several;
    manifold.solid = touch.solid;
    return seen_by(manifold, hulls.side > 0.0);
}

// The multiple of `motion` after which they overlap by `depth`: 0 if they do already, and `HUGE` if they never will.
// The gap is convex along the move, so Newton's method comes to that time from below.
fn sweep_hulls(a: Hull, b: Hull, start: Vector, motion: Vector, depth: f32, size: f32) -> f32 {
    let span = length(start) + manhattan(hull_half(a) + hull_half(b));
    var time = 0.0;
    for (var taken = 0u; taken < SWEEP_STEPS; taken++) {
        let apart = separation_of_hulls(a, b, start + time * motion, size);
        let left = apart.gap + depth;
        let closing = -dot(motion, apart.normal);
        if left <= TOUCH_SLOP * size {
            break;
        }
        if closing <= TINY || left * length(motion) > closing * span {
            time = HUGE;
            break;
        }
        time += left / closing;
    }
    return time;
}
