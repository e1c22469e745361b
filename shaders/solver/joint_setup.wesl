// `set_up_joints` works out what stays the same for a generic joint through a step, and `commit_joints` keeps what the
// solve made of it. Reads: joints, properties, motions. Rewrites: generic joints and their scratch. One thread per joint.

import package::broad_phase::joint_list::leading_side;
import package::buffers::{generic_joints, joints, motions, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index};
import package::layout::{GenericJoint, JOINT_GENERIC, JOINT_PIVOTS, JOINT_SLIDES, Motion, NONE, Properties};
import package::math::bits::has;
import package::math::dimension::{UNTURNED, Vector, rotate, turned};
import package::math::periodic::nearest_image;
import package::math::vector::{greatest, least};
import package::solver::joint_rows::{JointPose, PerRow, aligned, coordinates_of, joint_block};
import package::solver::joint_scratch::{GenericEnd, JointSetup, generic_end_at, set_generic_end, set_joint_setup};
import package::status::halted;
import package::tuning::{HUGE, STIFFEST, TINY};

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
    return JointPose(
        rotate(a.rotation, generic.at_a),
        rotate(b.rotation, generic.at_b),
        nearest_image(a.position - b.position - travel) + travel,
        axis,
        (a.angle - b.angle - generic.rest_angle) + (a.angle_remainder - b.angle_remainder),
    );
}

// The mass that the spring moves, with the joint at the spring's rest. One that followed the pose would do work.
fn sprung_mass(flags: u32, generic: GenericJoint, inv_bodies: vec2f, inv_unit_inertias: vec2f) -> f32 {
    let turn = select(0.0, generic.rest_position, has(flags, JOINT_PIVOTS));
    let travel = select(generic.rest_position, 0.0, has(flags, JOINT_PIVOTS));
    let pose = JointPose(turned(generic.at_a, generic.rest_angle + turn), generic.at_b, travel * generic.axis, generic.axis, turn);
    // A link at rest points at the centres, and turns nothing.
    let spins = select(vec2f(), inv_unit_inertias, has(flags, JOINT_PIVOTS | JOINT_SLIDES));
    return joint_block(flags, aligned(pose, flags), inv_bodies, spins).last_mass;
}

fn setup_of(place: u32, generic: GenericJoint) -> JointSetup {
    let flags = joints[place].flags;
    let a = properties[joints[place].bodies[0]];
    var b = Properties();
    b.half = Vector(HUGE);
    if joints[place].bodies[1] != NONE {
        b = properties[joints[place].bodies[1]];
    }
    let inv_unit_inertias = vec2f(a.inv_unit_inertia, b.inv_unit_inertia);
    let mass = sprung_mass(flags, generic, vec2f(a.inv_mass, b.inv_mass), inv_unit_inertias);
    let spring = mass * min(vec2f(generic.stiffness, generic.damping) * params.h, vec2f(STIFFEST / max(mass, 1.0)));
    let strengths = min(vec2f(joints[place].strength, generic.torque_strength), vec2f(HUGE * min(params.inv_h, 1.0)));
    return JointSetup(
        start_of(place, generic), inv_unit_inertias, flags, max(least(min(a.half, b.half)), joints[place].length),
        generic.low, generic.high, generic.rest_position, spring.x, spring.y, generic.motor_max * params.h,
        strengths * params.h, generic.motor_speed,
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
    end.impulse = PerRow(generic.loads[0], generic.loads[1], generic.loads[2]) * params.h;
    end.mean = PerRow(generic.mean_loads[0], generic.mean_loads[1], generic.mean_loads[2]) * params.h;
    set_generic_end(place, end);
    end.is_second = true;
    set_generic_end(place, end);
}

// A length that does not overflow.
fn magnitude(vector: Vector) -> f32 {
    let scale = max(greatest(abs(vector)), TINY * TINY);
    return scale * length(vector / scale);
}

// The magnitudes of the force and the torque that the rows' values come to.
fn force_and_torque(flags: u32, rows: PerRow) -> vec2f {
    let pivots = has(flags, JOINT_PIVOTS);
    return vec2f(magnitude(Vector(rows.x, select(rows.z, rows.y, pivots))), abs(select(rows.y, rows.z, pivots)));
}

fn commit_loads(place: u32, side: u32) {
    let solved = generic_end_at(place, side);
    let most = PerRow(select(HUGE, 0.0, joints[place].ends[side].snapped != 0u));
    let loads = clamp(solved.impulse / params.h, -most, most);
    let means = clamp(solved.mean / params.h, -most, most);
    let borne = force_and_torque(solved.setup.flags, clamp(solved.total / params.dt, -most, most));
    generic_joints[place].loads = array(loads.x, loads.y, loads.z);
    generic_joints[place].mean_loads = array(means.x, means.y, means.z);
    generic_joints[place].force = borne.x;
    generic_joints[place].torque = borne.y;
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
    generic_joints[place].position = coordinates_of(aligned(pose, joints[place].flags), joints[place].flags).z;
}
