//! What stays the same for a generic joint through a step, and what is kept of it afterwards.
//! Reads: joints, generic joints, properties, motions. Rewrites: generic joints, at the end of the step.

use glam::{Vec2, vec2};

use super::joint_rows::JointBlock;
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::joint_list::{GenericEnd, JointPose, JointSetup, PerRow};
use crate::cpu::math::dimension::{UNTURNED, Vector, turned};
use crate::cpu::math::periodic::nearest_image;
use crate::layout::{GenericJoint, JOINT_PIVOTS, JOINT_SLIDES, Joint, JointEnd, Motion, Params, Properties};
use crate::tuning::{HUGE, STIFFEST, TINY};

/// The world stands in for a second body that is not there.
fn motions_of(motions: &[Motion], joint: &Joint) -> [Motion; 2] {
    let world = Motion { position: joint.anchor, rotation: UNTURNED, ..Motion::default() };
    joint.bodies.map(|slot| motions.get(slot as usize).copied().unwrap_or(world))
}

fn start_of(params: &Params, flags: u32, [a, b]: &[Motion; 2], generic: &GenericJoint) -> JointPose {
    // A slider may travel any number of periods, so its image is the one nearest to where it last was.
    let axis = b.rotation.rotate(generic.axis);
    let travel =
        if flags & JOINT_SLIDES != 0 && params.inv_period != Vec2::ZERO { generic.position * axis } else { Vec2::ZERO };
    JointPose {
        arm_a: a.rotation.rotate(generic.at_a),
        arm_b: b.rotation.rotate(generic.at_b),
        gap: nearest_image(params, a.position - b.position - travel) + travel,
        axis,
        turn: (a.angle - b.angle - generic.rest_angle) + (a.angle_remainder - b.angle_remainder),
    }
}

/// The mass that the spring moves, with the joint at the spring's rest. One that followed the pose would do work.
fn sprung_mass(flags: u32, generic: &GenericJoint, inv_masses: Vec2, inv_unit_inertias: Vec2) -> f32 {
    let (turn, travel) =
        if flags & JOINT_PIVOTS != 0 { (generic.rest_position, 0.0) } else { (0.0, generic.rest_position) };
    let arm_a = turned(UNTURNED, generic.rest_angle + turn).rotate(generic.at_a);
    let pose = JointPose { arm_a, arm_b: generic.at_b, gap: travel * generic.axis, axis: generic.axis, turn };
    // A link at rest points at the centres, and turns nothing.
    let spins = if flags & (JOINT_PIVOTS | JOINT_SLIDES) != 0 { inv_unit_inertias } else { Vec2::ZERO };
    JointBlock::new(flags, pose.aligned(flags), inv_masses, spins).last_mass
}

impl JointSetup {
    pub fn new(params: &Params, arrays: &Arrays, joint: &Joint, generic: &GenericJoint) -> Self {
        let world = Properties { half: Vec2::splat(HUGE), ..Properties::default() };
        let [a, b] = joint.bodies.map(|slot| arrays.properties.get(slot as usize).unwrap_or(&world));
        let inv_unit_inertias = vec2(a.inv_unit_inertia, b.inv_unit_inertia);
        let mass = if generic.stiffness > 0.0 {
            sprung_mass(joint.flags, generic, vec2(a.inv_mass, b.inv_mass), inv_unit_inertias)
        } else {
            0.0
        };
        let per_substep = |rate: f32| mass * (rate * params.h).min(STIFFEST / mass.max(1.0));
        Self {
            start: start_of(params, joint.flags, &motions_of(&arrays.motions, joint), generic),
            inv_unit_inertias,
            flags: joint.flags,
            size: a.half.min(b.half).min_element().max(joint.length),
            low: generic.low,
            high: generic.high,
            rest_position: generic.rest_position,
            stiffness: per_substep(generic.stiffness),
            damping: per_substep(generic.damping),
            motor_max: generic.motor_max * params.h,
            strengths: vec2(joint.strength, generic.torque_strength).min(Vec2::splat(HUGE * params.inv_h.min(1.0)))
                * params.h,
            motor_speed: generic.motor_speed,
        }
    }
}

/// A length that does not overflow.
fn magnitude(vector: Vector) -> f32 {
    let scale = vector.abs().max_element().max(TINY * TINY);
    scale * (vector / scale).length()
}

/// The magnitudes of the force and the torque that the rows' values come to.
pub(super) fn force_and_torque(flags: u32, rows: PerRow) -> Vec2 {
    let (along, turn) = if flags & JOINT_PIVOTS != 0 { (rows.y, rows.z) } else { (rows.z, rows.y) };
    vec2(magnitude(vec2(rows.x, along)), turn.abs())
}

pub(super) fn commit_loads(params: &Params, (end, solved): (&JointEnd, &GenericEnd), generic: &mut GenericJoint) {
    let forces = |impulses: PerRow, time: f32| {
        if end.snapped == 0 { (impulses / time).clamp(PerRow::splat(-HUGE), PerRow::splat(HUGE)) } else { PerRow::ZERO }
    };
    (generic.loads, generic.mean_loads) =
        (forces(solved.impulse, params.h).into(), forces(solved.mean, params.h).into());
    (generic.force, generic.torque) = force_and_torque(solved.setup.flags, forces(solved.total, params.dt)).into();
}

pub(super) fn position_of(params: &Params, motions: &[Motion], joint: &Joint, generic: &GenericJoint) -> f32 {
    let start = start_of(params, joint.flags, &motions_of(motions, joint), generic);
    let pose = JointPose { gap: start.gap + (start.arm_a - start.arm_b), ..start };
    pose.aligned(joint.flags).coordinates(joint.flags).z
}
