// Several substeps of every small island, with as many passes as each needs. A workgroup takes the islands whose first
// seats lie in its own stretch, and sweeps them in step between barriers. Sweeps cost so little here that an island can
// also nominate from the very velocities that collide, and share masses among simultaneous impacts.
// Rewrites: states, half contacts, joints' ends. Writes: reports of hits.

import package::buffers::members;
import package::frame::{FEW_ISLAND_LANES, ISLAND_LANES, WIDE_WORKGROUPS};
import package::job::{Thread, dispatch_substep, frame, group_index, params};
import package::layout::{CONTACT_STRIKES, Extent, NONE, NO_NOMINEE, PARTNER_FIXED, PARTNER_INDEX, Proxy, State};
import package::math::angular::{UNTURNED, spin_size};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, plus, power, response, times};
import package::math::long::{Long, high_word_with_carry};
import package::math::vector::manhattan;
import package::movers::{Undo, clock, proxy_at, set_state, set_undo, state_at, stored_state, twist_of, with_twist};
import package::narrow_phase::collider::{Collider, collider, inv_masses, is_swept, proxy_of, still};
import package::narrow_phase::half_contact::{
    Rows, flags_at, is_passive, pair_at, partner_at, set_flags, weight_in, with_surface,
};
import package::narrow_phase::pair::{manifold_of, pair_of_movers};
import package::narrow_phase::planes::{contact_at, rows_at, set_contact, set_rows};
import package::solver::body_sweep::{
    FINISHES, RELAXES, RESTARTS, SPLITS, SUMS_EXCESS, WARM_STARTS, begin_sweep, choose_impact, choose_no_impact,
    impends, measured_of, note_hit, restart_contact, soft_landing, strike, sweep_contact, sweep_joints, sweeping,
    takes_turn, warm_started,
};
import package::solver::chebyshev::{Pass, pass_of, plain};
import package::solver::contact::{is_unsettled, row_masses};
import package::solver::impact::{Sharing, alone, considered, due_time, forecast, impact_row, stopping};
import package::solver::integrate::integrated;
import package::solver::kept_rows::{KEPT_LAST_PASS, keep_rows, kept_place, kept_rows, kept_seat};
import package::solver::kept_vectors::{keep_impact, keep_masses, kept_impact};
import package::solver::restart::{cut_of, sums_of, undo_of};
import package::status::{check_loops, halted, status};
import package::tuning::{CONVERGED, HUGE, PLAIN_PASSES, SHARED, SHARING_ROUNDS, SIMULTANEOUS, SMALL_ISLAND};
import package::worlds::params_around;

const LANES = select(FEW_ISLAND_LANES, ISLAND_LANES, (COMPILED_FEATURES & WIDE_WORKGROUPS) != 0u);
const SEATS = LANES + SMALL_ISLAND;
// Least share of the work of simultaneous impacts that counts as not cancelled, as on a body struck from both sides.
const LEAST_WAYS = 1e-3;

// The seats that this workgroup solves.
var<workgroup> seats: Extent;
// By island: the slope and curvature of its two restarts, how many cycles of passes it has wanted, and how many rounds
// have changed its shares.
var<workgroup> restart_sums: array<array<atomic<u32>, 8>, LANES>;
var<workgroup> cycles: array<atomic<u32>, LANES>;
var<workgroup> sharing_rounds: array<atomic<u32>, LANES>;
// By seat: its earliest impact, how many it takes, and two halves of the ways that it shares its mass among them.
var<workgroup> earliest: array<f32, SEATS>;
var<workgroup> impact_counts: array<f32, SEATS>;
var<workgroup> impact_ways: array<array<f32, SEATS>, 2>;
// The greatest that any of its lanes wants, and a copy for all to read.
var<workgroup> wanted_rounds: atomic<u32>;
var<workgroup> agreed_rounds: u32;

var<private> first_seat: u32;
// Whether the last pass found one of the body's contacts far from right.
var<private> has_unsettled: bool;

// A body of a small island, as a sweep finds it.
struct Member {
    index: u32,
    // Its own place and its island's in the workgroup's arrays.
    seat: u32,
    island: u32,
    passes: u32,
    first_kept: u32,
    proxy: Proxy,
    masses: InvMass,
}

