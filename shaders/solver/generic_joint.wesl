// What a substep's sweeps do to one end of a generic joint: its locks, limits, spring and motor. Both ends work from the
// pair in the same order, so they find the same bits. `docs/solver.md` has the derivation.

import package::job::params;
import package::layout::{JOINT_ROLLS, JOINT_SLIDES, PARTNER_FIXED, State, TANGENTS};
import package::math::angular::{AngVector, carried, moment, spin_size, spin_within, swing};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, clamped, times};
import package::math::periodic::nearest_image;
import package::math::vector::Vector;
import package::solver::chebyshev::Pass;
import package::solver::joint_pose::{carried_inertia, in_row_order, moves_and_turns, turned_by, wobble};
import package::solver::joint_rows::{
    JointBlock, LAST_ROW, PairVector, PerRow, aligned, along_rows, joint_block, left_over, locks_of, on_pair, pair_dot,
    pair_mass, pair_motion, pair_response, plus_rows, row_speeds, shared_inertias, times_rows, unfactored,
};
import package::solver::joint_scratch::{GenericEnd, JointSetup};
import package::solver::joint_setup::force_and_torque;
import package::solver::restart::{Excess, followed};
import package::tuning::{
    BREAKING, HUGE, JOINT_PUSH, JOINT_SLOP, LEAK, NO_LIMIT, PUSH_TURN, RELAXATION, REST_STIFFNESS, SAFE_KICK,
    SAFE_SWAY, SPRING_LIMIT, TINY, UNSETTLED,
};
@if(dim3) import package::buffers::{joints, motions, properties};
@if(dim3) import package::job::uses;
@if(dim3) import package::layout::{CIRCLE, HAS_HULLS, NONE};
@if(dim3) import package::math::angular::after_turn;
@if(dim3) import package::narrow_phase::gyroscopic::expected_change;
@if(dim3) import package::solver::joint_rows::JointPose;

// What acts along a row, in impulses a substep.
struct Law {
    spring: f32,
    damping: f32,
    motor_speed: f32,
    motor_max: f32,
    // The speeds that its limits allow.
    slowest: f32,
    fastest: f32,
}

// The impulse λ that the law gives at the speed (λ − trial) / mass.
fn impulse_by_law(law: Law, trial: f32, mass: f32) -> f32 {
    let unsprung = trial - law.spring;
    let resistance = select(mass + law.damping, 1.0, mass == 0.0);
    let motor = clamped(unsprung + resistance * law.motor_speed, law.motor_max);
    let free = (motor - unsprung) / resistance;
    let speed = min(max(free, law.slowest), law.fastest);
    // The two forms agree. The second is exactly 0 for a row that is free, and the first keeps a stiff spring's digits.
    let is_sprung = (speed == free) & (law.damping <= mass);
    return clamped(select(trial + mass * speed, law.spring + motor - law.damping * speed, is_sprung), select(HUGE, 0.0, mass == 0.0));
}

fn motion_in_pair_order(end: GenericEnd, own: Twist, other: Twist) -> PairVector {
    if end.is_second {
        return pair_motion(other, own);
    }
    return pair_motion(own, other);
}

fn generic_on_body(end: GenericEnd, block: JointBlock, impulses: PerRow) -> Twist {
    let pair = on_pair(block.rows, impulses);
    return Twist(select(pair.linear, -pair.linear, end.is_second), select(pair.a, -pair.b, end.is_second));
}

fn block_of(end: GenericEnd, partner: u32, own: State, other: State) -> JointBlock {
    let setup = end.setup;
    let turn_a = select(own.turn, other.turn, end.is_second);
    let turn_b = select(other.turn, own.turn, end.is_second);
    var pose = turned_by(setup.start, turn_a, turn_b, end.reached);
    pose.arm_a = carried(pose.arm_a, turn_a);
    pose.arm_b = carried(pose.arm_b, turn_b);
    pose.axis = carried(pose.axis, turn_b);
    let apart = pose.gap + select(own.offset - other.offset, other.offset - own.offset, end.is_second);
    pose.gap = select(nearest_image(apart), apart, has(setup.flags, JOINT_SLIDES)) + (pose.arm_a - pose.arm_b);
    let shares = vec2f(own.inv_share, select(other.inv_share, 0.0, has(partner, PARTNER_FIXED)));
    let a = InvMass(select(shares.x, shares.y, end.is_second), carried_inertia(setup.inertia_a, turn_a));
    let b = InvMass(select(shares.y, shares.x, end.is_second), carried_inertia(setup.inertia_b, turn_b));
    return joint_block(setup.flags, aligned(pose, setup.flags), pair_mass(a, b));
}

