//! A body's motion in space.

use std::mem::offset_of;

use glam::Quat;

use crate::space::{AngVector, Each, Orientation, Rotation, UNTURNED, Vector, rotation_of};
use crate::wgsl::shared_structs;

/// How a body has turned since its step began: a quaternion's x, y, z and w.
pub(crate) type Turn<R = f32> = Each<R, 4>;

shared_structs! {
    /// Where a body's *centre* is: a dynamic body's centre of mass, and any other's origin. Only edits and the commit
    /// write it.
    struct Motion {
        [
            position: Vector,
            /// The last step's turn lies in the words that the vectors leave.
            turn_x: f32
        ],
        [previous: Vector, turn_y: f32],
        [velocity: Vector, turn_z: f32],
        [
            /// Travel too small for `position` to hold, carried to the next step.
            remainder: Vector,
            turn_w: f32
        ],
        rotation: Rotation,
        omega: AngVector,
        unused: u32,
    }

    /// The words of a `PATCH_SPIN`, which gives an angular impulse to a body that only the backend knows the rotation of.
    struct SpinEdit {
        /// Its inverse inertia in its own frame, times the mean: the diagonal, and then yz, zx and xy.
        diagonal: Vector,
        products: Vector,
        /// The impulse over the mean inertia.
        change: Vector,
        /// Its omega before that, if it `sets_omega`.
        omega: AngVector,
        sets_omega: u32,
    }
}

impl Motion {
    pub(crate) const TURN_OFFSETS: [usize; 4] =
        [offset_of!(Self, turn_x), offset_of!(Self, turn_y), offset_of!(Self, turn_z), offset_of!(Self, turn_w)];

    /// At rest, and with no past.
    pub(crate) fn at(position: Vector, orientation: Orientation) -> Self {
        Self { position, previous: position, rotation: rotation_of(orientation), turn_w: 1.0, ..Self::default() }
    }

    pub(crate) fn orientation(&self) -> Orientation {
        self.rotation
    }

    pub(crate) fn last_turn(&self) -> Rotation {
        Quat::from_xyzw(self.turn_x, self.turn_y, self.turn_z, self.turn_w)
    }

    pub(crate) fn set_last_turn(&mut self, turn: Rotation) {
        [self.turn_x, self.turn_y, self.turn_z, self.turn_w] = turn.to_array();
    }

    /// The rotation that takes back this share of the last step's turn.
    pub(crate) fn turn_back(&self, share: f32) -> Rotation {
        UNTURNED.lerp(self.last_turn().conjugate(), share)
    }

    pub(crate) fn forget_turn(&mut self) {
        self.set_last_turn(UNTURNED);
    }
}
