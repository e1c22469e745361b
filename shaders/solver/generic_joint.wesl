// What a substep's sweeps do to one end of a generic joint: its locks, limits, spring and motor. Both ends work from the
// pair in the same order, so they find the same bits. `docs/solver.md` has the derivation.

import package::job::params;
import package::layout::{JOINT_ROLLS, JOINT_SLIDES, PARTNER_FIXED, State};
import package::math::bits::has;
import package::math::dimension::{Twist, swing, turned};
import package::math::periodic::nearest_image;
import package::math::vector::{clamped, greatest, perp};
import package::solver::chebyshev::Pass;
import package::solver::joint_rows::{
    JointBlock, JointPose, PairVector, PerRow, aligned, coordinates_of, in_row_order, joint_block, left_over, locks_of,
    on_pair, pair_motion, pair_response, row_speeds, shared_inertias,
};
import package::solver::joint_scratch::{GenericEnd, JointSetup};
import package::solver::joint_setup::force_and_torque;
import package::solver::restart::{Excess, followed};
import package::tuning::{
    BREAKING, HUGE, JOINT_PUSH, JOINT_SLOP, LEAK, NO_LIMIT, PUSH_TURN, RELAXATION, REST_STIFFNESS, SAFE_SWAY,
    SPRING_LIMIT, TINY, UNSETTLED,
};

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
    let is_soft = (speed == free) & (law.damping <= mass);
    return clamped(select(trial + mass * speed, law.spring + motor - law.damping * speed, is_soft), select(HUGE, 0.0, mass == 0.0));
}

fn motion_in_pair_order(end: GenericEnd, own: Twist, other: Twist) -> PairVector {
    return select(pair_motion(own, other), pair_motion(other, own), end.is_second);
}

fn generic_on_body(end: GenericEnd, block: JointBlock, impulses: PerRow) -> Twist {
    let pair = on_pair(block, impulses);
    return Twist(select(pair.xy, -pair.xy, end.is_second), select(pair.z, -pair.w, end.is_second));
}

fn block_of(end: GenericEnd, partner: u32, own: State, other: State) -> JointBlock {
    let start = end.setup.start;
    let turns = select(vec2f(own.turn, other.turn), vec2f(other.turn, own.turn), end.is_second);
    let shares = vec2f(own.inv_share, select(other.inv_share, 0.0, has(partner, PARTNER_FIXED)));
    let arm_a = turned(start.arm_a, turns.x);
    let arm_b = turned(start.arm_b, turns.y);
    let apart = start.gap + select(own.offset - other.offset, other.offset - own.offset, end.is_second);
    let gap = select(nearest_image(apart), apart, has(end.setup.flags, JOINT_SLIDES)) + (arm_a - arm_b);
    let pose = JointPose(arm_a, arm_b, gap, turned(start.axis, turns.y), start.turn + (turns.x - turns.y));
    return joint_block(end.setup.flags, aligned(pose, end.setup.flags), select(shares, shares.yx, end.is_second), end.setup.inv_unit_inertias);
}

// Readies the end for a substep, and returns its warm start.
fn begin_generic(end: ptr<function, GenericEnd>, block: JointBlock, own: Twist, other: Twist) -> Twist {
    let pose = block.pose;
    let flags = end.setup.flags;
    let motion = params.h * motion_in_pair_order(*end, own, other);
    // The ends move on arcs, and the axis turns. Without these terms a pendulum would run down.
    let turn_a = clamped(motion.z, 1.0);
    let turn_b = clamped(-motion.w, 1.0);
    let moved = motion.xy + (swing(turn_a, pose.arm_a) - swing(turn_b, pose.arm_b));
    var curve = 0.5 * (turn_b * turn_b * pose.arm_b - turn_a * turn_a * pose.arm_a);
    let is_link = locks_of(flags) == 0u;
    if has(flags, JOINT_SLIDES) {
        curve -= swing(turn_b, moved) + 0.5 * turn_b * turn_b * pose.gap;
    } else if is_link {
        let span = dot(pose.gap, pose.axis);
        let sideways = min(abs(dot(moved, perp(pose.axis))), span);
        curve += pose.axis * (0.5 * sideways * sideways / max(span, TINY));
    }
    end.drift = in_row_order(flags, dot(curve, perp(pose.axis)), 0.0, dot(curve, pose.axis)) * params.inv_h;

    // A load makes each arm a torsion spring, and a link a sideways one. What is too stiff for a light body is implicit.
    let load = params.h * force_and_torque(flags, end.impulse).x;
    let twisting = load * vec2f(length(pose.arm_a), length(pose.arm_b)) - SAFE_SWAY * shared_inertias(block);
    let sideways = select(0.0, load / end.setup.size - SAFE_SWAY * block.mass.x, is_link & (end.setup.stiffness == 0.0));
    end.sway = clamp(in_row_order(flags, sideways, greatest(twisting), 0.0), PerRow(), PerRow(HUGE));
    return generic_on_body(*end, block, end.impulse);
}

