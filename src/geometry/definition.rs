//! Polygons, chains and compounds as the user describes them, and the checks on those.

use std::f64::consts::PI;

use glam::{DVec2, Vec2, vec2};

use super::{Convex, Shape, rotation_of};
use crate::layout::{MOST_CORNERS, PART_BITS};
use crate::{Error, Result, range};

/// A pair of parts is named by one word.
const MOST_PARTS: usize = 1 << PART_BITS;
const MOST_SEGMENTS: usize = 1 << (u32::BITS - PART_BITS);
/// A bend of fewer radians than this is rounding, and no corner.
const STRAIGHT: f64 = 1e-5;
/// The least area of a polygon, over the square of its span.
const THINNEST: f64 = 1e-5;

/// What a polygon, a chain or a compound was made from. Its points are in the body's own frame.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// See [`Shape::rounded_polygon`].
    #[non_exhaustive]
    Polygon {
        /// Its corners.
        points: Vec<Vec2>,
        /// How far it is grown.
        radius: f32,
    },
    /// See [`Shape::chain`].
    #[non_exhaustive]
    Chain {
        /// The ends of its segments.
        points: Vec<Vec2>,
        /// Whether a segment joins the last point to the first.
        closed: bool,
    },
    /// See [`Shape::compound`].
    #[non_exhaustive]
    Compound {
        /// Its parts.
        parts: Vec<Part>,
    },
}

/// A circle, box, capsule or polygon, placed in a compound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Part {
    pub(crate) shape: Shape,
    pub(crate) position: Vec2,
    pub(crate) angle: f32,
}

impl Part {
    /// A part at the compound's origin.
    pub fn new(shape: Shape) -> Self {
        Self { shape, position: Vec2::ZERO, angle: 0.0 }
    }

    /// Places the part's own origin.
    pub fn at(self, x: f32, y: f32) -> Self {
        Self { position: vec2(x, y), ..self }
    }

    /// Turns it anticlockwise about that.
    pub fn angle(self, angle: f32) -> Self {
        Self { angle, ..self }
    }

    /// The shape.
    pub fn get_shape(&self) -> Shape {
        self.shape
    }

    /// Where its origin is.
    pub fn get_position(&self) -> Vec2 {
        self.position
    }

    /// The angle.
    pub fn get_angle(&self) -> f32 {
        self.angle
    }

    fn piece(&self) -> Result<Convex> {
        range::vector(["x", "y"], self.position)?;
        range::signed("angle", self.angle)?;
        self.shape.validate()?;
        if self.shape.geometry().is_some_and(|geometry| !matches!(*geometry, Geometry::Polygon { .. })) {
            return Err(Error::invalid("the shape", "a chain or a compound", "a circle, box, capsule or polygon"));
        }
        Ok(self.shape.pieces()[0].placed(self.position.as_dvec2(), rotation_of(self.angle).as_dvec2()))
    }
}

/// The points of an outline, without a last one that only closes it.
fn checked(field: &'static str, points: &[Vec2], closed: bool) -> Result<Vec<DVec2>> {
    let points = match points {
        [first, .., last] if closed && first == last => &points[..points.len() - 1],
        _ => points,
    };
    for (number, &point) in (1..).zip(points) {
        if !point.abs().cmple(Vec2::splat(range::LARGEST)).all() {
            return Err(Error::invalid(field, format!("{point} at point {number}"), "finite, and within 1e9"));
        }
        if points.get(number).is_some_and(|next| next.distance(point) < range::SMALLEST) {
            return Err(Error::invalid(field, format!("{point} twice in a row"), "without repeats: leave one out"));
        }
    }
    Ok(points.iter().copied().map(Vec2::as_dvec2).collect())
}

fn polygon(points: &[Vec2], radius: f32) -> Result<Convex> {
    const SPLIT: &str = "split it into convex parts of a compound, or make a static outline a chain";
    range::not_negative("radius", radius)?;
    let refuse = |what: &str, instead: String| Err(Error::invalid("points", what, instead));
    let mut points = checked("points", points, true)?;
    let count = points.len();
    if !(3..=MOST_CORNERS as usize).contains(&count) {
        let cure = if count < 3 { "use a circle or a capsule" } else { SPLIT };
        return refuse(&format!("a list of {count}"), format!("3 to {MOST_CORNERS} corners: {cure}"));
    }
    let spokes: Vec<DVec2> = points.iter().map(|&point| point - points[0]).collect();
    let area: f64 = spokes.windows(2).map(|pair| 0.5 * pair[0].perp_dot(pair[1])).sum();
    let longest = spokes.iter().copied().max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default();
    if spokes.iter().all(|spoke| spoke.perp_dot(longest).abs() <= THINNEST * longest.length_squared()) {
        return refuse("a line", "a polygon with an area: use a capsule or a chain".to_owned());
    }
    if area < 0.0 {
        points.reverse();
    }
    let bend = |k: usize| {
        let (before, after) = (points[k] - points[(k + count - 1) % count], points[(k + 1) % count] - points[k]);
        libm::atan2(before.perp_dot(after), before.dot(after))
    };
    if ((0..count).map(bend).sum::<f64>() - 2.0 * PI).abs() > 1.0 || (0..count).any(|k| bend(k).abs() == PI) {
        return refuse("an outline that crosses itself", format!("the corners of a convex one, in order: {SPLIT}"));
    }
    if let Some(k) = (0..count).find(|&k| bend(k) < -STRAIGHT) {
        return refuse(&format!("concave at {}", points[k].as_vec2()), format!("convex: {SPLIT}"));
    }
    Ok(Convex::new((0..count).filter(|&k| bend(k) > STRAIGHT).map(|k| points[k]), radius))
}

fn segments(points: &[Vec2], closed: bool) -> Result<Vec<Convex>> {
    let fewest = if closed { 3 } else { 2 };
    let refuse = |count| {
        let needed = format!("{fewest} to {MOST_SEGMENTS} points{}", if closed { ", since it is closed" } else { "" });
        Err(Error::invalid("chain", format!("a list of {count}"), needed))
    };
    if points.len() > MOST_SEGMENTS {
        return refuse(points.len());
    }
    let points = checked("chain", points, closed)?;
    if points.len() < fewest {
        return refuse(points.len());
    }
    let ends = points.iter().zip(points.iter().cycle().skip(1)).take(points.len() - usize::from(!closed));
    Ok(ends.map(|(&start, &end)| Convex::new([start, end], 0.0)).collect())
}

impl Geometry {
    /// Its convex pieces, if it is sound.
    pub(super) fn pieces(&self) -> Result<Vec<Convex>> {
        match self {
            Self::Polygon { points, radius } => Ok(vec![polygon(points, *radius)?]),
            Self::Chain { points, closed } => segments(points, *closed),
            Self::Compound { parts } if !(1..=MOST_PARTS).contains(&parts.len()) => {
                Err(Error::invalid("parts", format!("a list of {}", parts.len()), format!("1 to {MOST_PARTS} shapes")))
            }
            Self::Compound { parts } => parts
                .iter()
                .enumerate()
                .map(|(index, part)| part.piece().map_err(|error| error.in_item(index)))
                .collect(),
        }
    }
}
