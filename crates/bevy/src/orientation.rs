//! Between a `Transform`'s rotation, which has three dimensions, and a body's angle.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use shingle::glam::{Quat, Vec2, Vec3};

use crate::AngularVelocity;

/// Below this length in the plane, an entity's y axis points too nearly along z to give an angle.
const SHORTEST_UP: f32 = 0.1;

/// Where an entity's top points in the plane. Going by the y axis, a sprite that is flipped about it stays upright.
pub(crate) fn up(rotation: Quat) -> Vec2 {
    let up = (rotation * Vec3::Y).truncate();
    if up.length() < SHORTEST_UP { (rotation * Vec3::X).truncate().perp() } else { up }
}

/// The angle of an entity whose top points this way.
pub(crate) fn angle_of(up: Vec2) -> f32 {
    // Negating would turn a zero into −0, and π into −π.
    (0.0 - up.x).atan2(up.y)
}

/// A rotation turned about z to this angle. It keeps any flip or tilt.
fn with_angle(rotation: Quat, angle: f32) -> Quat {
    if (rotation.x == 0.0 && rotation.y == 0.0) || !rotation.is_finite() {
        return Quat::from_rotation_z(angle);
    }
    (Quat::from_rotation_z(angle - angle_of(up(rotation))) * rotation).normalize()
}

/// The part of a [`Binding`](crate::binding::Binding) that only a collider that turns with its `Transform` has.
#[derive(Clone, Copy)]
pub(crate) struct Orientation {
    /// The `Transform`'s rotation as bits, so that a NaN is a change only once, and its angle in the parent's space.
    shown: [u32; 4],
    shown_angle: f32,
    pub omega: f32,
    /// In the world: where interpolation starts if the physics leads, and else the `Transform`'s last angle.
    pub previous: f32,
    /// What the game wrote for the step under way. An earlier step's results must not replace it.
    pub turned: bool,
    pub spun: bool,
}

fn bits(transform: &Transform) -> [u32; 4] {
    transform.rotation.to_array().map(f32::to_bits)
}

impl Orientation {
    /// For a body that has just been put at this angle in the world, with no spin.
    pub fn new(transform: &Transform, angle: f32) -> Self {
        let shown_angle = angle_of(up(transform.rotation));
        Self { shown: bits(transform), shown_angle, omega: 0.0, previous: angle, turned: true, spun: true }
    }

    /// Whether the game has rotated the `Transform` since the last upload.
    pub fn is_rotated(&self, transform: &Transform) -> bool {
        bits(transform) != self.shown
    }

    /// Takes the game's rotation as the one shown.
    pub fn accept(&mut self, transform: &Transform) {
        (self.shown, self.shown_angle) = (bits(transform), angle_of(up(transform.rotation)));
    }

    /// Whether the game has written the spin since the last upload. Comparing catches a copy of another's component.
    pub fn is_written(&self, spin: &AngularVelocity) -> bool {
        spin.written || spin.value.to_bits() != self.omega.to_bits()
    }

    /// Turns the `Transform` to an angle in its parent's space, and marks it as changed only if it is.
    pub fn show(&mut self, transform: &mut Mut<Transform>, local: f32) {
        if local != self.shown_angle {
            transform.rotation = with_angle(transform.rotation, local);
            (self.shown, self.shown_angle) = (bits(transform), local);
        }
    }
}
