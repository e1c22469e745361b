//! The directions of a joint's rows in space, and what it measures along them.

use std::f32::consts::TAU;

use glam::{Mat3, Quat, Vec3, vec3};

use crate::cpu::broad_phase::joint_list::JointPose;
use crate::cpu::math::dimension::{NO_TURN, carried, pole_of, tangents, turned};
use crate::cpu::narrow_phase::collider::turned_inertia;
use crate::cpu::narrow_phase::hull::own_anisotropy;
use crate::layout::{GenericJoint, JOINT_PIVOTS, JOINT_SLIDES, JOINT_SWIVELS, Motion, Properties, ShapeVector, Turn};
use crate::space::Each;
use crate::tuning::TINY;

impl JointPose {
    pub(super) fn new([arm_a, arm_b, gap, axis]: [Vec3; 4], turn: Turn, generic: &GenericJoint) -> Self {
        Self { arm_a, arm_b, gap, axis, turn, across: generic.across, near: generic.position, turns: [NO_TURN; 2] }
    }

    /// The rows across it turn as little as they can.
    pub(super) fn with_axis(self, axis: Vec3) -> Self {
        let left = self.across.reject_from_normalized(axis);
        let across = if left.length_squared() > 0.01 { left.normalize() } else { tangents(axis, pole_of(axis))[0] };
        Self { axis, across, ..self }
    }

    /// The directions of the rows that move, the last being along the joint. A pivot's are the world's.
    pub(super) fn move_axes(&self, flags: u32) -> [Vec3; 3] {
        if flags & JOINT_PIVOTS != 0 { Vec3::AXES } else { self.turn_axes() }
    }

    pub(super) fn turn_axes(&self) -> [Vec3; 3] {
        [self.across, self.axis.cross(self.across), self.axis]
    }

    /// How far it has turned about each of those: the swing of the first body's axis, and the twist that is left.
    pub(super) fn angles(&self, flags: u32) -> Vec3 {
        if flags & JOINT_SWIVELS != 0 || flags & (JOINT_PIVOTS | JOINT_SLIDES) == 0 {
            return Vec3::ZERO;
        }
        let ([first, second, axis], turn) = (self.turn_axes(), Quat::from_array(self.turn.0));
        let swing = axis.cross(carried(axis, self.turn));
        let twist = 2.0 * libm::atan2f(turn.xyz().dot(axis) * turn.w.signum(), turn.w.abs().max(TINY));
        let circles = if flags & JOINT_PIVOTS != 0 { ((self.near - twist) / TAU).round() } else { 0.0 };
        vec3(swing.dot(first), swing.dot(second), twist + circles * TAU)
    }

    /// With the two bodies' turns in the step so far.
    pub(super) fn turned_by(self, turns: [Turn; 2], reached: f32) -> Self {
        let [a, b, start] = [turns[0], turns[1], self.turn].map(|turn| Quat::from_array(turn.0));
        Self { turn: Each((a * start * b.conjugate()).to_array()), near: reached, turns, ..self }
    }
}

pub(super) fn turn_between([a, b]: &[Motion; 2], generic: &GenericJoint) -> Turn {
    Each((a.rotation * (b.rotation * generic.rest_orientation).conjugate()).to_array())
}

/// The first body's rotation in the second's frame, with the joint turned by this angle.
pub(super) fn rotation_at(generic: &GenericJoint, angle: f32) -> Quat {
    turned(generic.rest_orientation, angle * generic.axis)
}

pub(super) fn inv_inertia_of(shapes: &[ShapeVector], body: &Properties, rotation: Quat) -> Mat3 {
    turned_inertia(own_anisotropy(shapes, body), rotation) * body.inv_unit_inertia
}

pub(super) fn carried_inertia(inertia: Mat3, turn: Turn) -> Mat3 {
    turned_inertia(inertia, Quat::from_array(turn.0))
}

pub(super) fn columns_of(inertia: Mat3) -> Each<Each<f32, 3>, 3> {
    Each(inertia.to_cols_array_2d().map(Each))
}

/// What two turns in a substep add to the angles, besides their difference.
pub(super) fn wobble(a: Vec3, b: Vec3) -> Vec3 {
    0.5 * a.cross(b)
}