// How far the arc of an arm's end leaves its tangent.
fn bend_of(turn: AngVector, arm: Vector) -> Vector {
    return 0.5 * swing(turn, swing(turn, arm));
}

// A body that tumbles turns by its spin in a substep's middle, and not by the one that the passes leave. This is the
// difference, for both bodies.
@if(dim3)
fn precession_of(place: u32, pose: JointPose, motion: PairVector) -> PairVector {
    var changes = PairVector();
    for (var side = 0u; side < 2u; side++) {
        let slot = joints[place].bodies[side];
        if slot == NONE || has(properties[slot].flags, CIRCLE) || properties[slot].inv_unit_inertia == 0.0 {
            continue;
        }
        let omega = select(motion.a, -motion.b, side == 1u);
        let rotation = after_turn(motions[slot].rotation, select(pose.turn_a, pose.turn_b, side == 1u));
        let change = expected_change(slot, rotation, omega, params.h);
        changes.a = select(change, changes.a, side == 1u);
        changes.b = select(changes.b, -change, side == 1u);
    }
    return changes;
}

// Readies the end for a substep, and returns its warm start. `converges` is for the many passes of a small island.
fn begin_generic(end: ptr<function, GenericEnd>, block: JointBlock, own: Twist, other: Twist, converges: bool) -> Twist {
    let pose = block.pose;
    let flags = end.setup.flags;
    var motion = motion_in_pair_order(*end, own, other);
    @if(dim3)
    var precession = PairVector();
    @if(dim3)
    if has(COMPILED_FEATURES, HAS_HULLS) && uses(HAS_HULLS) {
        precession = precession_of(end.place, pose, motion);
        motion.a -= precession.a;
        motion.b -= precession.b;
    }
    // The ends move on arcs, and the axis turns. Without these terms a pendulum would run down.
    let turn_a = spin_within(params.h * motion.a, 1.0);
    let turn_b = spin_within(-params.h * motion.b, 1.0);
    let moved = params.h * motion.linear + (swing(turn_a, pose.arm_a) - swing(turn_b, pose.arm_b));
    var curve = bend_of(turn_a, pose.arm_a) - bend_of(turn_b, pose.arm_b);
    let is_link = locks_of(flags) == 0u;
    if has(flags, JOINT_SLIDES) {
        curve += bend_of(turn_b, pose.gap) - swing(turn_b, moved);
    } else if is_link {
        let span = dot(pose.gap, pose.axis);
        let aside = min(spin_size(moment(moved, pose.axis)), span);
        curve += pose.axis * (0.5 * aside * aside / max(span, TINY));
    }
    end.drift = times_rows(along_rows(block.rows, curve, wobble(turn_a, turn_b)), params.inv_h);
    @if(dim3)
    end.drift = plus_rows(end.drift, row_speeds(block.rows, precession), 1.0);

    // The warm start acts on levers that have since moved, which kicks a light body into a spin. Where few passes
    // follow, what they leave of that would feed the next kick and the drift.
    let load = params.h * force_and_torque(flags, end.impulse).x;
    let inertias = shared_inertias(block.inv_mass);
    let kicks = load * vec2f(length(swing(turn_a, pose.arm_a)), length(swing(turn_b, pose.arm_b))) / inertias;
    let kick = max(kicks.x, kicks.y);
    if !converges && kick > SAFE_KICK {
        end.impulse = times_rows(end.impulse, SAFE_KICK / kick);
        end.drift = times_rows(end.drift, SAFE_KICK / kick);
    }

    // A load makes each arm a torsion spring, and a link a sideways one. What is too stiff for a light body is implicit.
    let twisting = load * vec2f(length(pose.arm_a), length(pose.arm_b)) - SAFE_SWAY * inertias;
    let is_taut = is_link & (end.setup.stiffness == 0.0);
    var sideways = select(Vector(), load / end.setup.size - SAFE_SWAY * moves_and_turns(flags, block.mass).linear, is_taut);
    sideways[TANGENTS] = 0.0;
    end.sway = in_row_order(flags, clamp(sideways, Vector(), Vector(HUGE)), AngVector(clamp(max(twisting.x, twisting.y), 0.0, HUGE)));
    return generic_on_body(*end, block, end.impulse);
}

