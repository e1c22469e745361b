// Draws links, bodies, sensors and contacts as one quad each, with edges smoothed by their distance in pixels.

// Half the width in pixels under which a shape would flicker or vanish.
const THINNEST = 0.6;
// The marks of a body that turns are those of Shingle's pictures: a spoke on a disc, and a rim on the rest.
// This is how far they darken it, and its widths in pixels between which they fade in.
const MARK_DARKNESS = 0.6;
const MARKED_FROM = vec2f(2.5, 4.0);
// A spoke's length and width, in radii.
const SPOKE = vec2f(0.95, 0.25);
// A rim's width, as a share of the shape's thickness, and the most points that it takes.
const RIM = 0.08;
const WIDEST_RIM = 1.5;
// The sine of the largest angle at which a part is taken to touch with a face, and not a corner.
const FLAT = 0.03;
// Half a chain's width, in points.
const CHAIN = 1.0;

// A box with rounded corners, in pixels, which is a disc or a stroke at the extremes.
struct Shape {
    @builtin(position) place: vec4f,
    @location(0) @interpolate(flat) centre: vec2f,
    @location(1) @interpolate(flat) axis: vec2f,
    // Half extents without the rounding, and the rounding's radius.
    @location(2) @interpolate(flat) core: vec2f,
    @location(3) @interpolate(flat) radius: f32,
    @location(4) @interpolate(flat) colour: vec4f,
    // The opacity of an outline, if greater than the colour's.
    @location(5) @interpolate(flat) frame: f32,
    // How far its mark darkens it.
    @location(6) @interpolate(flat) mark: f32,
    // For a body of parts, its slot plus 1. It is then drawn from those, and grown by the radius.
    @location(7) @interpolate(flat) parts: u32,
}

fn to_pixels(position: vec2f) -> vec2f {
    return view.anchor + (position - view.lens.centre) * vec2f(view.scale, -view.scale);
}

fn position_of(slot: u32) -> vec2f {
    return motions[slot].previous + view.alpha * (motions[slot].position - motions[slot].previous);
}

fn perp(vector: vec2f) -> vec2f {
    return vec2f(-vector.y, vector.x);
}

// A body's own x axis. It is turned back from the last step's, since a large angle has few digits left.
fn axis_of(slot: u32) -> vec2f {
    let rotation = motions[slot].rotation;
    let back = (view.alpha - 1.0) * (motions[slot].angle - motions[slot].previous_angle);
    // A GPU's sine may be coarse enough to tilt a long wall that is still.
    return select(cos(back) * rotation + sin(back) * perp(rotation), rotation, back == 0.0);
}

// Where a point of a body's own frame is.
fn point_of(slot: u32, point: vec2f) -> vec2f {
    return position_of(slot) + point.x * axis_of(slot) + point.y * perp(axis_of(slot));
}

// Its perimeter.
fn surface_of(body: ShingleBody) -> f32 {
    return select(4.0 * (body.half.x + body.half.y), 6.2831853 * body.half.x, shingle_is_circle(body));
}

// A body that can turn is marked, and so is one that is driven round.
fn mark_of(slot: u32, body: ShingleBody) -> f32 {
    let turns = select(motions[slot].omega != 0.0, view.rotation != 0u, shingle_is_dynamic(body));
    let across = 2.0 * body.size * view.scale;
    return f32(turns && !shingle_is_chain(body)) * MARK_DARKNESS * smoothstep(MARKED_FROM.x, MARKED_FROM.y, across);
}

