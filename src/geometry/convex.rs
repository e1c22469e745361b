//! The convex pieces that every shape is made of, and the boxes around them.

use glam::{DVec2, Vec2, dvec2};

use crate::layout::MOST_CORNERS;

/// Up to eight points, anticlockwise, grown by a radius. One point makes a disc, and two a capsule or a segment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    points: [DVec2; MOST_CORNERS as usize],
    count: usize,
    pub radius: f64,
}

impl Convex {
    pub fn new(corners: impl IntoIterator<Item = DVec2>, radius: f32) -> Self {
        let mut convex = Self { points: Default::default(), count: 0, radius: radius.into() };
        for (place, corner) in convex.points.iter_mut().zip(corners) {
            (*place, convex.count) = (corner, convex.count + 1);
        }
        convex
    }

    pub fn rect(half: DVec2) -> Self {
        Self::new([dvec2(-half.x, -half.y), dvec2(half.x, -half.y), half, dvec2(-half.x, half.y)], 0.0)
    }

    pub fn corners(&self) -> &[DVec2] {
        &self.points[..self.count]
    }

    /// Each edge's start and end. Two points have an edge each way.
    pub fn edges(&self) -> impl Iterator<Item = [DVec2; 2]> + Clone {
        (0..self.count).filter(|_| self.count > 1).map(|k| [self.points[k], self.points[(k + 1) % self.count]])
    }

    /// Turned, and then moved.
    pub fn placed(self, position: DVec2, rotation: DVec2) -> Self {
        Self { points: self.points.map(|point| position + rotation.rotate(point)), ..self }
    }

    pub fn bounds(&self) -> Bounds {
        let around = |&corner: &DVec2| Bounds { low: corner - self.radius, high: corner + self.radius };
        self.corners().iter().map(around).collect()
    }

    /// The distance from a point to its farthest one.
    pub fn reach_from(&self, point: DVec2) -> f64 {
        self.corners().iter().map(|corner| corner.distance(point)).fold(0.0, f64::max) + self.radius
    }

    #[cfg(feature = "scene")]
    pub fn meets(&self, other: &Self) -> bool {
        let reaches = |a: &Self, b: &Self| a.corners().iter().any(|&corner| b.distance(corner) <= a.radius);
        let parts = |[start, end]: [DVec2; 2], [from, to]: [DVec2; 2]| {
            (end - start).perp_dot(from - start) * (end - start).perp_dot(to - start) < 0.0
        };
        let crosses = |edge| other.edges().any(|across| parts(edge, across) && parts(across, edge));
        reaches(self, other) || reaches(other, self) || self.edges().any(crosses)
    }

    /// The distance from a point to its outline, negative inside.
    pub fn distance(&self, point: DVec2) -> f64 {
        let (mut nearest, mut is_inside) = (point.distance_squared(self.points[0]), self.count > 2);
        for [start, end] in self.edges() {
            let (edge, offset) = (end - start, point - start);
            let along = (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
            nearest = nearest.min(offset.distance_squared(along * edge));
            is_inside &= edge.perp_dot(offset) > 0.0;
        }
        (if is_inside { -nearest.sqrt() } else { nearest.sqrt() }) - self.radius
    }
}

/// An upright box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounds {
    pub low: DVec2,
    pub high: DVec2,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVec2::INFINITY, high: DVec2::NEG_INFINITY };

    pub fn centred(half: Vec2) -> Self {
        Self { low: -half.as_dvec2(), high: half.as_dvec2() }
    }

    pub fn joined(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn centre(self) -> DVec2 {
        self.low.midpoint(self.high)
    }

    pub fn half(self) -> DVec2 {
        0.5 * (self.high - self.low)
    }

    /// The half extents of the box that holds it and is centred on a point.
    pub fn half_about(self, point: DVec2) -> DVec2 {
        (self.high - point).max(point - self.low)
    }
}

impl FromIterator<Self> for Bounds {
    fn from_iter<I: IntoIterator<Item = Self>>(all: I) -> Self {
        all.into_iter().fold(Self::EMPTY, Self::joined)
    }
}
