//! The mass properties of uniform shapes.

use std::f64::consts::PI;

use glam::{DMat3, DVec3, Vec3};

use super::{Convex, Form, Shape};

/// A needle's least moment of inertia counts as this share of the mean, which `f32` can still turn about any axis.
const LEAST_MOMENT: f64 = 1e-4;

/// The integrals of 1, x and x xᵀ over a shape.
#[derive(Clone, Copy)]
pub(super) struct Moments {
    pub volume: f64,
    first: DVec3,
    second: DMat3,
}

fn outer(vector: DVec3) -> DMat3 {
    DMat3::from_cols(vector * vector.x, vector * vector.y, vector * vector.z)
}

impl Convex {
    /// Its volume, and the integrals of x², y² and z² in its own frame.
    fn spread(&self) -> (f64, DVec3) {
        let (radius, half) = (self.radius, self.core.x);
        if radius == 0.0 {
            let volume = 8.0 * self.core.element_product();
            return (volume, volume * self.core * self.core / 3.0);
        }
        // A cylinder, and two half balls whose own centres of mass lie 3r / 8 beyond its ends.
        let (cylinder, ball) = (2.0 * PI * radius * radius * half, 4.0 / 3.0 * PI * radius.powi(3));
        let along = cylinder * half * half / 3.0 + ball * (0.2 * radius * radius + 0.75 * radius * half + half * half);
        (cylinder + ball, DVec3::splat((0.25 * cylinder + 0.2 * ball) * radius * radius).with_x(along))
    }
}

impl Moments {
    /// About `origin`, which should be near the pieces, or the inertia loses digits. Where they overlap, both count.
    pub fn of(pieces: &[Convex], origin: DVec3) -> Self {
        let mut all = Self { volume: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };
        for piece in pieces {
            let ((volume, spread), axes, arm) =
                (piece.spread(), DMat3::from_quat(piece.rotation), piece.centre - origin);
            (all.volume, all.first) = (all.volume + volume, all.first + volume * arm);
            all.second += axes * DMat3::from_diagonal(spread) * axes.transpose() + outer(arm) * volume;
        }
        all
    }

    pub fn centroid(self) -> DVec3 {
        if self.volume > 0.0 { self.first / self.volume } else { DVec3::ZERO }
    }

    /// As `Shape::unit_inertia` and `Shape::anisotropy`.
    pub fn inertia(self) -> (f32, [Vec3; 2]) {
        let spread = self.second / self.volume - outer(self.centroid());
        let trace = spread.diagonal().element_sum();
        let (mean, tensor) = (2.0 / 3.0 * trace, DMat3::from_diagonal(DVec3::splat(trace)) - spread);
        let is_needle = (tensor / mean).determinant() < 2.25 * LEAST_MOMENT;
        let inverse = (tensor / mean + DMat3::IDENTITY * if is_needle { LEAST_MOMENT } else { 0.0 }).inverse();
        let products = DVec3::new(inverse.y_axis.z, inverse.z_axis.x, inverse.x_axis.y);
        (mean as f32, [inverse.diagonal().as_vec3(), products.as_vec3()])
    }
}

impl Shape {
    fn moments(self) -> Moments {
        Moments::of(&self.pieces(), DVec3::ZERO)
    }

    /// The volume, from which a density gives a mass. A mesh has none, and where parts overlap it counts twice.
    pub fn volume(self) -> f32 {
        match self.form() {
            Form::Ball(radius) => Convex::capsule(radius, 0.0).spread().0 as f32,
            Form::Shared(id) => id.read(|baked| baked.volume),
            _ => self.moments().volume as f32,
        }
    }

    /// What a density is per unit of.
    pub(crate) fn measure(self) -> f32 {
        self.volume()
    }

    /// The mean of the principal moments of inertia, for a mass of 1.
    pub(crate) fn unit_inertia(self) -> f32 {
        match self.form() {
            Form::Ball(radius) => 0.4 * radius * radius,
            Form::Shared(id) => id.read(|baked| baked.unit_inertia),
            _ => self.moments().inertia().0,
        }
    }

    /// The inverse inertia in its own frame, times that mean: the diagonal, and then the entries yz, zx and xy.
    pub(crate) fn anisotropy(self) -> [Vec3; 2] {
        match self.form() {
            Form::Ball(_) => [Vec3::ONE, Vec3::ZERO],
            Form::Shared(id) => id.read(|baked| baked.anisotropy),
            _ => self.moments().inertia().1,
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, dvec3};

    use super::*;
    use crate::Part;
    use crate::space::symmetric;

    #[test]
    fn a_compound_has_the_moments_of_the_points_that_it_covers() {
        let tilt = Quat::from_axis_angle(Vec3::ONE.normalize(), 0.8);
        let parts = [
            Part::new(Shape::capsule(0.4, 1.2)).orientation(tilt),
            Part::new(Shape::cuboid(0.5, 1.0, 0.3)).at(1.0, -0.6, 0.5),
        ];
        let (shape, pitch) = (Shape::compound(&parts).unwrap(), 0.02);
        let mut sampled = Moments::of(&[], DVec3::ZERO);
        for k in 0..150 * 150 * 150 {
            let point = pitch * dvec3((k % 150).into(), (k / 150 % 150).into(), (k / 22_500).into()) - 1.4903;
            let covers = |piece: &&Convex| {
                let local = piece.rotation.conjugate() * (point - piece.centre);
                local.distance(local.clamp(-piece.core, piece.core)) <= piece.radius
            };
            let volume = pitch.powi(3) * shape.baked().unwrap().pieces.iter().filter(covers).count() as f64;
            (sampled.volume, sampled.first) = (sampled.volume + volume, sampled.first + volume * point);
            sampled.second += outer(point) * volume;
        }
        let ((mean, [on, off]), [diagonal, products]) = (sampled.inertia(), shape.anisotropy());
        assert!((shape.volume() / sampled.volume as f32 - 1.0).abs() < 0.01);
        assert!(shape.centroid().distance(sampled.centroid().as_vec3()) < 0.01);
        assert!((shape.unit_inertia() / mean - 1.0).abs() < 0.02);
        assert!(symmetric(diagonal, products).abs_diff_eq(symmetric(on, off), 0.03) && products.length() > 0.1);
    }
}
