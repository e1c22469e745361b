//! The convex pieces that every solid shape is made of.

use glam::{DMat3, DQuat, DVec3, Quat};

use super::Bounds;

/// A box of half extents `core`, grown by a radius: a sphere, a capsule along its own x axis, or a box with no radius.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Convex {
    pub centre: DVec3,
    pub rotation: DQuat,
    pub core: DVec3,
    pub radius: f64,
}

impl Convex {
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self { radius: radius.into(), ..Self::rect(0.5 * f64::from(length) * DVec3::X) }
    }

    pub fn rect(core: DVec3) -> Self {
        Self { centre: DVec3::ZERO, rotation: DQuat::IDENTITY, core, radius: 0.0 }
    }

    /// Turned, and then moved.
    pub fn placed(self, position: DVec3, rotation: Quat) -> Self {
        let rotation = rotation.as_dquat().normalize();
        Self { centre: position + rotation * self.centre, rotation: rotation * self.rotation, ..self }
    }

    pub fn bounds(&self) -> Bounds {
        let half = DMat3::from_quat(self.rotation).abs() * self.core + self.radius;
        Bounds { low: self.centre - half, high: self.centre + half }
    }

    /// The distance from a point to its farthest one.
    pub fn reach_from(&self, point: DVec3) -> f64 {
        ((self.rotation.conjugate() * (point - self.centre)).abs() + self.core).length() + self.radius
    }

    /// Whether no axis parts the two. That is exact for two spheres or two boxes, and errs toward meeting for the rest.
    #[cfg(feature = "scene")]
    pub fn meets(&self, other: &Self) -> bool {
        let ([own, others], apart) =
            ([self, other].map(|it| DVec3::AXES.map(|axis| it.rotation * axis)), other.centre - self.centre);
        let reach = |it: &Self, axis: DVec3| (it.rotation.conjugate() * axis).abs().dot(it.core) + it.radius;
        let across = own.into_iter().flat_map(|a| others.map(|b| a.cross(b)));
        let mut axes = [apart].into_iter().chain(own).chain(others).chain(across).filter_map(DVec3::try_normalize);
        axes.all(|axis| apart.dot(axis).abs() <= reach(self, axis) + reach(other, axis))
    }

    /// The radius of the largest sphere in it.
    pub fn size(&self) -> f64 {
        self.core.min_element() + self.radius
    }
}
