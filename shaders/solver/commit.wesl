// Ends the step: adds each mover's displacement to its position. Reads: proxies, states. Writes: motions.
// One thread per mover.

import package::buffers::{motions, properties, proxies, states};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{ASLEEP, LIMITED, Motion, STATIC};
import package::math::bits::has;
import package::solver::integrate::under_top_speed;
import package::status::halted;
import package::tuning::POSITION_BOUND;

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

@compute @workgroup_size(WORKGROUP)
fn commit(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxies[index];
    if has(own.flags, ASLEEP) {
        return;
    }
    let offset = states[index].offset;
    var velocity = states[index].velocity;
    if has(own.flags, LIMITED) {
        velocity = under_top_speed(properties[own.slot].max_speed, velocity);
    }
    let moved = opaque(own.origin + offset);
    let in_bounds = clamp(moved, vec2f(-POSITION_BOUND), vec2f(POSITION_BOUND));
    // A static among the movers stays where it was put, as one in the tree does.
    let position = select(wrapped(in_bounds), in_bounds, has(own.flags, STATIC));
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = select(position - offset, own.origin, all(position == moved));
    let old = motions[own.slot];
    motions[own.slot] = Motion(position, previous, velocity, offset - opaque(moved - own.origin), old.rotation, old.angle, old.previous_angle, old.angle_remainder, old.omega);
}
