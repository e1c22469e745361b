// The types and products that differ between dimensions. The solver is written over these.

import package::math::vector::{clamped, perp, perp_dot};
import package::tuning::SPEED_BOUND;

alias Vector = vec2f;
// An angular velocity, a torque or a small turn.
alias AngVector = f32;
// A body's mass over its inertia.
alias InvInertia = f32;
// A cosine and a sine.
alias Rotation = vec2f;

const UNTURNED = Rotation(1.0, 0.0);
const TAU = 6.2831855;

// A velocity, an impulse or a small move.
struct Twist {
    linear: Vector,
    angular: AngVector,
}

fn plus(a: Twist, b: Twist) -> Twist {
    return Twist(a.linear + b.linear, a.angular + b.angular);
}

fn times(twist: Twist, factor: f32) -> Twist {
    return Twist(twist.linear * factor, twist.angular * factor);
}

fn power(a: Twist, b: Twist) -> f32 {
    return dot(a.linear, b.linear) + a.angular * b.angular;
}

// Within the bound that keeps every product finite.
fn bounded(vector: Vector) -> Vector {
    return clamp(vector, Vector(-SPEED_BOUND), Vector(SPEED_BOUND));
}

fn bounded_twist(twist: Twist) -> Twist {
    return Twist(bounded(twist.linear), clamped(twist.angular, SPEED_BOUND));
}

// A body's inverse mass matrix, or that of the share of it that one row gets.
struct InvMass {
    linear: f32,
    unit_inertia: InvInertia,
}

// The change of velocity that an impulse makes.
fn response(mass: InvMass, impulse: Twist) -> Twist {
    return Twist(impulse.linear * mass.linear, impulse.angular * mass.linear * mass.unit_inertia);
}

// J M⁻¹ Jᵀ for a unit direction with this lever.
fn compliance(mass: InvMass, lever: AngVector) -> f32 {
    return mass.linear * (lever * mass.unit_inertia * lever + 1.0);
}

// The moment of a vector at the end of an arm.
fn moment(arm: Vector, vector: Vector) -> AngVector {
    return perp_dot(arm, vector);
}

// The velocity of the end of an arm that spins.
fn swing(omega: AngVector, arm: Vector) -> Vector {
    return omega * perp(arm);
}

fn rotate(rotation: Rotation, vector: Vector) -> Vector {
    return vector.x * rotation + vector.y * perp(rotation);
}

fn unrotate(rotation: Rotation, vector: Vector) -> Vector {
    return Vector(dot(rotation, vector), perp_dot(rotation, vector));
}

// A rotation after a further turn. The series is our own, since a GPU's sine may be off by 2⁻¹¹.
fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    let whole = select(TAU * round(turn / TAU), 0.0, abs(turn) < 3.0);
    let x = 0.5 * clamped(turn - whole, 4.0);
    var series = 1.0 - x * x * (1.0 / vec2f(90.0, 110.0));
    series = 1.0 - x * x * (1.0 / vec2f(56.0, 72.0)) * series;
    series = 1.0 - x * x * (1.0 / vec2f(30.0, 42.0)) * series;
    series = 1.0 - x * x * (1.0 / vec2f(12.0, 20.0)) * series;
    series = 1.0 - x * x * (1.0 / vec2f(2.0, 6.0)) * series;
    let half = Rotation(series.x, x * series.y);
    return rotate(rotation, rotate(half, half));
}

// Half the extent, along a unit axis, of a turned box.
fn extent_along(half: Vector, rotation: Rotation, axis: Vector) -> f32 {
    return dot(abs(unrotate(rotation, axis)), half);
}

// The half extents of the upright box around a turned one.
fn upright_half(half: Vector, rotation: Rotation) -> Vector {
    return half.x * abs(rotation) + half.y * abs(rotation.yx);
}
