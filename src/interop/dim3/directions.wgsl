fn shingle_rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    let twice = 2.0 * cross(rotation.xyz, vector);
    return vector + rotation.w * twice + cross(rotation.xyz, twice);
}

fn shingle_compose(second: vec4f, first: vec4f) -> vec4f {
    let axis = second.w * first.xyz + first.w * second.xyz + cross(second.xyz, first.xyz);
    return vec4f(axis, second.w * first.w - dot(second.xyz, first.xyz));
}

fn shingle_rotation_at(motion: ShingleMotion, alpha: f32) -> vec4f {
    let back = vec4f(-motion.turn_x, -motion.turn_y, -motion.turn_z, motion.turn_w);
    let part_way = mix(select(back, -back, back.w < 0.0), vec4f(0.0, 0.0, 0.0, 1.0), alpha);
    return shingle_compose(normalize(part_way), motion.rotation);
}

// It is kept as a place on an octahedron, whose far half is folded out over the corners of a square.
fn shingle_normal(contact: ShingleContact) -> vec3f {
    let folded = unpack2x16snorm(contact.normal);
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(vec3f(folded - select(vec2f(1.0), vec2f(-1.0), folded < vec2f()) * max(-z, 0.0), z));
}
