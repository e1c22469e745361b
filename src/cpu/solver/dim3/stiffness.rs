//! A body's stiffness in space: a matrix of six rows, kept as three blocks.

use super::mass_split::largest_eigenvalue;
use crate::cpu::math::dimension::{InvInertia, Vector, moment};
use crate::cpu::math::real::{Real, VectorOps};
use crate::space::{Each, each};
use crate::tuning::HUGE;

type Columns<R> = Each<Vector<R>, 3>;

/// The sum of c u uᵀ over a body's rows, where c is a row's weight and u the unit vector along M^-½ Jᵀ. The blocks lack the
/// root of the inverse inertia, on each side that has a lever.
pub(crate) struct Stiffness<R: Real = f32> {
    inv_unit_inertia: InvInertia<R>,
    linear: Columns<R>,
    mixed: Columns<R>,
    angular: Columns<R>,
    /// What the two blocks on the diagonal have alike in every direction.
    moves: R,
    turns: R,
}

#[inline(always)]
fn outer<R: Real>(column: Vector<R>, row: Vector<R>) -> Columns<R> {
    each!(k in 3 => column * row.axes()[k])
}

/// The matrix need only be similar to a symmetric one.
#[inline(always)]
fn largest_of<R: Real>(columns: Columns<R>) -> R {
    let mut all = each!(k in 3 => columns[k].axes());
    let mean = each!(k in 3 => all[k][k]).sum() * (1.0 / 3.0);
    for k in 0..3 {
        all[k][k] = all[k][k] - mean;
    }
    let squares = each!(k in 3 => all[k].dot(Each([all[0][k], all[1][k], all[2][k]]))).sum();
    largest_eigenvalue(mean, squares, R::vector(all[0]).dot(moment(R::vector(all[1]), R::vector(all[2]))))
}

impl<R: Real> Stiffness<R> {
    /// A joint's rows, along it and across, count alike in every direction.
    #[inline(always)]
    pub fn of_joints(count: R, inv_unit_inertia: InvInertia<R>) -> Self {
        let (turns, none) = (count.constant(0.0), Each::splat(count.constant(0.0).on_each_axis()));
        Self { inv_unit_inertia, linear: none, mixed: none, angular: none, moves: count, turns }
    }

    /// Rows that count alike in every turn.
    #[inline(always)]
    pub fn add_turns(&mut self, count: f32) {
        self.turns = self.turns + count;
    }

    /// A row that only turns.
    #[inline(always)]
    pub fn add_spin_row(&mut self, axis: Vector<R>, weight: R) {
        let spin = (self.inv_unit_inertia * axis).dot(axis);
        self.angular = self.angular + outer::<R>(axis * (weight / spin.at_least(1.0 / HUGE)), axis);
    }

    #[inline(always)]
    pub fn add_row(&mut self, direction: Vector<R>, lever: Vector<R>, weight: R) {
        let weight = weight / ((self.inv_unit_inertia * lever).dot(lever) + 1.0);
        self.linear = self.linear + outer::<R>(direction * weight, direction);
        self.mixed = self.mixed + outer::<R>(lever * weight, direction);
        self.angular = self.angular + outer::<R>(lever * weight, lever);
    }

    /// A bound on the largest eigenvalue, and 1 at least: that of the 2 × 2 matrix of the blocks' norms.
    #[inline(always)]
    pub fn ways(&self) -> R {
        let (linear, inertia) = (largest_of::<R>(self.linear), self.inv_unit_inertia);
        let angular = largest_of::<R>(each!(k in 3 => inertia * self.angular[k]));
        let mixed = each!(k in 3 => (inertia * self.mixed[k]).dot(self.mixed[k])).sum().at_most(linear * angular);
        let (linear, angular) = (linear + self.moves, angular + self.turns);
        let difference = (linear - angular) * 0.5;
        ((linear + angular) * 0.5 + (difference * difference + mixed.at_least(0.0)).sqrt()).at_least(1.0)
    }
}

#[test]
fn ways_lie_above_the_largest_eigenvalue() {
    use glam::{Mat3, Vec3};

    let mut random = oorandom::Rand32::new(1);
    let mut vector = || Vec3::from([(); 3].map(|()| random.rand_float() - 0.5));
    for count in (0..300).map(|case| 2 + case % 20) {
        let root = Mat3::from_diagonal(2.0 + 3.0 * vector()) * (count % 3) as f32;
        let (mut stiffness, mut units) = (Stiffness::<f32>::of_joints(0.0, root * root), Vec::new());
        for _ in 0..count {
            let (direction, lever) = (vector().normalize(), vector());
            stiffness.add_row(direction, lever, 1.0);
            let length = (1.0 + (root * lever).length_squared()).sqrt();
            units.push(Each([direction / length, root * lever / length]));
        }
        let inner = |a: Each<Vec3, 2>, b| (a * b as Each<Vec3, 2>).sum().element_sum();
        let (mut mode, mut largest) = (Each([vector(), vector()]), 0.0);
        for _ in 0..500 {
            mode = units.iter().fold(Each::default(), |sum, &unit| sum + unit * Vec3::splat(inner(unit, mode)));
            largest = inner(mode, mode).sqrt();
            mode = mode * Vec3::splat(1.0 / largest);
        }
        let ratio = stiffness.ways() / largest.max(1.0);
        assert!((0.999..1.6).contains(&ratio), "{ratio}");
    }
}
