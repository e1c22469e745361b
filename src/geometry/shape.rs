//! The outlines that a body can have.

use std::sync::Arc;

use glam::{DVec2, Vec2, dvec2, vec2};

use super::{Baked, Bounds, Convex, Geometry, GeometryId, Part};
use crate::{Error, Result, range};

/// A body's outline, in its own frame. A circle, a box and a capsule are centred on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    Circle {
        /// Distance from the centre to the edge.
        radius: f32,
    },
    /// A box. At an angle of 0 its sides lie along the axes.
    Rect {
        /// Full extent along x.
        width: f32,
        /// Full extent along y.
        height: f32,
    },
    /// Two discs and all that lies between them. At an angle of 0 it lies along x.
    Capsule {
        /// That of the discs.
        radius: f32,
        /// The distance between their centres.
        length: f32,
    },
    /// A polygon, a chain or a compound. Its [`geometry`](Self::geometry) is kept once, however many bodies have it,
    /// until it is [released](Self::release).
    Shared(GeometryId),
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

    /// A capsule whose two centres are `length` apart, along x.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self::Capsule { radius, length }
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

    /// One rigid shape of up to 1,024 parts.
    pub fn compound(parts: &[Part]) -> Result<Self> {
        Self::claim(Geometry::Compound { parts: parts.to_vec() })
    }

    pub(crate) fn claim(geometry: Geometry) -> Result<Self> {
        GeometryId::hold(geometry).map(|(id, baked)| Self::Shared(id.claim(baked)))
    }

    /// Gives up the claim that making a polygon, a chain or a compound gave you. Once every claim is given up and no
    /// world has a body of this shape, its memory is freed and it can no longer be used.
    ///
    /// Equal shapes share their memory, so only a program that makes new ones without end needs this.
    pub fn release(self) {
        if let Self::Shared(id) = self {
            id.release();
        }
    }

    /// What a polygon, a chain or a compound was made from, unless it has been freed.
    pub fn geometry(self) -> Option<Arc<Geometry>> {
        self.baked().map(|baked| Arc::clone(&baked.geometry))
    }

    pub(crate) fn baked(self) -> Option<Arc<Baked>> {
        if let Self::Shared(id) = self { id.baked() } else { None }
    }

    pub(crate) fn is_chain(self) -> bool {
        self.baked().is_some_and(|baked| baked.is_chain())
    }

    /// Whether it is neither a circle nor a box, and so collides as convex hulls.
    pub(crate) fn has_hulls(self) -> bool {
        matches!(self, Self::Capsule { .. } | Self::Shared(_))
    }

    pub(crate) fn pieces(self) -> Vec<Convex> {
        match self {
            Self::Circle { radius } | Self::Capsule { radius, length: 0.0 } => vec![Convex::new([DVec2::ZERO], radius)],
            Self::Rect { .. } => vec![Convex::rect(self.half_extent().as_dvec2())],
            Self::Capsule { radius, length } => {
                vec![Convex::new([-0.5, 0.5].map(|end| dvec2(end * f64::from(length), 0.0)), radius)]
            }
            Self::Shared(id) => id.read(|baked| baked.pieces.clone()),
        }
    }

    /// Half the width and height of the box around the shape, at an angle of 0.
    pub fn half_extent(self) -> Vec2 {
        match self {
            Self::Circle { radius } => Vec2::splat(radius),
            Self::Rect { width, height } => 0.5 * vec2(width, height),
            Self::Capsule { radius, length } => vec2(0.5 * length + radius, radius),
            Self::Shared(id) => id.read(|baked| baked.bounds.half().as_vec2()),
        }
    }

    /// Half the width and height of the box that holds it and is centred on a point of its own frame.
    pub(crate) fn half_about(self, centre: Vec2) -> Vec2 {
        let Self::Shared(id) = self else { return self.half_extent() };
        id.read(|baked| baked.bounds.half_about(centre.as_dvec2()).as_vec2())
    }

    /// The low and the high corner of the upright box around the shape, once it is turned about its origin.
    pub fn bounds(self, angle: f32) -> [Vec2; 2] {
        let Bounds { low, high } = self.turned_bounds(super::rotation_of(angle));
        [low.as_vec2(), high.as_vec2()]
    }

    pub(crate) fn turned_bounds(self, rotation: Vec2) -> Bounds {
        let reach = rotation.abs();
        match self {
            Self::Circle { radius } => Bounds::centred(Vec2::splat(radius)),
            Self::Rect { .. } => {
                let half = self.half_extent();
                Bounds::centred(vec2(half.dot(reach), half.x * reach.y + half.y * reach.x))
            }
            Self::Capsule { radius, length } => Bounds::centred(0.5 * length * reach + radius),
            Self::Shared(id) => {
                let turned = |piece: &Convex| piece.placed(DVec2::ZERO, rotation.as_dvec2()).bounds();
                let bounds = id.baked().map(|baked| baked.pieces.iter().map(turned).collect());
                bounds.unwrap_or(Bounds::centred(Vec2::ZERO))
            }
        }
    }

    /// The length that its tolerances are measured in: the radius of the circle that fits in its thinnest piece.
    pub fn size(self) -> f32 {
        if let Self::Shared(id) = self { id.read(|baked| baked.size) } else { self.half_extent().min_element() }
    }

    /// Distance from the origin to the farthest point.
    pub(crate) fn bounding_radius(self) -> f32 {
        match self {
            Self::Circle { .. } | Self::Capsule { .. } => self.half_extent().x,
            Self::Rect { .. } => self.half_extent().length(),
            Self::Shared(id) => id.read(|baked| baked.reach),
        }
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Circle { radius } => range::positive("radius", radius),
            Self::Rect { width, height } => range::positive("width", width).and(range::positive("height", height)),
            Self::Capsule { radius, length } => {
                range::positive("radius", radius).and(range::not_negative("length", length))
            }
            Self::Shared(id) => {
                let stale = || Error::invalid("the shape", "one that has been released and freed", "made again");
                id.baked().map(drop).ok_or_else(stale)
            }
        }
    }
}
