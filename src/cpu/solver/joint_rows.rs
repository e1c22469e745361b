//! A generic joint's three rows, factored so that one pass solves them together. `docs/solver.md` has the derivation.

use glam::{Vec3, Vec4, vec3, vec4};

use crate::cpu::broad_phase::joint_list::{JointPose, PerRow};
use crate::cpu::math::dimension::{Twist, Vector, moment};
use crate::layout::{JOINT_PIVOTS, JOINT_ROLLS, JOINT_SLIDES};
use crate::tuning::{HUGE, RELAXATION};

/// A vector over a pair's motion: the first body's velocity less the second's, the first's spin, and minus the second's.
pub(super) type PairVector = Vec4;

pub(super) fn pair_motion(a: Twist, b: Twist) -> PairVector {
    (a.linear - b.linear).extend(a.angular).extend(-b.angular)
}

/// How many of the first two rows hold fast.
pub(super) fn locks_of(flags: u32) -> u32 {
    if flags & (JOINT_PIVOTS | JOINT_SLIDES) == 0 { 0 } else { 2 - u32::from(flags & JOINT_ROLLS != 0) }
}

impl JointPose {
    /// With the axis that its kind has: a pivot's rows are along the world's, and a link's follow its ends.
    pub(super) fn aligned(self, flags: u32) -> Self {
        let length = self.gap.length();
        let along_gap = if length > 0.0 { self.gap * (1.0 / length) } else { Vector::<f32>::X };
        let axis = if flags & JOINT_SLIDES != 0 { self.axis } else { along_gap };
        Self { axis: if flags & JOINT_PIVOTS != 0 { Vector::<f32>::X } else { axis }, ..self }
    }

    pub(super) fn coordinates(&self, flags: u32) -> PerRow {
        in_order(flags, self.gap.dot(self.axis.perp()), self.turn, self.gap.dot(self.axis))
    }
}

/// The rows' values in their order, which ends with the joint's position.
pub(super) fn in_order(flags: u32, across: f32, turn: f32, along: f32) -> PerRow {
    if flags & JOINT_PIVOTS != 0 { vec3(across, along, turn) } else { vec3(across, turn, along) }
}

/// A generic joint's rows during a substep.
#[derive(Clone, Copy)]
pub(crate) struct JointBlock {
    pub(super) pose: JointPose,
    jacobian: [PairVector; 3],
    /// The diagonal of the pair's inverse mass matrix, over `inv_mass`, which keeps its products finite.
    metric: PairVector,
    inv_mass: f32,
    /// J M⁻¹ Jᵀ is L D Lᵀ, where the rows that hold fast are eliminated. These are L₂₁, L₃₁ and L₃₂.
    pub(super) coupling: Vec3,
    /// The impulse that a plain pass gives for a unit of speed, once those before it hold.
    pub(super) mass: PerRow,
    /// The true inverse of D₃.
    pub(super) last_mass: f32,
}

fn inverse(value: f32) -> f32 {
    if value > 0.0 { 1.0 / value.max(1.0 / HUGE) } else { 0.0 }
}

impl JointBlock {
    /// `inv_masses` and `inv_unit_inertias` have the first body's and the second's.
    pub(super) fn new(flags: u32, pose: JointPose, inv_masses: Vector, inv_unit_inertias: Vector) -> Self {
        // A slider's second body bears the force where the first one is.
        let reach_b = if flags & JOINT_SLIDES != 0 { pose.arm_b + pose.gap } else { pose.arm_b };
        let row = |way: Vector| way.extend(moment(pose.arm_a, way)).extend(moment(reach_b, way));
        let (across, turn, along) = (row(pose.axis.perp()), vec4(0.0, 0.0, 1.0, 1.0), row(pose.axis));
        let jacobian = if flags & JOINT_PIVOTS != 0 { [across, along, turn] } else { [across, turn, along] };

        let inv_mass = inv_masses.element_sum();
        let spins = inv_masses * inverse(inv_mass) * inv_unit_inertias;
        let metric = vec4(1.0, 1.0, spins.x, spins.y);
        let inner = |one: PairVector, other: PairVector| (one * metric).dot(other);

        // Gram and Schmidt's method, which keeps D positive however long an arm is.
        let ([first, mut second, mut third], locks) = (jacobian, locks_of(flags));
        let per_first = if locks > 0 { inverse(inner(first, first)) } else { 0.0 };
        let mut coupling = vec3(inner(second, first) * per_first, inner(third, first) * per_first, 0.0);
        (second, third) = (second - coupling.x * first, third - coupling.y * first);
        coupling.z = if locks > 1 { inner(third, second) * inverse(inner(second, second)) } else { 0.0 };
        third -= coupling.z * second;

        // Rows that are left at an angle to each other share the mass.
        let inv_diagonal = vec3(inner(first, first), inner(second, second), inner(third, third)).map(inverse);
        let norm = inv_diagonal.map(f32::sqrt);
        let cosines = vec3(
            inner(second, third) * norm.y * norm.z,
            inner(first, third) * norm.x * norm.z,
            inner(first, second) * norm.x * norm.y,
        );
        let ways = 1.0 + cosines.abs().element_sum() - cosines.abs();
        let masses = (inv_diagonal * inverse(inv_mass)).min(Vec3::splat(HUGE));
        Self { pose, jacobian, metric, inv_mass, coupling, mass: RELAXATION * masses / ways, last_mass: masses.z }
    }

    /// J v.
    pub(super) fn speeds(&self, motion: PairVector) -> PerRow {
        Vec3::from(self.jacobian.map(|row| row.dot(motion)))
    }

    /// Jᵀλ.
    pub(super) fn on_pair(&self, impulses: PerRow) -> PairVector {
        self.jacobian[0] * impulses.x + self.jacobian[1] * impulses.y + self.jacobian[2] * impulses.z
    }

    /// M⁻¹Jᵀλ.
    pub(super) fn response(&self, impulses: PerRow) -> PairVector {
        self.on_pair(impulses) * self.inv_mass * self.metric
    }

    /// The inertia of each body's share, which is `HUGE` for one that does not turn.
    pub(super) fn inertias(&self) -> Vector {
        1.0 / (Vector::<f32>::new(self.metric.z, self.metric.w) * self.inv_mass).max(Vector::<f32>::splat(1.0 / HUGE))
    }

    /// L⁻¹ e: each row's error once those before it have been mended.
    pub(super) fn left_over(&self, errors: PerRow) -> PerRow {
        let second = errors.y - self.coupling.x * errors.x;
        vec3(errors.x, second, errors.z - self.coupling.y * errors.x - self.coupling.z * second)
    }
}

#[test]
fn factors_solve_the_three_rows_of_a_weld() {
    use glam::vec2;

    let pose = JointPose { arm_a: vec2(0.7, -2.0), arm_b: vec2(30.0, 4.0), ..JointPose::default() };
    let block = JointBlock::new(JOINT_PIVOTS, pose.aligned(JOINT_PIVOTS), vec2(2.0, 0.01), vec2(8.0, 0.5));
    let wanted = vec3(1.0, -2.0, 0.5);
    let (mut impulses, coupling) = (block.left_over(wanted) * block.mass / RELAXATION, block.coupling);
    impulses.y -= coupling.z * impulses.z;
    impulses.x -= coupling.x * impulses.y + coupling.y * impulses.z;
    assert!(block.speeds(block.response(impulses)).distance(wanted) < 1e-3);
}
