// The directions of a joint's rows in space, and what it measures along them.

import package::buffers::properties;
import package::layout::{GenericJoint, JOINT_PIVOTS, JOINT_SLIDES, JOINT_SWIVELS, Motion};
import package::math::angular::{
    AngVector, InvInertia, NO_TURN, Rotation, Turn, carried, composed, conjugate, symmetric, turn_vector, turned,
    turned_inertia,
};
import package::math::bits::has;
import package::math::dimension::{TAU, Twist};
import package::math::tangents::{pole_of, tangents_of};
import package::math::vector::{Vector, X_AXIS, greatest, unit_or};
import package::narrow_phase::inertia::own_anisotropy;
import package::solver::joint_rows::{JointPose, PerRow};
import package::tuning::TINY;

// The directions of the rows that move, and of those that turn.
alias MoveAxes = mat3x3f;
alias TurnAxes = mat3x3f;

// The rows' values in their order, which ends with the joint's position.
fn in_row_order(flags: u32, moves: Vector, turns: AngVector) -> PerRow {
    let last = select(vec4f(turns, moves.z), vec4f(moves.z, turns), has(flags, JOINT_PIVOTS));
    return PerRow(moves.x, moves.y, last.x, last.y, last.z, last.w);
}

// The reverse.
fn moves_and_turns(flags: u32, rows: PerRow) -> Twist {
    let last = vec4f(rows[2], rows[3], rows[4], rows[5]);
    let turns_first = select(last, last.yzwx, has(flags, JOINT_PIVOTS));
    return Twist(Vector(rows[0], rows[1], turns_first.w), turns_first.xyz);
}

fn pose_of(arm_a: Vector, arm_b: Vector, gap: Vector, axis: Vector, turn: Turn, generic: GenericJoint) -> JointPose {
    return JointPose(arm_a, arm_b, gap, axis, turn, generic.across, generic.position, NO_TURN, NO_TURN);
}

// The rows across it turn as little as they can.
fn with_axis(before: JointPose, axis: Vector) -> JointPose {
    var pose = before;
    let left = pose.across - axis * dot(pose.across, axis);
    pose.across = select(tangents_of(axis, pole_of(axis))[0], unit_or(left, X_AXIS), dot(left, left) > 0.01);
    pose.axis = axis;
    return pose;
}

// The last is along the joint. A pivot's are the world's.
fn move_axes_of(pose: JointPose, flags: u32) -> MoveAxes {
    if has(flags, JOINT_PIVOTS) {
        return symmetric(Vector(1.0), Vector());
    }
    return turn_axes_of(pose);
}

fn turn_axes_of(pose: JointPose) -> TurnAxes {
    return TurnAxes(pose.across, cross(pose.axis, pose.across), pose.axis);
}

// How far it has turned about each of those: the swing of the first body's axis, and the twist that is left.
fn angles_of(pose: JointPose, flags: u32) -> AngVector {
    let swung_by = cross(pose.axis, carried(pose.axis, pose.turn)) * turn_axes_of(pose);
    let twist = 2.0 * atan2(0.5 * dot(turn_vector(pose.turn), pose.axis), max(abs(pose.turn.w), TINY));
    let circles = select(0.0, round((pose.near - twist) / TAU), has(flags, JOINT_PIVOTS));
    let is_held = has(flags, JOINT_PIVOTS | JOINT_SLIDES) & !has(flags, JOINT_SWIVELS);
    return select(AngVector(), AngVector(swung_by.xy, twist + circles * TAU), is_held);
}

// With the two bodies' turns in the step so far.
fn turned_by(before: JointPose, a: Turn, b: Turn, reached: f32) -> JointPose {
    var pose = before;
    pose.turn = composed(composed(a, pose.turn), conjugate(b));
    pose.near = reached;
    pose.turn_a = a;
    pose.turn_b = b;
    return pose;
}

fn turn_between(a: Motion, b: Motion, generic: GenericJoint) -> Turn {
    return composed(a.rotation, conjugate(composed(b.rotation, generic.rest_orientation)));
}

// The first body's rotation in the second's frame, with the joint turned by this angle.
fn rotation_at(generic: GenericJoint, angle: f32) -> Rotation {
    return turned(generic.rest_orientation, angle * generic.axis);
}

fn inv_inertia_of(slot: u32, rotation: Rotation) -> InvInertia {
    return turned_inertia(own_anisotropy(slot), rotation) * properties[slot].inv_unit_inertia;
}

fn carried_inertia(inertia: InvInertia, turn: Turn) -> InvInertia {
    return turned_inertia(inertia, turn);
}

// At least the most that it gives about any axis.
fn loosest(inertia: InvInertia) -> f32 {
    return greatest(abs(inertia[0]) + abs(inertia[1]) + abs(inertia[2]));
}

// What two turns in a substep add to the angles, besides their difference.
fn wobble(a: AngVector, b: AngVector) -> AngVector {
    return 0.5 * cross(a, b);
}
