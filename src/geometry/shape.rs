//! The outlines that a body can have.

use glam::{Vec2, vec2};

use crate::{Result, range};

/// A body's outline, placed by its centre.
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

    /// Half the width and height of the box around the shape, at an angle of 0.
    pub fn half_extent(self) -> Vec2 {
        match self {
            Self::Circle { radius } => Vec2::splat(radius),
            Self::Rect { width, height } => 0.5 * vec2(width, height),
        }
    }

    /// Half the width and height of the box around the shape, once it is turned.
    pub(crate) fn turned_half_extent(self, rotation: Vec2) -> Vec2 {
        let (half, reach) = (self.half_extent(), rotation.abs());
        match self {
            Self::Circle { .. } => half,
            Self::Rect { .. } => vec2(half.dot(reach), half.x * reach.y + half.y * reach.x),
        }
    }

    /// Distance from the centre to the farthest point.
    pub(crate) fn bounding_radius(self) -> f32 {
        match self {
            Self::Circle { radius } => radius,
            Self::Rect { .. } => self.half_extent().length(),
        }
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Circle { radius } => range::positive("radius", radius),
            Self::Rect { width, height } => range::positive("width", width).and(range::positive("height", height)),
        }
    }
}
