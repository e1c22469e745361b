//! Shares a contact's force among the corners of the patch in which its sides overlap.

use glam::{Vec3, Vec4};

use super::contact_pair::{ContactPair, Points};
use crate::cpu::narrow_phase::hull::Hull;
use crate::cpu::narrow_phase::hull_contact::Touch;
use crate::cpu::narrow_phase::manifold::friction_weights;
use crate::space::Each;
use crate::tuning::CONTACT_TOLERANCE;

/// Rounds in which the shares are moved toward those that have the contact's moment.
const ROUNDS: usize = 24;

impl ContactPair<'_> {
    pub(super) fn shared_points(&self) -> Points {
        let [a, b] = self.parts();
        // As in the solver, tolerances go by the smaller of those that can be pushed.
        let size = match (self.a.is_pushed_by(&self.b), self.b.is_pushed_by(&self.a)) {
            (true, false) => a.size,
            (false, true) => b.size,
            _ => a.size.min(b.size),
        };
        let [a, b] = &[a, b].map(|part| Hull { size, ..part });
        let between = a.arm - b.arm - self.apart;
        // A triangle has to be the second.
        let (touch, centre) = match a.triangle {
            Some(_) => (Touch::along(b, a, -between, -self.normal), a.arm - between),
            None => (Touch::along(a, b, between, self.normal), a.arm),
        };
        let (offsets, slack) = (touch.arms.map(|arm| centre + arm), CONTACT_TOLERANCE * size);
        let is_near = |k: usize| touch.gaps[k] <= touch.gap().max(0.0) + slack;
        let repeated =
            |k: usize| (0..k).find(|&earlier| is_near(earlier) && offsets[earlier].distance(offsets[k]) <= slack);
        let kept = Vec4::from([0, 1, 2, 3].map(|k| f32::from(is_near(k) && repeated(k).is_none())));
        let mut shares = kept / kept.element_sum();
        let wanted = self.cached.moment / self.cached.total_impulse;
        // Where nothing turns, the solver has one load for the whole face.
        for _ in (0..ROUNDS).filter(|_| self.can_turn() && wanted.is_finite()) {
            let middle: Vec3 = (0..4).map(|k| shares[k] * self.lever(offsets[k])).sum();
            let arms = offsets.map(|offset| self.lever(offset) - middle);
            let pulls = Vec4::from(arms.map(|arm| arm.dot(wanted - middle)));
            let mended: Vec3 = (0..4).map(|k| shares[k] * pulls[k] * arms[k]).sum();
            let stride =
                (mended.dot(wanted - middle) / mended.length_squared()).min(0.9 / (-pulls * kept).max_element());
            if stride > 0.0 && stride.is_finite() {
                shares *= 1.0 + stride * pulls;
                shares /= shares.element_sum();
            }
        }
        // Friction acts in the patch's middle, wherever the load is, and `couple` has what it adds about the normal.
        let mut grips =
            if self.can_turn() { friction_weights(Each(touch.gaps), touch.gap(), size).0 } else { shares.into() };
        for (k, earlier) in (1..4).rev().filter_map(|k| Some((k, repeated(k)?))) {
            grips[earlier] += grips[k];
        }
        let pressing = self.force.project_onto_normalized(self.normal);
        let force = |k: usize| shares[k] * pressing + grips[k] * (self.force - pressing) + Vec3::ZERO;
        [0, 1, 2, 3].map(|k| (kept[k] > 0.0).then(|| (offsets[k], force(k))))
    }
}
