// Turning in the plane.

import package::math::dimension::{clamped, cosine_and_sine_of_half};
import package::math::vector::{Vector, perp, perp_dot, vector_words};

// An angular velocity, a torque or a small turn.
alias AngVector = f32;

// A body's mass over its inertia.
alias InvInertia = f32;

// A cosine and a sine.
alias Rotation = vec2f;

// How a body has turned since its step began.
alias Turn = f32;

const UNTURNED = Rotation(1.0, 0.0);
const NO_TURN = 0.0;

fn inner(a: AngVector, b: AngVector) -> f32 {
    return a * b;
}

fn spin_size(spin: AngVector) -> f32 {
    return abs(spin);
}

// Shortened to a size, if it is longer.
fn spin_within(spin: AngVector, limit: f32) -> AngVector {
    return clamped(spin, limit);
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

// A rotation, as it is from within another.
fn relative_rotation(base: Rotation, rotation: Rotation) -> Rotation {
    return unrotate(base, rotation);
}

// A rotation after a further turn.
fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    let half = cosine_and_sine_of_half(turn);
    return rotate(rotation, rotate(half, half));
}

// A rotation is a vector here, and a step's turn is an angle like any other.
fn after_turn(rotation: Rotation, turn: Turn) -> Rotation {
    return turned(rotation, turn);
}

fn swung(arm: Vector, turn: AngVector) -> Vector {
    return turned(arm, turn);
}

fn carried(arm: Vector, turn: Turn) -> Vector {
    return turned(arm, turn);
}

fn further(turn: Turn, more: AngVector) -> Turn {
    return turn + more;
}

// Its length bounds how far the turn takes a point at a distance of 1.
fn turn_vector(turn: Turn) -> AngVector {
    return turn;
}

// What undoing a small rotation adds to a vector, without the rounding of the vector itself.
fn shift_of_unrotating(rotation: Rotation, vector: Vector) -> Vector {
    return unrotate(rotation - UNTURNED, vector);
}

// Half the extent, along a unit axis, of a turned box.
fn extent_along(half: Vector, rotation: Rotation, axis: Vector) -> f32 {
    return dot(abs(unrotate(rotation, axis)), half);
}

// The half extents of the upright box around a turned one.
fn upright_half(half: Vector, rotation: Rotation) -> Vector {
    return half.x * abs(rotation) + half.y * abs(rotation.yx);
}

// A conveyor runs clockwise.
fn belt_spin(rotation: Rotation, surface_speed: f32) -> AngVector {
    return -surface_speed;
}

fn rotation_in(words: vec4f) -> Rotation {
    return words.xy;
}

fn rotation_words(rotation: Rotation) -> vec4f {
    return vector_words(rotation);
}

fn spin_words(spin: AngVector) -> vec4f {
    return vec4f(spin, 0.0, 0.0, 0.0);
}
