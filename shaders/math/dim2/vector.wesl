// Reductions and products of vectors in the plane.

alias Vector = vec2f;
alias IVector = vec2i;
alias UVector = vec2u;

const X_AXIS = Vector(1.0, 0.0);

fn least(v: Vector) -> f32 {
    return min(v.x, v.y);
}

fn greatest(v: Vector) -> f32 {
    return max(v.x, v.y);
}

// The axis of its greatest number, and of equal ones the last.
fn greatest_axis(v: Vector) -> Vector {
    return select(Vector(0.0, 1.0), X_AXIS, v.x > v.y);
}

fn manhattan(v: Vector) -> f32 {
    return abs(v.x) + abs(v.y);
}

fn perp(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

fn perp_dot(a: Vector, b: Vector) -> f32 {
    return a.x * b.y - a.y * b.x;
}

// A zero takes the other axis's sign, so that the two sides of a pair get opposite answers.
fn signs(delta: vec2f) -> vec2f {
    return select(vec2f(-1.0), vec2f(1.0), (delta > vec2f()) | ((delta == vec2f()) & (delta.yx >= vec2f())));
}

fn vector_in(words: vec4f) -> Vector {
    return words.xy;
}

fn vector_words(v: Vector) -> vec4f {
    return vec4f(v, 0.0, 0.0);
}