fn member_at(seat: u32) -> Member {
    let taken = members[seat].seat;
    let proxy = proxy_at(taken.index);
    let masses = inv_masses(proxy, stored_state(clock.side, taken.index).turn);
    return Member(taken.index, seat - first_seat, taken.first_seat - first_seat, taken.passes, taken.first_kept, proxy, masses);
}

fn place_kept(member: Member, k: u32) -> u32 {
    return kept_place(member.first_kept + (k - member.proxy.first));
}

fn end_of_island(seat: u32) -> u32 {
    return members[seat].seat.first_seat + members[seat].seat.bodies;
}

fn seats_of_workgroup() -> Extent {
    let taken = atomicLoad(&status.seat_count);
    if first_seat >= taken || halted() {
        return Extent();
    }
    let first = select(end_of_island(first_seat), first_seat, members[first_seat].seat.first_seat == first_seat);
    return Extent(first, end_of_island(min(first_seat + LANES, taken) - 1u) - first);
}

fn meet() {
    storageBarrier();
    workgroupBarrier();
}

// Ends a sweep that has written every member's state.
fn flip() {
    clock.side = 1u - clock.side;
    meet();
}

// The greatest that any lane has put into `wanted_rounds` since the last call.
fn agree_on_rounds(lane: u32) -> u32 {
    if lane == 0u {
        agreed_rounds = atomicExchange(&wanted_rounds, 0u);
    }
    return workgroupUniformLoad(&agreed_rounds);
}

// Does the sweep's duties to every row, and returns the state that it found.
fn sweep_kept(member: Member) -> State {
    let state = state_at(member.index);
    for (var k = member.proxy.first; k < member.proxy.first + member.proxy.count; k++) {
        var contact = contact_at(k);
        if !is_passive(contact.partner, contact.flags) {
            let place = place_kept(member, k);
            let measured = kept_rows(place, contact);
            let added = sweep_contact(state, &contact, measured, rows_at(place + KEPT_LAST_PASS, 1u));
            if has(sweeping.duties, RELAXES) {
                set_contact(k, contact);
                set_rows(place + KEPT_LAST_PASS, 1u, added);
                has_unsettled |= is_unsettled(measured.rows, added);
            }
        }
    }
    sweep_joints(member.proxy, state);
    has_unsettled |= sweeping.has_unsettled_joint;
    return state;
}

fn add_to_restart(island: u32, word: u32, value: Long) {
    let before = atomicAdd(&restart_sums[island][word], value.x);
    atomicAdd(&restart_sums[island][word + 1u], high_word_with_carry(value, before));
}

// `first_word` says which of the substep's two restarts. `side` is the half that will be current when it is taken.
fn offer_restart(member: Member, twist: Twist, first_word: u32, side: u32) {
    let taken = members[first_seat + member.seat].seat;
    let sums = sums_of(member.masses, twist, sweeping.excess, taken.bulk, taken.bodies);
    add_to_restart(member.island, first_word, sums.slope);
    add_to_restart(member.island, first_word + 2u, sums.curvature);
    set_undo(side, member.index, Undo(undo_of(member.masses, sweeping.excess), NONE));
}

fn restart_sum(island: u32, word: u32) -> Long {
    return Long(atomicLoad(&restart_sums[island][word]), atomicLoad(&restart_sums[island][word + 1u]));
}

fn cut_of_small_island(member: Member, first_word: u32) -> f32 {
    return cut_of(restart_sum(member.island, first_word), restart_sum(member.island, first_word + 2u));
}

