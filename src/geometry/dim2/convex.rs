//! The convex pieces that every shape is made of.

use glam::{DVec2, Vec2, dvec2};

use super::Bounds;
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

    pub fn capsule(radius: f32, length: f32) -> Self {
        let ends = [-0.5, 0.5].map(|end| dvec2(end * f64::from(length), 0.0));
        if length == 0.0 { Self::new([DVec2::ZERO], radius) } else { Self::new(ends, radius) }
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
    pub fn placed(self, position: DVec2, rotation: Vec2) -> Self {
        Self { points: self.points.map(|point| position + rotation.as_dvec2().rotate(point)), ..self }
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
