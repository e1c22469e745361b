// One sweep over every mover that is in no small island: a warm start, a pass, or a substep's only pass that goes on to
// warm start the next. Rewrites: half contacts, joints' ends, large islands' sums. Writes: the other half of the
// states, reports of hits. One thread per mover, but for hubs.

import package::buffers::large_islands;
import package::frame::{SEVERAL_SWEEPS, WORKGROUP};
import package::hubs::is_hub;
import package::job::{Thread, dispatch_pass, dispatch_substep, frame, params, thread_index, uses};
import package::layout::{
    ASLEEP, CIRCLE, CONTACT_NOMINATED, CONTACT_STRIKES, HAS_HULLS, HAS_LINKS, IN_SMALL_ISLAND, ISLANDS, NONE,
    NO_NOMINEE, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_PASSIVE, Proxy, SLEEPS, State,
};
import package::math::angular::UNTURNED;
import package::math::bits::has;
import package::movers::{Clock, Undo, clock, proxy_at, set_state, set_undo, state_at, twist_of, undo_at, with_twist};
import package::narrow_phase::collider::{Collider, inv_masses, mover};
import package::narrow_phase::half_contact::{
    HalfContact, Rows, are_all_zero, flags_at, is_adjusted, is_loaded, is_passive, pair_at, set_flags, waited,
};
import package::narrow_phase::manifold::manifold_of_circles;
import package::narrow_phase::pair::{manifold_of, pair_of_movers};
import package::narrow_phase::planes::{contact_at, rows_at, set_contact, set_rows};
import package::solver::body_sweep::{
    FINISHES, Measured, RELAXES, RESTARTS, SPLITS, SUMS_EXCESS, WARM_STARTS, begin_sweep, choose_impact,
    choose_no_impact, impends, measured_of, note_hit, relaxed_twist_of, restart_contact, soft_landing, strike,
    sweep_contact, sweep_joints, sweeping, takes_turn, warm_started,
};
import package::solver::chebyshev::pass_of;
import package::solver::impact::{Impact, alone, considered, forecast};
import package::solver::integrate::integrated;
import package::solver::island_sums::{add_sums, clear_stale_sums, cut_of_large_island};
import package::solver::restart::{Sums, sums_of, undo_of};
import package::status::{check_loops, halted, status};
import package::tuning::MAX_WAIT;
import package::worlds::params_around;

// The pass to take, which is 0 for a warm start. It is a constant in a kernel that takes only one.
var<private> pass_number: u32;

fn has_several_sweeps() -> bool {
    return uses(SEVERAL_SWEEPS);
}

fn passes_in_substep() -> u32 {
    return select(1u, params.passes, has_several_sweeps());
}

// With joints it follows the last pass, so that impacts are worked out from what their pulls leave.
fn last_sweep() -> u32 {
    return passes_in_substep() + u32(uses(HAS_LINKS));
}

// Whether this sweep decides which pairs collide.
fn chooses_impacts() -> bool {
    return pass_number == 1u;
}

fn last_added(k: u32) -> Rows {
    if pass_number > 1u && pass_number <= passes_in_substep() {
        return rows_at(frame.last_passes + k, 2u * frame.pair_capacity);
    }
    return Rows();
}

// `stored_flags` are those that the contact had before this sweep.
fn sweep_and_store(own: State, k: u32, stored_flags: u32, contact: ptr<function, HalfContact>, measured: Measured) {
    let added = sweep_contact(own, contact, measured, last_added(k));
    // A warm start changes no impulse. Nor does a pass change a pair that goes on bearing no load, but for its mean.
    let is_idle = !uses(ISLANDS) & !is_loaded(*contact) & are_all_zero(added) & !has((*contact).flags, CONTACT_STRIKES);
    if !((pass_number == 0u) | is_idle) || !measured.rows.manifold.solid || stored_flags != (*contact).flags {
        set_contact(k, *contact);
    }
    if passes_in_substep() > 1u {
        set_rows(frame.last_passes + k, 2u * frame.pair_capacity, added);
    }
}

// Measures a contact as if it were between two circles that yield.
fn measured_plainly(own: Collider, other: Collider, contact: ptr<function, HalfContact>) -> Measured {
    let pair = pair_of_movers(own, other);
    return measured_of(pair, manifold_of_circles(own.half.x, other.half.x, pair.delta), contact);
}

