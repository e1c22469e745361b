//! A rotation is the unit vector at its angle.

use glam::{Vec2, vec2};

/// The cosine and sine of an angle, with the same bits on every platform.
pub(crate) fn rotation_of(angle: f32) -> Vec2 {
    let (sine, cosine) = libm::sincos(angle.into());
    vec2(cosine as f32, sine as f32)
}
