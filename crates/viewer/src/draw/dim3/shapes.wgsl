// Draws bodies, links and contacts as one quad each, in which every pixel casts a ray, and meshes as triangles. The
// light, and what is see-through, are those of Shingle's pictures. Points are from the lens's centre.

// Toward the light, in the window's axes, and the brightness of a surface that faces away from it.
const LIGHT = vec3f(-0.36, 0.6, 0.714);
const AMBIENT = 0.3;
// A box's edges are this many points wide, and this bright.
const EDGE = vec2f(0.8, 0.5);
const VEIL_OPACITY = 0.1;
// Seen edge on, a see-through surface hides up to this many times as much, which draws its outline.
const MOST_THICKENING = 4.0;
// A box that is not dynamic is a wall if two of its sides are longer than this share of the subject's shortest.
const LEAST_WALL = 0.5;
// The radius in pixels under which a shape would flicker or vanish.
const THINNEST = 0.7;
// Dynamic bodies shrink to this while contacts are shown, which would be inside them.
const SHRUNK = 0.35;

// What a quad is cut to.
const WHOLE = 0u;
const TO_PLANE = 1u;
const TO_SUBJECT = 2u;

// One part, or else a body of several.
struct Shape {
    @builtin(position) place: vec4f,
    @location(0) @interpolate(flat) centre: vec3f,
    @location(1) @interpolate(flat) core: vec3f,
    // For a body of several parts, their scale.
    @location(2) @interpolate(flat) radius: f32,
    @location(3) @interpolate(flat) rotation: vec4f,
    @location(4) @interpolate(flat) colour: vec4f,
    @location(5) @interpolate(flat) cut: u32,
    // For a body of several parts, its slot plus 1.
    @location(6) @interpolate(flat) parts: u32,
}

struct Facet {
    @builtin(position) place: vec4f,
    @location(0) point: vec3f,
    @location(1) @interpolate(flat) normal: vec3f,
    @location(2) @interpolate(flat) colour: vec4f,
}

