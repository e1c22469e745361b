fn shingle_rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    let twice = 2.0 * cross(rotation.xyz, vector);
    return vector + rotation.w * twice + cross(rotation.xyz, twice);
}

// It is kept as a place on an octahedron, whose far half is folded out over the corners of a square.
fn shingle_normal(contact: ShingleContact) -> vec3f {
    let folded = unpack2x16snorm(contact.normal);
    let z = 1.0 - abs(folded.x) - abs(folded.y);
    return normalize(vec3f(folded - select(vec2f(1.0), vec2f(-1.0), folded < vec2f()) * max(-z, 0.0), z));
}
