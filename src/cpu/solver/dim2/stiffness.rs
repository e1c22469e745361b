//! A body's stiffness in the plane: a matrix of three rows.

use super::mass_split::largest_eigenvalue;
use crate::cpu::math::dimension::{AngVector, InvInertia, Vector};
use crate::cpu::math::real::{Real, VectorOps};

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

    /// Rows that count alike in every turn.
    #[inline(always)]
    pub fn add_turns(&mut self, count: f32) {
        self.angular = self.angular + count;
    }

    /// A row that only turns.
    #[inline(always)]
    pub fn add_spin_row(&mut self, _axis: AngVector<R>, weight: R) {
        self.angular = self.angular + R::pick(self.inv_unit_inertia.above(0.0), weight, weight.constant(0.0));
    }

    #[inline(always)]
    pub fn add_row(&mut self, direction: Vector<R>, lever: AngVector<R>, weight: R) {
        let spin = lever * self.inv_unit_inertia * lever;
        let (x, y, weight) = (direction.x(), direction.y(), weight / (spin + 1.0));
        (self.linear, self.shear) = (self.linear + R::vec2(x * x, y * y) * weight, self.shear + x * y * weight);
        (self.mixed, self.angular) = (self.mixed + direction * (lever * weight), self.angular + spin * weight);
    }

    /// The largest eigenvalue, and 1 at least.
    #[inline(always)]
    pub fn ways(&self) -> R {
        let mean = (self.linear.element_sum() + self.angular) * (1.0 / 3.0);
        let (x, y, a) = (self.linear.x() - mean, self.linear.y() - mean, self.angular - mean);
        let (xy, mixed) = (self.shear, self.mixed * self.inv_unit_inertia.sqrt());
        let (xa, ya) = (mixed.x(), mixed.y());
        let squares = x * x + y * y + a * a + (xy * xy + mixed.dot(mixed)) * 2.0;
        let determinant = x * (y * a - ya * ya) - xy * (xy * a - ya * xa) + xa * (xy * ya - y * xa);
        largest_eigenvalue(mean, squares, determinant).at_least(1.0)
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
