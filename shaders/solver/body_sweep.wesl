// What one body does with each of its rows in a substep's sweeps. It reads its partners' states and writes only its own
// rows, so the bodies of a sweep may go in any order. Large and small islands put these together in their own ways.

import package::broad_phase::filter::{is_watched, owns, report_of};
import package::broad_phase::joint_list::{first_solved_end, holds, next_end, place_of, side_of};
import package::buffers::joints;
import package::job::{params, uses};
import package::layout::{
    CONTACT_HELD, CONTACT_HIT, CONTACT_STRIKES, CONTACT_WAIT, CONTACT_WAIT_SHIFT, HAS_GENERIC_JOINTS, HAS_HULLS,
    HAS_LINKS, HAS_LISTENERS, IN_SMALL_ISLAND, ISLANDS, JOINT_GENERIC, LOADED, MAY_STOP, NONE, NO_NOMINEE,
    PARTNER_FIXED, PARTNER_INDEX, PARTNER_STATIC, Proxy, REPORT_HIT, State,
};
import package::math::angular::AngVector;
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, bounded_twist, plus, response, times};
import package::movers::{proxy_at, twist_of, with_twist};
import package::narrow_phase::collider::{accelerations, proxy_of, state_of, still};
import package::narrow_phase::half_contact::{
    HalfContact, Rows, is_loaded, load_of, pole_in, rows_less, scaled_rows, waited, weight_in,
};
import package::narrow_phase::manifold::{Manifold, arm_of, first_least, least_gap, parting, point_between};
import package::narrow_phase::pair::ContactPair;
import package::narrow_phase::points::{PerPoint, friction_weights};
import package::solver::chebyshev::Pass;
import package::solver::contact::{
    Constraint, clearance_of, constraint_of, contact_excess, contact_push, moment_of, on_body, relaxed,
    share_above_mean,
};
import package::solver::generic_joint::{
    begin_generic, block_of, finish_generic, generic_excess, impulse_above_mean, is_joint_unsettled, relax_generic,
};
import package::solver::impact::{
    Impact, Nomination, Sharing, approach, are_nominees, bounces, collide, considered, impact_row, is_fast, time_taken,
};
import package::solver::integrate::Gathered;
import package::solver::joint::{begin_joint, finish_joint, joint_excess, joint_rows, pull_above_mean, relax_joint};
import package::solver::joint_ends::has_rows;
import package::solver::joint_rows::{LAST_ROW, plus_rows};
import package::solver::joint_scratch::{generic_end_at, set_generic_end};
import package::solver::mass_split::with_contact;
import package::solver::restart::{Excess, followed, joined_excess};
import package::solver::stiffness::{Stiffness, ways_to_split, with_even_rows};
import package::status::send;
import package::tuning::{ELASTIC, HUGE, MAX_WAIT};

// What a sweep does, in this order.
const RESTARTS = 1u;
const RELAXES = 2u;
const FINISHES = 4u;
const WARM_STARTS = 8u;
const SUMS_EXCESS = 16u;
// Splits the body's mass among its rows as they lie now. Several passes would soon diverge with a split that the rows
// have turned away from.
const SPLITS = 32u;

// What a body has gathered so far in a sweep.
struct Sweep {
    duties: u32,
    now: Pass,
    masses: InvMass,
    // The cut that its rows have yet to take.
    cut: f32,
    // The impulses that the pass has added, and those of the warm start.
    change: Twist,
    warm: Twist,
    // `LOADED`, if the warm start has a contact's impulse.
    loaded: u32,
    excess: Excess,
    stiffness: Stiffness,
    nomination: Nomination,
    // Of several pairs with its nominee, only the first takes its turn.
    has_had_turn: bool,
    has_unsettled_joint: bool,
    gathered: Gathered,
}

var<private> sweeping: Sweep;

fn begin_sweep(masses: InvMass, duties: u32, now: Pass, cut: f32) {
    sweeping = Sweep();
    sweeping.masses = masses;
    sweeping.stiffness.inv_unit_inertia = masses.unit_inertia;
    sweeping.duties = duties;
    sweeping.now = now;
    sweeping.cut = cut;
    sweeping.nomination = Nomination(NO_NOMINEE, HUGE);
    sweeping.gathered.chased = NONE;
    sweeping.gathered.clearance = HUGE;
}

// A contact's rows as they were measured for a substep, and its partner as this sweep finds it.
struct Measured {
    rows: Constraint,
    restitution: f32,
    other: Twist,
    other_status: u32,
}

fn measured_of(pair: ContactPair, manifold: Manifold, contact: ptr<function, HalfContact>) -> Measured {
    if !manifold.solid {
        // The normal that any warm start was given along is gone, so that impulse stands and no more follows.
        (*contact).impulse = Rows();
    }
    let rows = constraint_of(pair, manifold, (*contact).flags);
    return Measured(rows, pair.surface.restitution, twist_of(pair.other.state), pair.other.state.status);
}

