// `join` unites the bodies that are near or linked to each other, per mover. `announce` finds, per slot and per joint, who
// sleeps, wakes or breaks, and reports it. Both write only scratch, which `commit_sleep.wesl` commits.
//
// Node 0 stands for all that stays awake.

import package::broad_phase::filter::{is_watched, report_of};
import package::broad_phase::joint_list::{first_end, holds, leading_side, next_end, place_of, side_of};
import package::buffers::{joints, optional_states, properties, proxies};
import package::frame::{SLEPT_THROUGH, WORKGROUP};
import package::hubs::{portion_of, stint_of};
import package::islands::union_find::{root, unite};
import package::job::{Thread, frame, params, thread_index, uses};
import package::layout::{
    ALIVE, ASLEEP, DYNAMIC, JOINT_PIVOTS, JOINT_SLIDES, LIMITED, LINKED, NONE, PARTNER_FIXED, PARTNER_INDEX,
    PARTNER_STATIC, Proxy, REPORT_BROKE, REPORT_JOINT_BROKE, REPORT_SLEPT, REPORT_WOKE, RESTLESS, Report, SENSOR,
    SLEEPS, State, WAKE_ALL,
};
import package::math::angular::{spin_size, turn_vector};
import package::math::bits::has;
import package::math::vector::greatest;
import package::movers::{proxy_at, state_at, stop_clock};
import package::narrow_phase::half_contact::partner_at;
import package::status::{check_loops, halted, send, status};
import package::tuning::{LINKED_PATIENCE, ROUNDING, SLEEP_SPEED, SLEEP_TIME};

// Something that is not dynamic joins nothing, but while it is restless it keeps its partners awake.
fn node_of(flags: u32, index: u32) -> u32 {
    return select(select(NONE, 0u, has(flags, RESTLESS)), index + 1u, has(flags, DYNAMIC));
}

// Whether a body has hardly moved, and its partners rather than its slowness are why.
fn is_at_rest(own: Proxy, state: State) -> bool {
    let speed = length(state.velocity);
    let limit = min(params.sleep_speed, SLEEP_SPEED * own.size);
    let stays = length(state.offset) < limit * params.dt + ROUNDING * greatest(abs(own.origin));
    let rim_speed = max(spin_size(state.omega), spin_size(turn_vector(state.turn)) / params.dt) * greatest(own.half);
    let started = own.travel / params.dt - 0.5 * (params.dt + params.h) * own.acceleration;
    let weight = length(own.acceleration);
    var unopposed = length(state.velocity - started) / params.dt;
    if has(own.flags, LIMITED) {
        let body = &properties[own.slot];
        unopposed += select(weight, (1.0 / max((*body).retained, 0.5) - 1.0) * params.inv_h * speed, speed < 0.5 * (*body).max_speed);
    }
    let held = ((weight == 0.0) | (unopposed < 0.5 * weight)) & (!has(own.flags, LINKED) | (LINKED_PATIENCE * unopposed < limit));
    return !has(own.flags, RESTLESS) & !uses(WAKE_ALL) & (max(speed, rim_speed) < limit) & stays & held;
}

@compute @workgroup_size(WORKGROUP)
fn join(thread: Thread) {
    let stint = stint_of(thread, !halted());
    let index = stint.index;
    stop_clock();
    let own = portion_of(proxy_at(index), stint);
    let node = node_of(own.flags, index);
    if stint.is_idle || node == NONE || has(own.flags, ASLEEP) {
        return;
    }
    var drowsy = false;
    if has(own.flags, DYNAMIC) {
        let quiet = select(0.0, optional_states[own.slot].quiet + params.dt, is_at_rest(own, state_at(index)));
        if stint.leads {
            optional_states[own.slot].next_quiet = quiet;
        }
        drowsy = quiet >= SLEEP_TIME;
    }
    unite(node, select(0u, NONE, drowsy));
    for (var k = own.first; k < own.first + own.count; k++) {
        let partner = partner_at(k);
        // A drowsy partner that has a half of its own joins by that.
        if drowsy || has(partner, PARTNER_FIXED) {
            let other = partner & PARTNER_INDEX;
            var flags: u32;
            if has(partner, PARTNER_STATIC) {
                flags = properties[other].flags;
            } else {
                flags = proxy_at(other).flags;
            }
            unite(node, select(node_of(flags, other), NONE, has(own.flags | flags, SENSOR)));
        }
    }
    for (var end = select(0u, first_end(own.slot), drowsy && stint.leads); end != 0u; end = next_end(end)) {
        let partner = joints[place_of(end)].ends[side_of(end)].partner;
        if holds(end) && joints[place_of(end)].ends[side_of(end)].snapped != 0u {
            unite(node, 0u);
        } else if holds(end) && !has(partner, PARTNER_STATIC) {
            unite(node, node_of(proxy_at(partner & PARTNER_INDEX).flags, partner & PARTNER_INDEX));
        }
    }
    check_loops();
}

// `cache_contacts` halts the step if these do not fit, by when all of them have been counted.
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
        if side != NONE && joints[index].ends[side].snapped != 0u {
            let bodies = joints[index].bodies;
            let kind = select(REPORT_BROKE, REPORT_JOINT_BROKE, has(joints[index].flags, JOINT_PIVOTS | JOINT_SLIDES));
            var report = report_of(kind, bodies[0], select(bodies[1], bodies[0], bodies[1] == NONE));
            report.joint = index;
            report.joint_generation = joints[index].generation;
            tell(report);
        }
    }
    check_loops();
}
