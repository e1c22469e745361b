//! How many ways a body's mass is split among its rows, so that no mode of a Jacobi pass has a gain above 1.

use crate::cpu::broad_phase::joint_list::End;
use crate::cpu::math::dimension::{AngVector, InvInertia, Vector};
use crate::cpu::math::real::{Real, VectorOps};
use crate::cpu::narrow_phase::manifold::Manifold;
use crate::layout::{JOINT_GENERIC, JOINT_SPRING};
use crate::tuning::FRICTION_WEIGHT;

/// The number of a body's joints that have rows. An undamped spring has none.
pub(crate) fn joints_with_rows(ends: &[End]) -> f32 {
    ends.iter().filter(|end| end.flags & JOINT_SPRING == 0 || end.damping > 0.0).count() as f32
}

/// The sum of c u uᵀ over a body's rows, where c is a row's weight and u the unit vector along M^-½ Jᵀ.
pub(crate) struct Stiffness<R: Real = f32> {
    inv_unit_inertia: InvInertia<R>,
    /// The entries xx and yy; xy; xa and ya, over the root of `inv_unit_inertia`; and aa.
    linear: Vector<R>,
    shear: R,
    mixed: Vector<R>,
    angular: R,
}

impl<R: Real> Stiffness<R> {
    /// A joint's two rows, along it and across, count alike in every direction.
    #[inline(always)]
    pub fn of_joints(count: R, inv_unit_inertia: InvInertia<R>) -> Self {
        let zero = count.constant(0.0);
        Self { inv_unit_inertia, linear: R::vec2(count, count), shear: zero, mixed: R::vec2(zero, zero), angular: zero }
    }

    /// A generic joint's three rows are solved together, and count in the turn as well.
    #[inline(always)]
    pub fn add_turn_of_joints(&mut self, ends: &[End]) {
        let count = ends.iter().filter(|end| end.flags & JOINT_GENERIC != 0).count() as f32;
        self.angular = self.angular + count;
    }

    #[inline(always)]
    fn add_row(&mut self, direction: Vector<R>, lever: AngVector<R>, weight: R) {
        let spin = lever * self.inv_unit_inertia * lever;
        let (x, y, weight) = (direction.x(), direction.y(), weight / (spin + 1.0));
        (self.linear, self.shear) = (self.linear + R::vec2(x * x, y * y) * weight, self.shear + x * y * weight);
        (self.mixed, self.angular) = (self.mixed + direction * (lever * weight), self.angular + spin * weight);
    }

    #[inline(always)]
    pub fn add_contact(&mut self, manifold: &Manifold<R>, weight: R, friction: R, rolling_arm: R) {
        self.add_row(manifold.normal, manifold.first.normal_levers.own, weight);
        if let Some(second) = manifold.second {
            self.add_row(manifold.normal, second.normal_levers.own, manifold.if_second(weight));
        }
        let (weight, zero) = (weight * FRICTION_WEIGHT, weight.constant(0.0));
        let lever = manifold.middle().friction_levers.own;
        self.add_row(manifold.normal.perp(), lever, R::pick(friction.above(0.0), weight, zero));
        self.angular = self.angular + R::pick(rolling_arm.above(0.0) & self.inv_unit_inertia.above(0.0), weight, zero);
    }

    /// The largest eigenvalue, and 1 at least. This is Smith's formula (1961), with a parabola that lies just above
    /// its cosine.
    #[inline(always)]
    pub fn ways(&self) -> R {
        let mean = (self.linear.element_sum() + self.angular) * (1.0 / 3.0);
        let (x, y, a) = (self.linear.x() - mean, self.linear.y() - mean, self.angular - mean);
        let (xy, mixed) = (self.shear, self.mixed * self.inv_unit_inertia.sqrt());
        let (xa, ya) = (mixed.x(), mixed.y());
        let spread = ((x * x + y * y + a * a + (xy * xy + mixed.dot(mixed)) * 2.0) * (1.0 / 6.0)).sqrt().at_least(1e-6);
        let determinant = x * (y * a - ya * ya) - xy * (xy * a - ya * xa) + xa * (xy * ya - y * xa);
        let skew = (determinant / (spread * spread * spread * 4.0) + 0.5).at_least(0.0).at_most(1.0).sqrt();
        (mean + spread * (skew * (skew * -0.155 + 1.155) + 1.0)).at_least(1.0)
    }
}

#[test]
fn ways_lie_just_above_the_largest_eigenvalue() {
    use glam::{Mat3, Vec2, Vec3};

    let mut random = oorandom::Rand32::new(1);
    for rows in (0..400).map(|case| 2 + case % 9) {
        let mut stiffness = Stiffness::<f32>::of_joints(0.0, 4.0 * (rows % 3) as f32);
        let mut matrix = Mat3::ZERO;
        for _ in 0..rows {
            let (direction, lever) = (Vec2::from_angle(7.0 * random.rand_float()), random.rand_float() - 0.5);
            stiffness.add_row(direction, lever, 1.0);
            let unit = direction.extend(lever * stiffness.inv_unit_inertia.sqrt()).normalize();
            matrix += Mat3::from_cols(unit * unit.x, unit * unit.y, unit * unit.z);
        }
        let mode = (0..3000).fold(Vec3::new(0.3, 0.5, 0.8), |mode, _| (matrix * mode).normalize());
        let ratio = stiffness.ways() / (matrix * mode).length().max(1.0);
        assert!((0.999..1.01).contains(&ratio), "{ratio}");
    }
}