// Takes the island's cut from the rows, as it has been taken from the velocities.
fn restart_contact(contact: ptr<function, HalfContact>) {
    if uses(ISLANDS) && has(sweeping.duties, RESTARTS) {
        (*contact).impulse = scaled_rows((*contact).impulse, 1.0 - sweeping.cut * share_above_mean(*contact));
    }
}

fn is_bedded(own: State, contact: HalfContact, measured: Measured) -> bool {
    return has(own.status | select(measured.other_status, 0u, has(contact.partner, PARTNER_FIXED)), LOADED);
}

// Whether a pair's coming contact is to be an impact. One that bears a load never is. A slow, dull one is only where it
// is alone in a large island, whose few passes would give it a bounce.
fn impends(own: Proxy, state: State, rest_speed: f32, contact: HalfContact, measured: Measured) -> bool {
    let speed = approach(measured.rows.manifold, measured.rows.size, rest_speed, twist_of(state), measured.other);
    let is_lone = !has(own.flags, IN_SMALL_ISLAND) & !is_bedded(state, contact, measured);
    return !is_loaded(contact) & (speed > 0.0) & (bounces(measured.restitution, speed) | is_fast(measured.rows.size, speed) | is_lone);
}

// Whether a pair that is due takes its turn, where a body has one impact at a time.
fn takes_turn(index: u32, own: State, contact: HalfContact, measured: Measured) -> bool {
    let is_first = are_nominees(index, own.status, contact.partner, measured.other_status) & !sweeping.has_had_turn;
    sweeping.has_had_turn |= is_first & has(COMPILED_FEATURES, HAS_HULLS);
    return is_first;
}

// Marks a pair as soft for this substep.
fn choose_no_impact(contact: ptr<function, HalfContact>, measured: Measured) {
    let is_settled = (least_gap(measured.rows.manifold) > 0.0) | is_loaded(*contact);
    (*contact).flags &= ~(CONTACT_HELD | CONTACT_STRIKES | select(0u, CONTACT_WAIT, is_settled));
}

// Marks a pair that collides in this substep, or waits. A waiting pair bears nothing, so a bed of them would be crushed:
// beside a load, a pair that cannot collide at once is soft.
fn choose_impact(own: State, contact: ptr<function, HalfContact>, measured: Measured, impact: Impact, is_agreed: bool) {
    (*contact).flags &= ~(CONTACT_HELD | CONTACT_STRIKES);
    let one_wait = 1u << CONTACT_WAIT_SHIFT;
    if impact.time >= params.h {
        (*contact).flags |= CONTACT_HELD;
    } else if waited(*contact) >= MAX_WAIT {
        return;
    } else if is_agreed {
        // Dull impacts count as waits, or a stack would hand its fall back and forth and never bear a load.
        // So do overdue ones, or a light body would rattle for ever under a heavy one.
        let is_dull = !bounces(measured.restitution, impact.speed) | ((impact.time < 0.0) & (measured.restitution < ELASTIC));
        let flags = (*contact).flags | CONTACT_HELD | CONTACT_STRIKES;
        (*contact).flags = select(flags & ~CONTACT_WAIT, flags + one_wait, is_dull);
        return;
    } else if measured.restitution >= ELASTIC || is_fast(measured.rows.size, impact.speed) || !is_bedded(own, *contact, measured) {
        let keeps_waiting = (measured.restitution >= ELASTIC) & bounces(measured.restitution, impact.speed) & !is_bedded(own, *contact, measured);
        (*contact).flags = ((*contact).flags | CONTACT_HELD) + select(one_wait, 0u, keeps_waiting & (waited(*contact) + 1u == MAX_WAIT));
    }
    sweeping.nomination = considered(sweeping.nomination, *contact, measured.rows.size, impact);
}

// Tells of the first hit of a watched pair in a step.
fn note_hit(own: Proxy, state: State, contact: ptr<function, HalfContact>, impact: Impact) {
    if !uses(HAS_LISTENERS) || impact.speed <= params.hit_speed || has((*contact).flags, CONTACT_HIT) {
        return;
    }
    let other = proxy_of((*contact).partner);
    if owns(own.slot, other.slot, (*contact).partner) && is_watched(own.flags | other.flags) {
        (*contact).flags |= CONTACT_HIT;
        var about = report_of(REPORT_HIT, own.slot, other.slot);
        about.normal = impact.normal;
        about.point = own.origin + state.offset + impact.time * state.velocity + arm_of(impact.point, impact.normal);
        about.strength = impact.speed;
        send(about);
    }
}

