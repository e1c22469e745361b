//! A generic joint's rows, factored so that one pass solves them together. `docs/solver.md` has the derivation.

use super::joint_pose::columns_of;
use crate::cpu::broad_phase::joint_list::{JointPose, PerRow};
use crate::cpu::math::dimension::{AngVector, InvInertia, Spin, Twist, moment};
use crate::cpu::math::real::{Real, VectorOps};
use crate::layout::{JOINT_PIVOTS, JOINT_ROLLS, JOINT_SLIDES, JOINT_SWIVELS};
use crate::space::{DIMENSIONS, Each, JOINT_ROWS, SPIN_AXES, Vector, each};
use crate::tuning::{HUGE, RELAXATION};

/// The row along the joint's position.
pub(super) const LAST: usize = JOINT_ROWS - 1;

/// A vector over a pair's motion: the first body's velocity less the second's, the first's spin, and minus the second's.
pub(crate) type PairVector<R = f32> = Each<R, { DIMENSIONS + 2 * SPIN_AXES }>;

type Spins<R> = Each<Each<R, SPIN_AXES>, 2>;

#[inline(always)]
fn pair_vector<R: Real>(linear: Each<R, DIMENSIONS>, spins: Spins<R>) -> PairVector<R> {
    let mut all = Each::splat(linear[0]);
    all.0[..DIMENSIONS].copy_from_slice(&linear.0);
    all.0[DIMENSIONS..JOINT_ROWS].copy_from_slice(&spins[0].0);
    all.0[JOINT_ROWS..].copy_from_slice(&spins[1].0);
    all
}

/// The reverse.
#[inline(always)]
pub(super) fn parts_of<R: Real>(all: PairVector<R>) -> (Each<R, DIMENSIONS>, Spins<R>) {
    let spins = each!(side in 2 => each!(k in SPIN_AXES => all[DIMENSIONS + side * SPIN_AXES + k]));
    (each!(k in DIMENSIONS => all[k]), spins)
}

#[inline(always)]
pub(crate) fn pair_motion<R: Real>(a: Twist<R>, b: Twist<R>) -> PairVector<R> {
    pair_vector((a.linear - b.linear).axes(), Each([a.angular.parts(), -b.angular.parts()]))
}

/// How many of the first rows hold fast.
pub(super) fn locks_of(flags: u32) -> usize {
    match flags {
        _ if flags & (JOINT_PIVOTS | JOINT_SLIDES) == 0 => 0,
        _ if flags & JOINT_SWIVELS != 0 => DIMENSIONS,
        _ => LAST - usize::from(flags & JOINT_ROLLS != 0),
    }
}

/// The rows' values in their order, which ends with the joint's position.
#[inline(always)]
pub(super) fn in_order<T: Copy>(flags: u32, moves: [T; DIMENSIONS], turns: [T; SPIN_AXES]) -> Each<T, JOINT_ROWS> {
    let mut rows = Each::splat(moves[DIMENSIONS - 1]);
    rows.0[..DIMENSIONS].copy_from_slice(&moves);
    if flags & JOINT_PIVOTS != 0 {
        rows.0[DIMENSIONS..].copy_from_slice(&turns);
    } else {
        rows.0[DIMENSIONS - 1..LAST].copy_from_slice(&turns);
    }
    rows
}

/// The magnitudes of the force and the torque that the rows' values come to.
#[inline(always)]
pub(super) fn force_and_torque<R: Real>(pivots: R::Mask, rows: PerRow<R>) -> Each<R, 2> {
    let along = R::pick(pivots, rows[DIMENSIONS - 1], rows[LAST]);
    let force = each!(k in DIMENSIONS => if k + 1 < DIMENSIONS { rows[k] } else { along });
    let torque = each!(k in SPIN_AXES => R::pick(pivots, rows[DIMENSIONS + k], rows[DIMENSIONS - 1 + k]));
    Each([force.magnitude(), torque.magnitude()])
}

impl JointPose {
    /// With the axis that its kind has: a link's follows its ends.
    pub(super) fn aligned(self, flags: u32) -> Self {
        let length = self.gap.length();
        let along_gap = if length > 0.0 { self.gap * (1.0 / length) } else { Vector::X };
        self.with_axis(if locks_of(flags) > 0 { self.axis } else { along_gap })
    }

