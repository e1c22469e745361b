//! The offsets at which a sphere overlaps a sphere or a static box. Every other pair meets as hulls.

use glam::{Quat, Vec3};

use super::collider::Collider;
use super::manifold::{Levers, Manifold, ManifoldPoint};
use super::pair::ContactPair;
use super::rounded_box::{self, RoundedBox, Separation, minkowski_sum, rounded_box_of, shrunk};
use crate::space::{Each, into_frame, rotate};

#[derive(Clone, Copy)]
pub(crate) struct Outline {
    rotation: Quat,
    shape: RoundedBox,
}

impl Outline {
    #[inline(always)]
    pub fn of(large: &Collider, small: &Collider) -> Self {
        let [a, b] = [large, small].map(|body| rounded_box_of(body.half, body.proxy.flags));
        Self { rotation: large.rotation, shape: minkowski_sum(a, b) }
    }

    /// Where an offset lies against it.
    #[inline(always)]
    pub fn separation(&self, delta: Vec3, _size: f32) -> Separation {
        let found = rounded_box::separation(self.shape, into_frame(self.rotation, delta));
        Separation { normal: rotate(self.rotation, found.normal), ..found }
    }

    pub fn is_sharp(&self) -> bool {
        self.shape.radius == 0.0
    }

    #[inline]
    pub fn shrunk(self, by: f32) -> Self {
        Self { shape: shrunk(self.shape, by), ..self }
    }

    /// The multiple of `motion` after which `start` meets it: 0 from inside, and `HUGE` if it misses.
    pub fn sweep(&self, start: Vec3, motion: Vec3) -> f32 {
        rounded_box::sweep(self.shape, into_frame(self.rotation, start), into_frame(self.rotation, motion))
    }
}

impl ContactPair<'_> {
    #[inline(always)]
    pub(super) fn plain_separation(&self, delta: Vec3) -> Separation {
        self.outline().separation(delta, self.size)
    }

    #[inline(always)]
    pub(super) fn plain_manifold(&self, delta: Vec3) -> Manifold {
        let (Separation { normal, gap, solid }, radius) = (self.plain_separation(delta), self.own.half.x);
        let (far_arm, is_sphere) = (delta - radius * normal, self.other.is_circle());
        let normal_levers =
            Levers { own: Vec3::ZERO, other: if is_sphere { Vec3::ZERO } else { normal.cross(far_arm) } };
        let heights = Each([-radius, if is_sphere { -self.other.half.x } else { -far_arm.dot(normal) }]);
        Manifold {
            normal,
            first: ManifoldPoint { gap, normal_levers, heights },
            others: None,
            solid,
            is_central: false,
        }
    }
}