// The landing of a soft contact that is about to bear a load, if faster than `least_speed`. Otherwise its speed is negative.
fn soft_landing(own: State, contact: HalfContact, measured: Measured, least_speed: f32) -> Impact {
    let manifold = measured.rows.manifold;
    let speeds = -parting(manifold, twist_of(own), measured.other);
    let hits = (manifold.gaps < speeds * params.h) & (speeds > PerPoint(least_speed));
    let first = first_least(PerPoint(!hits));
    let speed = select(speeds.x, dot(speeds, first), manifold.has_several);
    let is_flat = all(abs(manifold.gaps - manifold.gaps.x) < PerPoint(speed * params.h));
    let point = point_between(manifold, select(first, friction_weights(manifold.gaps, measured.rows.size), is_flat));
    let lands = any(hits) & manifold.solid & !has(contact.flags, CONTACT_HELD) & !is_loaded(contact);
    return Impact(0.0, select(-1.0, speed, lands), manifold.normal, point);
}

// Takes the collision of a pair that has agreed on it, if the passes have left it approaching.
fn strike(pair: ContactPair, contact: ptr<function, HalfContact>, has_several: bool, impact: Impact, own_sharing: Sharing, other_sharing: Sharing) {
    if impact.time >= 2.0 * params.h {
        return;
    }
    var taken = impact;
    taken.time = time_taken(pair, impact);
    let collision = collide(pair, taken, pole_in((*contact).flags), own_sharing, other_sharing);
    let time = min(taken.time, params.h);
    sweeping.gathered.impact = plus(sweeping.gathered.impact, collision.impulse);
    sweeping.gathered.push = plus(sweeping.gathered.push, times(collision.impulse, params.h - time));
    sweeping.gathered.struck_at = time;
    (*contact).total_normal += collision.normal;
    (*contact).total_friction += collision.friction;
    (*contact).total_moment += collision.rolling + select(AngVector(), collision.normal * impact_row(impact).angular, has_several);
    if is_fast(pair.size, impact.speed) {
        sweeping.gathered.chased = (*contact).partner;
        sweeping.gathered.chase_row = impact_row(impact);
        sweeping.gathered.chase_size = pair.size;
    }
    note_hit(pair.own.proxy, pair.own.state, contact, impact);
}

// For a restart: the partner's motion if it does not yield, and this half's share of the pair's sums.
fn driven_by(partner: u32, other: Twist) -> Twist {
    return times(other, f32(has(partner, PARTNER_FIXED)));
}

fn part_of(partner: u32) -> f32 {
    return select(0.5, 1.0, has(partner, PARTNER_FIXED));
}

fn is_soft(contact: HalfContact, rows: Constraint) -> bool {
    return rows.manifold.solid && !has(contact.flags, CONTACT_HELD);
}

// Adds what follows from a contact's new impulses to the body's sums.
fn gather_contact(own: State, contact: HalfContact, measured: Measured) {
    let rows = measured.rows;
    let impulse = contact.impulse;
    if has(sweeping.duties, FINISHES) {
        if is_soft(contact, rows) {
            sweeping.gathered.push = plus(sweeping.gathered.push, contact_push(rows, sweeping.now, impulse));
        }
        let clearance = select(clearance_of(rows, twist_of(own), measured.other), -HUGE, has(measured.other_status, MAY_STOP));
        sweeping.gathered.clearance = min(sweeping.gathered.clearance, clearance);
    }
    if has(sweeping.duties, WARM_STARTS) && is_loaded(contact) {
        sweeping.warm = plus(sweeping.warm, on_body(rows, impulse));
        sweeping.loaded = LOADED;
    }
    if uses(ISLANDS) && has(sweeping.duties, SUMS_EXCESS) && is_loaded(contact) {
        let partner = contact.partner;
        let part = contact_excess(rows, sweeping.now, impulse, share_above_mean(contact), driven_by(partner, measured.other), part_of(partner));
        sweeping.excess = joined_excess(sweeping.excess, part);
    }
    if has(sweeping.duties, SPLITS) {
        sweeping.stiffness = with_contact(sweeping.stiffness, rows.manifold, rows.friction, weight_in(contact.flags));
    }
}

// Does the sweep's duties from `RELAXES` on. `last` is what the last pass added to the impulses. Returns what this one has.
fn sweep_contact(own: State, contact: ptr<function, HalfContact>, measured: Measured, last: Rows) -> Rows {
    let rows = measured.rows;
    let before = (*contact).impulse;
    if has(sweeping.duties, RELAXES) && is_soft(*contact, rows) {
        (*contact).impulse = relaxed(rows, sweeping.now, twist_of(own), measured.other, before, last);
    }
    let impulse = (*contact).impulse;
    let added = rows_less(impulse, before);
    sweeping.change = plus(sweeping.change, on_body(rows, added));
    if has(sweeping.duties, FINISHES) {
        if uses(ISLANDS) {
            (*contact).mean_impulse = followed((*contact).mean_impulse, load_of(impulse));
        }
        (*contact).total_normal += load_of(impulse);
        (*contact).total_friction += impulse.friction;
        (*contact).total_moment += moment_of(rows, impulse);
    }
    gather_contact(own, *contact, measured);
    return added;
}

