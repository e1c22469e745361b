//! Shares a contact's force between the two ends of the stretch over which its sides overlap.

use glam::Vec2;

use super::contact_pair::{ContactPair, Points};
use crate::cpu::narrow_phase::hull_contact::Touch;
use crate::geometry::manifold::{ManifoldPoint, OrientedBox, clip_boxes};
use crate::tuning::CONTACT_TOLERANCE;

/// A point that is clearly apart is reported only with more than this share of the force. The poses are those of the
/// step's middle, so a box that turns on one corner seems to put a little on the other.
const LEAST_SHARE: f32 = 0.05;

impl ContactPair<'_> {
    fn clipped(&self) -> [ManifoldPoint; 2] {
        let [a, b] = &self.parts();
        if self.hulls.is_none() {
            let [a, b] = [(a, Vec2::ZERO), (b, self.apart)].map(|(part, centre)| OrientedBox {
                centre,
                half: part.core,
                rotation: part.rotation,
            });
            return clip_boxes(&a, &b, self.normal);
        }
        let Touch { arms, gaps, .. } = Touch::along(a, b, a.arm - b.arm - self.apart, self.normal);
        [0, 1].map(|end| ManifoldPoint { position: a.arm + arms[end], separation: gaps[end] })
    }

    pub(super) fn shared_points(&self) -> Points {
        let (points, [a, b]) = (self.clipped(), self.parts());
        if points[0].position == points[1].position {
            return self.only_at(points[0].position);
        }
        let nearest = points[0].separation.min(points[1].separation).max(0.0);
        let clearly_apart = nearest + CONTACT_TOLERANCE * a.size.min(b.size);
        let near = points.map(|point| point.separation <= clearly_apart);
        // Where nothing turns, the solver has one load for the whole face.
        let shares = self
            .shares_of(points.map(|point| point.position))
            .filter(|_| self.can_turn())
            .unwrap_or(near.map(f32::from));
        let kept = [0, 1].map(|point| near[point] || shares[point] > LEAST_SHARE);
        let weights = [0, 1].map(|point| f32::from(kept[point]) * shares[point]);
        let share = |point: usize| weights[point] / (weights[0] + weights[1]);
        [0, 1].map(|point| kept[point].then(|| (points[point].position, share(point) * self.force + Vec2::ZERO)))
    }

    /// How two points share the normal impulse, so as to have its moment.
    fn shares_of(&self, offsets: [Vec2; 2]) -> Option<[f32; 2]> {
        let [first, second] = offsets.map(|offset| self.lever(offset));
        let share = (self.cached.moment / self.cached.total_impulse - second) / (first - second);
        share.is_finite().then(|| share.clamp(0.0, 1.0)).map(|share| [share, 1.0 - share])
    }
}
