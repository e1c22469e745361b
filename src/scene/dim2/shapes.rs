//! Polygons, chains and compounds as files spell them.

use std::fmt::{self, Formatter};
use std::sync::Arc;

use toml::de::DeValue;

use crate::scene::lists::{points, write_points};
use crate::{Error, Geometry, Result, Shape};

pub const SIDES: [&str; 2] = ["width", "height"];
pub const ANY_SIDE: &str = "width or height";
pub const ANY_SHAPE: &str = "given for a circle, or width and height for a box, or else points, chain or parts";
/// The keys of every shape but the circle.
pub const OTHER_SHAPES: [&str; 7] = ["width", "height", "length", "points", "chain", "closed", "parts"];
pub const PART_KEYS: [&str; 8] = ["radius", "width", "height", "length", "points", "x", "y", "angle"];
/// The key of the shape with no thickness, and its plural.
pub const THIN: [&str; 2] = ["chain", "chains"];

/// Of each geometry only the list counts. A polygon's radius and whether a chain is closed are fields of their own.
#[derive(Clone, Default)]
pub struct Lists {
    pub points: Option<Arc<Geometry>>,
    pub chain: Option<Arc<Geometry>>,
    pub parts: Option<Arc<Geometry>>,
    pub closed: bool,
}

impl Lists {
    /// With the radius that goes with it.
    pub fn of(geometry: Arc<Geometry>) -> (Self, Option<f32>) {
        match *geometry {
            Geometry::Polygon { radius, .. } => {
                (Self { points: Some(geometry), ..Self::default() }, (radius > 0.0).then_some(radius))
            }
            Geometry::Chain { closed, .. } => (Self { chain: Some(geometry), closed, ..Self::default() }, None),
            Geometry::Compound { .. } => (Self { parts: Some(geometry), ..Self::default() }, None),
        }
    }

    pub fn given(&self) -> [(&'static str, bool); 3] {
        [("points", self.points.is_some()), ("chain", self.chain.is_some()), ("parts", self.parts.is_some())]
    }

    /// The shape of the list that is given, if one is.
    pub fn shape(&self, radius: Option<f32>) -> Result<Option<Shape>> {
        if self.closed && self.chain.is_none() {
            return Err(Error::invalid("closed", true, "left out, unless the body is a chain"));
        }
        let list = [&self.points, &self.chain, &self.parts].into_iter().find_map(Option::as_deref);
        let complete = |list: &Geometry| match list.clone() {
            Geometry::Polygon { points, .. } => Geometry::Polygon { points, radius: radius.unwrap_or(0.0) },
            Geometry::Chain { points, .. } => Geometry::Chain { points, closed: self.closed },
            compound => compound,
        };
        list.map(complete).map(Shape::claim).transpose()
    }
}

pub fn polygon(value: &DeValue<'_>) -> Result<Geometry> {
    Ok(Geometry::Polygon { points: points("points", value)?, radius: 0.0 })
}

pub fn chain(value: &DeValue<'_>) -> Result<Geometry> {
    Ok(Geometry::Chain { points: points("chain", value)?, closed: false })
}

/// Writes any geometry but a compound.
pub fn write_outline(formatter: &mut Formatter<'_>, geometry: &Geometry) -> fmt::Result {
    let (Geometry::Polygon { points, .. } | Geometry::Chain { points, .. }) = geometry else { return Ok(()) };
    write_points(formatter, points)
}
