//! The components that let a collider turn, hold its orientation and spin, and twist it. Angles are in radians,
//! anticlockwise: in 2D about z, and in 3D about the vector, which is along the world's axes.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use shingle::AngVector;
#[cfg(dim3)]
use shingle::glam::Quat;

use crate::binding::describe_again;
use crate::space::NO_SPIN;

/// Turns a [`Collider`](crate::Collider) with its `Transform`, as a slope needs. With
/// [rotation](shingle::Settings::rotation) on, every collider does so without it.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_remove = describe_again)]
pub struct Oriented;

/// A collider's angle in the world, never interpolated, or 0 if it is not [`Oriented`]. It counts whole turns until the
/// game turns the entity, by writing its `Transform`.
#[cfg(dim2)]
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Angle(pub(crate) f32);

#[cfg(dim2)]
impl Deref for Angle {
    type Target = f32;

    fn deref(&self) -> &f32 {
        &self.0
    }
}

/// A collider's orientation in the world, never interpolated, or the identity if it does not turn with its `Transform`.
/// To turn the entity, write that.
#[cfg(dim3)]
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Rotation(pub(crate) Quat);

#[cfg(dim3)]
impl Deref for Rotation {
    type Target = Quat;

    fn deref(&self) -> &Quat {
        &self.0
    }
}

/// A body's spin in the world, in radians per second. Read it as an `f32`, or in 3D a `Vec3`. A kinematic body follows
/// it, a static one ignores it, and a dynamic one that cannot turn takes only 0.
///
/// With [rotation](shingle::Settings::rotation) on, every [`RigidBody`](crate::RigidBody) has one from its first step.
#[derive(Component, Clone, Copy, Debug)]
#[require(Oriented)]
pub struct AngularVelocity {
    pub(crate) value: AngVector,
    /// Whether the game has set it since the last upload.
    pub(crate) written: bool,
}

impl AngularVelocity {
    /// This spin.
    pub const fn new(omega: AngVector) -> Self {
        Self { value: omega, written: true }
    }

    /// Sets the spin. It counts also if that is the value shown, which may be [late](crate::Latency).
    pub fn set(&mut self, omega: AngVector) {
        *self = Self::new(omega);
    }
}

impl Default for AngularVelocity {
    fn default() -> Self {
        Self::new(NO_SPIN)
    }
}

impl PartialEq for AngularVelocity {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Deref for AngularVelocity {
    type Target = AngVector;

    fn deref(&self) -> &AngVector {
        &self.value
    }
}

/// A torque that acts on a body that can turn in every step, until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Torque(pub AngVector);

/// An angular impulse that the next step gives to a body that can turn, and then sets to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct AngularImpulse(pub AngVector);
