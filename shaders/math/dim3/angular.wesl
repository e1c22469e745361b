// Turning in space.

import package::math::dimension::{cosine_and_sine_of_half, magnitude};
import package::math::vector::{Vector, Z_AXIS, vector_words};
import package::tuning::TINY;

// An angular velocity, a torque or a small turn.
alias AngVector = vec3f;

// A body's mass times its inverse inertia, along the world's axes.
alias InvInertia = mat3x3f;

// A unit quaternion.
alias Rotation = vec4f;

// How a body has turned since its step began.
alias Turn = vec4f;

const UNTURNED = Rotation(0.0, 0.0, 0.0, 1.0);
const NO_TURN = UNTURNED;

fn inner(a: AngVector, b: AngVector) -> f32 {
    return dot(a, b);
}

fn spin_size(spin: AngVector) -> f32 {
    return magnitude(spin);
}

// Shortened to a size, if it is longer.
fn spin_within(spin: AngVector, limit: f32) -> AngVector {
    let size = magnitude(spin);
    return select(spin, spin * (limit / max(size, TINY * TINY)), size > limit);
}

// The moment of a vector at the end of an arm.
fn moment(arm: Vector, vector: Vector) -> AngVector {
    return cross(arm, vector);
}

// The velocity of the end of an arm that spins.
fn swing(omega: AngVector, arm: Vector) -> Vector {
    return cross(omega, arm);
}

fn conjugate(rotation: Rotation) -> Rotation {
    return Rotation(-rotation.xyz, rotation.w);
}

// `second` after `first`.
fn composed(second: Rotation, first: Rotation) -> Rotation {
    let axis = first.xyz * second.w + second.xyz * first.w + cross(second.xyz, first.xyz);
    return Rotation(axis, second.w * first.w - dot(second.xyz, first.xyz));
}

// What undoing a small rotation adds to a vector, without the rounding of the vector itself.
fn shift_of_unrotating(rotation: Rotation, vector: Vector) -> Vector {
    let twice = 2.0 * cross(vector, rotation.xyz);
    return rotation.w * twice + cross(twice, rotation.xyz);
}

fn rotate(rotation: Rotation, vector: Vector) -> Vector {
    let twice = 2.0 * cross(rotation.xyz, vector);
    return vector + (rotation.w * twice + cross(rotation.xyz, twice));
}

fn unrotate(rotation: Rotation, vector: Vector) -> Vector {
    return vector + shift_of_unrotating(rotation, vector);
}

// A rotation, as it is from within another.
fn relative_rotation(base: Rotation, rotation: Rotation) -> Rotation {
    return composed(conjugate(base), rotation);
}

// A rotation after a further turn.
fn turned(rotation: Rotation, turn: AngVector) -> Rotation {
    let angle = length(turn);
    let half = cosine_and_sine_of_half(angle);
    return composed(Rotation(turn * (half.y / max(angle, TINY)), half.x), rotation);
}

// A rotation after a step's turn.
fn after_turn(rotation: Rotation, turn: Turn) -> Rotation {
    return composed(turn, rotation);
}

// An arm after a small turn.
fn swung(arm: Vector, turn: AngVector) -> Vector {
    return rotate(turned(UNTURNED, turn), arm);
}

// An arm after a step's turn.
fn carried(arm: Vector, turn: Turn) -> Vector {
    return rotate(turn, arm);
}

fn further(turn: Turn, more: AngVector) -> Turn {
    return turned(turn, more);
}

// Its length bounds how far the turn takes a point at a distance of 1.
fn turn_vector(turn: Turn) -> AngVector {
    return turn.xyz * select(2.0, -2.0, turn.w < 0.0);
}

// Its columns are the axes that the rotation takes the world's to.
fn axes_of(rotation: Rotation) -> mat3x3f {
    let twice = 2.0 * rotation.xyz;
    let squares = rotation.xyz * twice;
    let products = rotation.yzx * twice.zxy;
    let skew = rotation.w * twice;
    return mat3x3f(
        Vector(1.0 - (squares.y + squares.z), products.z + skew.z, products.y - skew.y),
        Vector(products.z - skew.z, 1.0 - (squares.x + squares.z), products.x + skew.x),
        Vector(products.y + skew.y, products.x - skew.x, 1.0 - (squares.x + squares.y)),
    );
}

// The half extents of the upright box around a turned one.
fn upright_half(half: Vector, rotation: Rotation) -> Vector {
    let axes = axes_of(rotation);
    return half.x * abs(axes[0]) + half.y * abs(axes[1]) + half.z * abs(axes[2]);
}

// The matrix with this diagonal, and these entries yz, zx and xy.
fn symmetric(on: Vector, off: Vector) -> mat3x3f {
    return mat3x3f(Vector(on.x, off.z, off.y), Vector(off.z, on.y, off.x), Vector(off.y, off.x, on.z));
}

// An inverse inertia along the world's axes, from that along a body's own.
fn turned_inertia(own: InvInertia, rotation: Rotation) -> InvInertia {
    let axes = axes_of(rotation);
    return axes * own * transpose(axes);
}

// A conveyor runs clockwise about its own z axis, so that its top runs along its x axis.
fn belt_spin(rotation: Rotation, surface_speed: f32) -> AngVector {
    return rotate(rotation, -surface_speed * Z_AXIS);
}

fn rotation_in(words: vec4f) -> Rotation {
    return words;
}

fn rotation_words(rotation: Rotation) -> vec4f {
    return rotation;
}

fn spin_words(spin: AngVector) -> vec4f {
    return vector_words(spin);
}
