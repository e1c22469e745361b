// Reductions and products of vectors in the plane.

fn least(v: vec2f) -> f32 {
    return min(v.x, v.y);
}

fn greatest(v: vec2f) -> f32 {
    return max(v.x, v.y);
}

fn manhattan(v: vec2f) -> f32 {
    return abs(v.x) + abs(v.y);
}

fn perp(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn clamped(value: f32, limit: f32) -> f32 {
    return min(max(value, -limit), limit);
}