// Each row's bounds, which are `NO_LIMIT` for one that is free.
struct RowBounds {
    low: PerRow,
    high: PerRow,
}

fn bounds_of_rows(setup: JointSetup) -> RowBounds {
    let play = select(vec2f(NO_LIMIT), vec2f(), vec2u(0u, 1u) < vec2u(locks_of(setup.flags)));
    return RowBounds(PerRow(-play, setup.low), PerRow(play, setup.high));
}

fn slop_of_rows(setup: JointSetup) -> PerRow {
    return JOINT_SLOP * in_row_order(setup.flags, setup.size, 1.0, setup.size);
}

struct Strain {
    // How far each row is out of its bounds: the part that its load explains, as a spring's stretch, and the rest.
    sprung: PerRow,
    beyond: PerRow,
    // The speed that the load gives it in a substep.
    give: PerRow,
}

fn strain_of(end: GenericEnd, block: JointBlock, now: Pass) -> Strain {
    let bounds = bounds_of_rows(end.setup);
    let place = coordinates_of(block.pose, end.setup.flags);
    let beyond = place - clamp(place, bounds.low, bounds.high);
    let give = row_speeds(block, pair_response(block, end.impulse)) / RELAXATION;
    let explained = abs(give) * (params.h / (REST_STIFFNESS * now.gain)) + slop_of_rows(end.setup);
    let sprung = min(max(beyond, -explained), explained);
    return Strain(sprung, beyond - sprung, give);
}

// The speed that a row should have at a bound. As in a contact, its impulse leaks toward a spring's.
fn creep_of(end: GenericEnd, block: JointBlock, now: Pass) -> PerRow {
    let strain = strain_of(end, block, now);
    return -now.leak * strain.give - (LEAK * REST_STIFFNESS * params.inv_h) * strain.sprung;
}

fn spring_impulse(setup: JointSetup, block: JointBlock) -> f32 {
    return clamped(setup.stiffness * (setup.rest_position - coordinates_of(block.pose, setup.flags).z), HUGE);
}

// What a restart may cut: that of the locks and of a limit that is reached, but not a motor's or a spring's.
fn impulse_above_mean(end: GenericEnd, block: JointBlock) -> PerRow {
    let setup = end.setup;
    let above = end.impulse - end.mean;
    let place = coordinates_of(block.pose, setup.flags).z;
    let limit = end.impulse.z - spring_impulse(setup, block);
    let motor = select(setup.motor_max, 0.0, has(setup.flags, JOINT_ROLLS));
    let upward = select(0.0, max(limit - motor, 0.0), place < setup.low + slop_of_rows(setup).z);
    let downward = select(0.0, min(limit + motor, 0.0), place > setup.high - slop_of_rows(setup).z);
    let bounds = bounds_of_rows(setup);
    return select(PerRow(0.0, 0.0, min(max(above.z, downward), upward)), above, bounds.low == bounds.high);
}

// As for a contact.
fn generic_excess(end: GenericEnd, block: JointBlock, now: Pass, driven: Twist, part: f32) -> Excess {
    let cut = impulse_above_mean(end, block);
    let error = row_speeds(block, motion_in_pair_order(end, Twist(), driven)) + end.drift - creep_of(end, block, now);
    let stored = part * dot(on_pair(block, cut), pair_response(block, cut)) / (RELAXATION * now.gain);
    return Excess(generic_on_body(end, block, cut), part * dot(cut, error), stored);
}

