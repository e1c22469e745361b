// A contact's two points, handled at once.

import package::math::angular::{AngVector, moment};
import package::math::vector::{Vector, least};

// For each: a number, the moment of a unit impulse along the normal, and an arm.
alias PerPoint = vec2f;
alias PointLevers = vec2f;
alias PointArms = mat2x2f;

const POINT_NUMBERS = PerPoint(0.0, 1.0);

fn least_of_points(values: PerPoint) -> f32 {
    return least(values);
}

fn sum_of_points(values: PerPoint) -> f32 {
    return values.x + values.y;
}

// All but the first.
fn other_points(values: PerPoint) -> f32 {
    return values.y;
}

fn lever_at_each(lever: AngVector) -> PointLevers {
    return PointLevers(lever);
}

fn arm_at_each(arm: Vector) -> PointArms {
    return PointArms(arm, arm);
}

fn levers_of(arms: PointArms, normal: Vector) -> PointLevers {
    return PointLevers(moment(arms[0], normal), moment(arms[1], normal));
}

fn weighted_lever(levers: PointLevers, weights: PerPoint) -> AngVector {
    return dot(levers, weights);
}

// How much each counts in where friction acts.
fn friction_weights(gaps: PerPoint, size: f32) -> PerPoint {
    return PerPoint(0.5);
}
