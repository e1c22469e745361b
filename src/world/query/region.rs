//! Places in which to look for bodies.

use glam::Vec2;

use super::{Query, point_probe, with_shape};
use crate::geometry::rotation_of;
use crate::layout::{FIND_NEAREST, Probe, SENSOR};
use crate::{Error, Result, Shape, range};

/// No two points of a world are further apart.
const FARTHEST: f32 = 8.0 * range::LARGEST;

/// A point or a shape in which to look for bodies. Touching its edge counts, and it wraps around periodic
/// edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Region {
    centre: Vec2,
    size: Vec2,
    radius: f32,
    shape: Option<Shape>,
    angle: f32,
    mask: u32,
    ignored: u32,
}

impl Region {
    /// The bodies that cover a point.
    pub fn point(point: Vec2) -> Self {
        Self { centre: point, size: Vec2::ZERO, radius: 0.0, shape: None, angle: 0.0, mask: u32::MAX, ignored: SENSOR }
    }

    /// The bodies that overlap a circle.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self { radius, ..Self::point(centre) }
    }

    /// The bodies that overlap a box of this full size.
    pub fn rect(centre: Vec2, size: Vec2) -> Self {
        Self { size, ..Self::point(centre) }
    }

    /// The bodies that overlap any shape but a chain, with its origin here.
    pub fn shape(origin: Vec2, shape: Shape) -> Self {
        Self { shape: Some(shape), ..Self::point(origin) }
    }

    /// Turns it anticlockwise about its origin, by this many radians.
    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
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
        let Self { centre, size, radius, shape, angle, mask, ignored } = *self;
        range::vector(["the region's x", "the region's y"], centre)?;
        range::not_negative("the region's radius", radius)?;
        range::not_negative("the region's width", size.x)?;
        range::not_negative("the region's height", size.y)?;
        range::signed("the region's angle", angle)?;
        let probe =
            Probe { rotation: rotation_of(angle), core: 0.5 * size, radius, ..point_probe(centre, mask, ignored) };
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
    pub fn new(point: Vec2, within: f32) -> Self {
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