fn measure_and_warm_start(member: Member) {
    begin_sweep(member.masses, WARM_STARTS | SUMS_EXCESS | SPLITS, pass_of(1u, member.passes), 0.0);
    let own = collider(member.proxy, state_at(member.index));
    for (var k = member.proxy.first; k < member.proxy.first + member.proxy.count; k++) {
        var contact = contact_at(k);
        if is_passive(contact.partner, contact.flags) {
            continue;
        }
        let pair = pair_at(own, k, contact.partner);
        let measured = measured_of(pair, manifold_of(pair), &contact);
        var seat = NONE;
        if is_swept(contact.partner, pair.other.proxy) {
            seat = first_seat + member.island + members[contact.partner & PARTNER_INDEX].place;
        }
        keep_rows(place_kept(member, k), measured, seat);
        set_rows(place_kept(member, k) + KEPT_LAST_PASS, 1u, Rows());
        sweep_contact(own.state, &contact, measured, Rows());
        set_contact(k, contact);
    }
    sweep_joints(member.proxy, own.state);
    let state = warm_started(member.proxy, own.state);
    set_state(1u - clock.side, member.index, state);
    offer_restart(member, twist_of(state), 0u, 1u - clock.side);
}

// Takes a restart and the new shares of mass, and forecasts the impacts that are to come or, after the passes, those
// that were agreed.
fn restart_and_forecast(member: Member, first_word: u32) {
    clock.cut = cut_of_small_island(member, first_word);
    begin_sweep(member.masses, RESTARTS, Pass(), clock.cut);
    let own = collider(member.proxy, state_at(member.index));
    let rest_speed = params_around(member.proxy.slot).rest_speed;
    var strikes = 0.0;
    for (var k = member.proxy.first; k < member.proxy.first + member.proxy.count; k++) {
        var contact = contact_at(k);
        if is_passive(contact.partner, contact.flags) {
            continue;
        }
        restart_contact(&contact);
        set_contact(k, contact);
        let pair = pair_at(own, k, contact.partner);
        var measured = kept_rows(place_kept(member, k), contact);
        measured.restitution = pair.surface.restitution;
        keep_masses(place_kept(member, k), row_masses(pair, measured.rows.manifold, measured.rows.friction, weight_in(contact.flags)));
        if select(has(contact.flags, CONTACT_STRIKES), impends(member.proxy, own.state, rest_speed, contact, measured), first_word == 0u) {
            let impact = forecast(pair, measured.rows.manifold);
            keep_impact(place_kept(member, k), impact);
            sweeping.nomination = considered(sweeping.nomination, contact, pair.size, impact);
            strikes += 1.0;
        }
    }
    sweep_joints(member.proxy, own.state);
    var state = own.state;
    if first_word == 0u {
        earliest[member.seat] = sweeping.nomination.time;
        state.status = (state.status & ~NO_NOMINEE) | sweeping.nomination.status;
    } else {
        impact_counts[member.seat] = max(strikes, 1.0);
        impact_ways[0][member.seat] = 1.0;
        atomicMax(&wanted_rounds, select(0u, SHARING_ROUNDS, strikes > 1.0));
    }
    set_state(1u - clock.side, member.index, state);
    clock.cut = 0.0;
}

fn is_due(seat: u32, time: f32) -> bool {
    return time <= earliest[seat] + SIMULTANEOUS * params.h;
}

fn choose_impacts(member: Member) {
    let rest_speed = params_around(member.proxy.slot).rest_speed;
    let state = state_at(member.index);
    for (var k = member.proxy.first; k < member.proxy.first + member.proxy.count; k++) {
        var contact = contact_at(k);
        if is_passive(contact.partner, contact.flags) {
            continue;
        }
        let place = place_kept(member, k);
        var measured = kept_rows(place, contact);
        measured.restitution = restitution_at(member.proxy, k, contact.partner);
        if impends(member.proxy, state, rest_speed, contact, measured) {
            let impact = kept_impact(place);
            let time = due_time(impact, contact);
            let is_accepted = has(contact.partner, PARTNER_FIXED) || is_due(kept_seat(place) - first_seat, time);
            choose_impact(state, &contact, measured, impact, is_due(member.seat, time) && is_accepted);
        } else {
            choose_no_impact(&contact, measured);
        }
        note_hit(member.proxy, state, &contact, soft_landing(state, contact, measured, params.hit_speed));
        set_flags(k, contact.flags);
    }
}

fn restitution_at(own: Proxy, k: u32, partner: u32) -> f32 {
    let other = proxy_of(partner);
    let bare = pair_of_movers(Collider(own, still(), own.half, UNTURNED), Collider(other, still(), other.half, UNTURNED));
    return with_surface(bare, k, partner).surface.restitution;
}

