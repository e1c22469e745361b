// Sorts the movers by grid cell: `count` fills the buckets' counts, `scan.wesl` turns them into ends, and `scatter`
// counts each end down to its start. One thread per mover. The order within a bucket is left to chance, and nothing
// depends on it.

import package::bindings::BIND_STARTS;
import package::broad_phase::grid::{bucket_of, grid_level, level_for, reach_in, row_key, unwrapped_cell, wrapped_cell};
import package::broad_phase::region::{centre_of, margin_for, reach_of, region_of};
import package::buffers::{counts, forces, motions, movers, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{BODY_FLAGS, CIRCLE, DIMENSIONS, DYNAMIC, Properties, Proxy, RESTLESS, pack_proxy};
import package::math::angular::{AngVector, upright_half};
import package::math::bits::{has, ordered};
import package::math::dimension::bounded;
import package::math::motion::{acceleration_of, free_travel, greatest_turn, reach_of_turns, starting_twist};
import package::math::vector::{UVector, Vector, greatest, vector_in};
import package::movers::{packed_proxies, set_state, state_place, state_words, with_twist};
import package::narrow_phase::collider::still;
import package::status::{halted, status};
import package::tuning::TINY;
import package::worlds::{params_around, world_of};
@if(dim3) import package::math::vector::vector_words;

@group(1) @binding(BIND_STARTS) var<storage, read_write> bucket_ends: array<atomic<u32>>;

// What `count` works out and `scatter` must agree with to the bit. It waits in the second half of the states.
struct Place {
    travel: Vector,
    acceleration: Vector,
    margin: f32,
    bucket: u32,
    key: u32,
}

fn set_place(index: u32, place: Place) {
    let at = state_place(1u, index);
    state_words[at] = vec4u(bitcast<u32>(place.margin), place.bucket, place.key, 0u);
    @if(dim2) state_words[at + 1u] = bitcast<vec4u>(vec4f(place.travel, place.acceleration));
    @if(dim3) state_words[at + 1u] = bitcast<vec4u>(vector_words(place.travel));
    @if(dim3) state_words[at + 2u] = bitcast<vec4u>(vector_words(place.acceleration));
}

fn place_at(index: u32) -> Place {
    let words = state_words[state_place(1u, index)];
    let path = bitcast<vec4f>(state_words[state_place(1u, index) + 1u]);
    @if(dim2) let acceleration = path.zw;
    @if(dim3) let acceleration = bitcast<Vector>(state_words[state_place(1u, index) + 2u].xyz);
    return Place(vector_in(path), acceleration, bitcast<f32>(words.x), words.y, words.z);
}

fn placed_proxy(slot: u32, body: Properties, place: Place) -> Proxy {
    var proxy = Proxy();
    proxy.origin = motions[slot].position;
    proxy.half = select(upright_half(body.half, motions[slot].rotation), body.half, has(body.flags, CIRCLE));
    proxy.travel = place.travel;
    proxy.acceleration = place.acceleration;
    proxy.inv_mass = body.inv_mass;
    proxy.margin = place.margin;
    proxy.friction_root = body.friction_root;
    proxy.restitution = body.restitution;
    proxy.slot = slot;
    proxy.flags = (body.flags & BODY_FLAGS) | place.key;
    proxy.size = body.size;
    proxy.inv_unit_inertia = body.inv_unit_inertia;
    proxy.rolling_friction = body.rolling_friction;
    proxy.angular_acceleration = body.angular_acceleration;
    return proxy;
}

fn margin_for_spin(body: Properties, proxy: Proxy, omega: AngVector) -> f32 {
    let arc = greatest_turn(body.angular_acceleration, omega) * length(body.half);
    return select(max(min(arc, reach_of_turns(proxy, body.half)), 0.0), 0.0, has(body.flags, CIRCLE));
}

// The caller's force, or none if it is not a finite number. That is judged by its bits, which no compiler assumes away.
fn force_on(slot: u32) -> Vector {
    let force = forces[slot];
    let finite = (bitcast<UVector>(force) & UVector(0x7F800000u)) != UVector(0x7F800000u);
    return select(Vector(0.0), clamp(force, Vector(-1.0 / TINY), Vector(1.0 / TINY)), finite);
}

// Most threads find the greatest already there, and skip the contended write.
fn raise_bound(side: u32, value: f32) {
    if ordered(value) > atomicLoad(&status.bounds[side]) {
        atomicMax(&status.bounds[side], ordered(value));
    }
}

@compute @workgroup_size(WORKGROUP)
fn count(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let slot = movers[index];
    let body = properties[slot];
    let twist = starting_twist(slot);
    var place = Place();
    place.acceleration = acceleration_of(body, params_around(slot).gravity, twist.linear);
    var forced = false;
    if frame.has_forces != 0u {
        forced = any(force_on(slot) != Vector(0.0)) & has(body.flags, DYNAMIC);
        place.acceleration = bounded(place.acceleration + body.inv_mass * force_on(slot));
    }
    place.travel = free_travel(twist.linear, place.acceleration);
    var proxy = placed_proxy(slot, body, place);
    proxy.margin = margin_for(proxy) + margin_for_spin(body, proxy, twist.angular);
    let region = region_of(proxy);

    let level = grid_level(level_for(region));
    let reach = greatest(reach_of(region));
    if reach > reach_in(level.number) {
        atomicMax(&status.reaches[level.number], bitcast<u32>(reach));
        atomicOr(&status.occupied_levels, 1u << level.number);
    }
    if frame.probe_count > 0u {
        @unroll for (var axis = 0u; axis < DIMENSIONS; axis++) {
            raise_bound(axis, -proxy.origin[axis]);
            raise_bound(DIMENSIONS + axis, proxy.origin[axis]);
        }
    }
    let cell = wrapped_cell(level, unwrapped_cell(level, centre_of(region)));
    let moves = any(place.travel != Vector(0.0)) | any(place.acceleration != Vector(0.0)) | any(twist.angular != AngVector());
    let restless = forced | (!has(body.flags, DYNAMIC) & moves);
    place.margin = proxy.margin;
    place.bucket = bucket_of(world_of(slot), level.number, cell);
    place.key = row_key(level.number, cell) | select(0u, RESTLESS, restless);
    atomicAdd(&bucket_ends[place.bucket], 1u);
    set_place(index, place);
    atomicStore(&counts[index], 0u);
}

@compute @workgroup_size(WORKGROUP)
fn scatter(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let slot = movers[index];
    let place = place_at(index);
    let sorted = atomicSub(&bucket_ends[place.bucket], 1u) - 1u;
    packed_proxies[sorted] = pack_proxy(placed_proxy(slot, properties[slot], place));
    var state = with_twist(still(), starting_twist(slot));
    state.offset = motions[slot].remainder;
    set_state(0u, sorted, state);
}
