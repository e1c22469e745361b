//! The mass properties of uniform shapes.

use std::f32::consts::PI;

use glam::DVec2;

use super::{Convex, Shape};

/// The integrals of 1, x and |x|² over a shape.
#[derive(Clone, Copy, Default)]
pub(super) struct Moments {
    pub area: f64,
    first: DVec2,
    second: f64,
}

impl Moments {
    /// Adds a piece whose moments are taken about `point`.
    fn add(&mut self, point: DVec2, Self { area, first, second }: Self) {
        self.area += area;
        self.first += first + area * point;
        self.second += second + 2.0 * first.dot(point) + area * point.length_squared();
    }

    /// About `origin`, which should be near the pieces, or the inertia loses digits. Where they overlap, both count.
    pub fn of(pieces: &[Convex], origin: DVec2) -> Self {
        let mut all = Self::default();
        for piece in pieces {
            let (radius, apex) = (piece.radius, piece.corners()[0]);
            let outward = |[start, end]: [DVec2; 2]| (start - end).perp().normalize();
            if piece.corners().len() == 1 {
                let area = std::f64::consts::PI * radius * radius;
                all.add(apex - origin, Self { area, first: DVec2::ZERO, second: 0.5 * area * radius * radius });
            }
            // Each edge has a triangle inside it, a strip outside it, and a sector at its end.
            for (edge @ [start, end], next) in piece.edges().zip(piece.edges().cycle().skip(1)) {
                let (a, b) = (start - apex, end - apex);
                let (area, spread) = (0.5 * a.perp_dot(b), a.dot(a) + a.dot(b) + b.dot(b));
                all.add(apex - origin, Self { area, first: area * (a + b) / 3.0, second: area * spread / 6.0 });

                let (length, normal) = (start.distance(end), outward(edge));
                let second = length * radius * (length * length + radius * radius) / 12.0;
                let middle = start.midpoint(end) + 0.5 * radius * normal;
                all.add(middle - origin, Self { area: length * radius, first: DVec2::ZERO, second });

                let angle = libm::atan2(normal.perp_dot(outward(next)).abs(), normal.dot(outward(next)));
                let (area, first) = (0.5 * angle * radius * radius, (normal - outward(next)).perp() / 3.0);
                let first = first * radius * radius * radius;
                all.add(end - origin, Self { area, first, second: 0.5 * area * radius * radius });
            }
        }
        all
    }

    pub fn centroid(self) -> DVec2 {
        if self.area > 0.0 { self.first / self.area } else { DVec2::ZERO }
    }

    pub fn unit_inertia(self) -> f64 {
        if self.area > 0.0 { self.second / self.area - self.centroid().length_squared() } else { 0.0 }
    }
}

#[cfg(feature = "picture")]
impl Convex {
    pub fn area(&self) -> f64 {
        Moments::of(&[*self], self.corners()[0]).area
    }

    pub fn perimeter(&self) -> f64 {
        self.edges().map(|[start, end]| start.distance(end)).sum::<f64>() + std::f64::consts::TAU * self.radius
    }
}

impl Shape {
    /// The area, from which a density gives a mass. A chain has none, and where parts overlap it counts twice.
    pub fn area(self) -> f32 {
        match self {
            Self::Circle { radius } => PI * radius * radius,
            Self::Rect { width, height } => width * height,
            Self::Capsule { radius, length } => (PI * radius + 2.0 * length) * radius,
            Self::Shared(id) => id.read(|baked| baked.area),
        }
    }

    /// What a density is per unit of.
    pub(crate) fn measure(self) -> f32 {
        self.area()
    }

    /// The moment of inertia about the centre of mass, for a mass of 1.
    pub(crate) fn unit_inertia(self) -> f32 {
        match self {
            Self::Circle { radius } => 0.5 * radius * radius,
            Self::Rect { width, height } => (width * width + height * height) / 12.0,
            // A box, and two half discs whose own centres of mass lie 4r / 3π beyond its ends.
            Self::Capsule { radius, length } => {
                let of_box = (length * length + 4.0 * radius * radius) / 12.0;
                let of_ends = 0.5 * radius * radius + 0.25 * length * length + 4.0 * radius * length / (3.0 * PI);
                of_ends + (of_box - of_ends) * (2.0 * length / (PI * radius + 2.0 * length))
            }
            Self::Shared(id) => id.read(|baked| baked.unit_inertia),
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{dvec2, vec2};

    use super::*;

    #[test]
    fn rounded_polygon_has_the_moments_of_the_points_that_it_covers() {
        let corners = [vec2(0.0, 0.0), vec2(3.0, 0.5), vec2(0.5, 1.5)];
        let shape = Shape::rounded_polygon(&corners, 0.7).unwrap();
        let (piece, pitch, mut sampled) = (shape.pieces()[0], 0.005, Moments::default());
        for point in (0..1_000_000).map(|k| pitch * dvec2((k % 1000).into(), (k / 1000).into()) - 0.9987) {
            let area = if piece.distance(point) < 0.0 { pitch * pitch } else { 0.0 };
            sampled.add(point, Moments { area, ..Moments::default() });
        }
        assert!((shape.area() - sampled.area as f32).abs() < 2e-3, "{} against {}", shape.area(), sampled.area);
        assert!(shape.centroid().distance(sampled.centroid().as_vec2()) < 1e-3);
        assert!((shape.unit_inertia() - sampled.unit_inertia() as f32).abs() < 1e-3);
    }

    #[test]
    fn closed_forms_agree_with_the_sum_over_edges() {
        for shape in [Shape::circle(0.3), Shape::rect(2.0, 0.5), Shape::capsule(0.5, 1.5), Shape::capsule(2.0, 0.0)] {
            let moments = Moments::of(&shape.pieces(), dvec2(1.0, -2.0));
            assert!((shape.area() / moments.area as f32 - 1.0).abs() < 1e-6, "{shape:?}");
            assert!((shape.unit_inertia() / moments.unit_inertia() as f32 - 1.0).abs() < 1e-6, "{shape:?}");
            assert!(moments.centroid().distance(dvec2(-1.0, 2.0)) < 1e-9, "{shape:?}");
        }
    }
}
