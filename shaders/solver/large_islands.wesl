// One sweep over every mover that is in no small island: a warm start, a pass, or a substep's only pass that goes on to
// warm start the next. Rewrites: half contacts, joints' ends, large islands' sums. Writes: the other half of the
// states, reports of hits. One thread per mover.

import package::buffers::large_islands;
import package::frame::{LONG_LIST, SEVERAL_SWEEPS, SUM_WORDS, WORKGROUP};
import package::job::{Thread, dispatch_pass, dispatch_substep, frame, params, thread_index, uses};
import package::layout::{
    ASLEEP, CIRCLE, CONTACT_NOMINATED, CONTACT_STRIKES, HAS_HULLS, HAS_LINKS, IN_SMALL_ISLAND, ISLANDS, NONE,
    NO_NOMINEE, PARTNER_FIXED, PARTNER_HULLS, PARTNER_INDEX, PARTNER_PASSIVE, Proxy, SLEEPS, State,
};
import package::math::angular::UNTURNED;
import package::math::bits::has;
import package::math::long::{Long, float_of, high_word_with_carry};
import package::movers::{Clock, Undo, clock, proxy_at, set_state, set_undo, state_at, twist_of, undo_at, with_twist};
import package::narrow_phase::collider::{Collider, inv_masses, mover};
import package::narrow_phase::half_contact::{
    HalfContact, Rows, flags_at, is_adjusted, is_passive, pair_at, set_flags, waited,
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
import package::solver::restart::{Sums, cut_of, sums_of, undo_of};
import package::status::{check_loops, halted, status};
import package::tuning::MAX_WAIT;
import package::worlds::params_around;

// The island whose sums this workgroup adds up before it goes to the shared ones, plus 1, and those sums.
var<workgroup> common_island: atomic<u32>;
var<workgroup> common_sums: array<atomic<u32>, SUM_WORDS>;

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
    return dispatch_pass == 1u;
}

fn last_added(k: u32) -> Rows {
    if dispatch_pass > 1u && dispatch_pass <= passes_in_substep() {
        return rows_at(frame.last_passes + k, 2u * frame.pair_capacity);
    }
    return Rows();
}

fn sweep_and_store(own: State, k: u32, contact: ptr<function, HalfContact>, measured: Measured) {
    let added = sweep_contact(own, contact, measured, last_added(k));
    set_contact(k, *contact);
    if passes_in_substep() > 1u {
        set_rows(frame.last_passes + k, 2u * frame.pair_capacity, added);
    }
}

// Sweeps the soft contacts between circles among up to 32 from `first`, and returns a bit for each of the others. Most
// contacts are such, and a short loop of their own keeps a workgroup's lanes together.
fn sweep_fast_path(own: Collider, first: u32, end: u32) -> u32 {
    let rest_speed = params_around(own.proxy.slot).rest_speed;
    var left = 0u;
    for (var k = first; k < end; k++) {
        var contact = contact_at(k);
        let is_mutual = !has(contact.partner, PARTNER_FIXED | PARTNER_PASSIVE);
        let index = select(0u, contact.partner & PARTNER_INDEX, is_mutual);
        let other = proxy_at(index);
        let pair = pair_of_movers(own, Collider(other, state_at(index), other.half, UNTURNED));
        let manifold = manifold_of_circles(own.half.x, other.half.x, pair.delta);
        let measured = measured_of(pair, manifold, &contact);
        restart_contact(&contact);
        if chooses_impacts() {
            choose_no_impact(&contact, measured);
        }
        // Any landing counts, so that the order of the sums does not depend on who listens.
        let has_impact = select(
            impends(own.proxy, own.state, rest_speed, contact, measured) | (soft_landing(own.state, contact, measured, 0.0).speed > 0.0),
            has(contact.flags, CONTACT_STRIKES),
            has_several_sweeps() && dispatch_pass > 1u,
        );
        let is_plain = is_mutual & has(own.proxy.flags & other.flags, CIRCLE) & !is_adjusted(own.proxy.flags | other.flags);
        let is_taken = is_plain & manifold.solid & !has_impact;
        if is_taken {
            sweep_and_store(own.state, k, &contact, measured);
        }
        left |= u32(!is_taken) << (k - first);
    }
    return left;
}

// A nominee may have several parts, and the next sweep has to know which one was meant.
var<private> nominated: u32;

// Sweeps a contact, whatever it turns out to be.
fn sweep_any(index: u32, own: Collider, k: u32) {
    var contact = contact_at(k);
    if is_passive(contact.partner, contact.flags) {
        sweeping.gathered.has_passive = true;
        return;
    }
    let pair = pair_at(own, k, contact.partner);
    let measured = measured_of(pair, manifold_of(pair), &contact);
    restart_contact(&contact);
    let is_impending = dispatch_pass <= 1u && impends(own.proxy, own.state, params_around(own.proxy.slot).rest_speed, contact, measured);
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
    sweep_and_store(own.state, k, &contact, measured);
}

fn duties_of_sweep() -> u32 {
    let goes_on = !has_several_sweeps() && dispatch_substep + 1u < params.substeps;
    return select(0u, RESTARTS, chooses_impacts())
        | select(0u, RELAXES, dispatch_pass > 0u && dispatch_pass <= passes_in_substep())
        | select(0u, FINISHES, dispatch_pass == last_sweep())
        | select(0u, WARM_STARTS | SUMS_EXCESS, dispatch_pass == 0u || goes_on)
        | select(0u, SPLITS, has_several_sweeps() && dispatch_pass == 0u);
}

