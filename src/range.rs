//! The ranges that input must lie in. They keep every product in the solver finite in `f32`.

use glam::Vec2;

use crate::tuning::SPEED_BOUND;
use crate::{Error, Result};

/// The most bodies that a world holds. A device's limits may allow fewer.
pub const MAX_BODIES: usize = (1 << 24) - 1;

/// Greatest magnitude of a coordinate, size, speed, acceleration or coefficient.
pub(crate) const LARGEST: f32 = 1e9;
/// Smallest size and step.
pub(crate) const SMALLEST: f32 = 1e-9;
/// Greatest mass, and the inverse of the smallest.
pub(crate) const LARGEST_MASS: f32 = 1e18;

/// Very large and very small numbers read better with an exponent.
fn spell(value: f32) -> String {
    if value == 0.0 || (1e-4..1e6).contains(&value.abs()) { value.to_string() } else { format!("{value:e}") }
}

pub(crate) fn between(field: &'static str, value: f32, low: f32, high: f32) -> Result<()> {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let requirement = if !value.is_finite() {
        "a finite number".to_owned()
    } else if low > 0.0 && value <= 0.0 {
        "greater than 0".to_owned()
    } else {
        format!("between {} and {}", spell(low), spell(high))
    };
    Err(Error::invalid(field, spell(value), requirement))
}

pub(crate) fn signed(field: &'static str, value: f32) -> Result<()> {
    between(field, value, -LARGEST, LARGEST)
}

pub(crate) fn not_negative(field: &'static str, value: f32) -> Result<()> {
    between(field, value, 0.0, LARGEST)
}

pub(crate) fn positive(field: &'static str, value: f32) -> Result<()> {
    between(field, value, SMALLEST, LARGEST)
}

pub(crate) fn vector([x, y]: [&'static str; 2], value: Vec2) -> Result<()> {
    signed(x, value.x)?;
    signed(y, value.y)
}

/// A force or an impulse, which scales with mass.
pub(crate) fn load([x, y]: [&'static str; 2], value: Vec2) -> Result<()> {
    between(x, value.x, -LARGEST_MASS, LARGEST_MASS)?;
    between(y, value.y, -LARGEST_MASS, LARGEST_MASS)
}

/// A torque or an angular impulse, which scales with mass and length.
pub(crate) fn moment(field: &'static str, value: f32) -> Result<()> {
    between(field, value, -LARGEST_MASS * LARGEST, LARGEST_MASS * LARGEST)
}

/// The force or torque that breaks something.
pub(crate) fn strength(field: &'static str, value: f32) -> Result<()> {
    between(field, value, 1.0 / LARGEST_MASS, LARGEST_MASS)
}

/// A speed or an acceleration, cut to what the solver takes.
pub(crate) fn bounded(value: f32) -> f32 {
    value.clamp(-SPEED_BOUND, SPEED_BOUND)
}