    /// A move and the angles about its axes, row by row.
    pub(super) fn along_rows(&self, flags: u32, moved: Vector, angles: AngVector) -> PerRow {
        in_order(flags, self.move_axes(flags).map(|axis| moved.dot(axis)), angles.parts().0)
    }

    pub(super) fn coordinates(&self, flags: u32) -> PerRow {
        self.along_rows(flags, self.gap, self.angles(flags))
    }
}

/// A generic joint's rows during a substep.
#[derive(Clone, Copy)]
pub(crate) struct JointBlock {
    pub(super) pose: JointPose,
    /// Its coordinates.
    pub(super) place: PerRow,
    pub factors: Factors,
    /// The true inverse of the last of D.
    pub(super) last_mass: f32,
}

#[derive(Clone, Copy)]
pub(crate) struct Factors<R: Real = f32> {
    pub jacobian: Each<PairVector<R>, JOINT_ROWS>,
    /// The columns of each body's inverse inertia over `inv_mass`, which keeps its products finite.
    pub spins: Inertias<R>,
    pub inv_mass: R,
    /// J M⁻¹ Jᵀ is L D Lᵀ, where the rows that hold fast are eliminated. These are the rows of L, left of its diagonal.
    pub coupling: Each<PerRow<R>, JOINT_ROWS>,
    /// The impulse that a plain pass gives for a unit of speed, once those before it hold.
    pub mass: PerRow<R>,
}

type Inertias<R> = Each<Each<Each<R, SPIN_AXES>, SPIN_AXES>, 2>;

fn inverse(value: f32) -> f32 {
    if value > 0.0 { 1.0 / value.max(1.0 / HUGE) } else { 0.0 }
}

#[inline(always)]
fn weighted<R: Real>(inertias: &Inertias<R>, vector: PairVector<R>) -> PairVector<R> {
    let (linear, spins) = parts_of(vector);
    pair_vector(linear, each!(side in 2 => each!(k in SPIN_AXES => inertias[side][k] * spins[side][k]).sum()))
}

impl JointBlock {
    /// `inv_masses` and `inv_unit_inertias` have the first body's and the second's.
    pub(super) fn new(flags: u32, pose: JointPose, inv_masses: [f32; 2], inv_unit_inertias: [InvInertia; 2]) -> Self {
        // A slider's second body bears the force where the first one is.
        let reach_b = if flags & JOINT_SLIDES != 0 { pose.arm_b + pose.gap } else { pose.arm_b };
        let row = |way: Vector, levers: [AngVector; 2]| pair_vector(way.axes(), Each(levers.map(Spin::parts)));
        let moves = pose.move_axes(flags).map(|way| row(way, [moment(pose.arm_a, way), moment(reach_b, way)]));
        let jacobian = in_order(flags, moves, pose.turn_axes().map(|axis| row(Vector::ZERO, [axis; 2])));
        let inv_mass = inv_masses[0] + inv_masses[1];
        let spins = each!(side in 2 => columns_of(inv_unit_inertias[side] * (inv_masses[side] * inverse(inv_mass))));

        // Gram and Schmidt's method, which keeps D positive however long an arm is.
        let (mut rows, mut coupling, locks) = (jacobian, Each::<PerRow, JOINT_ROWS>::default(), locks_of(flags));
        let (mut inv_diagonal, mut ways) = (<PerRow>::default(), <PerRow>::splat(1.0));
        for row in 0..JOINT_ROWS {
            let moved = weighted(&spins, rows[row]);
            inv_diagonal[row] = inverse(moved.dot(rows[row]));
            for later in (row + 1..JOINT_ROWS).filter(|_| row < locks) {
                coupling[later][row] = moved.dot(rows[later]) * inv_diagonal[row];
                rows[later] = rows[later] - rows[row] * coupling[later][row];
            }
            // Rows that are left at an angle to each other share the mass.
            for earlier in 0..row {
                let cosine = (moved.dot(rows[earlier]) * inv_diagonal[row].sqrt() * inv_diagonal[earlier].sqrt()).abs();
                (ways[row], ways[earlier]) = (ways[row] + cosine, ways[earlier] + cosine);
            }
        }
        let masses = each!(row in JOINT_ROWS => (inv_diagonal[row] * inverse(inv_mass)).min(HUGE));
        let mass = each!(row in JOINT_ROWS => RELAXATION * masses[row] / ways[row]);
        let factors = Factors { jacobian, spins, inv_mass, coupling, mass };
        Self { pose, place: pose.coordinates(flags), factors, last_mass: masses[LAST] }
    }

