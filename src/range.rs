//! The ranges that input must lie in. They keep every product in the solver finite in `f32`.

use crate::space::{AngVector, DIMENSIONS, OMEGA_FIELDS, Orientation, SPIN_AXES, Vector};
use crate::tuning::SPEED_BOUND;
use crate::{Error, Result};

/// The most bodies that a world holds. A device's limits may allow fewer.
pub const MAX_BODIES: usize = (1 << 24) - 1;
/// The most worlds in a batch.
pub const MAX_WORLDS: usize = 1 << 16;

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

fn each_between<const N: usize>(fields: [&'static str; N], values: [f32; N], most: f32) -> Result<()> {
    fields.into_iter().zip(values).try_for_each(|(field, value)| between(field, value, -most, most))
}

pub(crate) fn vector(fields: [&'static str; DIMENSIONS], value: Vector) -> Result<()> {
    each_between(fields, value.to_array(), LARGEST)
}

/// A force or an impulse, which scales with mass.
pub(crate) fn load(fields: [&'static str; DIMENSIONS], value: Vector) -> Result<()> {
    each_between(fields, value.to_array(), LARGEST_MASS)
}

/// A torque or an angular impulse, which scales with mass and length.
pub(crate) fn moment(field: &'static str, value: AngVector) -> Result<()> {
    each_between([field; SPIN_AXES], bytemuck::cast(value), LARGEST_MASS * LARGEST)
}

pub(crate) fn omega(value: AngVector) -> Result<()> {
    each_between(OMEGA_FIELDS, bytemuck::cast(value), LARGEST)
}

#[cfg(dim2)]
pub(crate) fn orientation(field: &'static str, angle: Orientation) -> Result<()> {
    signed(field, angle)
}

/// One that was written with a few digits passes, and is made a unit when it is used.
#[cfg(dim3)]
pub(crate) fn orientation(field: &'static str, quaternion: Orientation) -> Result<()> {
    if (quaternion.length() - 1.0).abs() <= 0.02 {
        return Ok(());
    }
    Err(Error::invalid(field, quaternion, "a quaternion [qx, qy, qz, qw] of length 1"))
}

/// The force or torque that breaks something.
pub(crate) fn strength(field: &'static str, value: f32) -> Result<()> {
    between(field, value, 1.0 / LARGEST_MASS, LARGEST_MASS)
}

/// A speed or an acceleration, cut to what the solver takes.
pub(crate) fn bounded(value: f32) -> f32 {
    value.clamp(-SPEED_BOUND, SPEED_BOUND)
}

pub(crate) fn bounded_spin(spin: AngVector) -> AngVector {
    bytemuck::cast(bytemuck::cast::<_, [f32; SPIN_AXES]>(spin).map(bounded))
}