fn sweep_body(index: u32, own: Collider) -> State {
    let end = own.proxy.first + own.proxy.count;
    nominated = NONE;
    for (var first = own.proxy.first; first < end; first += 32u) {
        for (var left = sweep_fast_path(own, first, min(first + 32u, end)); left != 0u; left &= left - 1u) {
            sweep_any(index, own, first + firstTrailingBit(left));
        }
    }
    if uses(HAS_HULLS) && nominated != NONE {
        set_flags(nominated, flags_at(nominated) | CONTACT_NOMINATED);
    }
    sweep_joints(own.proxy, own.state);
    var state = with_twist(own.state, relaxed_twist_of(own.state));
    if has(sweeping.duties, FINISHES) {
        state = integrated(own, sweeping.masses, twist_of(state), sweeping.gathered);
    }
    if has(sweeping.duties, WARM_STARTS) {
        state.status = (state.status & ~NO_NOMINEE) | sweeping.nomination.status;
        state = warm_started(own.proxy, state);
    }
    if own.proxy.count > LONG_LIST || sweeping.gathered.has_joints || uses(HAS_HULLS) {
        check_loops();
    }
    return state;
}

// The first word of a substep's sums. There are three sets: one is read, one is added to, and one is cleared.
fn sums_for(substep: u32) -> u32 {
    return substep % 3u * SUM_WORDS;
}

fn island_sum(island: u32, word: u32) -> Long {
    return Long(atomicLoad(&large_islands[island].sums[word]), atomicLoad(&large_islands[island].sums[word + 1u]));
}

// While a large island flows, its many small collisions would set the cut, and take away the load that holds it up. So
// it restarts only if d stores more energy than its motion has.
fn cut_of_large_island(island: u32) -> f32 {
    let first = sums_for(dispatch_substep);
    return select(0.0, cut_of(island_sum(island, first), island_sum(island, first + 2u)), float_of(island_sum(island, first + 4u)) > 0.0);
}

fn add_to_island(island: u32, word: u32, value: Long) {
    let place = sums_for(dispatch_substep + dispatch_pass) + word;
    let before = atomicAdd(&large_islands[island].sums[place], value.x);
    atomicAdd(&large_islands[island].sums[place + 1u], high_word_with_carry(value, before));
}

fn add_to_sum(island: u32, word: u32, value: Long) {
    if island + 1u == atomicLoad(&common_island) {
        let before = atomicAdd(&common_sums[word], value.x);
        atomicAdd(&common_sums[word + 1u], high_word_with_carry(value, before));
    } else {
        add_to_island(island, word, value);
    }
}

// Neighbours are mostly of one island, whose sums would otherwise take every thread's atomics in turn.
fn add_sums(lane: u32, island: u32, sums: Sums) {
    if lane < SUM_WORDS {
        atomicStore(&common_sums[lane], 0u);
        atomicStore(&common_island, 0u);
    }
    workgroupBarrier();
    atomicMax(&common_island, island + 1u);
    workgroupBarrier();
    if island != NONE {
        add_to_sum(island, 0u, sums.slope);
        add_to_sum(island, 2u, sums.curvature);
        add_to_sum(island, 4u, sums.surplus);
    }
    workgroupBarrier();
    if 2u * lane < SUM_WORDS && atomicLoad(&common_island) != 0u {
        let value = Long(atomicLoad(&common_sums[2u * lane]), atomicLoad(&common_sums[2u * lane + 1u]));
        add_to_island(atomicLoad(&common_island) - 1u, 2u * lane, value);
    }
}

fn clear_stale_sums(island: u32) {
    for (var word = 0u; word < SUM_WORDS; word++) {
        atomicStore(&large_islands[island].sums[sums_for(dispatch_substep + 2u) + word], 0u);
    }
}

fn is_in_sweep(own: Proxy) -> bool {
    return !(uses(ISLANDS) && has(own.flags, IN_SMALL_ISLAND)) && !(uses(SLEEPS) && has(own.flags, ASLEEP) && own.count == 0u);
}

@compute @workgroup_size(WORKGROUP)
fn solve(thread: Thread) {
    let index = thread_index(thread);
    let duties = duties_of_sweep();
    let sweeps_before = dispatch_substep * select(1u, last_sweep() + 1u, has_several_sweeps()) + dispatch_pass;
    clock = Clock(dispatch_substep, (sweeps_before + 1u) % 2u, 0.0);
    var island = NONE;
    var sums = Sums();
    if index < params.mover_count && !halted() && is_in_sweep(proxy_at(index)) {
        if uses(ISLANDS) {
            island = undo_at(index).island;
            if island != NONE && chooses_impacts() {
                clock.cut = cut_of_large_island(island);
            }
        }
        let own = mover(index);
        begin_sweep(inv_masses(own.proxy, own.state.turn), duties, pass_of(dispatch_pass, passes_in_substep()), clock.cut);
        let state = sweep_body(index, own);
        set_state(1u - clock.side, index, state);
        if island != NONE && has(duties, SUMS_EXCESS) {
            set_undo(1u - clock.side, index, Undo(undo_of(sweeping.masses, sweeping.excess), island));
            sums = sums_of(sweeping.masses, twist_of(state), sweeping.excess, large_islands[island].bulk, params.mover_count);
        }
    }
    if uses(ISLANDS) && chooses_impacts() && index < atomicLoad(&status.large_island_count) && !halted() {
        clear_stale_sums(index);
    }
    if uses(ISLANDS) && has(duties, SUMS_EXCESS) {
        add_sums(thread.lane, island, sums);
    }
}
