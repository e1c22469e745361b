//! A substep of a half contact that is more than two circles: one with another shape, a surface, a sensor or a hit to tell of.

use super::law::{Spot, normal_force};
use super::springs::{Shaped, rolls};
use crate::cpu::broad_phase::filter::{is_watched, owns};
use crate::cpu::math::dimension::{Spin, Twist, swing, tangents};
use crate::cpu::narrow_phase::collider::{Collider, Scene};
use crate::cpu::narrow_phase::pair::ContactPair;
use crate::layout::{CONTACT_HIT, CONTACT_SENSED, PARTNER_PASSIVE, REPORT_HIT, Report};
use crate::space::{NO_SPIN, TANGENTS, each};
use crate::tuning::TOUCH_SLOP;

impl Shaped {
    pub(super) fn pair<'a>(&self, scene: &Scene<'a>, own: &'a Collider) -> ContactPair<'a> {
        let mut pair = ContactPair::new(scene, own, self.partner, self.parts);
        pair.surface = self.surface;
        pair
    }

    /// Returns the force and the torque on the body, and the partner's mass if it presses. `list` has the body's contacts before
    /// and after this one.
    pub(super) fn bear(
        &mut self,
        scene: &Scene,
        own: &Collider,
        list: [&[Self]; 2],
        hits: &mut Vec<Report>,
    ) -> (Twist, f32) {
        let (params, pair) = (scene.params, self.pair(scene, own));
        let (manifold, twists) = (pair.manifold(), [own.state.twist(), pair.other.state.twist()]);
        let (normal, gap) = (manifold.normal, manifold.gap());
        let is_near = gap < self.terms.reach && (manifold.solid || self.partner & PARTNER_PASSIVE != 0);
        if !is_near && !self.memory.is_near() {
            return (Twist::ZERO, 0.0);
        }
        let (middle, spread) = manifold.middle(pair.size);
        let far_arm = swing(middle.normal_levers.other, normal) - normal * middle.heights[1];
        let mut spot = Spot::<f32>::new((normal, gap, is_near), [middle.arm(normal), far_arm], twists);
        let frame = tangents(normal, self.surface.pole);
        spot.velocity += each!(k in TANGENTS => frame[k] * self.surface.speed[k]).sum();
        let overlap = self.memory.next_overlap(params.h, &self.terms, &spot);

        let (speed, other) = (-spot.velocity.dot(normal), &pair.other.proxy);
        let is_told =
            owns(own.proxy.slot, other.slot, self.partner) && is_watched(params, own.proxy.flags | other.flags);
        let lands = overlap > 0.0 && self.memory.overlap <= 0.0 && self.partner & PARTNER_PASSIVE == 0;
        if lands && speed > params.hit_speed && is_told && self.flags & CONTACT_HIT == 0 {
            self.flags |= CONTACT_HIT;
            let point = own.proxy.origin + own.state.offset + spot.arm;
            hits.push(Report {
                normal,
                point,
                strength: speed,
                ..scene.report_of(REPORT_HIT, own.proxy.slot, other.slot)
            });
        }
        self.flags |= CONTACT_SENSED * u32::from(overlap > TOUCH_SLOP * pair.size);

        // Two flat sides press at each of their points, and their friction resists twisting too.
        let points = manifold.points().filter(|point| overlap > point.gap - gap).count();
        self.normal = normal;
        let (mut terms, mut pressing, mut tilting) = (self.shared_terms((overlap, points as f32), list), 0.0, NO_SPIN);
        for point in manifold.points() {
            let force =
                normal_force(&terms, overlap - (point.gap - gap), manifold.parting(&point, twists[0], twists[1]));
            (pressing, tilting) = (pressing + force, tilting + point.normal_levers.own * force);
        }
        tilting -= middle.normal_levers.own * if is_near { terms.cohesion } else { 0.0 };
        terms.arms.0.iter_mut().skip(1).for_each(|twisting| *twisting += terms.friction * spread);
        let load = self.memory.bear((params.h, rolls(params)), &terms, &spot, [overlap, pressing]);
        self.memory.moment = self.memory.moment + tilting.parts() * manifold.if_several(params.h);
        let burden = if overlap > 0.0 && other.inv_mass > 0.0 { 1.0 / other.inv_mass } else { 0.0 };
        (Twist { angular: load.angular + tilting, ..load }, burden)
    }
}
