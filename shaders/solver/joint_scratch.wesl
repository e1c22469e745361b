// What the solver has of a generic joint during a step: its setup, and then each body's copy of its impulses. They lie
// after the half contacts, since the solver has no binding left for them.

import package::buffers::contact_words;
import package::frame::{END_VECTORS, JOINT_VECTORS, SETUP_VECTORS};
import package::job::frame;
import package::layout::TANGENTS;
import package::math::angular::InvInertia;
import package::narrow_phase::half_contact::{floats_at, set_floats};
import package::solver::joint_rows::{JointPose, PerRow};
@if(dim3) import package::math::angular::{NO_TURN, symmetric};
@if(dim3) import package::math::vector::vector_words;

// What stays the same for a generic joint through a step.
struct JointSetup {
    // At the start of the step. Its gap is that between the bodies' origins.
    start: JointPose,
    inertia_a: InvInertia,
    inertia_b: InvInertia,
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
    place: u32,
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
    // Its position in the last substep.
    reached: f32,
}

fn setup_place(place: u32) -> u32 {
    return frame.joint_scratch + place * JOINT_VECTORS;
}

fn end_place(place: u32, side: u32) -> u32 {
    return setup_place(place) + SETUP_VECTORS + side * END_VECTORS;
}

// A setup's pose and inertias, after its three vectors of single numbers.
@if(dim2)
fn set_setup_geometry(at: u32, setup: JointSetup) {
    set_floats(at, vec4f(setup.start.arm_a, setup.start.arm_b));
    set_floats(at + 1u, vec4f(setup.start.gap, setup.start.axis));
    set_floats(at + 2u, vec4f(setup.inertia_a, setup.inertia_b, setup.start.turn, 0.0));
}

@if(dim2)
fn setup_geometry_at(at: u32) -> JointSetup {
    let arms = floats_at(at);
    let line = floats_at(at + 1u);
    let spins = floats_at(at + 2u);
    var setup = JointSetup();
    setup.start = JointPose(arms.xy, arms.zw, line.xy, line.zw, spins.z);
    setup.inertia_a = spins.x;
    setup.inertia_b = spins.y;
    return setup;
}

@if(dim3)
fn set_symmetric(at: u32, entries: mat3x3f) {
    set_floats(at, vec4f(entries[0].x, entries[1].y, entries[2].z, 0.0));
    set_floats(at + 1u, vec4f(entries[1].z, entries[2].x, entries[0].y, 0.0));
}

@if(dim3)
fn set_setup_geometry(at: u32, setup: JointSetup) {
    set_floats(at, vector_words(setup.start.arm_a));
    set_floats(at + 1u, vector_words(setup.start.arm_b));
    set_floats(at + 2u, vector_words(setup.start.gap));
    set_floats(at + 3u, vector_words(setup.start.axis));
    set_floats(at + 4u, setup.start.turn);
    set_floats(at + 5u, vector_words(setup.start.across));
    set_symmetric(at + 6u, setup.inertia_a);
    set_symmetric(at + 8u, setup.inertia_b);
}

@if(dim3)
fn setup_geometry_at(at: u32) -> JointSetup {
    var setup = JointSetup();
    setup.start = JointPose(
        floats_at(at).xyz, floats_at(at + 1u).xyz, floats_at(at + 2u).xyz, floats_at(at + 3u).xyz, floats_at(at + 4u),
        floats_at(at + 5u).xyz, 0.0, NO_TURN, NO_TURN,
    );
    setup.inertia_a = symmetric(floats_at(at + 6u).xyz, floats_at(at + 7u).xyz);
    setup.inertia_b = symmetric(floats_at(at + 8u).xyz, floats_at(at + 9u).xyz);
    return setup;
}

fn set_joint_setup(place: u32, setup: JointSetup) {
    let at = setup_place(place);
    set_floats(at, vec4f(setup.size, setup.low, setup.high, setup.rest_position));
    set_floats(at + 1u, vec4f(setup.stiffness, setup.damping, setup.motor_max, setup.motor_speed));
    contact_words[at + 2u] = vec4u(bitcast<vec2u>(setup.strengths), setup.flags, 0u);
    set_setup_geometry(at + 3u, setup);
}

fn joint_setup_at(place: u32) -> JointSetup {
    let at = setup_place(place);
    let travel = floats_at(at);
    let drive = floats_at(at + 1u);
    let words = contact_words[at + 2u];
    let shaped = setup_geometry_at(at + 3u);
    return JointSetup(
        shaped.start, shaped.inertia_a, shaped.inertia_b, words.z, travel.x, travel.y, travel.z, travel.w, drive.x, drive.y,
        drive.z, bitcast<vec2f>(words.xy), drive.w,
    );
}

// An end's six `PerRow`s have three rows in each vector. The first word that they leave is its `reached`.
fn per_row_at(at: u32, number: u32) -> PerRow {
    var rows = PerRow();
    @unroll for (var k = 0u; k < TANGENTS; k++) {
        let three = floats_at(at + number * TANGENTS + k);
        rows[3u * k] = three.x;
        rows[3u * k + 1u] = three.y;
        rows[3u * k + 2u] = three.z;
    }
    return rows;
}

fn set_per_row(at: u32, number: u32, rows: PerRow, word: f32) {
    @unroll for (var k = 0u; k < TANGENTS; k++) {
        set_floats(at + number * TANGENTS + k, vec4f(rows[3u * k], rows[3u * k + 1u], rows[3u * k + 2u], word));
    }
}

fn generic_end_at(place: u32, side: u32) -> GenericEnd {
    let at = end_place(place, side);
    return GenericEnd(
        joint_setup_at(place), place, side == 1u, per_row_at(at, 0u), per_row_at(at, 1u), per_row_at(at, 2u),
        per_row_at(at, 3u), per_row_at(at, 4u), per_row_at(at, 5u), floats_at(at).w,
    );
}

fn set_generic_end(place: u32, end: GenericEnd) {
    let at = end_place(place, u32(end.is_second));
    set_per_row(at, 0u, end.impulse, end.reached);
    set_per_row(at, 1u, end.last, 0.0);
    set_per_row(at, 2u, end.mean, 0.0);
    set_per_row(at, 3u, end.total, 0.0);
    set_per_row(at, 4u, end.drift, 0.0);
    set_per_row(at, 5u, end.sway, 0.0);
}
