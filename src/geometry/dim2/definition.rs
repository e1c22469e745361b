//! Polygons, chains and compounds as the user describes them, and the checks on those.

use std::f64::consts::PI;

use glam::{DVec2, Vec2};

use super::part::pieces_of;
use super::{Convex, Part, Shape};
use crate::layout::{MOST_CORNERS, PART_BITS};
use crate::{Error, Result, range};

/// A pair of parts is named by one word.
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
            Self::Compound { parts } => pieces_of(parts),
        }
    }

    /// Whether it is one convex piece.
    pub(crate) fn is_convex(&self) -> bool {
        matches!(self, Self::Polygon { .. })
    }
}

impl Shape {
    /// A disc.
    pub fn circle(radius: f32) -> Self {
        Self::Circle { radius }
    }

    /// A box of this full width and height.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::Rect { width, height }
    }

    /// A convex polygon of 3 to 8 corners, in either winding.
    pub fn polygon(points: &[Vec2]) -> Result<Self> {
        Self::rounded_polygon(points, 0.0)
    }

    /// A convex polygon, grown by a radius.
    pub fn rounded_polygon(points: &[Vec2], radius: f32) -> Result<Self> {
        Self::claim(Geometry::Polygon { points: points.to_vec(), radius })
    }

    /// A line of segments through these points, for a static or kinematic body. It has no thickness, is solid on both
    /// sides, and has no bump at its joins.
    pub fn chain(points: &[Vec2]) -> Result<Self> {
        Self::claim(Geometry::Chain { points: points.to_vec(), closed: false })
    }

    /// A chain that goes on from its last point to its first. It is hollow.
    pub fn closed_chain(points: &[Vec2]) -> Result<Self> {
        Self::claim(Geometry::Chain { points: points.to_vec(), closed: true })
    }

    /// The low and the high corner of the upright box around the shape, once it is turned about its origin.
    pub fn bounds(self, angle: f32) -> [Vec2; 2] {
        self.corners_at(angle)
    }
}
