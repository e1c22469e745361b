// Sorts the movers by grid cell: `count` fills the buckets' counts, `scan.wesl` turns them into ends, and `scatter`
// counts each end down to its start. One thread per mover. The order within a bucket is left to chance, and nothing
// depends on it.

import package::bindings::{BIND_COUNTS, BIND_NEXT_STATES, BIND_PROXIES, BIND_STARTS};
import package::broad_phase::grid::{bucket_of, grid_level, level_for, reach_in, row_key, unwrapped_cell, wrapped_cell};
import package::broad_phase::region::{centre_of, margin_for, reach_of, region_of};
import package::buffers::{forces, motions, movers, properties, states};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{
    BODY_FLAGS, DYNAMIC, Motion, NO_NOMINEE, PackedProxy, Properties, Proxy, RESTLESS, State, pack_proxy,
};
import package::math::bits::{has, ordered};
import package::math::vector::greatest;
import package::solver::integrate::{acceleration_of, bounded, free_travel, under_top_speed};
import package::status::{halted, status};
import package::tuning::TINY;

// What `count` works out and `scatter` must agree with to the bit. It borrows the second array of states.
struct Place {
    travel: vec2f,
    acceleration: vec2f,
    bucket: u32,
    key: u32,
}

@group(1) @binding(BIND_STARTS) var<storage, read_write> starts: array<atomic<u32>>;
@group(1) @binding(BIND_COUNTS) var<storage, read_write> counts: array<u32>;
@group(1) @binding(BIND_PROXIES) var<storage, read_write> proxies: array<PackedProxy>;
@group(1) @binding(BIND_NEXT_STATES) var<storage, read_write> places: array<Place>;

fn starting_velocity(body: Properties, motion: Motion) -> vec2f {
    return under_top_speed(body.max_speed, bounded(motion.velocity));
}

fn proxy_of(slot: u32, body: Properties, origin: vec2f, travel: vec2f, acceleration: vec2f) -> Proxy {
    var proxy = Proxy(
        origin, body.half, travel, acceleration, body.inv_mass, 0.0, body.friction_root, body.restitution, slot, body.flags & BODY_FLAGS, 0u, 0u,
    );
    proxy.margin = margin_for(proxy);
    return proxy;
}

// The caller's force, or none if it is not a finite number. That is judged by its bits, which no compiler assumes away.
fn force_on(slot: u32) -> vec2f {
    let force = forces[slot];
    let finite = (bitcast<vec2u>(force) & vec2u(0x7F800000u)) != vec2u(0x7F800000u);
    return select(vec2f(), clamp(force, vec2f(-1.0 / TINY), vec2f(1.0 / TINY)), finite);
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
    let motion = motions[slot];
    var acceleration = acceleration_of(body);
    var forced = false;
    if frame.has_forces != 0u {
        forced = any(force_on(slot) != vec2f()) & has(body.flags, DYNAMIC);
        acceleration = bounded(acceleration + body.inv_mass * force_on(slot));
    }
    let travel = free_travel(starting_velocity(body, motion), acceleration);
    let region = region_of(proxy_of(slot, body, motion.position, travel, acceleration));

    let level = grid_level(level_for(region));
    let reach = greatest(reach_of(region));
    if reach > reach_in(level.number) {
        atomicMax(&status.reaches[level.number], bitcast<u32>(reach));
        atomicOr(&status.occupied_levels, 1u << level.number);
    }
    if frame.probe_count > 0u {
        raise_bound(0u, -motion.position.x);
        raise_bound(1u, -motion.position.y);
        raise_bound(2u, motion.position.x);
        raise_bound(3u, motion.position.y);
    }
    let cell = wrapped_cell(level, unwrapped_cell(level, centre_of(region)));
    let bucket = bucket_of(level.number, cell.x, cell.y);
    atomicAdd(&starts[bucket], 1u);
    let restless = forced | (!has(body.flags, DYNAMIC) & any(travel != vec2f()));
    places[index] = Place(travel, acceleration, bucket, row_key(level.number, cell.y) | select(0u, RESTLESS, restless));
    counts[index] = 0u;
}

@compute @workgroup_size(WORKGROUP)
fn scatter(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let slot = movers[index];
    let body = properties[slot];
    let motion = motions[slot];
    let place = places[index];
    var proxy = proxy_of(slot, body, motion.position, place.travel, place.acceleration);
    proxy.flags |= place.key;
    let sorted = atomicSub(&starts[place.bucket], 1u) - 1u;
    proxies[sorted] = pack_proxy(proxy);
    states[sorted] = State(motion.remainder, starting_velocity(body, motion) + params.h * place.acceleration, NO_NOMINEE, 0.0);
}
