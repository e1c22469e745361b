//! The components that say what an entity meets, and what it reports.

use std::ops::Deref;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use shingle::{Body, Shape, Vector};

use crate::Position;
use crate::binding::{Binding, describe_again, remove_body};
use crate::space::{Facing, by_axis};

/// An outline and its surface, with its origin at the entity. It is in world units, and does not scale with the
/// `Transform`. It turns with it only if it is [`Oriented`](crate::Oriented), or rotation is on.
///
/// Without a [`RigidBody`](crate::RigidBody) it follows its `Transform`, pushes nothing, and reports every collider
/// that overlaps it, as a [`Sensor`] does.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(on_remove = remove_body)]
#[require(Transform, Position, Facing, Binding)]
#[non_exhaustive]
#[must_use]
pub struct Collider {
    /// The outline.
    pub shape: Shape,
    /// Coulomb's coefficient, 0.1 by default. A pair uses the geometric mean of its two.
    pub friction: f32,
    /// The share of the approach speed that a bounce returns, 0 by default. A pair uses the greater of its two.
    pub restitution: f32,
    /// Resists rolling, 0 by default: see [`Body::rolling_friction`]. A pair uses the greater of its two.
    pub rolling_friction: f32,
    /// Resists spin about a contact's normal, likewise.
    #[cfg(dim3)]
    pub twisting_friction: f32,
    /// Points to the only side on which it is solid, and turns with it. Zero, the default, is solid all round.
    pub one_way: Vector,
    /// How fast its surface runs clockwise, which in 3D is about its own z axis.
    pub surface_speed: f32,
    /// Members of one group ignore each other. 0, the default, is no group.
    pub group: u32,
    /// Your own number, which a [`PhysicsHook`](crate::PhysicsHook) sees.
    pub tag: u64,
}

impl Collider {
    /// A collider of this shape.
    pub const fn new(shape: Shape) -> Self {
        Self {
            shape,
            friction: 0.1,
            restitution: 0.0,
            rolling_friction: 0.0,
            #[cfg(dim3)]
            twisting_friction: 0.0,
            one_way: Vector::ZERO,
            surface_speed: 0.0,
            group: 0,
            tag: 0,
        }
    }

    /// A disc.
    #[cfg(dim2)]
    pub fn circle(radius: f32) -> Self {
        Self::new(Shape::circle(radius))
    }

    /// A box of this full width and height.
    #[cfg(dim2)]
    pub fn rect(width: f32, height: f32) -> Self {
        Self::new(Shape::rect(width, height))
    }

    /// A ball.
    #[cfg(dim3)]
    pub fn sphere(radius: f32) -> Self {
        Self::new(Shape::sphere(radius))
    }

    /// A box of these full extents along x, y and z.
    #[cfg(dim3)]
    pub fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        Self::new(Shape::cuboid(width, height, depth))
    }

    /// A capsule that lies along x, with its two centres `length` apart.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::new(Shape::capsule(radius, length))
    }

    /// Sets the friction.
    pub const fn friction(self, friction: f32) -> Self {
        Self { friction, ..self }
    }

    /// Sets the restitution, from 0 to 1.
    pub const fn restitution(self, restitution: f32) -> Self {
        Self { restitution, ..self }
    }

    /// Sets the rolling friction.
    pub const fn rolling_friction(self, rolling_friction: f32) -> Self {
        Self { rolling_friction, ..self }
    }

    /// Sets the twisting friction.
    #[cfg(dim3)]
    pub const fn twisting_friction(self, twisting_friction: f32) -> Self {
        Self { twisting_friction, ..self }
    }

    /// Makes it solid only on the side that this points to: up for a platform to jump up through.
    pub const fn one_way(self, one_way: Vector) -> Self {
        Self { one_way, ..self }
    }

    /// Makes it a conveyor, whose top carries things toward +x at this speed.
    pub const fn surface_speed(self, surface_speed: f32) -> Self {
        Self { surface_speed, ..self }
    }

    /// Puts it in a group, from 1 to 1,048,575, whose members ignore each other.
    pub const fn group(self, group: u32) -> Self {
        Self { group, ..self }
    }

    /// Sets the tag.
    pub const fn tag(self, tag: u64) -> Self {
        Self { tag, ..self }
    }

    pub(crate) fn describe(&self) -> Body {
        let body = Body::new(self.shape);
        #[cfg(dim3)]
        let body = body.twisting_friction(self.twisting_friction);
        by_axis!(body.one_way(self.one_way))
            .friction(self.friction)
            .restitution(self.restitution)
            .rolling_friction(self.rolling_friction)
            .surface_speed(self.surface_speed)
            .group(self.group)
            .tag(self.tag)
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

/// Asks for events about this entity's contacts and sleep. A pair reports when either entity has it.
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
