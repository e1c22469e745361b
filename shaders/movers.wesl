// The sorted movers' proxies and states, as the solver reads them: in vectors of four words.
//
// The states have two halves. A sweep reads one and writes the other. After them, in a world with islands, come two
// halves of `Undo`s.

import package::bindings::{BIND_PROXIES, BIND_STATES};
import package::frame::{STATE_VECTORS, TWIST_VECTORS};
import package::job::{frame, if_turning, params, uses};
import package::layout::{
    ASLEEP, CIRCLE, DYNAMIC, HAS_BOXES, HAS_ROTATION, ISLANDS, PackedProxy, PackedState, Proxy, State, pack_state,
    unpack_proxy, unpack_state,
};
import package::math::angular::{AngVector, NO_TURN};
import package::math::bits::has;
import package::math::dimension::{PackedTwist, Twist, pack_twist, plus, times, unpack_twist};
import package::math::vector::least;
import package::narrow_phase::friction::Rolling;

@group(1) @binding(BIND_PROXIES) var<storage, read_write> packed_proxies: array<PackedProxy>;
@group(1) @binding(BIND_STATES) var<storage, read_write> state_words: array<vec4u>;

// Where a thread is in the step.
struct Clock {
    // How many substeps are over.
    substep: u32,
    // The half of the states that is current.
    side: u32,
    // The cut of a restart that the current velocities have yet to take. Readers take it, which saves a dispatch.
    cut: f32,
}

var<private> clock: Clock;

// The velocity that a whole cut would take from a body, and its large island or `NONE`.
struct Undo {
    twist: Twist,
    island: u32,
}

fn proxy_at(index: u32) -> Proxy {
    var proxy = unpack_proxy(packed_proxies[index]);
    if !has(COMPILED_FEATURES, HAS_ROTATION) {
        // Which leaves its last vector unread.
        proxy.size = least(proxy.half);
        proxy.inv_unit_inertia = 0.0;
        proxy.rolling_friction = Rolling();
        proxy.angular_acceleration = AngVector();
    }
    proxy.flags |= select(CIRCLE, 0u, has(COMPILED_FEATURES, HAS_BOXES));
    return proxy;
}

// Whether the solver decides its motion in this step.
fn is_solved(flags: u32) -> bool {
    return (flags & (DYNAMIC | ASLEEP)) == DYNAMIC;
}

fn twist_of(state: State) -> Twist {
    return Twist(state.velocity, state.omega);
}

fn with_twist(state: State, twist: Twist) -> State {
    return State(state.offset, twist.linear, state.turn, twist.angular, state.status, state.inv_share);
}

fn state_place(side: u32, index: u32) -> u32 {
    return STATE_VECTORS * (side * params.mover_count + index);
}

fn undo_place(side: u32, index: u32) -> u32 {
    return state_place(2u, 0u) + TWIST_VECTORS * (side * params.mover_count + index);
}

fn undo_at(index: u32) -> Undo {
    var stored = PackedTwist();
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        stored[k] = state_words[undo_place(clock.side, index) + k];
    }
    let twist = unpack_twist(stored);
    return Undo(Twist(twist.linear, if_turning(twist.angular)), stored[0].w);
}

fn set_undo(side: u32, index: u32, undo: Undo) {
    let stored = pack_twist(undo.twist, undo.island);
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        state_words[undo_place(side, index) + k] = stored[k];
    }
}

fn stored_state(side: u32, index: u32) -> State {
    var stored = PackedState();
    @unroll for (var k = 0u; k < STATE_VECTORS; k++) {
        stored[k] = state_words[state_place(side, index) + k];
    }
    return unpack_state(stored);
}

fn state_at(index: u32) -> State {
    var state = stored_state(clock.side, index);
    state.turn = select(NO_TURN, state.turn, has(COMPILED_FEATURES, HAS_ROTATION));
    state.omega = if_turning(state.omega);
    if uses(ISLANDS) && clock.cut != 0.0 {
        state = with_twist(state, plus(twist_of(state), times(undo_at(index).twist, -clock.cut)));
    }
    return state;
}

fn set_state(side: u32, index: u32, state: State) {
    let stored = pack_state(state);
    @unroll for (var k = 0u; k < STATE_VECTORS; k++) {
        state_words[state_place(side, index) + k] = stored[k];
    }
}

// For the passes that come after the solver's.
fn stop_clock() {
    clock = Clock(params.substeps, frame.last_side, 0.0);
}
