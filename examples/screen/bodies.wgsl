// Draws one quad a body, and fills what is inside its outline. A disc has a spoke.

struct Camera { middle: vec2f, scale: vec2f, alpha: f32, pixel: f32 }
@group(0) @binding(0) var<uniform> camera: Camera;
@group(0) @binding(1) var<storage> bodies: array<ShingleBody>;
@group(0) @binding(2) var<storage> motions: array<ShingleMotion>;
@group(0) @binding(3) var<storage> shingle_shapes: array<vec4u>;

struct Corner {
    @builtin(position) clip: vec4f,
    @location(0) on_body: vec2f,
    @location(1) colour: vec3f,
    @location(2) @interpolate(flat) slot: u32,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) slot: u32) -> Corner {
    let body = bodies[slot];
    let motion = motions[slot];
    if !shingle_is_alive(body) {
        return Corner();
    }
    let corner = (2.0 * vec2f(vec2u(index & 1u, index >> 1u)) - 1.0) * (body.half + 2.0 * camera.pixel);
    let angle = mix(motion.previous_angle, motion.angle, camera.alpha);
    let turn = mat2x2f(cos(angle), sin(angle), -sin(angle), cos(angle));
    let place = mix(motion.previous, motion.position, camera.alpha) + turn * corner;
    var colour = select(vec3f(0.3, 0.8, 0.4), vec3f(0.3), shingle_is_static(body));
    if shingle_is_sensor(body) {
        colour = vec3f(1.0, 0.8, 0.1);
    } else if shingle_is_dynamic(body) {
        colour = mix(vec3f(0.05, 0.2, 0.8), vec3f(1.0, 0.6, 0.1), saturate(length(motion.velocity) * abs(camera.scale.y) * 2.0));
    }
    return Corner(vec4f((place - camera.middle) * camera.scale, 0.0, 1.0), corner, colour, slot);
}

@fragment
fn fragment(corner: Corner) -> @location(0) vec4f {
    let body = bodies[corner.slot];
    // A chain has no thickness of its own.
    let pixels = shingle_distance(body, corner.on_body, 2.0 * camera.pixel) / camera.pixel - f32(shingle_is_chain(body));
    let on_spoke = shingle_is_circle(body) && corner.on_body.x > 0.0 && abs(corner.on_body.y) < 0.15 * body.size;
    return vec4f(corner.colour * select(1.0, 0.3, on_spoke && shingle_is_dynamic(body)), saturate(0.5 - pixels));
}