fn is_stirred(member: Member) -> bool {
    return atomicLoad(&cycles[member.island]) != 0u;
}

// An island stops after its first pass if all of them would change next to nothing. A heavy body on light ones has several
// slow modes, of which a restart stops only one, so the passes begin again, twice as many each time, while contacts are
// unsettled.
fn relax(member: Member, cycle: u32, number: u32) {
    var state = state_at(member.index);
    let is_first = cycle == 0u && number == 1u;
    let accelerated = member.passes << cycle;
    if is_first || (atomicLoad(&cycles[member.island]) > cycle && number <= accelerated + PLAIN_PASSES) {
        var now = pass_of(number, member.passes);
        if number > accelerated {
            now = plain(now);
        }
        begin_sweep(member.masses, RELAXES, now, 0.0);
        has_unsettled = false;
        sweep_kept(member);
        let change = response(member.masses, sweeping.change);
        let speed = manhattan(change.linear) + spin_size(change.angular) * member.proxy.size;
        if is_first && speed * sweeping.now.gain * params.dt > CONVERGED * member.proxy.size {
            atomicStore(&cycles[member.island], 1u);
            atomicMax(&wanted_rounds, member.passes + PLAIN_PASSES);
        }
        if number == accelerated + PLAIN_PASSES && has_unsettled && 2u * accelerated <= members[first_seat + member.seat].seat.most_passes {
            atomicStore(&cycles[member.island], cycle + 2u);
            atomicMax(&wanted_rounds, 2u * accelerated + PLAIN_PASSES);
        }
        state = with_twist(state, plus(twist_of(state), change));
    }
    set_state(1u - clock.side, member.index, state);
}

// What the passes have overshot would be a bounce.
fn offer_second_restart(member: Member) {
    if is_stirred(member) {
        begin_sweep(member.masses, SUMS_EXCESS, pass_of(1u, member.passes), 0.0);
        offer_restart(member, twist_of(sweep_kept(member)), 4u, clock.side);
    }
}

// Shares that never settle are not used.
fn sharing_at(seat: u32, round_number: u32) -> Sharing {
    if round_number == SHARING_ROUNDS {
        return alone();
    }
    return Sharing(impact_ways[round_number % 2u][seat], impact_counts[seat]);
}

fn partner_sharing(place: u32, partner: u32, round_number: u32) -> Sharing {
    if has(partner, PARTNER_FIXED) {
        return alone();
    }
    return sharing_at(kept_seat(place) - first_seat, round_number);
}

// Simultaneous impacts keep energy if a body's mass is split |Σ Jᵀp|² / Σ |Jᵀp|² ways, in the norm of M⁻¹. The impulses p
// depend on that in turn, so it is found in rounds.
fn share_mass(member: Member, round_number: u32) {
    if atomicLoad(&sharing_rounds[member.island]) < round_number {
        return;
    }
    let own = member.masses;
    var together = Twist();
    var apart = 0.0;
    for (var k = member.proxy.first; k < member.proxy.first + member.proxy.count && impact_counts[member.seat] > 1.0; k++) {
        if has(flags_at(k), CONTACT_STRIKES) {
            let partner = partner_at(k);
            let place = place_kept(member, k);
            var other = InvMass();
            if !has(partner, PARTNER_FIXED) {
                other = inv_masses(proxy_at(partner & PARTNER_INDEX), stored_state(clock.side, partner & PARTNER_INDEX).turn);
            }
            let impact = kept_impact(place);
            let size = stopping(own, other, impact, sharing_at(member.seat, round_number), partner_sharing(place, partner, round_number));
            let impulse = times(impact_row(impact), size);
            together = plus(together, impulse);
            apart += power(response(own, impulse), impulse);
        }
    }
    let ways = select(1.0, max(power(response(own, together), together) / max(apart, 1.0 / HUGE), LEAST_WAYS), apart > 0.0);
    let before = sharing_at(member.seat, round_number).ways;
    impact_ways[1u - round_number % 2u][member.seat] = ways;
    if abs(ways - before) > SHARED * before {
        atomicStore(&sharing_rounds[member.island], round_number + 1u);
    }
}

