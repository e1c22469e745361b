// What the solver has of a generic joint during a step: its setup, and then each body's copy of its impulses. They lie
// after the half contacts, since the solver has no binding left for them.

import package::buffers::contact_words;
import package::frame::{END_VECTORS, JOINT_VECTORS, SETUP_VECTORS};
import package::job::frame;
import package::narrow_phase::half_contact::{floats_at, set_floats};
import package::solver::joint_rows::{JointPose, PerRow};

// What stays the same for a generic joint through a step.
struct JointSetup {
    // At the start of the step. Its gap is that between the bodies' origins.
    start: JointPose,
    inv_unit_inertias: vec2f,
    flags: u32,
    // The length that its tolerances are measured in.
    size: f32,
    low: f32,
    high: f32,
    rest_position: f32,
    // The rest are impulses a substep: for a unit of position and of speed, the motor's greatest, and those that break it.
    stiffness: f32,
    damping: f32,
    motor_max: f32,
    strengths: vec2f,
    motor_speed: f32,
}

// One body's copy of a generic joint.
struct GenericEnd {
    setup: JointSetup,
    is_second: bool,
    // On the first body, a substep.
    impulse: PerRow,
    // What the last pass added to that, its running mean, and its sum over the step so far.
    last: PerRow,
    mean: PerRow,
    total: PerRow,
    // The speeds that the curves of this substep's moves add to J v.
    drift: PerRow,
    // The stiffness that its load gives it, times h², as far as that may not stay explicit.
    sway: PerRow,
}

fn setup_place(place: u32) -> u32 {
    return frame.joint_scratch + place * JOINT_VECTORS;
}

fn end_place(place: u32, side: u32) -> u32 {
    return setup_place(place) + SETUP_VECTORS + side * END_VECTORS;
}

fn set_joint_setup(place: u32, setup: JointSetup) {
    let at = setup_place(place);
    set_floats(at, vec4f(setup.start.arm_a, setup.start.arm_b));
    set_floats(at + 1u, vec4f(setup.start.gap, setup.start.axis));
    contact_words[at + 2u] = vec4u(bitcast<vec3u>(vec3f(setup.inv_unit_inertias, setup.start.turn)), setup.flags);
    set_floats(at + 3u, vec4f(setup.size, setup.low, setup.high, setup.rest_position));
    set_floats(at + 4u, vec4f(setup.stiffness, setup.damping, setup.motor_max, setup.motor_speed));
    set_floats(at + 5u, vec4f(setup.strengths, 0.0, 0.0));
}

fn joint_setup_at(place: u32) -> JointSetup {
    let at = setup_place(place);
    let arms = floats_at(at);
    let line = floats_at(at + 1u);
    let spins = contact_words[at + 2u];
    let travel = floats_at(at + 3u);
    let drive = floats_at(at + 4u);
    return JointSetup(
        JointPose(arms.xy, arms.zw, line.xy, line.zw, bitcast<f32>(spins.z)), bitcast<vec2f>(spins.xy), spins.w,
        travel.x, travel.y, travel.z, travel.w, drive.x, drive.y, drive.z, floats_at(at + 5u).xy, drive.w,
    );
}

fn generic_end_at(place: u32, side: u32) -> GenericEnd {
    let at = end_place(place, side);
    return GenericEnd(
        joint_setup_at(place), side == 1u, floats_at(at).xyz, floats_at(at + 1u).xyz, floats_at(at + 2u).xyz,
        floats_at(at + 3u).xyz, floats_at(at + 4u).xyz, floats_at(at + 5u).xyz,
    );
}

fn set_generic_end(place: u32, end: GenericEnd) {
    let at = end_place(place, u32(end.is_second));
    set_floats(at, vec4f(end.impulse, 0.0));
    set_floats(at + 1u, vec4f(end.last, 0.0));
    set_floats(at + 2u, vec4f(end.mean, 0.0));
    set_floats(at + 3u, vec4f(end.total, 0.0));
    set_floats(at + 4u, vec4f(end.drift, 0.0));
    set_floats(at + 5u, vec4f(end.sway, 0.0));
}
