// Reductions and products of vectors in space.

import package::tuning::TINY;

alias Vector = vec3f;
alias IVector = vec3i;
alias UVector = vec3u;

const X_AXIS = Vector(1.0, 0.0, 0.0);
const Z_AXIS = Vector(0.0, 0.0, 1.0);

// A product with this picks a component or a column, with no index that would put its operand in memory.
fn unit_axis(number: u32) -> Vector {
    return Vector(UVector(number) == UVector(0u, 1u, 2u));
}

fn least(v: Vector) -> f32 {
    return min(min(v.x, v.y), v.z);
}

fn greatest(v: Vector) -> f32 {
    return max(max(v.x, v.y), v.z);
}

// The axis of its greatest number, and of equal ones the last.
fn greatest_axis(v: Vector) -> Vector {
    return select(select(X_AXIS, Vector(0.0, 1.0, 0.0), v.y >= v.x), Z_AXIS, v.z >= max(v.x, v.y));
}

// The place of that number, and of equal ones the first.
fn place_of_greatest(v: Vector) -> u32 {
    return select(select(2u, 1u, v.y >= v.z), 0u, v.x >= max(v.y, v.z));
}

fn manhattan(v: Vector) -> f32 {
    return abs(v.x) + abs(v.y) + abs(v.z);
}

// A zero takes another axis's sign, so that the two sides of a pair get opposite answers.
fn signs(delta: Vector) -> Vector {
    let fallback = select(select(delta.z, delta.y, delta.y != 0.0), delta.x, delta.x != 0.0);
    return select(Vector(-1.0), Vector(1.0), select(delta, Vector(fallback), delta == Vector()) >= Vector());
}

fn unit_or(v: Vector, otherwise: Vector) -> Vector {
    return select(otherwise, v * (1.0 / max(length(v), TINY * TINY)), length(v) > 0.0);
}

fn vector_in(words: vec4f) -> Vector {
    return words.xyz;
}

fn vector_words(v: Vector) -> vec4f {
    return vec4f(v, 0.0);
}