// A row's two bounds, which are `NO_LIMIT` for one that is free.
fn bounds_of_row(setup: JointSetup, row: u32) -> vec2f {
    let play = select(NO_LIMIT, 0.0, row < locks_of(setup.flags));
    return select(vec2f(-play, play), vec2f(setup.low, setup.high), row == LAST_ROW);
}

fn slop_of_rows(setup: JointSetup) -> PerRow {
    return in_row_order(setup.flags, Vector(JOINT_SLOP * setup.size), AngVector(JOINT_SLOP));
}

struct Strain {
    // How far each row is out of its bounds, less the part that its load explains as a spring's stretch.
    beyond: PerRow,
    // The speed that it should have at a bound. As in a contact, its impulse leaks toward a spring's.
    creep: PerRow,
}

fn strain_of(end: GenericEnd, block: JointBlock, now: Pass) -> Strain {
    let speeds = row_speeds(block.rows, pair_response(block, end.impulse));
    let slop = slop_of_rows(end.setup);
    var strain = Strain();
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        let bounds = bounds_of_row(end.setup, row);
        let beyond = block.place[row] - clamp(block.place[row], bounds.x, bounds.y);
        let give = speeds[row] / RELAXATION;
        let sprung = clamped(beyond, abs(give) * (params.h / (REST_STIFFNESS * now.gain)) + slop[row]);
        strain.beyond[row] = beyond - sprung;
        strain.creep[row] = -now.leak * give - (LEAK * REST_STIFFNESS * params.inv_h) * sprung;
    }
    return strain;
}

// How much faster than that each row is.
fn errors_of(end: GenericEnd, block: JointBlock, creep: PerRow, own: Twist, other: Twist) -> PerRow {
    return plus_rows(plus_rows(row_speeds(block.rows, motion_in_pair_order(end, own, other)), end.drift, 1.0), creep, -1.0);
}

fn spring_impulse(setup: JointSetup, place: f32) -> f32 {
    return clamped(setup.stiffness * (setup.rest_position - place), HUGE);
}

// What a restart may cut: that of the locks and of a limit that is reached, but not a motor's or a spring's.
fn impulse_above_mean(end: GenericEnd, block: JointBlock) -> PerRow {
    let setup = end.setup;
    var above = plus_rows(end.impulse, end.mean, -1.0);
    let last = above[LAST_ROW];
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        above[row] = select(0.0, above[row], row < locks_of(setup.flags));
    }
    let place = block.place[LAST_ROW];
    let limit = end.impulse[LAST_ROW] - spring_impulse(setup, place);
    let motor = select(setup.motor_max, 0.0, has(setup.flags, JOINT_ROLLS));
    let upward = select(0.0, max(limit - motor, 0.0), place < setup.low + slop_of_rows(setup)[LAST_ROW]);
    let downward = select(0.0, min(limit + motor, 0.0), place > setup.high - slop_of_rows(setup)[LAST_ROW]);
    above[LAST_ROW] = select(min(max(last, downward), upward), last, setup.low == setup.high);
    return above;
}

// As for a contact.
fn generic_excess(end: GenericEnd, block: JointBlock, now: Pass, driven: Twist, part: f32) -> Excess {
    let cut = impulse_above_mean(end, block);
    let errors = errors_of(end, block, strain_of(end, block, now).creep, Twist(), driven);
    var slope = 0.0;
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        slope += cut[row] * errors[row];
    }
    let stored = part * pair_dot(on_pair(block.rows, cut), pair_response(block, cut)) / (RELAXATION * now.gain);
    return Excess(generic_on_body(end, block, cut), part * slope, stored);
}

