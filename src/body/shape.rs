//! The outlines that a body can have.

use glam::{Vec2, vec2};

use crate::{Result, range};

/// A body's outline, placed by its centre. It does not spin.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A disc.
    Circle {
        /// Distance from the centre to the edge.
        radius: f32,
    },
    /// An axis-aligned box.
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

    /// An axis-aligned box of this full width and height.
    pub fn rect(width: f32, height: f32) -> Self {
        Self::Rect { width, height }
    }

    /// Half the width and height of the box around the shape.
    pub fn half_extent(self) -> Vec2 {
        match self {
            Self::Circle { radius } => Vec2::splat(radius),
            Self::Rect { width, height } => 0.5 * vec2(width, height),
        }
    }

    /// The area, from which a density gives a mass.
    pub fn area(self) -> f32 {
        match self {
            Self::Circle { radius } => std::f32::consts::PI * radius * radius,
            Self::Rect { width, height } => width * height,
        }
    }

    pub(crate) fn validate(self) -> Result<()> {
        match self {
            Self::Circle { radius } => range::positive("radius", radius),
            Self::Rect { width, height } => range::positive("width", width).and(range::positive("height", height)),
        }
    }
}
