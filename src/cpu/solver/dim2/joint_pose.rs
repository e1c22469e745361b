//! The directions of a joint's rows in the plane, and what it measures along them.

use crate::cpu::broad_phase::joint_list::JointPose;
use crate::cpu::math::dimension::{InvInertia, turned};
use crate::layout::{GenericJoint, JOINT_PIVOTS, Motion, Properties, ShapeVector, Turn};
use crate::space::{AngVector, Each, Rotation, UNTURNED, Vector};

impl JointPose {
    pub(super) fn new([arm_a, arm_b, gap, axis]: [Vector; 4], turn: Turn, _: &GenericJoint) -> Self {
        Self { arm_a, arm_b, gap, axis, turn }
    }

    pub(super) fn with_axis(self, axis: Vector) -> Self {
        Self { axis, ..self }
    }

    /// The directions of the rows that move, the last being along the joint. A pivot's are the world's.
    pub(super) fn move_axes(&self, flags: u32) -> [Vector; 2] {
        let axis = if flags & JOINT_PIVOTS != 0 { Vector::X } else { self.axis };
        [axis.perp(), axis]
    }

    pub(super) fn turn_axes(&self) -> [AngVector; 1] {
        [1.0]
    }

    /// How far it has turned about each of those.
    pub(super) fn angles(&self, _flags: u32) -> AngVector {
        self.turn
    }

    /// With the two bodies' turns in the step so far.
    pub(super) fn turned_by(self, [a, b]: [Turn; 2], _reached: f32) -> Self {
        Self { turn: self.turn + (a - b), ..self }
    }
}

pub(super) fn turn_between([a, b]: &[Motion; 2], generic: &GenericJoint) -> Turn {
    (a.angle - b.angle - generic.rest_orientation) + (a.angle_remainder - b.angle_remainder)
}

/// The first body's rotation in the second's frame, with the joint turned by this angle.
pub(super) fn rotation_at(generic: &GenericJoint, angle: f32) -> Rotation {
    turned(UNTURNED, generic.rest_orientation + angle)
}

pub(super) fn inv_inertia_of(_: &[ShapeVector], body: &Properties, _: Rotation) -> InvInertia {
    body.inv_unit_inertia
}

pub(super) fn carried_inertia(inertia: InvInertia, _: Turn) -> InvInertia {
    inertia
}

pub(super) fn columns_of(inertia: InvInertia) -> Each<Each<f32, 1>, 1> {
    Each([Each([inertia])])
}

/// What two turns in a substep add to the angles, besides their difference.
pub(super) fn wobble(_: AngVector, _: AngVector) -> AngVector {
    0.0
}
