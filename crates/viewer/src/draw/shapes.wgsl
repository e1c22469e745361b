// Draws links, bodies, sensors and contacts as one quad each, with edges smoothed by their distance in pixels.

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> bodies: array<ShingleBody>;
@group(0) @binding(2) var<storage> motions: array<ShingleMotion>;
@group(0) @binding(3) var<storage> contacts: array<ShingleContact>;
@group(0) @binding(4) var<storage> impulses: array<f32>;
@group(0) @binding(5) var<storage> owners: array<u32>;
// Colours of the ramp in its first row, and of the layers in its second.
@group(0) @binding(6) var<uniform> palette: array<array<vec4f, SWATCHES>, 2>;
@group(0) @binding(7) var<storage> links: array<ShingleLink>;

// Half the width in pixels under which a shape would flicker or vanish.
const THINNEST = 0.6;
// How much of its colour a sleeping body keeps.
const ASLEEP_BRIGHTNESS = 0.5;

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
    @location(5) @interpolate(flat) rim: f32,
}

fn to_pixels(position: vec2f) -> vec2f {
    return view.anchor + (position - view.centre) * vec2f(view.scale, -view.scale);
}

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f((2.0 * pixel / view.resolution - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 2.0 - 1.0;
}

fn position_of(slot: u32) -> vec2f {
    return motions[slot].previous + view.alpha * (motions[slot].position - motions[slot].previous);
}

fn perimeter(body: ShingleBody) -> f32 {
    return select(4.0 * (body.half.x + body.half.y), 6.2831853 * body.half.x, shingle_is_circle(body));
}

fn ramp(share: f32) -> vec3f {
    let place = saturate(share) * f32(SWATCHES - 1u);
    let below = min(u32(place), SWATCHES - 2u);
    return mix(palette[0][below].rgb, palette[0][below + 1u].rgb, place - f32(below));
}

fn colour_of(slot: u32, body: ShingleBody) -> vec3f {
    if !shingle_is_dynamic(body) {
        return select(KINEMATIC, STATIC, shingle_is_static(body));
    }
    if slot == view.held {
        return vec3f(1.0);
    }
    var colour = palette[1][countTrailingZeros(body.layer) % SWATCHES].rgb;
    if view.colouring == BY_SPEED {
        colour = ramp(length(motions[slot].velocity) / view.top);
    } else if view.colouring == BY_PRESSURE {
        colour = ramp(impulses[slot] / (view.dt * perimeter(body) * view.top));
    }
    return mix(BACKGROUND, colour, view.brightness * select(1.0, ASLEEP_BRIGHTNESS, shingle_is_asleep(body)));
}

fn outline(vertex: u32, slot: u32, body: ShingleBody, colour: vec4f, rim: f32) -> Shape {
    let centre = to_pixels(position_of(slot));
    let half = max(body.half * view.scale, vec2f(THINNEST));
    // Cut to the window, so that a wall far larger than it keeps its precision.
    let pixel = clamp(centre + corner_of(vertex) * (half + 0.5), vec2f(), view.resolution);
    let radius = select(0.0, half.x, shingle_is_circle(body));
    // Boxes grow by half a pixel, so that no seam shows between two that abut.
    let core = select(half + 0.5 * f32(shingle_is_static(body)), vec2f(), shingle_is_circle(body));
    return Shape(to_clip(pixel), centre, vec2f(1.0, 0.0), core, radius, colour, rim);
}

@vertex
fn solid(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Shape {
    let body = bodies[slot];
    if !shingle_is_alive(body) || shingle_is_sensor(body) {
        return Shape();
    }
    return outline(vertex, slot, body, vec4f(colour_of(slot, body), 1.0), 0.0);
}

@vertex
fn sensor(@builtin(vertex_index) vertex: u32, @builtin(instance_index) slot: u32) -> Shape {
    let body = bodies[slot];
    if !shingle_is_alive(body) || !shingle_is_sensor(body) {
        return Shape();
    }
    return outline(vertex, slot, body, vec4f(SENSOR, SENSOR_OPACITY), 0.9);
}

// Each link has an instance from either end. The second shows only if a periodic edge lies between them.
@vertex
fn link(@builtin(vertex_index) vertex: u32, @builtin(instance_index) index: u32) -> Shape {
    let tie = links[index / 2u];
    if !shingle_holds(tie) {
        return Shape();
    }
    let first = position_of(tie.bodies[0]);
    var second = tie.anchor;
    if !shingle_is_anchored(tie) {
        second = position_of(tie.bodies[1]);
    }
    let wraps = view.period > vec2f();
    let jump = view.period * round((second - first) / select(vec2f(1.0), view.period, wraps));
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
    let pixel = centre + corner.x * axis + corner.y * vec2f(-axis.y, axis.x);
    return Shape(to_clip(pixel), centre, axis, core, radius, vec4f(LINK, 1.0), 0.0);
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
    let here = position_of(slots.x);
    let there = position_of(slots.y);
    var touch = 0.5 * (max(here - own.half, there - other.half) + min(here + own.half, there + other.half));
    if shingle_is_circle(own) {
        touch = here - normal * own.half.x;
    } else if shingle_is_circle(other) {
        touch = there + normal * other.half.x;
    }

    // It joins the centres of like bodies, and goes only a little way into a large one, and stops at a wall.
    let sizes = vec2f(min(own.half.x, own.half.y), min(other.half.x, other.half.y));
    let smaller = min(sizes.x, sizes.y);
    let reach = min(sizes, vec2f(1.5 * smaller)) * vec2f(1.0, f32(!shingle_is_static(other)));
    let load = contacts[index].total_impulse / (view.dt * view.top_pressure * 2.0 * smaller);
    let width = min(0.24 * smaller * view.scale, 3.0 * view.point) * sqrt(min(load, 2.0));

    let centre = to_pixels(touch + 0.5 * (reach.x - reach.y) * normal);
    let axis = vec2f(normal.x, -normal.y);
    let core = vec2f(0.5 * (reach.x + reach.y) * view.scale, 0.0);
    let radius = max(width, THINNEST);
    let corner = corner_of(vertex) * (core + radius + 0.5);
    let pixel = centre + corner.x * axis + corner.y * vec2f(-axis.y, axis.x);
    let colour = vec4f(vec3f(1.0), clamp(pow(width / THINNEST, 2.0), 0.15, 1.0));
    return Shape(to_clip(pixel), centre, axis, core, radius, colour, 0.0);
}

@fragment
fn fill(shape: Shape) -> @location(0) vec4f {
    let offset = shape.place.xy - shape.centre;
    let beyond = abs(vec2f(dot(offset, shape.axis), dot(offset, vec2f(-shape.axis.y, shape.axis.x)))) - shape.core;
    let distance = length(max(beyond, vec2f())) + min(max(beyond.x, beyond.y), 0.0) - shape.radius;
    let opacity = max(shape.colour.a, shape.rim * saturate(0.5 + distance + 1.5 * view.point));
    return vec4f(to_target(shape.colour.rgb), 1.0) * opacity * saturate(0.5 - distance);
}

fn to_target(colour: vec3f) -> vec3f {
    let linear = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    return select(colour, linear, TARGET_IS_SRGB);
}
