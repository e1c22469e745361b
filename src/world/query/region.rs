//! Places in which to look for bodies.

use super::{Query, point_probe, with_shape};
use crate::layout::{FIND_NEAREST, Probe, SENSOR, SHAPE_MOVING_BOX};
use crate::space::{Orientation, UPRIGHT, Vector, per_axis, rotation_of};
use crate::{Error, Result, Shape, range};

/// No two points of a world are further apart.
const FARTHEST: f32 = 8.0 * range::LARGEST;

/// A point or a shape in which to look for bodies. Touching its edge counts, and it wraps around periodic
/// edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Region {
    centre: Vector,
    size: Vector,
    radius: f32,
    shape: Option<Shape>,
    orientation: Orientation,
    mask: u32,
    ignored: u32,
}

impl Region {
    /// The bodies that cover a point.
    pub fn point(point: Vector) -> Self {
        Self {
            centre: point,
            size: Vector::ZERO,
            radius: 0.0,
            shape: None,
            orientation: UPRIGHT,
            mask: u32::MAX,
            ignored: SENSOR,
        }
    }

    /// The bodies that overlap a circle.
    #[cfg(dim2)]
    pub fn circle(centre: Vector, radius: f32) -> Self {
        Self { radius, ..Self::point(centre) }
    }

    /// The bodies that overlap a box of this full size.
    #[cfg(dim2)]
    pub fn rect(centre: Vector, size: Vector) -> Self {
        Self { size, ..Self::point(centre) }
    }

    /// The bodies that overlap a ball.
    #[cfg(dim3)]
    pub fn sphere(centre: Vector, radius: f32) -> Self {
        Self { radius, ..Self::point(centre) }
    }

    /// The bodies that overlap a box of this full size.
    #[cfg(dim3)]
    pub fn cuboid(centre: Vector, size: Vector) -> Self {
        Self { size, ..Self::point(centre) }
    }

    /// The bodies that overlap any shape but a chain or a mesh, with its origin here.
    pub fn shape(origin: Vector, shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::point(origin) }
    }

    /// Turns it anticlockwise about its origin, by this many radians.
    #[cfg(dim2)]
    pub fn angle(self, angle: f32) -> Self {
        Self { orientation: angle, ..self }
    }

    /// Turns it about its origin.
    #[cfg(dim3)]
    pub fn orientation(self, orientation: Orientation) -> Self {
        Self { orientation, ..self }
    }

    /// Finds only bodies on these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Finds sensors too.
    pub fn with_sensors(self) -> Self {
        Self { ignored: 0, ..self }
    }
}

impl Query for Region {
    fn probe(&self) -> Result<Probe> {
        let Self { centre, size, radius, shape, orientation, mask, ignored } = *self;
        range::vector(per_axis!("the region's "), centre)?;
        range::not_negative("the region's radius", radius)?;
        let mut sides =
            ["the region's width", "the region's height", "the region's depth"].into_iter().zip(size.to_array());
        sides.try_for_each(|(field, side)| range::not_negative(field, side))?;
        range::orientation(if cfg!(dim3) { "the region's orientation" } else { "the region's angle" }, orientation)?;
        let (rotation, word) = (rotation_of(orientation), SHAPE_MOVING_BOX * u32::from(size != Vector::ZERO));
        let probe = Probe { rotation, core: 0.5 * size, radius, shape: word, ..point_probe(centre, mask, ignored) };
        shape.map_or(Ok(probe), |shape| with_shape(probe, shape))
    }

    fn shape(&self) -> Option<Shape> {
        self.shape
    }
}

/// A point from which to find the nearest point of any body's outline. It wraps around periodic edges.
///
/// From inside a body the distance is negative, and the deepest counts. In a compound that is the way out of one part.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Nearest {
    around: Region,
    within: f32,
}

impl Nearest {
    /// Looks this far around a point, which may be infinitely far. It costs as much as a [`Region`] of that radius.
    pub fn new(point: Vector, within: f32) -> Self {
        Self { around: Region::point(point), within }
    }

    /// Finds only bodies on these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self { around: self.around.mask(mask), ..self }
    }

    /// Finds sensors too.
    pub fn with_sensors(self) -> Self {
        Self { around: self.around.with_sensors(), ..self }
    }
}

impl Query for Nearest {
    fn probe(&self) -> Result<Probe> {
        if self.within.is_nan() || self.within < 0.0 {
            return Err(Error::invalid("the distance to look within", self.within, "0 or more"));
        }
        Ok(Probe { reach: self.within.min(FARTHEST), purpose: FIND_NEAREST, ..self.around.probe()? })
    }
}
