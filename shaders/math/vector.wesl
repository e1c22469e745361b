// Vectors and rotations in the plane. A rotation is its cosine and sine.

fn least(v: vec2f) -> f32 {
    return min(v.x, v.y);
}

fn greatest(v: vec2f) -> f32 {
    return max(v.x, v.y);
}

fn perp(v: vec2f) -> vec2f {
    return vec2f(-v.y, v.x);
}

fn perp_dot(a: vec2f, b: vec2f) -> f32 {
    return a.x * b.y - a.y * b.x;
}

fn rotate(rotation: vec2f, v: vec2f) -> vec2f {
    return v.x * rotation + v.y * perp(rotation);
}

fn unrotate(rotation: vec2f, v: vec2f) -> vec2f {
    return vec2f(dot(rotation, v), perp_dot(rotation, v));
}

// The half extents of the upright box around a turned one.
fn turned_extent(half: vec2f, rotation: vec2f) -> vec2f {
    return half.x * abs(rotation) + half.y * abs(rotation.yx);
}
