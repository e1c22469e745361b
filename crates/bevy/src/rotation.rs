//! The components that let a collider turn, hold its angle and spin, and twist it. Angles are in radians, anticlockwise
//! about z.

use std::ops::Deref;

use bevy_ecs::prelude::*;

use crate::binding::describe_again;

/// Turns a [`Collider`](crate::Collider) with its `Transform`, as a slope needs. With
/// [rotation](shingle::Settings::rotation) on, every collider does so without it.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_remove = describe_again)]
pub struct Oriented;

/// A collider's angle in the world, never interpolated, or 0 if it is not [`Oriented`]. It counts whole turns until the
/// game turns the entity, by writing its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Angle(pub(crate) f32);

impl Deref for Angle {
    type Target = f32;

    fn deref(&self) -> &f32 {
        &self.0
    }
}

/// A body's spin in the world, in radians per second. Read it as an `f32`. A kinematic body follows it, a static one
/// ignores it, and a dynamic one that cannot turn takes only 0.
///
/// With [rotation](shingle::Settings::rotation) on, every [`RigidBody`](crate::RigidBody) has one from its first step.
#[derive(Component, Clone, Copy, Debug)]
#[require(Oriented)]
pub struct AngularVelocity {
    pub(crate) value: f32,
    /// Whether the game has set it since the last upload.
    pub(crate) written: bool,
}

impl AngularVelocity {
    /// This spin.
    pub const fn new(omega: f32) -> Self {
        Self { value: omega, written: true }
    }

    /// Sets the spin. It counts also if that is the value shown, which may be [late](crate::Latency).
    pub fn set(&mut self, omega: f32) {
        *self = Self::new(omega);
    }
}

impl Default for AngularVelocity {
    fn default() -> Self {
        Self::new(0.0)
    }
}

impl PartialEq for AngularVelocity {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Deref for AngularVelocity {
    type Target = f32;

    fn deref(&self) -> &f32 {
        &self.value
    }
}

/// A torque that acts on a body that can turn in every step, until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Torque(pub f32);

/// An angular impulse that the next step gives to a body that can turn, and then sets to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct AngularImpulse(pub f32);
