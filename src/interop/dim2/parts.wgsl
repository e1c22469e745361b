// A shape's parts in the plane.

struct ShinglePart {
    count: u32,
    radius: f32,
    centre: vec2f,
    // With no place for its corners it is the box ±`core`, or else that segment or point.
    core: vec2f,
    place: u32,
}

fn shingle_is_chain(body: ShingleBody) -> bool {
    return (body.shape & SHINGLE_CHAIN) != 0u;
}

fn shingle_two_points(place: u32) -> vec4f {
    return bitcast<vec4f>(shingle_shapes[place]);
}

// In the frame of its points.
fn shingle_centre(body: ShingleBody) -> vec2f {
    return select(vec2f(), shingle_two_points(body.shape & SHINGLE_PLACE).zw, shingle_is_dynamic(body));
}

fn shingle_part(body: ShingleBody, index: u32) -> ShinglePart {
    if !shingle_has_parts(body) {
        let radius = select(0.0, body.half.y, shingle_is_circle(body) || shingle_is_capsule(body));
        return ShinglePart(select(4u, 2u, radius > 0.0), radius, vec2f(), body.half - radius, 0u);
    }
    let header = body.shape & SHINGLE_PLACE;
    let first = header + 2u * shingle_shapes[header].y;
    if shingle_is_chain(body) {
        let ends = shingle_two_points(first + index + 1u);
        return ShinglePart(2u, 0.0, 0.5 * (ends.xy + ends.zw), 0.5 * (ends.zw - ends.xy), 0u);
    }
    let place = first + SHINGLE_HULL_VECTORS * index;
    let head = shingle_shapes[place + 1u];
    let centre = shingle_two_points(place).xy - shingle_centre(body);
    return ShinglePart(head.z, bitcast<f32>(head.x), centre, vec2f(), place + 2u);
}

fn shingle_corner(part: ShinglePart, index: u32) -> vec2f {
    if part.place != 0u {
        let two = shingle_two_points(part.place + index / 2u);
        return part.centre + select(two.xy, two.zw, index % 2u == 1u);
    }
    let is_high = vec2(index == 1u || index == 2u, select(index == 1u, index > 1u, part.count == 4u));
    return part.centre + select(-part.core, part.core, is_high);
}

fn shingle_distance_to_part(part: ShinglePart, point: vec2f) -> f32 {
    var start = shingle_corner(part, part.count - 1u);
    var nearest = distance(point, start);
    var is_inside = part.count > 2u;
    for (var index = 0u; index < part.count; index++) {
        let end = shingle_corner(part, index);
        let edge = end - start;
        let offset = point - start;
        nearest = min(nearest, distance(offset, edge * saturate(dot(offset, edge) / max(dot(edge, edge), 1e-30))));
        is_inside = is_inside && edge.x * offset.y > edge.y * offset.x;
        start = end;
    }
    return select(nearest, -nearest, is_inside) - part.radius;
}

fn shingle_distance(body: ShingleBody, point: vec2f, within: f32) -> f32 {
    if !shingle_has_parts(body) {
        return min(shingle_distance_to_part(shingle_part(body, 0u), point), within);
    }
    let place = body.shape & SHINGLE_PLACE;
    let header = shingle_shapes[place];
    let in_frame = point + shingle_centre(body);
    var nearest = within;
    var node = 1u;
    loop {
        let around = shingle_two_points(place + node);
        let is_filled = (node << (firstLeadingBit(header.y) - firstLeadingBit(node))) - header.y < header.x;
        let is_near = is_filled && all(abs(in_frame - around.xy) <= around.zw + max(nearest, 0.0));
        if is_near && node < header.y {
            node *= 2u;
            continue;
        }
        if is_near {
            nearest = min(nearest, shingle_distance_to_part(shingle_part(body, node - header.y), point));
        }
        node = (node + 1u) >> firstTrailingBit(node + 1u);
        if node == 1u {
            break;
        }
    }
    return nearest;
}
