//! How many ways a body's mass is split among its rows, so that no mode of a Jacobi pass has a gain above 1.

use super::stiffness::Stiffness;
use crate::cpu::broad_phase::joint_list::End;
use crate::cpu::math::dimension::spin_axes;
use crate::cpu::math::real::Real;
use crate::cpu::narrow_phase::friction::FrictionRows;
use crate::cpu::narrow_phase::manifold::Manifold;
use crate::layout::JOINT_SPRING;
use crate::space::TANGENTS;
use crate::tuning::FRICTION_WEIGHT;

/// The number of a body's joints that have rows. An undamped spring has none.
pub(crate) fn joints_with_rows(ends: &[End]) -> f32 {
    ends.iter().filter(|end| end.flags & JOINT_SPRING == 0 || end.damping > 0.0).count() as f32
}

impl<R: Real> Stiffness<R> {
    #[inline(always)]
    pub fn add_contact(&mut self, manifold: &Manifold<R>, friction: &FrictionRows<R>, weight: R) {
        self.add_row(manifold.normal, manifold.first.normal_levers.own, weight);
        for point in manifold.other_points() {
            self.add_row(manifold.normal, point.normal_levers.own, manifold.if_several(weight));
        }
        let (weight, zero) = (weight * FRICTION_WEIGHT, weight.constant(0.0));
        for k in 0..TANGENTS {
            self.add_row(
                friction.tangents[k],
                friction.levers[k].own,
                R::pick(friction.coefficient.above(0.0), weight, zero),
            );
        }
        if friction.resists_spin() {
            for (way, axis) in spin_axes(friction.normal, friction.tangents) {
                self.add_spin_row(axis, R::pick(friction.arms[way].above(0.0), weight, zero));
            }
        }
    }
}

/// That of a 3 × 3 matrix, from the mean of its diagonal, and the trace of the square and the determinant of what is left
/// without that. This is Smith's formula (1961), with a parabola that lies just above its cosine.
#[inline(always)]
pub(super) fn largest_eigenvalue<R: Real>(mean: R, squares: R, determinant: R) -> R {
    let spread = (squares * (1.0 / 6.0)).at_least(0.0).sqrt().at_least(1e-6);
    let skew = (determinant / (spread * spread * spread * 4.0) + 0.5).at_least(0.0).at_most(1.0).sqrt();
    mean + spread * (skew * (skew * -0.155 + 1.155) + 1.0)
}