fn finish(member: Member) {
    begin_sweep(member.masses, FINISHES, pass_of(1u, member.passes), 0.0);
    let own = collider(member.proxy, state_at(member.index));
    let rounds = atomicLoad(&sharing_rounds[member.island]);
    for (var k = member.proxy.first; k < member.proxy.first + member.proxy.count; k++) {
        var contact = contact_at(k);
        if is_passive(contact.partner, contact.flags) {
            sweeping.gathered.has_passive = true;
            continue;
        }
        let place = place_kept(member, k);
        let measured = kept_rows(place, contact);
        sweep_contact(own.state, &contact, measured, Rows());
        // Without shares, only pairs that have nominated each other collide, which keeps energy whatever the masses.
        if has(contact.flags, CONTACT_STRIKES) && (rounds < SHARING_ROUNDS || takes_turn(member.index, own.state, contact, measured)) {
            let other_sharing = partner_sharing(place, contact.partner, rounds);
            strike(pair_at(own, k, contact.partner), &contact, measured.rows.manifold.has_several, kept_impact(place), sharing_at(member.seat, rounds), other_sharing);
        }
        set_contact(k, contact);
    }
    sweep_joints(member.proxy, own.state);
    set_state(1u - clock.side, member.index, integrated(own, member.masses, twist_of(own.state), sweeping.gathered, true));
}

fn solve_substep(lane: u32, first: u32, end: u32) {
    for (var word = 0u; word < 8u; word++) {
        atomicStore(&restart_sums[lane][word], 0u);
    }
    atomicStore(&cycles[lane], 0u);
    atomicStore(&sharing_rounds[lane], 0u);
    workgroupBarrier();
    for (var seat = first; seat < end; seat += LANES) {
        measure_and_warm_start(member_at(seat));
    }
    flip();
    for (var seat = first; seat < end; seat += LANES) {
        restart_and_forecast(member_at(seat), 0u);
    }
    flip();
    for (var seat = first; seat < end; seat += LANES) {
        choose_impacts(member_at(seat));
    }
    var passes = 1u;
    for (var cycle = 0u; passes > 0u; cycle++) {
        for (var number = 1u; number <= passes; number++) {
            for (var seat = first; seat < end; seat += LANES) {
                relax(member_at(seat), cycle, number);
            }
            flip();
            if cycle == 0u && number == 1u {
                passes = agree_on_rounds(lane);
            }
        }
        passes = agree_on_rounds(lane);
    }
    for (var seat = first; seat < end; seat += LANES) {
        offer_second_restart(member_at(seat));
    }
    meet();
    for (var seat = first; seat < end; seat += LANES) {
        restart_and_forecast(member_at(seat), 4u);
    }
    flip();
    let rounds = agree_on_rounds(lane);
    for (var round_number = 0u; round_number < rounds; round_number++) {
        for (var seat = first; seat < end; seat += LANES) {
            share_mass(member_at(seat), round_number);
        }
        workgroupBarrier();
    }
    for (var seat = first; seat < end; seat += LANES) {
        finish(member_at(seat));
    }
    flip();
}

@compute @workgroup_size(LANES)
fn solve_small_islands(thread: Thread) {
    first_seat = group_index(thread) * LANES;
    if thread.lane == 0u {
        seats = seats_of_workgroup();
        atomicStore(&wanted_rounds, 0u);
    }
    let own = workgroupUniformLoad(&seats);
    if own.count == 0u {
        return;
    }
    let first = own.first + thread.lane;
    let end = own.first + own.count;
    clock.side = 1u;
    for (var substep = dispatch_substep; substep < min(dispatch_substep + frame.island_substeps, params.substeps); substep++) {
        clock.substep = substep;
        solve_substep(thread.lane, first, end);
    }
    // Into both halves, since the large islands' sweeps decide which is the last.
    for (var seat = first; seat < end; seat += LANES) {
        let index = members[seat].seat.index;
        set_state(1u - clock.side, index, state_at(index));
    }
    check_loops();
}
