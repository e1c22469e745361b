// A substep's only pass in two dispatches, for a large world of grains. `solve_grains` has only the code for soft
// contacts between circles, and so few registers. It leaves the rare body that needs more to `solve_rest`, which packs
// such bodies together. In one pass, each of them would hold up a workgroup's other lanes.

import package::frame::{CONTACT_LEFT, WORKGROUP};
import package::job::{Thread, frame, group_index, params, thread_index, uses};
import package::layout::{ISLANDS, NONE, PARTNER_INDEX};
import package::math::bits::has;
import package::math::dimension::{PackedTwist, pack_twist, unpack_twist};
import package::movers::{clock, state_place, state_words, undo_place};
import package::narrow_phase::collider::{Collider, mover};
import package::narrow_phase::half_contact::{flags_at, set_flags};
import package::narrow_phase::planes::contact_at;
import package::solver::body_sweep::{FINISHES, RELAXES, RESTARTS, SUMS_EXCESS, WARM_STARTS, gather_contact, sweeping};
import package::solver::integrate::has_swerved;
import package::solver::island_sums::add_sums_alone;
import package::solver::large_islands::{
    begin_body, duties_of_sweep, end_body, end_sweep, is_in_sweep, join_island, measured_plainly, plain_partner,
    start_clock, state_after_rows, sweep_any, sweep_if_plain,
};
import package::solver::restart::Sums;
import package::status::{check_loops, halted};
import package::worlds::params_around;

// The loop gathers for a warm start even in the last substep. Duties that are not constant would cost it registers.
const ALL_DUTIES = RESTARTS | RELAXES | FINISHES | WARM_STARTS | SUMS_EXCESS;

// A bit for each of the workgroup's bodies that is left.
var<workgroup> left_in_group: array<atomic<u32>, 2>;

// Each workgroup's bits have a vector, after all else among the states.
fn left_place(group: u32) -> u32 {
    return select(state_place(2u, 0u), undo_place(2u, 0u), uses(ISLANDS)) + group;
}

// All that cannot be gathered again from the contacts is what the pass has added to them. It waits in the next state.
fn hand_over(index: u32) {
    let stored = pack_twist(sweeping.change, 0u);
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        state_words[state_place(1u - clock.side, index) + k] = stored[k];
    }
}

fn take_over(index: u32) {
    var stored = PackedTwist();
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        stored[k] = state_words[state_place(1u - clock.side, index) + k];
    }
    sweeping.change = unpack_twist(stored);
}

// Returns whether that was all of them.
fn sweep_plain_contacts(index: u32, own: Collider) -> bool {
    let rest_speed = params_around(own.proxy.slot).rest_speed;
    var are_all_plain = true;
    for (var k = own.proxy.first; k < own.proxy.first + own.proxy.count; k++) {
        @if(dim2) let body = own;
        // Reading a sphere again from the cache takes fewer registers than holding it.
        @if(dim3) let body = plain_partner(index + frame.zero * k);
        if !sweep_if_plain(body, rest_speed, k) {
            set_flags(k, flags_at(k) | CONTACT_LEFT);
            are_all_plain = false;
        }
    }
    return are_all_plain;
}

@compute @workgroup_size(WORKGROUP)
fn solve_grains(thread: Thread) {
    let index = thread_index(thread);
    if thread.lane < 2u {
        atomicStore(&left_in_group[thread.lane], 0u);
    }
    workgroupBarrier();
    start_clock(1u);
    var island = NONE;
    var sums = Sums();
    if is_in_sweep(index) {
        island = join_island(index);
        let are_all_plain = sweep_plain_contacts(index, begin_body(index, ALL_DUTIES));
        sweeping.duties = duties_of_sweep();
        // It is read again, where a compiler cannot tell that, so that the loop holds only what it needs of it.
        let state = state_after_rows(mover(index + frame.zero), false);
        if are_all_plain && !has_swerved {
            sums = end_body(index, island, state);
        } else {
            hand_over(index);
            atomicOr(&left_in_group[thread.lane / 32u], 1u << (thread.lane % 32u));
        }
    }
    workgroupBarrier();
    if thread.lane == 0u && index < params.mover_count {
        state_words[left_place(group_index(thread))] = vec4u(atomicLoad(&left_in_group[0]), atomicLoad(&left_in_group[1]), 0u, 0u);
    }
    end_sweep(thread, island, sums);
}

// The place of a word's set bit that has `number` others below it.
fn place_of_bit(word: u32, number: u32) -> u32 {
    var place = 0u;
    @unroll for (var k = 0u; k < 5u; k++) {
        let further = place + (16u >> k);
        place = select(place, further, countOneBits(word & ((1u << further) - 1u)) <= number);
    }
    return place;
}

// The body that has `number` others before it among those that some workgroups have left, or `NONE`.
fn left_body(first_group: u32, end_group: u32, number: u32) -> u32 {
    var before = number;
    for (var group = first_group; group < end_group; group++) {
        let bits = state_words[left_place(group)].xy;
        let counts = countOneBits(bits);
        if before < counts.x + counts.y {
            let is_high = before >= counts.x;
            return group * WORKGROUP + 32u * u32(is_high) + place_of_bit(select(bits.x, bits.y, is_high), before - select(0u, counts.x, is_high));
        }
        before -= counts.x + counts.y;
    }
    return NONE;
}

fn sweep_rest(index: u32) {
    let island = join_island(index);
    let own = begin_body(index, duties_of_sweep());
    let end = own.proxy.first + own.proxy.count;
    take_over(index);
    var first_left = end;
    for (var k = own.proxy.first; k < end; k++) {
        var contact = contact_at(k);
        if has(contact.flags, CONTACT_LEFT) {
            first_left = min(first_left, k);
        } else {
            gather_contact(own.state, contact, measured_plainly(own, plain_partner(contact.partner & PARTNER_INDEX), &contact));
        }
    }
    for (var k = first_left; k < end; k++) {
        if has(flags_at(k), CONTACT_LEFT) {
            set_flags(k, flags_at(k) & ~CONTACT_LEFT);
            sweep_any(index, own, k);
        }
    }
    add_sums_alone(island, end_body(index, island, state_after_rows(own, true)));
}

// Each workgroup takes what an equal share of `solve_grains`'s have left.
@compute @workgroup_size(WORKGROUP)
fn solve_rest(thread: Thread) {
    let ours = thread.groups.x * thread.groups.y * thread.groups.z;
    let theirs = select((params.mover_count + WORKGROUP - 1u) / WORKGROUP, 0u, halted());
    let share = (theirs + ours - 1u) / ours;
    let first = group_index(thread) * share;
    start_clock(1u);
    for (var number = thread.lane; ; number += WORKGROUP) {
        let index = left_body(first, min(first + share, theirs), number);
        if index == NONE {
            break;
        }
        sweep_rest(index);
    }
    check_loops();
}