fn sweep_generic_joint(number: u32, own: State, other: State, converges: bool) {
    let kept = &joints[place_of(number)].ends[side_of(number)];
    let partner = kept.partner;
    var end = generic_end_at(place_of(number), side_of(number));
    let block = block_of(end, partner, own, other);
    if has(sweeping.duties, RESTARTS) {
        end.impulse = plus_rows(end.impulse, impulse_above_mean(end, block), -sweeping.cut);
    }
    if has(sweeping.duties, RELAXES) {
        sweeping.change = plus(sweeping.change, relax_generic(&end, block, sweeping.now, twist_of(own), twist_of(other)));
        sweeping.has_unsettled_joint |= is_joint_unsettled(end, block);
    }
    if has(sweeping.duties, FINISHES) {
        let finished = finish_generic(&end, block, sweeping.now);
        sweeping.gathered.push = plus(sweeping.gathered.push, finished.push);
        kept.total_impulse = -end.total[LAST_ROW];
        kept.snapped = u32(finished.snaps);
    }
    if has(sweeping.duties, WARM_STARTS) {
        sweeping.warm = plus(sweeping.warm, begin_generic(&end, block, twist_of(own), twist_of(other), converges));
    }
    if has(sweeping.duties, SUMS_EXCESS) {
        let part = generic_excess(end, block, sweeping.now, driven_by(partner, twist_of(other)), part_of(partner));
        sweeping.excess = joined_excess(sweeping.excess, part);
    }
    set_generic_end(place_of(number), end);
}

// Does all of the sweep's duties to a body's ends of joints.
fn sweep_joints(own: Proxy, state: State) {
    if !uses(HAS_LINKS) {
        return;
    }
    for (var number = first_solved_end(own); number != 0u; number = next_end(number)) {
        var end = joints[place_of(number)].ends[side_of(number)];
        sweeping.gathered.has_joints |= holds(number);
        let is_generic = uses(HAS_GENERIC_JOINTS) && has(joints[place_of(number)].flags, JOINT_GENERIC);
        if has(sweeping.duties, SPLITS) && holds(number) && has_rows(place_of(number)) {
            // A generic joint's rows are solved together, and count in the turns as well.
            sweeping.stiffness = with_even_rows(sweeping.stiffness, 1.0, f32(is_generic & (own.inv_unit_inertia > 0.0)));
        }
        if !holds(number) || end.snapped != 0u {
            continue;
        }
        var other = still();
        if !has(end.partner, PARTNER_STATIC) {
            other = state_of(end.partner, proxy_at(end.partner & PARTNER_INDEX));
        }
        if is_generic {
            sweep_generic_joint(number, state, other, has(own.flags, IN_SMALL_ISLAND));
            continue;
        }
        let rows = joint_rows(place_of(number), end, state, other);
        if has(sweeping.duties, RESTARTS) {
            end.impulse -= sweeping.cut * pull_above_mean(rows, end);
        }
        if has(sweeping.duties, RELAXES) {
            sweeping.change = plus(sweeping.change, relax_joint(rows, sweeping.now, &end, state.velocity - other.velocity));
        }
        if has(sweeping.duties, FINISHES) {
            sweeping.gathered.push = plus(sweeping.gathered.push, finish_joint(rows, sweeping.now, &end));
        }
        if has(sweeping.duties, WARM_STARTS) {
            sweeping.warm = plus(sweeping.warm, begin_joint(rows, &end, state.velocity - other.velocity));
        }
        if has(sweeping.duties, SUMS_EXCESS) {
            let driven = driven_by(end.partner, twist_of(other)).linear;
            sweeping.excess = joined_excess(sweeping.excess, joint_excess(rows, sweeping.now, end, driven, part_of(end.partner)));
        }
        joints[place_of(number)].ends[side_of(number)] = end;
    }
}

// The body's velocity after the pass.
fn relaxed_twist_of(state: State) -> Twist {
    return plus(twist_of(state), response(sweeping.masses, sweeping.change));
}

// Adds a substep's acceleration and the last one's impulses to a state.
fn warm_started(own: Proxy, state: State) -> State {
    let gained = times(accelerations(own, sweeping.masses), params.h);
    var started = with_twist(state, bounded_twist(plus(twist_of(state), plus(gained, response(sweeping.masses, sweeping.warm)))));
    started.status = (state.status & ~LOADED) | sweeping.loaded;
    if has(sweeping.duties, SPLITS) {
        started.inv_share = own.inv_mass * ways_to_split(sweeping.stiffness);
    }
    return started;
}