fn outline(vertex: u32, slot: u32, body: ShingleBody, colour: vec4f, frame: f32, mark: f32) -> Shape {
    let centre = to_pixels(position_of(slot));
    let half = max(body.half * view.scale, vec2f(THINNEST));
    let axis = axis_of(slot) * vec2f(1.0, -1.0);
    let growth = select(max(THINNEST - body.size * view.scale, 0.0), CHAIN * view.point, shingle_is_chain(body));
    let margin = half + 0.5 + select(0.0, growth, shingle_has_parts(body));
    let reach = select(margin.x * abs(axis) + margin.y * abs(axis.yx), margin, shingle_is_circle(body));
    // The quad is upright and cut to the window, so that a wall far larger than it keeps its precision.
    let pixel = clamp(centre + corner_of(vertex) * reach, vec2f(), view.resolution);
    if shingle_has_parts(body) {
        return Shape(to_clip(pixel), centre, axis, vec2f(body.size * view.scale), growth, colour, frame, mark, slot + 1u);
    }
    let is_round = shingle_is_circle(body) || shingle_is_capsule(body);
    let radius = select(0.0, half.y, is_round);
    // Boxes grow by half a pixel, so that no seam shows between two that abut.
    let core = half - radius + 0.5 * f32(shingle_is_static(body) && !is_round);
    return Shape(to_clip(pixel), centre, axis, core, radius, colour, frame, mark, 0u);
}

