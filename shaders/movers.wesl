// The sorted movers' proxies and states, as the solver reads them: in vectors of four words.
//
// The states have two halves. A sweep reads one and writes the other. After them, in a world with islands, come two
// halves of `Undo`s.

import package::bindings::{BIND_PROXIES, BIND_STATES};
import package::job::{frame, if_turning, params, uses};
import package::layout::{
    ASLEEP, CIRCLE, DYNAMIC, HAS_BOXES, HAS_ROTATION, ISLANDS, PackedProxy, PackedState, Proxy, State, pack_state,
    unpack_proxy, unpack_state,
};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, Vector, plus, times};
import package::math::vector::least;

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
        proxy.rolling_friction = 0.0;
        proxy.angular_acceleration = 0.0;
    }
    proxy.flags |= select(CIRCLE, 0u, has(COMPILED_FEATURES, HAS_BOXES));
    return proxy;
}

fn inv_masses(proxy: Proxy) -> InvMass {
    return InvMass(proxy.inv_mass, proxy.inv_unit_inertia);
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
    return 2u * (side * params.mover_count + index);
}

fn undo_at(index: u32) -> Undo {
    let words = state_words[(4u + clock.side) * params.mover_count + index];
    return Undo(Twist(bitcast<Vector>(words.xy), if_turning(bitcast<f32>(words.z))), words.w);
}

fn set_undo(side: u32, index: u32, undo: Undo) {
    let words = vec4u(bitcast<vec2u>(undo.twist.linear), bitcast<u32>(undo.twist.angular), undo.island);
    state_words[(4u + side) * params.mover_count + index] = words;
}

fn state_at(index: u32) -> State {
    let place = state_place(clock.side, index);
    var state = unpack_state(PackedState(state_words[place], state_words[place + 1u]));
    state.turn = if_turning(state.turn);
    state.omega = if_turning(state.omega);
    if uses(ISLANDS) && clock.cut != 0.0 {
        state = with_twist(state, plus(twist_of(state), times(undo_at(index).twist, -clock.cut)));
    }
    return state;
}

fn set_state(side: u32, index: u32, state: State) {
    let stored = pack_state(state);
    state_words[state_place(side, index)] = stored.words_0;
    state_words[state_place(side, index) + 1u] = stored.words_1;
}

// For the passes that come after the solver's.
fn stop_clock() {
    clock = Clock(params.substeps, frame.last_side, 0.0);
}
