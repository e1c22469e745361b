//! The components that say what an entity meets, and what it reports.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use shingle::Shape;

use crate::Position;
use crate::binding::{Binding, describe_again, remove_body};

/// An outline and its surface, centred on the entity. It is in world units, and neither turns nor scales with the
/// `Transform`.
///
/// Without a [`RigidBody`](crate::RigidBody) it follows its `Transform`, pushes nothing, and reports every collider
/// that overlaps it, as a [`Sensor`] does.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(on_remove = remove_body)]
#[require(Transform, Position, Binding)]
#[non_exhaustive]
#[must_use]
pub struct Collider {
    /// The outline.
    pub shape: Shape,
    /// Coulomb's coefficient, 0.1 by default. A pair uses the geometric mean of its two.
    pub friction: f32,
    /// The share of the approach speed that a bounce returns, 0 by default. A pair uses the greater of its two.
    pub restitution: f32,
}

impl Collider {
    /// A collider of this shape.
    pub const fn new(shape: Shape) -> Self {
        Self { shape, friction: 0.1, restitution: 0.0 }
    }

    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle(radius))
    }

    /// An axis-aligned box of this full width and height.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(Shape::rect(width, height))
    }

    /// Sets the friction.
    pub const fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the restitution, from 0 to 1.
    pub const fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }
}

/// Two colliders interact when each one's mask has a layer of the other. The default is layer 1, meeting all.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(on_remove = describe_again)]
#[non_exhaustive]
pub struct Layers {
    /// The layers that it is on, one bit each.
    pub layer: u32,
    /// The layers that it meets.
    pub mask: u32,
}

impl Layers {
    /// On the layers `layer`, and meeting those in `mask`.
    pub const fn new(layer: u32, mask: u32) -> Self {
        Self { layer, mask }
    }
}

impl Default for Layers {
    fn default() -> Self {
        Self::new(1, u32::MAX)
    }
}

/// Makes a [`RigidBody`](crate::RigidBody) push nothing, and report the dynamic and kinematic bodies that overlap it.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_remove = describe_again)]
#[require(Occupants)]
pub struct Sensor;

/// Asks for events about this entity's contacts. A pair reports when either entity has it.
#[derive(Component, Clone, Copy, Debug, Default)]
#[component(on_remove = describe_again)]
pub struct ContactEvents;

/// The entities inside a [`Sensor`], or inside a [`Collider`] that has no body. The plugin inserts and updates it.
#[derive(Component, Debug, Default, PartialEq, Eq)]
pub struct Occupants(pub(crate) Vec<Entity>);

impl Deref for Occupants {
    type Target = [Entity];

    fn deref(&self) -> &[Entity] {
        &self.0
    }
}
