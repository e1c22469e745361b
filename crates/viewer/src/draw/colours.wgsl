// The bindings and the colours that both dimensions' `shapes.wgsl` draw with.

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> bodies: array<ShingleBody>;
@group(0) @binding(2) var<storage> motions: array<ShingleMotion>;
@group(0) @binding(3) var<storage> contacts: array<ShingleContact>;
@group(0) @binding(4) var<storage> impulses: array<f32>;
@group(0) @binding(5) var<storage> owners: array<u32>;
// Colours of the ramp in its first row, and of the layers in its second.
@group(0) @binding(6) var<uniform> palette: array<array<vec4f, SWATCHES>, 2>;
@group(0) @binding(7) var<storage> links: array<ShingleLink>;
@group(0) @binding(8) var<storage> link_ends: array<ShingleLinkEnds>;
@group(0) @binding(9) var<storage> shingle_shapes: array<vec4u>;

// How much of its colour a sleeping body keeps.
const ASLEEP_BRIGHTNESS = 0.5;

fn to_clip(pixel: vec2f) -> vec4f {
    return vec4f((2.0 * pixel / view.resolution - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
}

fn corner_of(vertex: u32) -> vec2f {
    return vec2f(vec2u(vertex & 1u, vertex >> 1u)) * 2.0 - 1.0;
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
        colour = ramp(impulses[slot] / (view.dt * surface_of(body) * view.top));
    }
    return mix(BACKGROUND, colour, view.brightness * select(1.0, ASLEEP_BRIGHTNESS, shingle_is_asleep(body)));
}

fn to_target(colour: vec3f) -> vec3f {
    let linear = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    return select(colour, linear, TARGET_IS_SRGB);
}
