//! A body's motion in the plane.

use crate::space::{Orientation, Rotation, Vector, rotation_of};
use crate::wgsl::shared_structs;

/// How a body has turned since its step began: an angle.
pub(crate) type Turn<R = f32> = R;

shared_structs! {
    /// Where a body's *centre* is: a dynamic body's centre of mass, and any other's origin. Only edits and the commit
    /// write it.
    struct Motion {
        position: Vector,
        previous: Vector,
        velocity: Vector,
        /// Travel too small for `position` to hold, carried to the next step.
        remainder: Vector,
        /// The cosine and sine of `angle`, kept apart since a large angle has lost the digits that they need.
        rotation: Rotation,
        angle: f32,
        previous_angle: f32,
        /// Turn too small for `angle` to hold.
        angle_remainder: f32,
        omega: f32,
    }
}

impl Motion {
    /// At rest, and with no past.
    pub(crate) fn at(position: Vector, angle: Orientation) -> Self {
        let rotation = rotation_of(angle);
        Self { position, previous: position, rotation, angle, previous_angle: angle, ..Self::default() }
    }

    pub(crate) fn orientation(&self) -> Orientation {
        self.angle
    }

    /// The rotation that takes back this share of the last step's turn.
    pub(crate) fn turn_back(&self, share: f32) -> Rotation {
        rotation_of(share * (self.previous_angle - self.angle))
    }

    pub(crate) fn forget_turn(&mut self) {
        self.previous_angle = self.angle;
    }
}
