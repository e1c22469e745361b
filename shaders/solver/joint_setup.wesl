// `set_up_joints` works out what stays the same for a generic joint through a step, and `commit_joints` keeps what the
// solve made of it. Reads: joints, properties, motions. Rewrites: generic joints and their scratch. One thread per joint.

import package::broad_phase::joint_list::leading_side;
import package::buffers::{generic_joints, joints, motions, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index};
import package::layout::{GenericJoint, JOINT_GENERIC, JOINT_PIVOTS, JOINT_SLIDES, Motion, NONE};
import package::math::angular::{NO_TURN, Rotation, UNTURNED, rotate, spin_size};
import package::math::bits::has;
import package::math::dimension::{InvMass, clamped, magnitude};
import package::math::periodic::nearest_image;
import package::math::vector::{Vector, least};
import package::solver::joint_pose::{inv_inertia_of, moves_and_turns, pose_of, rotation_at, turn_between};
import package::solver::joint_rows::{
    JointPose, LAST_ROW, PairMass, PerRow, aligned, coordinates_of, joint_block, locks_of, pair_mass, times_rows,
};
import package::solver::joint_scratch::{GenericEnd, JointSetup, generic_end_at, set_generic_end, set_joint_setup};
import package::status::halted;
import package::tuning::{HUGE, STIFFEST};

// The world stands in for a second body that is not there.
fn second_motion(place: u32) -> Motion {
    if joints[place].bodies[1] != NONE {
        return motions[joints[place].bodies[1]];
    }
    var world = Motion();
    world.position = joints[place].anchor;
    world.rotation = UNTURNED;
    return world;
}

fn start_of(place: u32, generic: GenericJoint) -> JointPose {
    let a = motions[joints[place].bodies[0]];
    let b = second_motion(place);
    // A slider may travel any number of periods, so its image is the one nearest to where it last was.
    let axis = rotate(b.rotation, generic.axis);
    let travel = select(Vector(0.0), generic.position * axis, has(joints[place].flags, JOINT_SLIDES) & any(params.inv_period != Vector(0.0)));
    let gap = nearest_image(a.position - b.position - travel) + travel;
    return pose_of(rotate(a.rotation, generic.at_a), rotate(b.rotation, generic.at_b), gap, axis, turn_between(a, b, generic), generic);
}

// The world has none.
fn inv_mass_in(slot: u32, rotation: Rotation) -> InvMass {
    if slot == NONE {
        return InvMass();
    }
    return InvMass(properties[slot].inv_mass, inv_inertia_of(slot, rotation));
}

// The mass that the spring moves, with the joint at the spring's rest. One that followed the pose would do work.
fn sprung_mass(place: u32, generic: GenericJoint) -> f32 {
    let flags = joints[place].flags;
    let rotation = rotation_at(generic, select(0.0, generic.rest_position, has(flags, JOINT_PIVOTS)));
    let travel = select(generic.rest_position, 0.0, has(flags, JOINT_PIVOTS));
    let pose = pose_of(rotate(rotation, generic.at_a), generic.at_b, travel * generic.axis, generic.axis, NO_TURN, generic);
    let mass = pair_mass(inv_mass_in(joints[place].bodies[0], rotation), inv_mass_in(joints[place].bodies[1], UNTURNED));
    // A link at rest points at the centres, and turns nothing.
    let turns = f32(locks_of(flags) > 0u);
    return joint_block(flags, aligned(pose, flags), PairMass(mass.linear, mass.a * turns, mass.b * turns)).last_mass;
}

fn setup_of(place: u32, generic: GenericJoint) -> JointSetup {
    let a = joints[place].bodies[0];
    let b = joints[place].bodies[1];
    let half = min(properties[a].half, properties[select(b, a, b == NONE)].half);
    let mass = sprung_mass(place, generic);
    let spring = mass * min(vec2f(generic.stiffness, generic.damping) * params.h, vec2f(STIFFEST / max(mass, 1.0)));
    let strengths = min(vec2f(joints[place].strength, generic.torque_strength), vec2f(HUGE * min(params.inv_h, 1.0)));
    return JointSetup(
        start_of(place, generic), inv_mass_in(a, motions[a].rotation).unit_inertia, inv_mass_in(b, second_motion(place).rotation).unit_inertia,
        joints[place].flags, max(least(half), joints[place].length), generic.low, generic.high, generic.rest_position, spring.x, spring.y,
        generic.motor_max * params.h, strengths * params.h, generic.motor_speed,
    );
}

fn is_generic_in_job(place: u32) -> bool {
    return place < params.joint_count && !halted() && has(joints[place].flags, JOINT_GENERIC);
}

@compute @workgroup_size(WORKGROUP)
fn set_up_joints(thread: Thread) {
    let place = thread_index(thread);
    if !is_generic_in_job(place) {
        return;
    }
    let generic = generic_joints[place];
    set_joint_setup(place, setup_of(place, generic));
    var end = GenericEnd();
    end.impulse = times_rows(generic.loads, params.h);
    end.mean = times_rows(generic.mean_loads, params.h);
    end.reached = generic.position;
    set_generic_end(place, end);
    end.is_second = true;
    set_generic_end(place, end);
}

// The magnitudes of the force and the torque that the rows' values come to.
fn force_and_torque(flags: u32, rows: PerRow) -> vec2f {
    let both = moves_and_turns(flags, rows);
    return vec2f(magnitude(both.linear), spin_size(both.angular));
}

fn commit_loads(place: u32, side: u32) {
    let solved = generic_end_at(place, side);
    let most = select(HUGE, 0.0, joints[place].ends[side].snapped != 0u);
    var over_step = PerRow();
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        generic_joints[place].loads[row] = clamped(solved.impulse[row] / params.h, most);
        generic_joints[place].mean_loads[row] = clamped(solved.mean[row] / params.h, most);
        over_step[row] = clamped(solved.total[row] / params.dt, most);
    }
    let borne = force_and_torque(solved.setup.flags, over_step);
    generic_joints[place].force = borne.x;
    generic_joints[place].torque = borne.y;
    generic_joints[place].position = solved.reached;
}

@compute @workgroup_size(WORKGROUP)
fn commit_joints(thread: Thread) {
    let place = thread_index(thread);
    if !is_generic_in_job(place) {
        return;
    }
    if leading_side(place) != NONE {
        commit_loads(place, leading_side(place));
    }
    var pose = start_of(place, generic_joints[place]);
    pose.gap += pose.arm_a - pose.arm_b;
    pose = aligned(pose, joints[place].flags);
    generic_joints[place].position = coordinates_of(pose, joints[place].flags)[LAST_ROW];
    @if(dim3) generic_joints[place].across = pose.across;
}
