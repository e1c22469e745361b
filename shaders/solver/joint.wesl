// A link's rows, along it and across. Each body pulls on its own end, from the same bits as its partner does.
// `docs/solver.md` has the derivation.

import package::buffers::joints;
import package::job::params;
import package::layout::{JOINT_ROPE, JOINT_SPRING, JointEnd, PARTNER_FIXED, State};
import package::math::angular::{AngVector, moment, spin_size};
import package::math::bits::has;
import package::math::dimension::{Twist, clamped};
import package::math::periodic::nearest_image;
import package::math::tangents::{Tangential, Tangents, along_tangents, pole_of, tangential_within, tangents_of};
import package::math::vector::Vector;
import package::solver::chebyshev::{Pass, advance, advance_tangential};
import package::solver::restart::{Excess, followed};
import package::tuning::{JOINT_PUSH, JOINT_SLOP, LEAK, RELAXATION, REST_STIFFNESS, SAFE_SWAY, TINY};

// A joint's rows during a substep, with what the solve needs of the joint.
struct JointRows {
    // From the partner to the body.
    direction: Vector,
    across: Tangents,
    span: f32,
    // The impulse that a plain pass gives for a unit of speed.
    mass: f32,
    flags: u32,
    rest_length: f32,
    damping: f32,
    // The impulse that breaks it.
    limit: f32,
}

fn joint_rows(place: u32, end: JointEnd, own: State, other: State) -> JointRows {
    let delta = nearest_image(end.apart + (own.offset - other.offset));
    let inv_shares = own.inv_share + select(other.inv_share, 0.0, has(end.partner, PARTNER_FIXED));
    let direction = delta * (1.0 / max(length(delta), TINY));
    return JointRows(
        direction,
        tangents_of(direction, pole_of(direction)),
        length(delta),
        RELAXATION / inv_shares,
        joints[place].flags,
        joints[place].length,
        joints[place].damping,
        joints[place].strength * params.h,
    );
}

fn joint_on_body(rows: JointRows, pull: f32, sway: Tangential) -> Twist {
    return Twist(rows.direction * -pull - rows.across * sway, AngVector());
}

// How much a slack rope may lengthen in the substep.
fn slack_of(rows: JointRows) -> f32 {
    return select(0.0, max(rows.rest_length - rows.span, 0.0), has(rows.flags, JOINT_ROPE));
}

fn stretch_of(rows: JointRows) -> f32 {
    return select(rows.span - rows.rest_length, 0.0, slack_of(rows) > 0.0);
}

// A spring's own impulse is explicit, so that it neither damps nor feeds a swing.
fn pull_of(rows: JointRows, end: JointEnd) -> f32 {
    return clamped(end.impulse + end.stiffness * (rows.span - rows.rest_length), rows.limit);
}

// Readies the end for a substep, and returns its warm start.
fn begin_joint(rows: JointRows, end: ptr<function, JointEnd>, velocity: Vector) -> Twist {
    // A sideways move lengthens it too. Without that term a pendulum would run down.
    let sideways = min(spin_size(params.h * moment(velocity, rows.direction)), rows.span);
    let upright = sqrt(max((rows.span - sideways) * (rows.span + sideways), 0.0));
    (*end).drift = sideways * sideways / max(rows.span + upright, TINY) * params.inv_h;
    // Tension makes it a sideways spring, too stiff for light bodies. The sway row takes that implicitly.
    let stiffness = params.h * abs((*end).impulse) / max(rows.rest_length, TINY) - SAFE_SWAY / (*end).inv_mass;
    (*end).sway_stiffness = select(max(stiffness, 0.0), 0.0, has(rows.flags, JOINT_SPRING));
    (*end).sway_impulse = Tangential();
    return joint_on_body(rows, pull_of(rows, *end), Tangential());
}

fn pull_above_mean(rows: JointRows, end: JointEnd) -> f32 {
    let above = end.impulse - end.mean_impulse;
    return select(select(above, max(above, 0.0), has(rows.flags, JOINT_ROPE)), 0.0, has(rows.flags, JOINT_SPRING));
}

// What a plain pass takes from the impulse of a rod or rope. As in a contact, stretch that the load explains is a spring's.
fn joint_error(rows: JointRows, now: Pass, impulse: f32, lengthening: f32) -> f32 {
    let stiffness = rows.mass * (LEAK * REST_STIFFNESS * params.inv_h);
    let sprung = clamped(stiffness * stretch_of(rows), now.leak * abs(impulse) + stiffness * JOINT_SLOP * rows.rest_length);
    return now.leak * impulse - sprung - rows.mass * (lengthening - slack_of(rows) * params.inv_h);
}

// As for a contact.
fn joint_excess(rows: JointRows, now: Pass, end: JointEnd, driven: Vector, part: f32) -> Excess {
    let cut = pull_above_mean(rows, end);
    let speed = part * cut / rows.mass;
    let slope = speed * joint_error(rows, now, end.impulse, end.drift - dot(driven, rows.direction));
    return Excess(joint_on_body(rows, cut, Tangential()), slope, speed * cut / now.gain);
}

// What a plain pass takes from the impulse of a damper of this strength: for a unit of that impulse, and less for a unit
// of speed.
fn damper_of(rows: JointRows, strength: f32) -> vec2f {
    let leak = rows.mass / (rows.mass + strength);
    return vec2f(leak, leak * strength);
}

// One pass, given the body's velocity less its partner's. Returns the change of the impulse on the body.
fn relax_joint(rows: JointRows, now: Pass, end: ptr<function, JointEnd>, velocity: Vector) -> Twist {
    let before = *end;
    let lengthening = dot(velocity, rows.direction) + before.drift;
    var error = joint_error(rows, now, before.impulse, lengthening);
    if has(rows.flags, JOINT_SPRING) {
        let damper = damper_of(rows, rows.damping * params.h / before.inv_mass);
        error = damper.x * before.impulse - damper.y * lengthening;
    }
    let impulse = clamped(advance(now, before.impulse, before.step, error), rows.limit);
    (*end).impulse = select(impulse, max(impulse, 0.0), has(rows.flags, JOINT_ROPE));
    if before.sway_stiffness > 0.0 {
        let damper = damper_of(rows, before.sway_stiffness);
        let sway_error = damper.x * before.sway_impulse - damper.y * along_tangents(rows.across, velocity);
        (*end).sway_impulse = tangential_within(advance_tangential(now, before.sway_impulse, before.sway_step, sway_error), rows.limit);
    }
    (*end).step = (*end).impulse - before.impulse;
    (*end).sway_step = (*end).sway_impulse - before.sway_impulse;
    return joint_on_body(rows, pull_of(rows, *end) - pull_of(rows, before), (*end).sway_step);
}

// Ends the substep. Returns mass times the move that removes the stretch that its load does not explain.
fn finish_joint(rows: JointRows, now: Pass, end: ptr<function, JointEnd>) -> Twist {
    let pull = pull_of(rows, *end);
    (*end).total_impulse += pull;
    (*end).mean_impulse = followed((*end).mean_impulse, (*end).impulse);
    (*end).snapped = u32(abs(pull) >= rows.limit);
    let sprung = abs(pull) * params.h / (REST_STIFFNESS * now.gain) / rows.mass + JOINT_SLOP * rows.rest_length;
    let beyond = select(stretch_of(rows) - clamped(stretch_of(rows), sprung), 0.0, has(rows.flags, JOINT_SPRING));
    return joint_on_body(rows, rows.mass * JOINT_PUSH * beyond, Tangential());
}
