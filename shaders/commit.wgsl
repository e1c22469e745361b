// Ends the step: adds each mover's displacement to its position. Reads: proxies, states. Writes: motions.
// One thread per mover.

@group(1) @binding(BIND_PROPERTIES) var<storage> properties: array<Properties>;
@group(1) @binding(BIND_MOTIONS) var<storage, read_write> motions: array<Motion>;
@group(1) @binding(BIND_PROXIES) var<storage> proxies: array<Proxy>;
@group(1) @binding(BIND_STATES) var<storage> states: array<State>;

// A position taken into [0, period) on each periodic axis.
fn wrapped(position: vec2f) -> vec2f {
    let inside = position - params.period * floor(position * params.inv_period);
    // Rounding can land on either side of the edge, which is the same place as 0.
    return select(inside, vec2f(), (params.period > vec2f()) & ((inside >= params.period) | (inside < vec2f())));
}

// Hides a value from the compiler, which would otherwise cancel (a + b) − a and lose the remainder.
fn opaque(value: vec2f) -> vec2f {
    return bitcast<vec2f>(bitcast<vec2u>(value) ^ vec2u(frame.zero));
}

// The share of its displacement that a body keeps when it was carried out of its searched region, past statics that
// its list does not hold.
fn share_before_statics(own: Proxy, offset: vec2f) -> f32 {
    let path = Region(own.origin, offset, own.half, own.margin, own.flags);
    var share = 1.0;
    var next = 0u;
    loop {
        let slot = next_static(path, &next);
        if slot == NONE {
            break;
        }
        let other = properties[slot];
        let meets = has(properties[own.slot].mask, other.layer) & has(other.mask, properties[own.slot].layer);
        let hull = hull_sum(hull_of(own.half, own.flags), hull_of(other.half, other.flags));
        let core = shrunk(hull, SINK_LIMIT * least(own.half));
        let start = nearest_image((own.origin - motions[slot].position) + 0.5 * offset) - 0.5 * offset;
        if meets && !has(other.flags, SENSOR) && dot(offset, separation(core, start).normal) < -1e-3 * length(offset) {
            share = min(share, sweep(core, start, offset));
        }
    }
    return share;
}

@compute @workgroup_size(WORKGROUP)
fn commit(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxies[index];
    var offset = states[index].offset;
    var velocity = states[index].velocity;
    if (own.flags & (DYNAMIC | SENSOR)) == DYNAMIC && own.count > 0u && stray(own, offset) > 1.01 * leash(own) {
        offset *= share_before_statics(own, offset);
    }
    if has(own.flags, LIMITED) {
        velocity = under_top_speed(properties[own.slot].max_speed, velocity);
    }
    let moved = opaque(own.origin + offset);
    let position = wrapped(clamp(moved, vec2f(-POSITION_BOUND), vec2f(POSITION_BOUND)));
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = select(position - offset, own.origin, all(position == moved));
    motions[own.slot] = Motion(position, previous, velocity, offset - opaque(moved - own.origin));
}
