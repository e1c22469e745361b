// The points at which a pair touches, as one of its bodies sees them.

import package::math::angular::{AngVector, swing};
import package::math::dimension::Twist;
import package::math::vector::Vector;
import package::narrow_phase::points::{
    POINT_NUMBERS, PerPoint, PointArms, PointLevers, friction_weights, least_of_points, lever_at_each, levers_of,
    weighted_lever,
};
import package::tuning::{HUGE, TINY};

// The moment that a unit impulse along a row has on each body.
struct Levers {
    own: AngVector,
    other: AngVector,
}

struct ManifoldPoint {
    normal_levers: Levers,
    // For the body and for its partner: how far the point is from the centre, along the normal that points toward that body.
    heights: vec2f,
}

struct Manifold {
    // Points from the partner toward the body.
    normal: Vector,
    // Negative where they overlap.
    gaps: PerPoint,
    own_levers: PointLevers,
    other_levers: PointLevers,
    own_heights: PerPoint,
    other_heights: PerPoint,
    // Two flat sides, of which one can turn, have several points, in the same order for both. Otherwise all repeat the first.
    has_several: bool,
    // False where no force may act: on a covered face, or between two corners that graze.
    solid: bool,
}

fn one_point(normal: Vector, gap: f32, point: ManifoldPoint, solid: bool) -> Manifold {
    let levers = point.normal_levers;
    return Manifold(
        normal, PerPoint(gap), lever_at_each(levers.own), lever_at_each(levers.other), PerPoint(point.heights.x),
        PerPoint(point.heights.y), false, solid,
    );
}

// `near` has the arms from the body, and `far` those from its partner.
fn manifold_of_arms(normal: Vector, gaps: PerPoint, near: PointArms, far: PointArms) -> Manifold {
    return Manifold(normal, gaps, levers_of(near, normal), levers_of(far, -normal), normal * near, -(normal * far), true, true);
}

// As it is, or else as the partner sees it.
fn seen_by(manifold: Manifold, is_own: bool) -> Manifold {
    if is_own {
        return manifold;
    }
    return Manifold(
        -manifold.normal, manifold.gaps, manifold.other_levers, manifold.own_levers, manifold.other_heights,
        manifold.own_heights, manifold.has_several, manifold.solid,
    );
}

// The values of the points that a manifold has, and `otherwise` in the rest.
fn at_points(manifold: Manifold, values: PerPoint, otherwise: PerPoint) -> PerPoint {
    return select(select(otherwise, values, POINT_NUMBERS == PerPoint()), values, manifold.has_several);
}

// 1 for the first point that has the least of these, and 0 for the rest.
fn first_least(values: PerPoint) -> PerPoint {
    let numbers = select(PerPoint(HUGE), POINT_NUMBERS, values == PerPoint(least_of_points(values)));
    return PerPoint(POINT_NUMBERS == PerPoint(least_of_points(numbers)));
}

fn first_point(manifold: Manifold) -> ManifoldPoint {
    return ManifoldPoint(Levers(manifold.own_levers[0], manifold.other_levers[0]), vec2f(manifold.own_heights.x, manifold.other_heights.x));
}

// A point among its own, by weights that add up to 1.
fn point_between(manifold: Manifold, weights: PerPoint) -> ManifoldPoint {
    if !manifold.has_several {
        return first_point(manifold);
    }
    let levers = Levers(weighted_lever(manifold.own_levers, weights), weighted_lever(manifold.other_levers, weights));
    return ManifoldPoint(levers, vec2f(dot(manifold.own_heights, weights), dot(manifold.other_heights, weights)));
}

// From the body's centre to the point.
fn arm_of(point: ManifoldPoint, normal: Vector) -> Vector {
    return normal * point.heights.x - swing(point.normal_levers.own, normal);
}

// The point divides the line between the centres as the radii do, which keeps angular momentum.
// It is not solid where the centres all but coincide.
fn manifold_of_circles(own_radius: f32, other_radius: f32, delta: Vector) -> Manifold {
    let radii = own_radius + other_radius;
    let apart = length(delta);
    let gap = apart - radii;
    let inward = -(min(gap, 0.0) / radii + 1.0);
    return one_point(delta / max(apart, TINY), gap, ManifoldPoint(Levers(), vec2f(own_radius, other_radius) * inward), apart > TINY);
}

fn least_gap(manifold: Manifold) -> f32 {
    return least_of_points(manifold.gaps);
}

// Where friction acts.
fn middle_of(manifold: Manifold, size: f32) -> ManifoldPoint {
    return point_between(manifold, friction_weights(manifold.gaps, size));
}

// The part of how fast each point's gap opens that is from the spins.
fn swirl_of(manifold: Manifold, own: Twist, other: Twist) -> PerPoint {
    return own.angular * manifold.own_levers + other.angular * manifold.other_levers;
}

// How fast each point's gap opens.
fn parting(manifold: Manifold, own: Twist, other: Twist) -> PerPoint {
    return dot(own.linear - other.linear, manifold.normal) + swirl_of(manifold, own, other);
}