fn plain_partner(index: u32) -> Collider {
    let proxy = proxy_at(index);
    return Collider(proxy, state_at(index), proxy.half, UNTURNED);
}

// Sweeps a contact if it is a soft one between circles, and returns whether it was. Most contacts are such, and a short
// loop of their own keeps a workgroup's lanes together.
fn sweep_if_plain(own: Collider, rest_speed: f32, k: u32) -> bool {
    var contact = contact_at(k);
    let stored_flags = contact.flags;
    let is_mutual = !has(contact.partner, PARTNER_FIXED | PARTNER_PASSIVE);
    let other = plain_partner(select(0u, contact.partner & PARTNER_INDEX, is_mutual));
    let measured = measured_plainly(own, other, &contact);
    restart_contact(&contact);
    if chooses_impacts() {
        choose_no_impact(&contact, measured);
    }
    // Any landing counts, so that the order of the sums does not depend on who listens.
    let has_impact = select(
        impends(own.proxy, own.state, rest_speed, contact, measured) | (soft_landing(own.state, contact, measured, 0.0).speed > 0.0),
        has(contact.flags, CONTACT_STRIKES),
        has_several_sweeps() && pass_number > 1u,
    );
    let is_plain = is_mutual & has(own.proxy.flags & other.proxy.flags, CIRCLE) & !is_adjusted(own.proxy.flags | other.proxy.flags);
    let is_taken = is_plain & measured.rows.manifold.solid & !has_impact;
    if is_taken {
        sweep_and_store(own.state, k, stored_flags, &contact, measured);
    }
    return is_taken;
}

// A nominee may have several parts, and the next sweep has to know which one was meant.
var<private> nominated: u32;

// Sweeps a contact, whatever it turns out to be.
fn sweep_any(index: u32, own: Collider, k: u32) {
    var contact = contact_at(k);
    let stored_flags = contact.flags;
    if is_passive(contact.partner, contact.flags) {
        sweeping.gathered.has_passive = true;
        return;
    }
    let pair = pair_at(own, k, contact.partner);
    let measured = measured_of(pair, manifold_of(pair), &contact);
    restart_contact(&contact);
    let is_impending = pass_number <= 1u && impends(own.proxy, own.state, params_around(own.proxy.slot).rest_speed, contact, measured);
    let finishes = has(sweeping.duties, FINISHES);
    var impact = Impact();
    if is_impending || (finishes && has(contact.flags, CONTACT_STRIKES)) {
        impact = forecast(pair, measured.rows.manifold);
    }
    let earliest = sweeping.nomination.time;
    if chooses_impacts() {
        if is_impending {
            let is_meant = !has(contact.partner, PARTNER_HULLS) | has(contact.flags, CONTACT_NOMINATED);
            let is_agreed = is_meant && impact.time < params.h && waited(contact) < MAX_WAIT && takes_turn(index, own.state, contact, measured);
            choose_impact(own.state, &contact, measured, impact, is_agreed);
        } else {
            choose_no_impact(&contact, measured);
        }
        note_hit(own.proxy, own.state, &contact, soft_landing(own.state, contact, measured, params.hit_speed));
    } else if is_impending {
        sweeping.nomination = considered(sweeping.nomination, contact, pair.size, impact);
    }
    if uses(HAS_HULLS) && has(sweeping.duties, WARM_STARTS) {
        contact.flags &= ~CONTACT_NOMINATED;
        nominated = select(nominated, select(NONE, k, has(contact.partner, PARTNER_HULLS)), sweeping.nomination.time < earliest);
    }
    if finishes && has(contact.flags, CONTACT_STRIKES) {
        strike(pair, &contact, measured.rows.manifold.has_several, impact, alone(), alone());
    }
    sweep_and_store(own.state, k, stored_flags, &contact, measured);
}

// A barrier depends on it, so it may read only uniforms.
fn warm_starts() -> bool {
    return dispatch_pass == 0u || (!has_several_sweeps() && dispatch_substep + 1u < params.substeps);
}

fn duties_of_sweep() -> u32 {
    return select(0u, RESTARTS, chooses_impacts())
        | select(0u, RELAXES, pass_number > 0u && pass_number <= passes_in_substep())
        | select(0u, FINISHES, pass_number == last_sweep())
        | select(0u, WARM_STARTS | SUMS_EXCESS, warm_starts())
        | select(0u, SPLITS, has_several_sweeps() && pass_number == 0u);
}

