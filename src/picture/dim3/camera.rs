//! An orthographic camera. It takes the world to the *screen*: x and y in samples from the bottom left, and z in the
//! same units toward the viewer. That only turns, scales and shifts, so every shape stays what it is.

use glam::{DMat3, DQuat, DVec2, DVec3, UVec2, Vec3};

use crate::geometry::Convex;

pub struct Camera {
    turn: DQuat,
    pub samples_per_unit: f64,
    /// The world's point that is shown in the middle, and that middle.
    target: DVec3,
    middle: DVec3,
}

/// Keeps the points p with `normal · p ≤ offset`.
#[derive(Clone, Copy)]
pub struct Plane {
    pub normal: DVec3,
    pub offset: f64,
}

/// From the world's axes to the screen's. y stays up, and from straight above or below x stays to the right.
fn axes(toward_viewer: DVec3) -> DMat3 {
    let right = DVec3::Y.cross(toward_viewer).normalize_or(DVec3::X);
    DMat3::from_cols(right, toward_viewer.cross(right), toward_viewer).transpose()
}

/// The width and height that a box takes, in the world's units.
pub fn outline_of((low, high): (Vec3, Vec3), toward_viewer: DVec3) -> DVec2 {
    (axes(toward_viewer).abs() * (high.as_dvec3() - low.as_dvec3())).truncate()
}

impl Camera {
    /// Shows the whole region, in the middle of the picture.
    pub fn new(region: (Vec3, Vec3), toward_viewer: DVec3, size: UVec2) -> Self {
        Self {
            turn: DQuat::from_mat3(&axes(toward_viewer)).normalize(),
            samples_per_unit: (size.as_dvec2() / outline_of(region, toward_viewer)).min_element(),
            target: region.0.as_dvec3().midpoint(region.1.as_dvec3()),
            middle: 0.5 * size.as_dvec2().extend(0.0),
        }
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.middle + self.samples_per_unit * (self.turn * (point - self.target))
    }

    pub fn piece(&self, Convex { centre, rotation, core, radius }: Convex) -> Convex {
        let scale = self.samples_per_unit;
        Convex {
            centre: self.point(centre),
            rotation: self.turn * rotation,
            core: scale * core,
            radius: scale * radius,
        }
    }

    /// The plane through a point that hides what its unit normal points to.
    pub fn plane(&self, point: DVec3, normal: DVec3) -> Plane {
        let normal = self.turn * normal;
        Plane { normal, offset: normal.dot(self.point(point)) }
    }

    /// The planes that keep the inside of a box.
    pub fn sides_of(&self, (low, high): (Vec3, Vec3)) -> impl Iterator<Item = Plane> {
        DVec3::AXES.into_iter().flat_map(move |axis| [self.plane(low.into(), -axis), self.plane(high.into(), axis)])
    }
}
