//! The components that hold a body's motion, and those that push it.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use shingle::Vector;

use crate::space::{Axes, torque_of};
use crate::{AngularImpulse, Torque};

/// A collider's centre in the world, never interpolated. It is set from the entity's first step on. To move the
/// entity, write its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Position(pub(crate) Vector);

impl Deref for Position {
    type Target = Vector;

    fn deref(&self) -> &Vector {
        &self.0
    }
}

/// A body's velocity in the world. Read it as a `Vector`. A static body ignores it.
///
/// It is written through methods so that it knows which axes were set: a player who is steered along x goes on
/// falling along y, also when results are [late](crate::Latency).
#[derive(Component, Clone, Copy, Debug)]
pub struct Velocity {
    pub(crate) value: Vector,
    /// The axes that the game has set since the last upload.
    pub(crate) written: Axes,
}

impl Velocity {
    /// A velocity with every axis set.
    pub const fn new(x: f32, y: f32, #[cfg(dim3)] z: f32) -> Self {
        Self {
            value: Vector::from_array([
                x,
                y,
                #[cfg(dim3)]
                z,
            ]),
            written: Axes::TRUE,
        }
    }

    /// Sets every axis.
    #[inline]
    pub fn set(&mut self, velocity: Vector) {
        *self = velocity.into();
    }

    /// Sets x, and leaves the rest to the physics.
    #[inline]
    pub fn set_x(&mut self, x: f32) {
        (self.value.x, self.written.x) = (x, true);
    }

    /// Sets y, and leaves the rest to the physics.
    #[inline]
    pub fn set_y(&mut self, y: f32) {
        (self.value.y, self.written.y) = (y, true);
    }

    /// Sets z, and leaves the rest to the physics.
    #[cfg(dim3)]
    #[inline]
    pub fn set_z(&mut self, z: f32) {
        (self.value.z, self.written.z) = (z, true);
    }
}

impl Default for Velocity {
    fn default() -> Self {
        Vector::ZERO.into()
    }
}

impl From<Vector> for Velocity {
    #[inline]
    fn from(velocity: Vector) -> Self {
        Self { value: velocity, written: Axes::TRUE }
    }
}

impl PartialEq for Velocity {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Deref for Velocity {
    type Target = Vector;

    #[inline]
    fn deref(&self) -> &Vector {
        &self.value
    }
}

/// A force that acts on a dynamic body in every step, until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Force(pub Vector);

impl Force {
    /// The components of a force that acts at an offset from the centre, along the world's axes.
    pub fn at(force: Vector, offset: Vector) -> (Self, Torque) {
        (Self(force), Torque(torque_of(offset, force)))
    }
}

/// An impulse that the next step gives to a dynamic body, on top of any new [`Velocity`], and then sets to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Impulse(pub Vector);

impl Impulse {
    /// The components of an impulse that acts at an offset from the centre, along the world's axes.
    pub fn at(impulse: Vector, offset: Vector) -> (Self, AngularImpulse) {
        (Self(impulse), AngularImpulse(torque_of(offset, impulse)))
    }
}