// The greater of its force and torque, over what breaks it.
fn stress_of(setup: JointSetup, impulse: PerRow) -> f32 {
    return greatest(min(force_and_torque(setup.flags, impulse) / setup.strengths, vec2f(HUGE)));
}

// One pass. Returns the change of the impulse on the body.
fn relax_generic(end: ptr<function, GenericEnd>, block: JointBlock, now: Pass, own: Twist, other: Twist) -> Twist {
    let setup = end.setup;
    let before = end.impulse;
    let creep = creep_of(*end, block, now);
    let bounds = bounds_of_rows(setup);
    let place = coordinates_of(block.pose, setup.flags);
    // Between two bounds it may move until it reaches one.
    let pace = select(PerRow(params.inv_h), PerRow(), bounds.low == bounds.high);
    let slowest = creep - max(place - bounds.low, PerRow()) * pace;
    let fastest = creep + max(bounds.high - place, PerRow()) * pace;
    // A spring is explicit, which adds no damping, as far as that is stable.
    let damping = end.sway.z + (setup.damping + max(setup.stiffness * params.h - SPRING_LIMIT * block.mass.z, 0.0));
    let motors = select(vec2f(0.0, setup.motor_max), vec2f(setup.motor_max, 0.0), has(setup.flags, JOINT_ROLLS));
    let first = Law(0.0, end.sway.x, 0.0, 0.0, slowest.x, fastest.x);
    let second = Law(0.0, end.sway.y, setup.motor_speed, motors.x, slowest.y, fastest.y);
    let third = Law(spring_impulse(setup, block), damping, setup.motor_speed, motors.y, slowest.z, fastest.z);

    let speeds = left_over(block, row_speeds(block, motion_in_pair_order(*end, own, other)) + end.drift - creep) + creep;
    // Lᵀ turns impulses into those of the factored rows, and each row then makes up for the ones after it.
    let coupling = block.coupling;
    let last = end.last + PerRow(coupling.x * end.last.y + coupling.y * end.last.z, coupling.z * end.last.z, 0.0);
    let mass = now.stride * block.mass;
    let trial = before + now.momentum * last - mass * speeds;
    let z = impulse_by_law(third, trial.z, mass.z);
    let y = impulse_by_law(second, trial.y - coupling.z * (z - before.z), mass.y);
    let x = impulse_by_law(first, trial.x - coupling.x * (y - before.y) - coupling.y * (z - before.z), mass.x);
    end.impulse = PerRow(x, y, z) / max(stress_of(setup, PerRow(x, y, z)), 1.0);
    end.last = end.impulse - before;
    return generic_on_body(*end, block, end.last);
}

struct FinishedJoint {
    // Mass times the move that removes the error that its load does not explain.
    push: Twist,
    snaps: bool,
}

// Ends the substep.
fn finish_generic(end: ptr<function, GenericEnd>, block: JointBlock, now: Pass) -> FinishedJoint {
    end.total += end.impulse;
    end.mean = PerRow(followed(end.mean.x, end.impulse.x), followed(end.mean.y, end.impulse.y), followed(end.mean.z, end.impulse.z));

    let beyond = strain_of(*end, block, now).beyond;
    let bounds = bounds_of_rows(end.setup);
    let wanted = -JOINT_PUSH * block.mass * left_over(block, beyond);
    let held = select(select(PerRow(), wanted, beyond != PerRow()), wanted, bounds.low == bounds.high);
    let second = held.y - block.coupling.z * held.z;
    let push = PerRow(held.x - (block.coupling.x * second + block.coupling.y * held.z), second, held.z);
    let share = PUSH_TURN / max(greatest(abs(pair_response(block, push).zw)), PUSH_TURN);
    return FinishedJoint(generic_on_body(*end, block, push * share), stress_of(end.setup, end.impulse) >= BREAKING);
}

// Whether the last pass, a plain one, found a row's speed far from right.
fn is_joint_unsettled(end: GenericEnd, block: JointBlock) -> bool {
    return any(abs(end.last) * params.dt > (UNSETTLED / JOINT_SLOP) * slop_of_rows(end.setup) * block.mass);
}
