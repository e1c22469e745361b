// The manifold of two circles or boxes in the plane.

import package::job::uses;
import package::layout::HAS_BOXES;
import package::math::angular::upright_half;
import package::math::vector::{Vector, least};
import package::narrow_phase::boxes::clip_boxes;
import package::narrow_phase::collider::is_circle;
import package::narrow_phase::internal_edges::{across_internal_edges, is_exposed};
import package::narrow_phase::manifold::{Manifold, manifold_of_arms, seen_by};
import package::narrow_phase::outline::{Outline, separation_from};
import package::narrow_phase::pair::{ContactPair, can_turn, ranked};
import package::narrow_phase::points::{PerPoint, PointArms, PointLevers, arm_at_each};
import package::narrow_phase::rounded_box::Separation;
import package::tuning::{CORNER_SLOP, TOUCH_SLOP};

fn plain_separation_at(pair: ContactPair, outline: Outline, delta: Vector) -> Separation {
    let plain = separation_from(outline, delta, pair.size);
    let edges = pair.surface.internal_edges;
    if edges == 0u || (outline.is_octagon && is_exposed(plain.normal, edges)) {
        return plain;
    }
    var shape = outline.shape;
    shape.core = select(shape.core, upright_half(pair.own.half, pair.own.rotation) + pair.other.half, outline.is_octagon);
    return across_internal_edges(plain, shape, delta, pair.other.half, edges);
}

fn plain_manifold(pair: ContactPair, outline: Outline, delta: Vector) -> Manifold {
    let touch = plain_separation_at(pair, outline, delta);
    let bodies = ranked(pair);
    // These two point toward the small body, which the arms are from.
    let normal = select(-touch.normal, touch.normal, bodies.leads);
    let between = select(-delta, delta, bodies.leads);
    var arms = arm_at_each(-bodies.small.half.x * normal);
    var gaps = PerPoint(touch.gap);
    var solid = touch.solid;
    var has_several = false;
    if uses(HAS_BOXES) && !is_circle(bodies.small) {
        let ends = clip_boxes(bodies.small, bodies.large, between, normal);
        let least_width = select(0.0, CORNER_SLOP * pair.size, pair.surface.internal_edges == 0u);
        solid = solid && (!outline.is_octagon || ends.width >= least_width);
        has_several = solid && can_turn(pair);
        if has_several {
            let is_in_order = bodies.small.proxy.slot < bodies.large.proxy.slot;
            arms = PointArms(select(ends.high_arm, ends.low_arm, is_in_order), select(ends.low_arm, ends.high_arm, is_in_order));
            gaps = select(ends.gaps.yx, ends.gaps, is_in_order);
        } else {
            let is_level = abs(ends.gaps.x - ends.gaps.y) <= TOUCH_SLOP * pair.size;
            let deeper = select(ends.high_arm, ends.low_arm, ends.gaps.x < ends.gaps.y);
            arms = arm_at_each(select(Vector(0.0), select(deeper, 0.5 * (ends.low_arm + ends.high_arm), is_level), solid));
            gaps = select(gaps, PerPoint(least(ends.gaps)), solid & !is_level);
        }
    }
    var manifold = manifold_of_arms(normal, gaps, arms, arms + arm_at_each(between));
    manifold.own_levers = select(manifold.own_levers, PointLevers(), is_circle(bodies.small));
    manifold.other_levers = select(manifold.other_levers, PointLevers(), is_circle(bodies.large));
    manifold.has_several = has_several;
    manifold.solid = solid;
    return seen_by(manifold, bodies.leads);
}
