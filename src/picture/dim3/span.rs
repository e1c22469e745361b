//! Where the line of sight through a point of the screen is inside a convex piece.

use glam::{DMat3, DVec2, DVec3};

use super::camera::Plane;
use crate::geometry::Convex;

#[derive(Clone, Copy)]
pub struct Span {
    back: f64,
    /// The z nearest to the viewer, and the outward normal there.
    pub front: f64,
    pub normal: DVec3,
}

impl Span {
    const WHOLE_LINE: Self = Self { back: f64::NEG_INFINITY, front: f64::INFINITY, normal: DVec3::Z };

    pub fn of(piece: &Convex, at: DVec2) -> Option<Self> {
        let along = piece.rotation * DVec3::X;
        if piece.radius == 0.0 {
            Self::WHOLE_LINE.within(faces(piece), at)
        } else if piece.core.x == 0.0 {
            Self::round(piece.centre, DVec3::ZERO, piece.radius, at)
        } else {
            let ends = [-1.0, 1.0].map(|side| piece.centre + side * piece.core.x * along);
            let lids =
                [(-along, ends[0]), (along, ends[1])].map(|(normal, end)| Plane { normal, offset: normal.dot(end) });
            let tube = Self::round(piece.centre, along, piece.radius, at).and_then(|tube| tube.within(lids, at));
            let balls = ends.into_iter().filter_map(|end| Self::round(end, DVec3::ZERO, piece.radius, at));
            balls.chain(tube).reduce(|a, b| Self { back: a.back.min(b.back), ..if a.front >= b.front { a } else { b } })
        }
    }

    /// In an endless cylinder along a unit axis, or with a zero axis in a sphere.
    fn round(centre: DVec3, axis: DVec3, radius: f64, at: DVec2) -> Option<Self> {
        let across = |vector: DVec3| vector - vector.dot(axis) * axis;
        let (start, sight) = (across(at.extend(centre.z) - centre), across(DVec3::Z));
        let nearest = -start.dot(sight) / sight.length_squared();
        let half = ((radius * radius - (start + nearest * sight).length_squared()) / sight.length_squared()).sqrt();
        let (middle, normal) = (centre.z + nearest, (start + (nearest + half) * sight) / radius);
        half.is_finite().then_some(Self { back: middle - half, front: middle + half, normal })
    }

    /// The part that all the planes keep.
    pub fn within(mut self, planes: impl IntoIterator<Item = Plane>, at: DVec2) -> Option<Self> {
        for Plane { normal, offset } in planes {
            let room = offset - normal.truncate().dot(at);
            if normal.z > 0.0 && room / normal.z < self.front {
                (self.front, self.normal) = (room / normal.z, normal);
            } else if normal.z < 0.0 {
                self.back = self.back.max(room / normal.z);
            } else if normal.z == 0.0 && room < 0.0 {
                return None;
            }
        }
        (self.back <= self.front).then_some(self)
    }
}

pub fn faces(block: &Convex) -> impl Iterator<Item = Plane> {
    let axes = DMat3::from_quat(block.rotation);
    (0..6).map(move |face| {
        let normal = axes.col(face / 2) * [1.0, -1.0][face % 2];
        Plane { normal, offset: normal.dot(block.centre) + block.core[face / 2] }
    })
}
