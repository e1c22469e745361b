// Ends the step: adds each mover's displacement and turn to its pose. Reads: proxies, states. Writes: motions.
// One thread per mover.

import package::buffers::{motions, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{ASLEEP, LIMITED, Motion, STATIC};
import package::math::bits::has;
import package::math::dimension::turned;
import package::math::motion::under_top_speed;
import package::math::periodic::wrapped;
import package::movers::{proxy_at, state_at, stop_clock};
import package::status::halted;
import package::tuning::POSITION_BOUND;

// Hides a value from the compiler, which would otherwise cancel (a + b) − a and lose the remainder.
fn opaque(value: vec3f) -> vec3f {
    return bitcast<vec3f>(bitcast<vec3u>(value) ^ vec3u(frame.zero));
}

@compute @workgroup_size(WORKGROUP)
fn commit(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxy_at(index);
    if has(own.flags, ASLEEP) {
        return;
    }
    stop_clock();
    let state = state_at(index);
    var velocity = state.velocity;
    if has(own.flags, LIMITED) {
        velocity = under_top_speed(properties[own.slot].max_speed, velocity);
    }
    // Position and angle alike.
    let before = motions[own.slot];
    let start = vec3f(own.origin, before.angle);
    let change = opaque(vec3f(state.offset, state.turn + before.angle_remainder));
    let moved = opaque(start + change);
    let remainder = change - opaque(moved - start);
    let in_bounds = clamp(moved, vec3f(-POSITION_BOUND), vec3f(POSITION_BOUND));
    // A static among the movers stays where it was put, as one in the tree does.
    let position = select(wrapped(in_bounds.xy), in_bounds.xy, has(own.flags, STATIC));
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = select(position - state.offset, own.origin, all(position == moved.xy));
    let rotation = select(normalize(turned(before.rotation, state.turn)), before.rotation, state.turn == 0.0);
    motions[own.slot] = Motion(position, previous, velocity, remainder.xy, rotation, in_bounds.z, before.angle, remainder.z, state.omega);
}
