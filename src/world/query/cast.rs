//! Rays and shapes to cast.

use super::{Query, point_probe, with_shape};
use crate::layout::{Probe, SENSOR};
use crate::space::{Narrow, Orientation, UPRIGHT, Vector, Widen, per_axis, rotation_of};
use crate::tuning::HUGE;
use crate::{BodyId, Error, Result, Shape, range};

/// A ray to cast.
///
/// It hits the first surface that it enters. So it passes out of a body that it starts inside, whatever the shape,
/// and hits one whose surface it starts on and points into, at distance 0. A ray of no length hits nothing. Rays do
/// not wrap around periodic edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    origin: Vector,
    direction: Vector,
    length: f32,
    mask: u32,
    ignored: u32,
}

impl Ray {
    /// A ray that goes `length` along `direction`, which need not be a unit vector. The length may be infinite.
    pub fn new(origin: Vector, direction: Vector, length: f32) -> Self {
        Self { origin, direction, length, mask: u32::MAX, ignored: SENSOR }
    }

    /// A ray from one point to another.
    pub fn between(from: Vector, to: Vector) -> Self {
        Self::new(from, to - from, from.distance(to))
    }

    /// Hits only bodies on these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Hits sensors too.
    pub fn with_sensors(self) -> Self {
        Self { ignored: 0, ..self }
    }
}

impl Query for Ray {
    fn probe(&self) -> Result<Probe> {
        range::vector(per_axis!("the ray's "), self.origin)?;
        if self.length.is_nan() || self.length < 0.0 {
            return Err(Error::invalid("the ray's length", self.length, "0 or more"));
        }
        let point = Probe { direction: Vector::X, ..point_probe(self.origin, 0, self.ignored) };
        if self.length == 0.0 {
            return Ok(point);
        }
        let Some(direction) = self.direction.widened().try_normalize() else {
            return Err(Error::invalid("the ray's direction", self.direction, "finite and not zero"));
        };
        Ok(Probe { direction: direction.narrowed(), reach: self.length.min(0.5 * HUGE), mask: self.mask, ..point })
    }
}

/// A shape to move along a ray, without turning, until it meets a body.
///
/// A body that it touches or overlaps at the start is hit, at distance 0, only if the shape would move further in.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct ShapeCast {
    shape: Shape,
    ray: Ray,
    orientation: Orientation,
}

impl ShapeCast {
    /// Any shape but a chain or a mesh, whose origin follows the ray. The ray says which bodies it may hit.
    pub fn new(shape: Shape, ray: Ray) -> Self {
        Self { shape, ray, orientation: UPRIGHT }
    }

    /// Turns the shape anticlockwise about its origin, by this many radians.
    #[cfg(dim2)]
    pub fn angle(self, angle: f32) -> Self {
        Self { orientation: angle, ..self }
    }

    /// Turns it about its origin.
    #[cfg(dim3)]
    pub fn orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }
}

impl Query for ShapeCast {
    fn probe(&self) -> Result<Probe> {
        range::orientation(if cfg!(dim3) { "the cast's orientation" } else { "the cast's angle" }, self.orientation)?;
        with_shape(Probe { rotation: rotation_of(self.orientation), ..self.ray.probe()? }, self.shape)
    }

    fn shape(&self) -> Option<Shape> {
        Some(self.shape)
    }
}

/// Where a ray or a cast shape first hit, or the point that is [`Nearest`](crate::Nearest).
/// Of bodies equally near, it names the one in the lowest slot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body that was hit.
    pub body: BodyId,
    /// The point on its surface.
    pub point: Vector,
    /// The surface's outward normal there.
    pub normal: Vector,
    /// How far the ray or the shape went, or how far the nearest point is, which is negative from inside a body.
    pub distance: f32,
}
