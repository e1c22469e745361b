// Velocities and masses, over the types of either dimension. The solver is written over these.

import package::frame::TWIST_VECTORS;
import package::math::angular::{AngVector, InvInertia, inner};
import package::math::vector::{Vector, greatest};
import package::tuning::{SPEED_BOUND, TINY};
@if(dim3) import package::math::angular::spin_words;

const TAU = 6.2831855;

fn clamped(value: f32, limit: f32) -> f32 {
    return min(max(value, -limit), limit);
}

// A length that does not overflow.
fn magnitude(vector: Vector) -> f32 {
    let scale = max(greatest(abs(vector)), TINY * TINY);
    return scale * length(vector / scale);
}

// A turn by many radians is the same as one by less than half a circle. The series is our own, since a GPU's sine may be
// off by 2⁻¹¹.
fn cosine_and_sine_of_half(turn: f32) -> vec2f {
    let whole = select(TAU * round(turn / TAU), 0.0, abs(turn) < 3.0);
    let x = 0.5 * clamped(turn - whole, 4.0);
    var series = 1.0 - x * x * (1.0 / vec2f(90.0, 110.0));
    series = 1.0 - x * x * (1.0 / vec2f(56.0, 72.0)) * series;
    series = 1.0 - x * x * (1.0 / vec2f(30.0, 42.0)) * series;
    series = 1.0 - x * x * (1.0 / vec2f(12.0, 20.0)) * series;
    series = 1.0 - x * x * (1.0 / vec2f(2.0, 6.0)) * series;
    return vec2f(series.x, x * series.y);
}

// A velocity, an impulse or a small move.
struct Twist {
    linear: Vector,
    angular: AngVector,
}

// A twist in vectors of four words, with a word of the caller's at the end of the first.
alias PackedTwist = array<vec4u, TWIST_VECTORS>;

fn pack_twist(twist: Twist, word: u32) -> PackedTwist {
    @if(dim2) return PackedTwist(vec4u(bitcast<vec3u>(vec3f(twist.linear, twist.angular)), word));
    @if(dim3) return PackedTwist(vec4u(bitcast<vec3u>(twist.linear), word), bitcast<vec4u>(spin_words(twist.angular)));
}

fn unpack_twist(stored: PackedTwist) -> Twist {
    @if(dim2) return Twist(bitcast<Vector>(stored[0].xy), bitcast<f32>(stored[0].z));
    @if(dim3) return Twist(bitcast<Vector>(stored[0].xyz), bitcast<Vector>(stored[1].xyz));
}

fn plus(a: Twist, b: Twist) -> Twist {
    return Twist(a.linear + b.linear, a.angular + b.angular);
}

fn times(twist: Twist, factor: f32) -> Twist {
    return Twist(twist.linear * factor, twist.angular * factor);
}

fn power(a: Twist, b: Twist) -> f32 {
    return dot(a.linear, b.linear) + inner(a.angular, b.angular);
}

// Within the bound that keeps every product finite.
fn bounded(vector: Vector) -> Vector {
    return clamp(vector, Vector(-SPEED_BOUND), Vector(SPEED_BOUND));
}

fn bounded_twist(twist: Twist) -> Twist {
    return Twist(bounded(twist.linear), clamp(twist.angular, AngVector(-SPEED_BOUND), AngVector(SPEED_BOUND)));
}

// A body's inverse mass matrix, or that of the share of it that one row gets.
struct InvMass {
    linear: f32,
    unit_inertia: InvInertia,
}

// The change of velocity that an impulse makes.
fn response(mass: InvMass, impulse: Twist) -> Twist {
    return Twist(impulse.linear * mass.linear, mass.unit_inertia * (impulse.angular * mass.linear));
}

// J M⁻¹ Jᵀ for a unit direction with this lever.
fn compliance(mass: InvMass, lever: AngVector) -> f32 {
    return mass.linear * (inner(mass.unit_inertia * lever, lever) + 1.0);
}
