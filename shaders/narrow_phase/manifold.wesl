// The points at which a pair touches, as one of its bodies sees them.

import package::math::dimension::{AngVector, Twist, Vector};
import package::math::vector::perp;
import package::tuning::TINY;

// The moment that a unit impulse along a row has on each body.
struct Levers {
    own: AngVector,
    other: AngVector,
}

struct ManifoldPoint {
    // Negative where they overlap.
    gap: f32,
    normal_levers: Levers,
    // Along the normal turned anticlockwise.
    friction_levers: Levers,
}

struct Manifold {
    // Points from the partner toward the body.
    normal: Vector,
    first: ManifoldPoint,
    // Two boxes of which one can turn have two points, in the same order for both. Otherwise this repeats the first.
    second: ManifoldPoint,
    has_second: bool,
    // False where no force may act: on a covered face, or between two corners that graze.
    solid: bool,
}

fn one_point(normal: Vector, point: ManifoldPoint, solid: bool) -> Manifold {
    return Manifold(normal, point, point, false, solid);
}

// How fast the body moves along a row, against its partner.
fn row_speed(levers: Levers, direction: Vector, own: Twist, other: Twist) -> f32 {
    return dot(own.linear - other.linear, direction) + (own.angular * levers.own + other.angular * levers.other);
}

fn levers_between(a: Levers, b: Levers) -> Levers {
    return Levers((a.own + b.own) * 0.5, (a.other + b.other) * 0.5);
}

fn halfway(a: ManifoldPoint, b: ManifoldPoint) -> ManifoldPoint {
    return ManifoldPoint(
        (a.gap + b.gap) * 0.5, levers_between(a.normal_levers, b.normal_levers), levers_between(a.friction_levers, b.friction_levers),
    );
}

// From the body's centre to the point.
fn arm_of(point: ManifoldPoint, normal: Vector) -> Vector {
    return normal * point.friction_levers.own - perp(normal) * point.normal_levers.own;
}

// The point divides the line between the centres as the radii do, which keeps angular momentum.
// It is not solid where the centres all but coincide.
fn manifold_of_circles(own_radius: f32, other_radius: f32, delta: Vector) -> Manifold {
    let radii = own_radius + other_radius;
    let apart = length(delta);
    let gap = apart - radii;
    let inward = -(min(gap, 0.0) / radii + 1.0);
    let point = ManifoldPoint(gap, Levers(0.0, 0.0), Levers(own_radius * inward, other_radius * inward));
    return one_point(delta / max(apart, TINY), point, apart > TINY);
}

fn least_gap(manifold: Manifold) -> f32 {
    return min(manifold.first.gap, manifold.second.gap);
}

// Where friction acts.
fn middle_of(manifold: Manifold) -> ManifoldPoint {
    if manifold.has_second {
        return halfway(manifold.first, manifold.second);
    }
    return manifold.first;
}

// How fast a point's gap opens.
fn parting(manifold: Manifold, point: ManifoldPoint, own: Twist, other: Twist) -> f32 {
    return row_speed(point.normal_levers, manifold.normal, own, other);
}
