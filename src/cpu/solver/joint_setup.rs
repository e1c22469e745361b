//! What stays the same for a generic joint through a step, and what is kept of it afterwards.
//! Reads: joints, generic joints, properties, motions. Rewrites: generic joints, at the end of the step.

use glam::{Vec2, vec2};

use super::joint_pose::{inv_inertia_of, rotation_at, turn_between};
use super::joint_rows::{JointBlock, LAST, force_and_torque, locks_of};
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::joint_list::{GenericEnd, JointPose, JointSetup, PerRow};
use crate::cpu::math::dimension::NO_TURN;
use crate::cpu::math::periodic::nearest_image;
#[cfg(dim3)]
use crate::cpu::narrow_phase::gyroscopic::Gyroscope;
#[cfg(dim3)]
use crate::layout::CIRCLE;
use crate::layout::{
    GenericJoint, JOINT_PIVOTS, JOINT_SLIDES, Joint, JointEnd, Motion, Params, Properties, ShapeVector,
};
use crate::space::{Each, UNTURNED, Vector, rotate};
use crate::tuning::{HUGE, STIFFEST};

/// The world stands in for a second body that is not there.
fn motions_of(motions: &[Motion], joint: &Joint) -> [Motion; 2] {
    let world = Motion { position: joint.anchor, rotation: UNTURNED, ..Motion::default() };
    joint.bodies.map(|slot| motions.get(slot as usize).copied().unwrap_or(world))
}

fn start_of(params: &Params, flags: u32, motions @ [a, b]: &[Motion; 2], generic: &GenericJoint) -> JointPose {
    // A slider may travel any number of periods, so its image is the one nearest to where it last was.
    let axis = rotate(b.rotation, generic.axis);
    let travel = if flags & JOINT_SLIDES != 0 && params.inv_period != Vector::ZERO {
        generic.position * axis
    } else {
        Vector::ZERO
    };
    let (arm_a, arm_b) = (rotate(a.rotation, generic.at_a), rotate(b.rotation, generic.at_b));
    let gap = nearest_image(params, a.position - b.position - travel) + travel;
    JointPose::new([arm_a, arm_b, gap, axis], turn_between(motions, generic), generic)
}

/// The mass that the spring moves, with the joint at the spring's rest. One that followed the pose would do work.
fn sprung_mass(flags: u32, generic: &GenericJoint, shapes: &[ShapeVector], [a, b]: [&Properties; 2]) -> f32 {
    let (turn, travel) =
        if flags & JOINT_PIVOTS != 0 { (generic.rest_position, 0.0) } else { (0.0, generic.rest_position) };
    let rotation = rotation_at(generic, turn);
    let pose = JointPose::new(
        [rotate(rotation, generic.at_a), generic.at_b, travel * generic.axis, generic.axis],
        NO_TURN,
        generic,
    );
    // A link at rest points at the centres, and turns nothing.
    let turns = f32::from(locks_of(flags) > 0);
    let spins = [inv_inertia_of(shapes, a, rotation) * turns, inv_inertia_of(shapes, b, UNTURNED) * turns];
    JointBlock::new(flags, pose.aligned(flags), [a.inv_mass, b.inv_mass], spins).last_mass
}

impl JointSetup {
    pub fn new(params: &Params, arrays: &Arrays, joint: &Joint, generic: &GenericJoint) -> Self {
        let world = Properties { half: Vector::splat(HUGE), ..Properties::default() };
        let bodies @ [a, b] = joint.bodies.map(|slot| arrays.properties.get(slot as usize).unwrap_or(&world));
        let motions = motions_of(&arrays.motions, joint);
        let inv_unit_inertias = [0, 1].map(|side| inv_inertia_of(&arrays.shapes, bodies[side], motions[side].rotation));
        let mass =
            if generic.stiffness > 0.0 { sprung_mass(joint.flags, generic, &arrays.shapes, bodies) } else { 0.0 };
        let per_substep = |rate: f32| mass * (rate * params.h).min(STIFFEST / mass.max(1.0));
        Self {
            start: start_of(params, joint.flags, &motions, generic),
            inv_unit_inertias,
            #[cfg(dim3)]
            gyroscopes: [0, 1].map(|side| {
                let tumbles = bodies[side].flags & CIRCLE == 0 && bodies[side].inv_unit_inertia > 0.0;
                tumbles.then(|| Gyroscope::new(&arrays.shapes, bodies[side], motions[side].rotation))
            }),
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

pub(super) fn commit_loads(params: &Params, (end, solved): (&JointEnd, &GenericEnd), generic: &mut GenericJoint) {
    let forces = |impulses: PerRow, time: f32| impulses.over(time).clamped(if end.snapped == 0 { HUGE } else { 0.0 });
    (generic.loads, generic.mean_loads) = (forces(solved.impulse, params.h).0, forces(solved.mean, params.h).0);
    Each([generic.force, generic.torque]) =
        force_and_torque(solved.setup.flags & JOINT_PIVOTS != 0, forces(solved.total, params.dt));
    generic.position = solved.reached;
}

pub(super) fn commit_pose(params: &Params, motions: &[Motion], joint: &Joint, generic: &mut GenericJoint) {
    let start = start_of(params, joint.flags, &motions_of(motions, joint), generic);
    let pose = JointPose { gap: start.gap + (start.arm_a - start.arm_b), ..start }.aligned(joint.flags);
    generic.position = pose.coordinates(joint.flags)[LAST];
    #[cfg(dim3)]
    {
        generic.across = pose.across;
    }
}
