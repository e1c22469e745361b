//! The rotation and the spin that an entity and its body last agreed on.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use shingle::glam::Quat;
use shingle::{AngVector, Orientation};

use crate::AngularVelocity;
use crate::space::{NO_SPIN, SameBits, orientation_of, with_orientation};

/// The part of a [`Binding`](crate::binding::Binding) that only a collider that turns with its `Transform` has.
#[derive(Clone, Copy)]
pub(crate) struct Turning {
    /// The `Transform`'s rotation, and the orientation in the parent's space that it stands for.
    shown: Quat,
    shown_orientation: Orientation,
    pub omega: AngVector,
    /// In the world: where interpolation starts if the physics leads, and else the `Transform`'s last orientation.
    pub previous: Orientation,
    /// What the game wrote for the step under way. An earlier step's results must not replace it.
    pub turned: bool,
    pub spun: bool,
}

impl Turning {
    /// For a body that has just been given this orientation in the world, with no spin.
    pub fn new(transform: &Transform, orientation: Orientation) -> Self {
        let (shown, shown_orientation) = (transform.rotation, orientation_of(transform.rotation));
        Self { shown, shown_orientation, omega: NO_SPIN, previous: orientation, turned: true, spun: true }
    }

    /// Whether the game has rotated the `Transform` since the last upload.
    pub fn is_rotated(&self, transform: &Transform) -> bool {
        !transform.rotation.same_bits(self.shown)
    }

    /// Takes the game's rotation as the one shown.
    pub fn accept(&mut self, transform: &Transform) {
        (self.shown, self.shown_orientation) = (transform.rotation, orientation_of(transform.rotation));
    }

    /// Whether the game has written the spin since the last upload. Comparing catches a copy of another's component.
    pub fn is_written(&self, spin: &AngularVelocity) -> bool {
        spin.written || !spin.value.same_bits(self.omega)
    }

    /// Turns the `Transform` to an orientation in its parent's space, and marks it as changed only if it is.
    pub fn show(&mut self, transform: &mut Mut<Transform>, local: Orientation) {
        if local != self.shown_orientation {
            transform.rotation = with_orientation(transform.rotation, local);
            (self.shown, self.shown_orientation) = (transform.rotation, local);
        }
    }
}