@vertex
fn solid(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Shape {
    let body = bodies[slot];
    if !shingle_is_alive(body) || shingle_is_sensor(body) {
        return Shape();
    }
    return outline(vertex, slot, body, vec4f(colour_of(slot, body), 1.0), 0.0, mark_of(slot, body));
}

@vertex
fn sensor(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Shape {
    let body = bodies[slot];
    if !shingle_is_alive(body) || !shingle_is_sensor(body) {
        return Shape();
    }
    return outline(vertex, slot, body, vec4f(SENSOR, SENSOR_OPACITY), 0.9, 0.0);
}

// Each link has an instance from either end. The second shows only if a periodic edge lies between them.
@vertex
fn link(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Shape {
    let link = links[index / 2u];
    if !shingle_holds(link) {
        return Shape();
    }
    // A joint is drawn between its bodies' centres.
    var ends = ShingleLinkEnds();
    if shingle_has_ends(link) && !shingle_is_joint(link) {
        ends = link_ends[index / 2u];
    }
    let first = point_of(link.bodies[0], ends.at_a);
    var second = link.anchor;
    if !shingle_is_anchored(link) {
        second = point_of(link.bodies[1], ends.at_b);
    }
    let wraps = view.lens.period > vec2f();
    let jump = view.lens.period * round((second - first) / select(vec2f(1.0), view.lens.period, wraps));
    let is_second = (index & 1u) == 1u;
    if is_second && all(jump == vec2f()) {
        return Shape();
    }
    let span = (second - jump - first) * vec2f(view.scale, -view.scale);
    let centre = to_pixels(first + select(vec2f(), jump, is_second)) + 0.5 * span;
    let core = vec2f(0.5 * length(span), 0.0);
    let axis = span / max(length(span), 1e-6);
    let radius = THINNEST * view.point;
    let corner = corner_of(vertex) * (core + radius + 0.5);
    let pixel = centre + corner.x * axis + corner.y * perp(axis);
    return Shape(to_clip(pixel), centre, axis, core, radius, vec4f(LINK, 1.0), 0.0, 0.0, 0u);
}

// A face of a part, or a corner, which has no length.
struct Feature {
    middle: vec2f,
    half_length: f32,
}

fn feature_toward(slot: u32, index: u32, direction: vec2f) -> Feature {
    let facing = vec2f(dot(direction, axis_of(slot)), dot(direction, perp(axis_of(slot))));
    let part = shingle_part(bodies[slot], index);
    var foremost = 0u;
    for (var k = 1u; k < part.count; k++) {
        foremost = select(foremost, k, dot(shingle_corner(part, k) - shingle_corner(part, foremost), facing) > 0.0);
    }
    let corner = shingle_corner(part, foremost);
    var face = vec2f();
    for (var k = 0u; k < part.count; k++) {
        let edge = shingle_corner(part, k) - corner;
        face = select(face, edge, -dot(edge, facing) < FLAT * length(edge));
    }
    return Feature(point_of(slot, corner + 0.5 * face) + part.radius * direction, 0.5 * length(face));
}

// The middle of the part of one feature that lies against a longer one.
fn middle_of_overlap(shorter: Feature, longer: Feature, tangent: vec2f) -> vec2f {
    let ends = dot(longer.middle - shorter.middle, tangent) + vec2f(-longer.half_length, longer.half_length);
    let shared_ends = clamp(ends, vec2f(-shorter.half_length), vec2f(shorter.half_length));
    return shorter.middle + 0.5 * (shared_ends.x + shared_ends.y) * tangent;
}

// Where two bodies touch. The normal points toward the first.
fn touch_of(slots: vec2u, parts: vec2u, normal: vec2f) -> vec2f {
    let own = feature_toward(slots.x, parts.x, -normal);
    let other = feature_toward(slots.y, parts.y, normal);
    if own.half_length < other.half_length {
        return middle_of_overlap(own, other, perp(normal));
    }
    return middle_of_overlap(other, own, perp(normal));
}

// A stroke along the normal through the point of contact, as wide as the root of its force.
@vertex
fn contact(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Shape {
    if owners[index] == 0u {
        return Shape();
    }
    let slots = vec2u(owners[index] - 1u, shingle_partner(contacts[index]));
    let own = bodies[slots.x];
    let other = bodies[slots.y];
    let normal = shingle_normal(contacts[index]);
    let touch = touch_of(slots, shingle_touching_parts(contacts[index], slots.x, own, other), normal);

    // It joins the centres of like bodies, and goes only a little way into a large one, and stops at a wall.
    let sizes = select(vec2f(own.size, other.size), vec2f(other.size, own.size), vec2(shingle_is_chain(own), shingle_is_chain(other)));
    let smaller = min(sizes.x, sizes.y);
    let reach = min(sizes, vec2f(1.5 * smaller)) * vec2f(1.0, f32(!shingle_is_static(other)));
    let load = contacts[index].total_impulse / (view.dt * view.top_pressure * 2.0 * smaller);
    let width = min(0.24 * smaller * view.scale, 3.0 * view.point) * sqrt(min(load, 2.0));

    let centre = to_pixels(touch + 0.5 * (reach.x - reach.y) * normal);
    let axis = vec2f(normal.x, -normal.y);
    let core = vec2f(0.5 * (reach.x + reach.y) * view.scale, 0.0);
    let radius = max(width, THINNEST);
    let corner = corner_of(vertex) * (core + radius + 0.5);
    let pixel = centre + corner.x * axis + corner.y * perp(axis);
    let colour = vec4f(vec3f(1.0), clamp(pow(width / THINNEST, 2.0), 0.15, 1.0));
    return Shape(to_clip(pixel), centre, axis, core, radius, colour, 0.0, 0.0, 0u);
}

// From a box at the origin, and negative inside it.
fn distance_to_box(point: vec2f, half: vec2f) -> f32 {
    let beyond = abs(point) - half;
    return length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0);
}

// The share of a pixel that a body's mark covers, from its place in the body's frame and its distance from the edge.
fn marked_share(shape: Shape, local: vec2f, distance: f32) -> f32 {
    if all(shape.core == vec2f()) {
        let half = 0.5 * SPOKE * shape.radius;
        return min(saturate(0.5 - distance_to_box(local - vec2f(half.x, 0.0), half)), 2.0 * half.y);
    }
    let width = min(2.0 * RIM * (min(shape.core.x, shape.core.y) + shape.radius), WIDEST_RIM * view.point);
    return saturate(0.5 + distance + width);
}

@fragment
fn fill(shape: Shape) -> @location(0) vec4f {
    let offset = shape.place.xy - shape.centre;
    let local = vec2f(dot(offset, shape.axis), dot(offset, perp(shape.axis)));
    var distance = distance_to_box(local, shape.core) - shape.radius;
    if shape.parts != 0u {
        let point = local * vec2f(1.0, -1.0) / view.scale;
        let seamless = select(shape.radius, max(shape.radius, 0.5), shingle_is_static(bodies[shape.parts - 1u]));
        distance = shingle_distance(bodies[shape.parts - 1u], point, (seamless + 1.0) / view.scale) * view.scale - seamless;
    }
    let colour = mix(shape.colour.rgb, BACKGROUND, shape.mark * marked_share(shape, local, distance));
    let opacity = max(shape.colour.a, shape.frame * saturate(0.5 + distance + 1.5 * view.point));
    return vec4f(to_target(colour), 1.0) * opacity * saturate(0.5 - distance);
}
