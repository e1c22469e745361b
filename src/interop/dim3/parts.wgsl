// A shape's parts in space.

struct ShinglePart {
    centre: vec3f,
    rotation: vec4f,
    core: vec3f,
    radius: f32,
}

fn shingle_is_mesh(body: ShingleBody) -> bool {
    return (body.shape & SHINGLE_CHAIN) != 0u;
}

fn shingle_floats(body: ShingleBody, offset: u32) -> vec4f {
    return bitcast<vec4f>(shingle_shapes[(body.shape & SHINGLE_PLACE) + offset]);
}

fn shingle_first_part(body: ShingleBody) -> u32 {
    return SHINGLE_TREE_START + 2u * shingle_shapes[body.shape & SHINGLE_PLACE].y;
}

fn shingle_part_count(body: ShingleBody) -> u32 {
    if shingle_has_parts(body) {
        return shingle_shapes[body.shape & SHINGLE_PLACE].x;
    }
    return 1u;
}

fn shingle_part(body: ShingleBody, index: u32) -> ShinglePart {
    if !shingle_has_parts(body) {
        let radius = select(0.0, body.half.y, shingle_is_sphere(body) || shingle_is_capsule(body));
        return ShinglePart(vec3f(), vec4f(0.0, 0.0, 0.0, 1.0), body.half - radius, radius);
    }
    let offset = shingle_first_part(body) + SHINGLE_HULL_VECTORS * index;
    let centre = shingle_floats(body, offset).xyz - select(vec3f(), shingle_floats(body, 1u).xyz, shingle_is_dynamic(body));
    let extents = shingle_floats(body, offset + 1u);
    return ShinglePart(centre, shingle_floats(body, offset + 2u), extents.xyz, extents.w);
}

fn shingle_triangle(body: ShingleBody, index: u32) -> mat3x3f {
    let places = shingle_shapes[(body.shape & SHINGLE_PLACE) + shingle_first_part(body) + 2u * index];
    return mat3x3f(shingle_floats(body, places.x).xyz, shingle_floats(body, places.y).xyz, shingle_floats(body, places.z).xyz);
}