fn sweep_contacts(index: u32, own: Collider) {
    let end = own.proxy.first + own.proxy.count;
    let rest_speed = params_around(own.proxy.slot).rest_speed;
    nominated = NONE;
    for (var first = own.proxy.first; first < end; first += 32u) {
        var left = 0u;
        for (var k = first; k < min(first + 32u, end); k++) {
            left |= u32(!sweep_if_plain(own, rest_speed, k)) << (k - first);
        }
        for (; left != 0u; left &= left - 1u) {
            sweep_any(index, own, first + firstTrailingBit(left));
        }
    }
}

fn mark_nominee() {
    if uses(HAS_HULLS) && nominated != NONE {
        set_flags(nominated, flags_at(nominated) | CONTACT_NOMINATED);
    }
}

// The state with the next substep's warm start, if this sweep has that.
fn started_again(own: Proxy, finished: State) -> State {
    var state = finished;
    if has(sweeping.duties, WARM_STARTS) {
        state.status = (state.status & ~NO_NOMINEE) | sweeping.nomination.status;
        state = warm_started(own, state);
    }
    return state;
}

// What the body's rows have made of it. Without `may_clamp`, that is wrong if `has_swerved`.
fn state_after_rows(own: Collider, may_clamp: bool) -> State {
    var state = with_twist(own.state, relaxed_twist_of(own.state));
    if has(sweeping.duties, FINISHES) {
        state = integrated(own, sweeping.masses, twist_of(state), sweeping.gathered, may_clamp);
    }
    return started_again(own.proxy, state);
}

fn start_clock(number: u32) {
    pass_number = number;
    let sweeps_before = dispatch_substep * select(1u, last_sweep() + 1u, has_several_sweeps()) + pass_number;
    clock = Clock(dispatch_substep, (sweeps_before + 1u) % 2u, 0.0);
}

fn is_in_sweep(index: u32) -> bool {
    if index >= params.mover_count || halted() {
        return false;
    }
    let own = proxy_at(index);
    return !(uses(ISLANDS) && has(own.flags, IN_SMALL_ISLAND)) && !(uses(SLEEPS) && has(own.flags, ASLEEP) && own.count == 0u) && !is_hub(own);
}

// Returns its large island, or `NONE`.
fn join_island(index: u32) -> u32 {
    var island = NONE;
    clock.cut = 0.0;
    if uses(ISLANDS) {
        island = undo_at(index).island;
        if island != NONE && chooses_impacts() {
            clock.cut = cut_of_large_island(island);
        }
    }
    return island;
}

fn begin_body(index: u32, duties: u32) -> Collider {
    let own = mover(index);
    begin_sweep(inv_masses(own.proxy, own.state.turn), duties, pass_of(pass_number, passes_in_substep()), clock.cut);
    return own;
}

// Writes a body's next state, and returns its part of its island's sums.
fn end_body(index: u32, island: u32, state: State) -> Sums {
    set_state(1u - clock.side, index, state);
    if island == NONE || !has(sweeping.duties, SUMS_EXCESS) {
        return Sums();
    }
    set_undo(1u - clock.side, index, Undo(undo_of(sweeping.masses, sweeping.excess), island));
    return sums_of(sweeping.masses, twist_of(state), sweeping.excess, large_islands[island].bulk, params.mover_count);
}

// Every thread of a workgroup has to call it.
fn end_sweep(thread: Thread, island: u32, sums: Sums) {
    if uses(ISLANDS) && chooses_impacts() && thread_index(thread) < atomicLoad(&status.large_island_count) && !halted() {
        clear_stale_sums(thread_index(thread));
    }
    if uses(ISLANDS) && warm_starts() {
        add_sums(thread.lane, island, sums);
    }
}

@compute @workgroup_size(WORKGROUP)
fn solve(thread: Thread) {
    let index = thread_index(thread);
    start_clock(dispatch_pass);
    var island = NONE;
    var sums = Sums();
    if is_in_sweep(index) {
        island = join_island(index);
        let own = begin_body(index, duties_of_sweep());
        sweep_contacts(index, own);
        mark_nominee();
        sweep_joints(own.proxy, own.state);
        sums = end_body(index, island, state_after_rows(own, true));
        if sweeping.gathered.has_joints || uses(HAS_HULLS) {
            check_loops();
        }
    }
    end_sweep(thread, island, sums);
}
