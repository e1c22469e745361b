// A contact's four points, handled at once.

import package::math::angular::AngVector;
import package::math::vector::Vector;
import package::tuning::CONTACT_TOLERANCE;

// For each: a number, the moment of a unit impulse along the normal, and an arm.
alias PerPoint = vec4f;
alias PointLevers = mat4x3f;
alias PointArms = mat4x3f;

const POINT_NUMBERS = PerPoint(0.0, 1.0, 2.0, 3.0);

fn least_of_points(values: PerPoint) -> f32 {
    return min(min(values.x, values.y), min(values.z, values.w));
}

fn sum_of_points(values: PerPoint) -> f32 {
    return values.x + (values.y + values.z + values.w);
}

// All but the first.
fn other_points(values: PerPoint) -> vec3f {
    return values.yzw;
}

fn lever_at_each(lever: AngVector) -> PointLevers {
    return PointLevers(lever, lever, lever, lever);
}

fn arm_at_each(arm: Vector) -> PointArms {
    return PointArms(arm, arm, arm, arm);
}

fn levers_of(arms: PointArms, normal: Vector) -> PointLevers {
    return PointLevers(cross(arms[0], normal), cross(arms[1], normal), cross(arms[2], normal), cross(arms[3], normal));
}

fn weighted_lever(levers: PointLevers, weights: PerPoint) -> AngVector {
    return levers * weights;
}

// How much each counts in where friction acts. A raised point counts for less.
fn friction_weights(gaps: PerPoint, size: f32) -> PerPoint {
    let weights = max((least_of_points(gaps) - gaps) / (size * CONTACT_TOLERANCE) + 1.0, PerPoint());
    return weights / sum_of_points(weights);
}

// The mean distance of the points from their middle.
fn spread_of(levers: PointLevers, weights: PerPoint) -> f32 {
    let apart = levers - lever_at_each(levers * weights);
    return dot(PerPoint(length(apart[0]), length(apart[1]), length(apart[2]), length(apart[3])), weights);
}