struct Fragment {
    @location(0) colour: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn to_pixels(point: vec3f) -> vec2f {
    return view.anchor + view.scale * vec2f(dot(point, view.lens.right), -dot(point, view.lens.up));
}

fn position_of(slot: u32) -> vec3f {
    return motions[slot].previous - view.lens.centre + view.alpha * (motions[slot].position - motions[slot].previous);
}

// Where a point of a body's own frame is.
fn point_of(slot: u32, point: vec3f) -> vec3f {
    return position_of(slot) + shingle_rotate(shingle_rotation_at(motions[slot], view.alpha), point);
}

fn shortest(offset: vec3f) -> vec3f {
    return offset - view.lens.period * round(offset / select(vec3f(1.0), view.lens.period, view.lens.period > vec3f()));
}

// Its area, or for a compound that of its box.
fn surface_of(body: ShingleBody) -> f32 {
    var part = ShinglePart(vec3f(), vec4f(), body.half, 0.0);
    if !shingle_has_parts(body) {
        part = shingle_part(body, 0u);
    }
    return 8.0 * dot(part.core, part.core.yzx) + 12.566371 * part.radius * (dot(part.core, vec3f(1.0)) + part.radius);
}

fn is_cut_off(point: vec3f) -> bool {
    return dot(view.lens.cut.xyz, point) > view.lens.cut.w;
}

// The quad is cut to the window, so that a wall far larger than it keeps its precision.
fn quad(vertex: u32, part: ShinglePart, colour: vec4f, cut: u32) -> Shape {
    let axes = axes_of(part.rotation);
    let reach = vec2f(dot(abs(view.lens.right * axes), part.core), dot(abs(view.lens.up * axes), part.core)) + part.radius;
    let pixel = clamp(to_pixels(part.centre) + corner_of(vertex) * (reach * view.scale + 0.5), vec2f(), view.resolution);
    return Shape(to_clip(pixel), part.centre, part.core, part.radius, part.rotation, colour, cut, 0u);
}

fn is_wall(body: ShingleBody) -> bool {
    let size = view.lens.high - view.lens.low;
    let is_long = 2.0 * shingle_part(body, 0u).core > vec3f(LEAST_WALL * min(size.x, min(size.y, size.z)));
    return !shingle_is_dynamic(body) && !shingle_has_parts(body) && dot(vec3f(is_long), vec3f(1.0)) >= 2.0;
}

// A wall is solid if it turns a face to the viewer that has the subject's middle before it, as a floor does.
fn is_see_through(slot: u32, body: ShingleBody) -> bool {
    if shingle_is_dynamic(body) || shingle_is_sensor(body) {
        return shingle_is_sensor(body);
    }
    let axes = axes_of(motions[slot].rotation);
    let middle = (0.5 * (view.lens.low + view.lens.high) - position_of(slot)) * axes;
    let is_behind = (abs(middle) > body.half) & (sign(middle) * (view.lens.toward * axes) > vec3f(-1e-6));
    return is_wall(body) && !any(is_behind);
}

fn veil_colour(body: ShingleBody) -> vec4f {
    return select(vec4f(KINEMATIC, VEIL_OPACITY), vec4f(SENSOR, SENSOR_OPACITY), shingle_is_sensor(body));
}

fn is_shown(body: ShingleBody) -> bool {
    return shingle_is_alive(body) && (view.shows_sensors != 0u || !shingle_is_sensor(body));
}

fn outline(vertex: u32, slot: u32, body: ShingleBody, colour: vec4f) -> Shape {
    let centre = position_of(slot);
    if shingle_is_mesh(body) || (shingle_is_dynamic(body) && is_cut_off(centre)) {
        return Shape();
    }
    let rotation = shingle_rotation_at(motions[slot], view.alpha);
    let cut = select(select(TO_PLANE, TO_SUBJECT, is_wall(body)), WHOLE, shingle_is_dynamic(body));
    let scale = select(1.0, SHRUNK, shingle_is_dynamic(body) && view.brightness < 1.0);
    if shingle_has_parts(body) {
        var shape = quad(vertex, ShinglePart(centre, rotation, scale * body.half, 0.0), colour, cut);
        shape.radius = scale;
        shape.parts = slot + 1u;
        return shape;
    }
    let part = shingle_part(body, 0u);
    let radius = select(0.0, max(scale * part.radius, THINNEST / view.scale), part.radius > 0.0);
    return quad(vertex, ShinglePart(centre, rotation, scale * part.core, radius), colour, cut);
}

@vertex
fn solid(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Shape {
    let body = bodies[slot];
    if !is_shown(body) || is_see_through(slot, body) {
        return Shape();
    }
    return outline(vertex, slot, body, vec4f(colour_of(slot, body), 1.0));
}

@vertex
fn veil(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Shape {
    let body = bodies[slot];
    if !is_shown(body) || !is_see_through(slot, body) {
        return Shape();
    }
    return outline(vertex, slot, body, veil_colour(body));
}

// A capsule from a point along a vector, with a radius in pixels.
fn stroke(vertex: u32, start: vec3f, span: vec3f, radius: f32, colour: vec3f) -> Shape {
    // Its own x axis may point either way, so it never has to turn by half a circle.
    let along = select(span, -span, span.x < 0.0) / max(length(span), 1e-30);
    let rotation = normalize(vec4f(0.0, -along.z, along.y, 1.0 + along.x));
    let part = ShinglePart(start + 0.5 * span, rotation, vec3f(0.5 * length(span), 0.0, 0.0), radius / view.scale);
    return quad(vertex, part, vec4f(colour, 1.0), TO_PLANE);
}

@vertex
fn link(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Shape {
    let link = links[index];
    if !shingle_holds(link) {
        return Shape();
    }
    // A joint is drawn between its bodies' centres.
    var ends = ShingleLinkEnds();
    if shingle_has_ends(link) && !shingle_is_joint(link) {
        ends = link_ends[index];
    }
    let first = point_of(link.bodies[0], ends.at_a);
    var second = link.anchor - view.lens.centre;
    if !shingle_is_anchored(link) {
        second = point_of(link.bodies[1], ends.at_b);
    }
    return stroke(vertex, first, shortest(second - first), view.point, LINK);
}

// A stroke between the centres of two dynamic bodies, as wide as the root of its force. One too thin to see is left out.
@vertex
fn contact(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Shape {
    if owners[index] == 0u {
        return Shape();
    }
    let slots = vec2u(owners[index] - 1u, shingle_partner(contacts[index]));
    let smaller = min(bodies[slots.x].size, bodies[slots.y].size);
    let load = contacts[index].total_impulse / (view.dt * view.top_pressure * 4.0 * smaller * smaller);
    let width = 0.3 * smaller * view.scale * sqrt(clamp(load, 0.0, 2.0));
    if !shingle_is_dynamic(bodies[slots.x]) || !shingle_is_dynamic(bodies[slots.y]) || width < 0.1 {
        return Shape();
    }
    let start = position_of(slots.x);
    let colour = mix(BACKGROUND, vec3f(1.0), clamp(width / THINNEST, 0.3, 1.0));
    return stroke(vertex, start, shortest(position_of(slots.y) - start), max(width, THINNEST), colour);
}

@vertex
fn mesh(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Facet {
    let body = bodies[slot];
    if !is_shown(body) || !shingle_is_mesh(body) || vertex / 3u >= shingle_part_count(body) {
        return Facet();
    }
    var corners = shingle_triangle(body, vertex / 3u);
    let point = point_of(slot, corners[vertex % 3u]);
    let own = cross(normalize(corners[1] - corners[0]), normalize(corners[2] - corners[0]));
    let normal = shingle_rotate(shingle_rotation_at(motions[slot], view.alpha), normalize(own));
    let facing = select(normal, -normal, dot(normal, view.lens.toward) < 0.0);
    return Facet(to_clip(to_pixels(point)), point, facing, veil_colour(body));
}

fn lit(colour: vec4f, normal: vec3f, brightness: f32, nearness: f32) -> Fragment {
    let in_window = normal * mat3x3f(view.lens.right, view.lens.up, view.lens.toward);
    let shaded = mix(BACKGROUND, colour.rgb, brightness * mix(AMBIENT, 1.0, saturate(dot(in_window, LIGHT))));
    let thickness = 1.0 / max(in_window.z, 1.0 / MOST_THICKENING);
    let opacity = select(1.0, 1.0 - pow(max(1.0 - colour.a, 1e-6), thickness), colour.a < 1.0);
    // Any distance has a depth, and those within the subject have the most digits.
    let depth = 0.5 - 0.5 * nearness / (abs(nearness) + distance(view.lens.low, view.lens.high));
    return Fragment(vec4f(to_target(shaded), 1.0) * opacity, depth);
}

fn cut_to(cut: u32, whole: Span, start: vec3f) -> Span {
    var span = whole;
    if cut != WHOLE {
        span = within(span, start, view.lens.cut);
    }
    if cut == TO_SUBJECT {
        span = within_slab(span, start, vec3f(1.0, 0.0, 0.0), view.lens.low.x, view.lens.high.x);
        span = within_slab(span, start, vec3f(0.0, 1.0, 0.0), view.lens.low.y, view.lens.high.y);
        span = within_slab(span, start, vec3f(0.0, 0.0, 1.0), view.lens.low.z, view.lens.high.z);
    }
    return span;
}

@fragment
fn fill(shape: Shape) -> Fragment {
    let offset = (shape.place.xy - view.anchor) / view.scale;
    let start = offset.x * view.lens.right - offset.y * view.lens.up;
    var span = NO_SPAN;
    if shape.parts == 0u {
        span = cut_to(shape.cut, in_part(ShinglePart(shape.centre, shape.rotation, shape.core, shape.radius), start), start);
    } else {
        let body = bodies[shape.parts - 1u];
        for (var index = 0u; index < shingle_part_count(body); index++) {
            let own = shingle_part(body, index);
            let centre = shape.centre + shape.radius * shingle_rotate(shape.rotation, own.centre);
            let rotation = shingle_compose(shape.rotation, own.rotation);
            let part = ShinglePart(centre, rotation, shape.radius * own.core, shape.radius * own.radius);
            span = nearer(span, cut_to(shape.cut, in_part(part, start), start));
        }
    }
    if is_empty(span) {
        discard;
    }
    let edge = EDGE.x * view.point / view.scale;
    let is_edge = shape.colour.a == 1.0 && span.from_edge < edge && all(shape.core > vec3f(2.0 * edge));
    return lit(shape.colour, span.normal, select(1.0, EDGE.y, is_edge), span.front);
}

@fragment
fn fill_mesh(facet: Facet) -> Fragment {
    if is_cut_off(facet.point) {
        discard;
    }
    return lit(facet.colour, facet.normal, 1.0, dot(facet.point, view.lens.toward));
}