    /// At most the least inertia of a body's share, which is `HUGE` for one that does not turn.
    pub(super) fn inertia(&self, side: usize) -> f32 {
        let loosest = each!(k in SPIN_AXES => self.factors.spins[side][k].abs()).sum().max_element();
        1.0 / (loosest * self.factors.inv_mass).max(1.0 / HUGE)
    }
}

impl<R: Real> Factors<R> {
    /// J v.
    #[inline(always)]
    pub(super) fn speeds(&self, motion: PairVector<R>) -> PerRow<R> {
        each!(row in JOINT_ROWS => self.jacobian[row].dot(motion))
    }

    /// Jᵀλ.
    #[inline(always)]
    pub(super) fn on_pair(&self, impulses: PerRow<R>) -> PairVector<R> {
        each!(row in JOINT_ROWS => self.jacobian[row] * impulses[row]).sum()
    }

    /// The part of that which acts on one of the bodies.
    #[inline(always)]
    pub fn on_body(&self, is_second: R::Mask, impulses: PerRow<R>) -> Twist<R> {
        let (linear, Each([a, b])) = parts_of(self.on_pair(impulses));
        let (linear, angular) = (Each::pick(is_second, -linear, linear), Each::pick(is_second, -b, a));
        Twist { linear: R::vector(linear), angular: Spin::of(angular) }
    }

    /// M⁻¹Jᵀλ.
    #[inline(always)]
    pub(super) fn response(&self, impulses: PerRow<R>) -> PairVector<R> {
        weighted(&self.spins, self.on_pair(impulses) * self.inv_mass)
    }

    /// L⁻¹ e: each row's error once those before it have been mended.
    #[inline(always)]
    pub(super) fn left_over(&self, mut errors: PerRow<R>) -> PerRow<R> {
        for row in 1..JOINT_ROWS {
            for earlier in 0..row {
                errors[row] = errors[row] - self.coupling[row][earlier] * errors[earlier];
            }
        }
        errors
    }

    /// What the rows after one add to it in Lᵀλ.
    #[inline(always)]
    pub(super) fn of_later_rows(&self, row: usize, impulses: PerRow<R>) -> R {
        // Adding −0 changes no number, so the compiler drops it.
        let mut sum = self.inv_mass.constant(-0.0);
        for later in row + 1..JOINT_ROWS {
            sum = sum + self.coupling[later][row] * impulses[later];
        }
        sum
    }

    /// L⁻ᵀ μ: the impulses that those of the factored rows come to.
    pub(super) fn unfactored(&self, mut impulses: PerRow<R>) -> PerRow<R> {
        (0..LAST).rev().for_each(|row| impulses[row] = impulses[row] - self.of_later_rows(row, impulses));
        impulses
    }
}

#[test]
fn factors_solve_all_rows_of_a_weld() {
    use super::joint_pose::inv_inertia_of;
    use crate::layout::Properties;
    use crate::space::UNTURNED;

    let [arm_a, arm_b] = [[0.7, -2.0, 0.4], [30.0, 4.0, -9.0]].map(|arm| Vector::from_slice(&arm));
    let pose = JointPose { arm_a, arm_b, axis: Vector::Y, ..JointPose::default() }.aligned(JOINT_PIVOTS);
    let inertias = [8.0, 0.5].map(|inv_unit_inertia| {
        let body = Properties {
            inv_unit_inertia,
            #[cfg(dim3)]
            anisotropy: Vector::new(2.0, 0.7, 0.9),
            ..Properties::default()
        };
        inv_inertia_of(&[], &body, UNTURNED)
    });
    let (block, wanted) =
        (JointBlock::new(JOINT_PIVOTS, pose, [2.0, 0.01], inertias).factors, each!(k in JOINT_ROWS => k as f32 - 1.5));
    let impulses = block.unfactored((block.left_over(wanted) * block.mass).over(RELAXATION));
    assert!((block.speeds(block.response(impulses)) - wanted).magnitude() < 2e-3);
}
