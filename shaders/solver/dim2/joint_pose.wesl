// The directions of a joint's rows in the plane, and what it measures along them.

import package::buffers::properties;
import package::layout::{GenericJoint, JOINT_PIVOTS, Motion};
import package::math::angular::{AngVector, InvInertia, Rotation, Turn, UNTURNED, turned};
import package::math::bits::has;
import package::math::dimension::Twist;
import package::math::vector::{Vector, X_AXIS, perp};
import package::solver::joint_rows::{JointPose, PerRow};

// The directions of the rows that move, and of those that turn.
alias MoveAxes = mat2x2f;
alias TurnAxes = f32;

// The rows' values in their order, which ends with the joint's position.
fn in_row_order(flags: u32, moves: Vector, turns: AngVector) -> PerRow {
    let last = select(vec2f(turns, moves.y), vec2f(moves.y, turns), has(flags, JOINT_PIVOTS));
    return PerRow(moves.x, last.x, last.y);
}

// The reverse.
fn moves_and_turns(flags: u32, rows: PerRow) -> Twist {
    let pivots = has(flags, JOINT_PIVOTS);
    return Twist(Vector(rows[0], select(rows[2], rows[1], pivots)), select(rows[1], rows[2], pivots));
}

fn pose_of(arm_a: Vector, arm_b: Vector, gap: Vector, axis: Vector, turn: Turn, generic: GenericJoint) -> JointPose {
    return JointPose(arm_a, arm_b, gap, axis, turn);
}

fn with_axis(pose: JointPose, axis: Vector) -> JointPose {
    return JointPose(pose.arm_a, pose.arm_b, pose.gap, axis, pose.turn);
}

// The last is along the joint. A pivot's are the world's.
fn move_axes_of(pose: JointPose, flags: u32) -> MoveAxes {
    let axis = select(pose.axis, X_AXIS, has(flags, JOINT_PIVOTS));
    return MoveAxes(perp(axis), axis);
}

fn turn_axes_of(pose: JointPose) -> TurnAxes {
    return 1.0;
}

// How far it has turned about each of those.
fn angles_of(pose: JointPose, flags: u32) -> AngVector {
    return pose.turn;
}

// With the two bodies' turns in the step so far.
fn turned_by(pose: JointPose, a: Turn, b: Turn, reached: f32) -> JointPose {
    return JointPose(pose.arm_a, pose.arm_b, pose.gap, pose.axis, pose.turn + (a - b));
}

fn turn_between(a: Motion, b: Motion, generic: GenericJoint) -> Turn {
    return (a.angle - b.angle - generic.rest_orientation) + (a.angle_remainder - b.angle_remainder);
}

// The first body's rotation in the second's frame, with the joint turned by this angle.
fn rotation_at(generic: GenericJoint, angle: f32) -> Rotation {
    return turned(UNTURNED, generic.rest_orientation + angle);
}

fn inv_inertia_of(slot: u32, rotation: Rotation) -> InvInertia {
    return properties[slot].inv_unit_inertia;
}

fn carried_inertia(inertia: InvInertia, turn: Turn) -> InvInertia {
    return inertia;
}

// The most that it gives about any axis.
fn loosest(inertia: InvInertia) -> f32 {
    return inertia;
}

// What two turns in a substep add to the angles, besides their difference.
fn wobble(a: AngVector, b: AngVector) -> AngVector {
    return 0.0;
}
