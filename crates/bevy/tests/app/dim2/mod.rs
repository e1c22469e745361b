//! The tests of 2D alone, and the 2D form of what the shared ones need.

mod rotation;
mod shapes;
mod transforms;

use bevy_shingle::shingle::Shape;
use bevy_shingle::shingle::glam::{Vec2, Vec3, vec2};

use crate::game::{Collider, Entity, Joint};

pub fn vector_of(translation: Vec3) -> Vec2 {
    translation.truncate()
}

pub fn about_z(spin: f32) -> f32 {
    spin
}

pub fn round(radius: f32) -> Collider {
    Collider::circle(radius)
}

pub fn block(width: f32, height: f32) -> Collider {
    Collider::rect(width, height)
}

/// A floor with no thickness, at y = 0.
pub fn sheet() -> Collider {
    Collider::new(Shape::chain(&[vec2(-9.0, 0.0), vec2(9.0, 0.0)]).unwrap())
}

/// A hinge about z.
pub fn pin(body: Entity, pivot: Vec2) -> Joint {
    Joint::hinge(body, pivot)
}