// The greater of its force and torque, over what breaks it.
fn stress_of(setup: JointSetup, impulse: PerRow) -> f32 {
    let stresses = force_and_torque(setup.flags, impulse) / setup.strengths;
    return min(max(stresses.x, stresses.y), HUGE);
}

fn law_of_row(setup: JointSetup, row: u32, place: f32, mass: f32, creep: f32, sway: f32) -> Law {
    // Between two bounds it may move until it reaches one.
    let bounds = bounds_of_row(setup, row);
    let pace = select(params.inv_h, 0.0, bounds.x == bounds.y);
    // A spring is explicit, which adds no damping, as far as that is stable.
    let damping = setup.damping + max(setup.stiffness * params.h - SPRING_LIMIT * mass, 0.0);
    let is_driven = row == LAST_ROW - u32(has(setup.flags, JOINT_ROLLS));
    return Law(
        select(0.0, spring_impulse(setup, place), row == LAST_ROW),
        sway + select(0.0, damping, row == LAST_ROW),
        select(0.0, setup.motor_speed, is_driven),
        select(0.0, setup.motor_max, is_driven),
        creep - max(place - bounds.x, 0.0) * pace,
        creep + max(bounds.y - place, 0.0) * pace,
    );
}

// One pass. Returns the change of the impulse on the body.
fn relax_generic(end: ptr<function, GenericEnd>, block: JointBlock, now: Pass, own: Twist, other: Twist) -> Twist {
    let before = end.impulse;
    let creep = strain_of(*end, block, now).creep;
    let speeds = plus_rows(left_over(block, errors_of(*end, block, creep, own, other)), creep, 1.0);
    // Lᵀ turns impulses into those of the factored rows, and each row then makes up for the ones after it.
    var impulse = before;
    @unroll for (var k = 0u; k < JOINT_ROWS; k++) {
        const row = LAST_ROW - k;
        var last = end.last[row];
        var taken = 0.0;
        @unroll for (var after = 0u; after < k; after++) {
            const later = LAST_ROW - after;
            let coupling = block.coupling[later * (later - 1u) / 2u + row];
            last += coupling * end.last[later];
            taken += coupling * (impulse[later] - before[later]);
        }
        let mass = now.stride * block.mass[row];
        let law = law_of_row(end.setup, row, block.place[row], block.mass[row], creep[row], end.sway[row]);
        impulse[row] = impulse_by_law(law, before[row] + now.momentum * last - mass * speeds[row] - taken, mass);
    }
    let stress = stress_of(end.setup, impulse);
    end.impulse = times_rows(impulse, select(1.0, 1.0 / stress, stress > 1.0));
    end.last = plus_rows(end.impulse, before, -1.0);
    return generic_on_body(*end, block, end.last);
}

struct FinishedJoint {
    // Mass times the move that removes the error that its load does not explain.
    push: Twist,
    snaps: bool,
}

// Ends the substep.
fn finish_generic(end: ptr<function, GenericEnd>, block: JointBlock, now: Pass) -> FinishedJoint {
    end.total = plus_rows(end.total, end.impulse, 1.0);
    end.reached = block.place[LAST_ROW];
    let beyond = strain_of(*end, block, now).beyond;
    var wanted = left_over(block, beyond);
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        end.mean[row] = followed(end.mean[row], end.impulse[row]);
        let bounds = bounds_of_row(end.setup, row);
        wanted[row] = select(0.0, -JOINT_PUSH * block.mass[row] * wanted[row], (bounds.x == bounds.y) | (beyond[row] != 0.0));
    }
    let push = unfactored(block, wanted);
    let turns = pair_response(block, push);
    let share = PUSH_TURN / max(max(spin_size(turns.a), spin_size(turns.b)), PUSH_TURN);
    return FinishedJoint(times(generic_on_body(*end, block, push), share), stress_of(end.setup, end.impulse) >= BREAKING);
}

// Whether the last pass, a plain one, found a row's speed far from right.
fn is_joint_unsettled(end: GenericEnd, block: JointBlock) -> bool {
    let slop = slop_of_rows(end.setup);
    var is_far = false;
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        is_far |= abs(end.last[row]) * params.dt > (UNSETTLED / JOINT_SLOP) * slop[row] * block.mass[row];
    }
    return is_far;
}
