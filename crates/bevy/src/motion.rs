//! The components that hold a body's motion, and those that push it.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use shingle::glam::{BVec2, Vec2};

use crate::{AngularImpulse, Torque};

/// A collider's centre in the world, never interpolated. It is set from the entity's first step on. To move the
/// entity, write its `Transform`.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Position(pub(crate) Vec2);

impl Deref for Position {
    type Target = Vec2;

    fn deref(&self) -> &Vec2 {
        &self.0
    }
}

/// A body's velocity in the world. Read it as a `Vec2`. A static body ignores it.
///
/// It is written through methods so that it knows which axes were set: a player who is steered along x goes on
/// falling along y, also when results are [late](crate::Latency).
#[derive(Component, Clone, Copy, Debug)]
pub struct Velocity {
    pub(crate) value: Vec2,
    /// The axes that the game has set since the last upload.
    pub(crate) written: BVec2,
}

impl Velocity {
    /// A velocity with both axes set.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { value: Vec2::new(x, y), written: BVec2::TRUE }
    }

    /// Sets both axes.
    #[inline]
    pub fn set(&mut self, velocity: Vec2) {
        *self = velocity.into();
    }

    /// Sets x, and leaves y to the physics.
    #[inline]
    pub fn set_x(&mut self, x: f32) {
        (self.value.x, self.written.x) = (x, true);
    }

    /// Sets y, and leaves x to the physics.
    #[inline]
    pub fn set_y(&mut self, y: f32) {
        (self.value.y, self.written.y) = (y, true);
    }
}

impl Default for Velocity {
    fn default() -> Self {
        Self::new(0.0, 0.0)
    }
}

impl From<Vec2> for Velocity {
    #[inline]
    fn from(velocity: Vec2) -> Self {
        Self::new(velocity.x, velocity.y)
    }
}

impl PartialEq for Velocity {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Deref for Velocity {
    type Target = Vec2;

    #[inline]
    fn deref(&self) -> &Vec2 {
        &self.value
    }
}

/// A force that acts on a dynamic body in every step, until it is changed or removed.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Force(pub Vec2);

impl Force {
    /// The components of a force that acts at an offset from the centre, along the world's axes.
    pub fn at(force: Vec2, offset: Vec2) -> (Self, Torque) {
        (Self(force), Torque(offset.perp_dot(force)))
    }
}

/// An impulse that the next step gives to a dynamic body, on top of any new [`Velocity`], and then sets to zero.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub struct Impulse(pub Vec2);

impl Impulse {
    /// The components of an impulse that acts at an offset from the centre, along the world's axes.
    pub fn at(impulse: Vec2, offset: Vec2) -> (Self, AngularImpulse) {
        (Self(impulse), AngularImpulse(offset.perp_dot(impulse)))
    }
}
