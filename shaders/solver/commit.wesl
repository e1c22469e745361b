// Ends the step: adds each mover's displacement and turn to its pose. Reads: proxies, states. Writes: motions.
// One thread per mover.

import package::buffers::{motions, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{ASLEEP, LIMITED, Motion, STATIC};
import package::math::angular::{NO_TURN, Turn, after_turn};
import package::math::bits::has;
import package::math::motion::under_top_speed;
import package::math::periodic::wrapped;
import package::math::vector::{UVector, Vector};
import package::movers::{proxy_at, state_at, stop_clock};
import package::status::halted;
import package::tuning::POSITION_BOUND;
@if(dim2) import package::math::dimension::clamped;

// Hides a value from the compiler, which would otherwise cancel (a + b) − a and lose the remainder.
fn opaque(value: Vector) -> Vector {
    return bitcast<Vector>(bitcast<UVector>(value) ^ UVector(frame.zero));
}

// What rounding leaves out of `start` + `change`.
fn remainder_of(start: Vector, change: Vector) -> Vector {
    return opaque(change) - opaque(opaque(start + opaque(change)) - start);
}

// Keeps the step's turn.
@if(dim2)
fn with_turn(before: Motion, turn: Turn) -> Motion {
    var motion = before;
    let whole_turn = opaque(Vector(turn + before.angle_remainder)).x;
    motion.angle = clamped(before.angle + whole_turn, POSITION_BOUND);
    motion.previous_angle = before.angle;
    motion.angle_remainder = remainder_of(Vector(before.angle), Vector(whole_turn)).x;
    return motion;
}

@if(dim3)
fn with_turn(before: Motion, turn: Turn) -> Motion {
    var motion = before;
    motion.turn_x = turn.x;
    motion.turn_y = turn.y;
    motion.turn_z = turn.z;
    motion.turn_w = turn.w;
    return motion;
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
    var motion = with_turn(motions[own.slot], state.turn);
    motion.rotation = select(normalize(after_turn(motion.rotation, state.turn)), motion.rotation, all(state.turn == NO_TURN));
    motion.omega = state.omega;
    motion.velocity = state.velocity;
    if has(own.flags, LIMITED) {
        motion.velocity = under_top_speed(properties[own.slot].max_speed, state.velocity);
    }
    let moved = own.origin + state.offset;
    let in_bounds = clamp(moved, Vector(-POSITION_BOUND), Vector(POSITION_BOUND));
    // A static among the movers stays where it was put, as one in the tree does.
    motion.position = select(wrapped(in_bounds), in_bounds, has(own.flags, STATIC));
    // The previous position wraps along, so that interpolation never sweeps across the world.
    motion.previous = select(motion.position - state.offset, own.origin, all(motion.position == moved));
    motion.remainder = remainder_of(own.origin, state.offset);
    motions[own.slot] = motion;
}
