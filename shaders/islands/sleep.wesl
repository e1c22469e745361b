// `join` unites the bodies that are near or linked to each other, per mover. `announce` finds, per slot and per tie, who
// sleeps, wakes or breaks, and reports it. Both write only scratch, which `commit_sleep.wesl` commits.
//
// A mover's node is its index plus 1. Node 0 stands for all that stays awake, and the least node names an island.

import package::bindings::{BIND_COUNTS, BIND_ENTRIES};
import package::broad_phase::filter::{is_watched, report_of};
import package::buffers::{joints, optional_states, properties, proxies, states};
import package::frame::{SLEPT_THROUGH, WORKGROUP};
import package::job::{Thread, frame, params, thread_index, uses};
import package::layout::{
    ALIVE, ASLEEP, DYNAMIC, ENTRY_FIXED, ENTRY_HIT, ENTRY_STATIC, Entry, LIMITED, LINKED, NONE, PARTNER_INDEX, Proxy,
    REPORT_BROKE, REPORT_SLEPT, REPORT_WOKE, RESTLESS, Report, SENSOR, SLEEPS, State, WAKE_ALL,
};
import package::math::bits::has;
import package::math::vector::{greatest, least};
import package::solver::joint_list::{first_end, holds, leading_side, next_end, place_of, side_of};
import package::status::{check_loops, halted, send, status};
import package::tuning::{LINKED_PATIENCE, ROUNDING, SLEEP_SPEED, SLEEP_TIME};

@group(1) @binding(BIND_ENTRIES) var<storage, read_write> entries: array<Entry>;
// The complement of each mover's parent, or 0 for a root. Building the lists has counted all of these down to 0.
@group(1) @binding(BIND_COUNTS) var<storage, read_write> parents: array<atomic<u32>>;

fn root(start: u32) -> u32 {
    var node = start;
    while node != 0u {
        let above = atomicLoad(&parents[node - 1u]);
        if above == 0u {
            break;
        }
        if ~above != 0u {
            atomicMax(&parents[node - 1u], atomicLoad(&parents[~above - 1u]));
        }
        node = ~above;
    }
    return node;
}

// If another thread gave the greater root a parent first, that parent is united instead.
fn unite(first: u32, second: u32) {
    var pair = vec2u(first, second);
    while pair.y != NONE {
        let roots = vec2u(root(pair.x), root(pair.y));
        if roots.x == roots.y {
            break;
        }
        let least_root = min(roots.x, roots.y);
        pair = vec2u(least_root, ~atomicMax(&parents[max(roots.x, roots.y) - 1u], ~least_root));
    }
}

// Something that is not dynamic joins nothing, but while it is restless it keeps its partners awake.
fn node_of(flags: u32, index: u32) -> u32 {
    return select(select(NONE, 0u, has(flags, RESTLESS)), index + 1u, has(flags, DYNAMIC));
}

// Whether a body has hardly moved, and its partners rather than its slowness are why.
fn is_at_rest(own: Proxy, state: State) -> bool {
    let speed = length(state.velocity);
    let limit = min(params.sleep_speed, SLEEP_SPEED * least(own.half));
    let stays = length(state.offset) < limit * params.dt + ROUNDING * greatest(abs(own.origin));
    let started = own.travel / params.dt - 0.5 * (params.dt + params.h) * own.acceleration;
    let weight = length(own.acceleration);
    var unopposed = length(state.velocity - started) / params.dt;
    if has(own.flags, LIMITED) {
        let body = &properties[own.slot];
        unopposed += select(weight, (1.0 / max((*body).retained, 0.5) - 1.0) * params.inv_h * speed, speed < 0.5 * (*body).max_speed);
    }
    let held = ((weight == 0.0) | (unopposed < 0.5 * weight)) & (!has(own.flags, LINKED) | (LINKED_PATIENCE * unopposed < limit));
    return !has(own.flags, RESTLESS) & !uses(WAKE_ALL) & (speed < limit) & stays & held;
}

@compute @workgroup_size(WORKGROUP)
fn join(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxies[index];
    let node = node_of(own.flags, index);
    if node == NONE || has(own.flags, ASLEEP) {
        return;
    }
    var drowsy = false;
    if has(own.flags, DYNAMIC) {
        let quiet = select(0.0, optional_states[own.slot].quiet + params.dt, is_at_rest(own, states[index]));
        optional_states[own.slot].next_quiet = quiet;
        drowsy = quiet >= SLEEP_TIME;
    }
    unite(node, select(0u, NONE, drowsy));
    for (var k = own.first; k < own.first + own.count; k++) {
        let partner = entries[k].partner;
        // A drowsy partner that has an entry of its own joins by that.
        if drowsy || has(partner, ENTRY_FIXED) {
            let other = partner & PARTNER_INDEX;
            var flags: u32;
            if has(partner, ENTRY_STATIC) {
                flags = properties[other].flags;
            } else {
                flags = proxies[other].flags;
            }
            unite(node, select(node_of(flags, other), NONE, has(own.flags | flags, SENSOR)));
        }
    }
    for (var end = select(0u, first_end(own.slot), drowsy); end != 0u; end = next_end(end)) {
        let partner = joints[place_of(end)].ends[side_of(end)].partner;
        if holds(end) && has(partner, ENTRY_HIT) {
            unite(node, 0u);
        } else if holds(end) && !has(partner, ENTRY_STATIC) {
            unite(node, node_of(proxies[partner & PARTNER_INDEX].flags, partner & PARTNER_INDEX));
        }
    }
    check_loops();
}

// `report` halts the step if these do not fit, by when all of them have been counted.
fn tell(report: Report) {
    if atomicAdd(&status.reports_reserved, 1u) < frame.report_capacity {
        send(report);
    }
}

fn announce_sleep(slot: u32) {
    let optional = &optional_states[slot];
    var flags = 0u;
    if optional.index < params.mover_count && proxies[optional.index].slot == slot {
        flags = proxies[optional.index].flags;
    }
    if has(flags, ASLEEP) {
        optional_states[slot].next_quiet = SLEPT_THROUGH;
        return;
    }
    var island = 0u;
    if has(flags, DYNAMIC) {
        let node = root(optional.index + 1u);
        if node != 0u {
            island = proxies[node - 1u].slot + 1u;
        }
    }
    optional_states[slot].next_island = island;
    optional_states[slot].next_quiet = select(0.0, optional.next_quiet, has(flags, DYNAMIC) & (island == 0u));
    if has(properties[slot].flags, ALIVE) && is_watched(properties[slot].flags) {
        if optional.island != 0u {
            tell(report_of(REPORT_WOKE, slot, slot));
        }
        if island != 0u {
            tell(report_of(REPORT_SLEPT, slot, slot));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn announce(thread: Thread) {
    let index = thread_index(thread);
    if halted() {
        return;
    }
    if index < params.slot_count && uses(SLEEPS) {
        announce_sleep(index);
    }
    if index < params.joint_count {
        let side = leading_side(index);
        if side != NONE && has(joints[index].ends[side].partner, ENTRY_HIT) {
            let bodies = joints[index].bodies;
            var report = report_of(REPORT_BROKE, bodies[0], select(bodies[1], bodies[0], bodies[1] == NONE));
            report.tie = index;
            report.joint_generation = joints[index].generation;
            tell(report);
        }
    }
    check_loops();
}
