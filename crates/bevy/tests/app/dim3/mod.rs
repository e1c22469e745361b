//! The tests that leave the xy plane, and the 3D form of what the shared ones need.

mod gpu;
mod joints;
mod rotation;
mod shapes;

use bevy_shingle::shingle::Shape;
use bevy_shingle::shingle::glam::{Quat, Vec3, vec3};

use crate::game::{AngularVelocity, Collider, Entity, Game, Joint, Rotation, Transform};

/// A unit vector that is along no axis and in no plane of two.
const OBLIQUE: Vec3 = vec3(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0);

pub fn vector_of(translation: Vec3) -> Vec3 {
    translation
}

pub fn about_z(spin: Vec3) -> f32 {
    spin.z
}

pub fn round(radius: f32) -> Collider {
    Collider::sphere(radius)
}

/// It is as deep as it is wide.
pub fn block(width: f32, height: f32) -> Collider {
    Collider::cuboid(width, height, width)
}

/// A floor with no thickness, at y = 0.
pub fn sheet() -> Collider {
    let corners = [vec3(-9.0, 0.0, -9.0), vec3(9.0, 0.0, -9.0), vec3(9.0, 0.0, 9.0), vec3(-9.0, 0.0, 9.0)];
    Collider::new(Shape::mesh(&corners, &[[0, 1, 2], [0, 2, 3]]).unwrap())
}

/// A hinge about z.
pub fn pin(body: Entity, pivot: Vec3) -> Joint {
    Joint::hinge(body, pivot, Vec3::Z)
}

fn placed(position: Vec3, rotation: Quat) -> Transform {
    Transform::from_translation(position).with_rotation(rotation)
}

#[track_caller]
fn assert_turned(got: Quat, expected: Quat, tolerance: f32) {
    assert!(
        got.abs_diff_eq(expected, tolerance) || got.abs_diff_eq(-expected, tolerance),
        "{got}, expected {expected}"
    );
}

impl Game {
    fn rotation(&self, entity: Entity) -> Quat {
        **self.get::<Rotation>(entity)
    }

    fn spin(&self, entity: Entity) -> Vec3 {
        **self.get::<AngularVelocity>(entity)
    }
}
