// A generic joint's rows, factored so that one pass solves them together. `docs/solver.md` has the derivation.

import package::layout::{DIMENSIONS, JOINT_PIVOTS, JOINT_ROLLS, JOINT_ROWS, JOINT_SLIDES, JOINT_SWIVELS};
import package::math::angular::{AngVector, InvInertia, Turn, inner, moment, swing};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist};
import package::math::vector::{Vector, X_AXIS};
import package::solver::joint_pose::{
    MoveAxes, TurnAxes, angles_of, in_row_order, loosest, move_axes_of, moves_and_turns, turn_axes_of, with_axis,
};
import package::tuning::{HUGE, RELAXATION};

// A number for each row.
alias PerRow = array<f32, JOINT_ROWS>;

// The row along the joint's position.
const LAST_ROW = JOINT_ROWS - 1u;

fn plus_rows(a: PerRow, b: PerRow, factor: f32) -> PerRow {
    var sum = a;
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        sum[row] += b[row] * factor;
    }
    return sum;
}

fn times_rows(rows: PerRow, factor: f32) -> PerRow {
    return plus_rows(PerRow(), rows, factor);
}

// A vector over a pair's motion: the first body's velocity less the second's, the first's spin, and minus the second's.
struct PairVector {
    linear: Vector,
    a: AngVector,
    b: AngVector,
}

fn pair_motion(a: Twist, b: Twist) -> PairVector {
    return PairVector(a.linear - b.linear, a.angular, -b.angular);
}

fn pair_dot(x: PairVector, y: PairVector) -> f32 {
    return dot(x.linear, y.linear) + inner(x.a, y.a) + inner(x.b, y.b);
}

// How many of the first rows hold fast.
fn locks_of(flags: u32) -> u32 {
    let locks = select(LAST_ROW - u32(has(flags, JOINT_ROLLS)), DIMENSIONS, has(flags, JOINT_SWIVELS));
    return select(0u, locks, has(flags, JOINT_PIVOTS | JOINT_SLIDES));
}

// Where a joint's parts are, along the world's axes.
struct JointPose {
    // From each centre to where the joint is fixed.
    arm_a: Vector,
    arm_b: Vector,
    // From the second of those points to the first.
    gap: Vector,
    axis: Vector,
    // How the first body has turned from where the joint's position is 0.
    turn: Turn,
    // A unit vector across the axis, and a position from which a hinge's is less than half a circle.
    @if(dim3) across: Vector,
    @if(dim3) near: f32,
    // How each body has turned in the step so far.
    @if(dim3) turn_a: Turn,
    @if(dim3) turn_b: Turn,
}

// With the axis that its kind has: a link's follows its ends.
fn aligned(pose: JointPose, flags: u32) -> JointPose {
    let span = length(pose.gap);
    let along_gap = select(X_AXIS, pose.gap * (1.0 / max(span, 1.0 / HUGE)), span > 0.0);
    return with_axis(pose, select(along_gap, pose.axis, locks_of(flags) > 0u));
}

fn coordinates_of(pose: JointPose, flags: u32) -> PerRow {
    return in_row_order(flags, pose.gap * move_axes_of(pose, flags), angles_of(pose, flags));
}

// J, as the directions and the arms that it is made of.
struct Jacobian {
    flags: u32,
    move_axes: MoveAxes,
    turn_axes: TurnAxes,
    arm_a: Vector,
    arm_b: Vector,
}

// A move and a turn, row by row.
fn along_rows(rows: Jacobian, moved: Vector, turn: AngVector) -> PerRow {
    return in_row_order(rows.flags, moved * rows.move_axes, turn * rows.turn_axes);
}

// J v.
fn row_speeds(rows: Jacobian, motion: PairVector) -> PerRow {
    return along_rows(rows, motion.linear + (swing(motion.a, rows.arm_a) + swing(motion.b, rows.arm_b)), motion.a + motion.b);
}

// Jᵀλ.
fn on_pair(rows: Jacobian, impulses: PerRow) -> PairVector {
    let along = moves_and_turns(rows.flags, impulses);
    let force = rows.move_axes * along.linear;
    let torque = rows.turn_axes * along.angular;
    return PairVector(force, moment(rows.arm_a, force) + torque, moment(rows.arm_b, force) + torque);
}

// A pair's inverse mass matrix. Each body's inverse inertia is over `linear`, which keeps its products finite.
struct PairMass {
    linear: f32,
    a: InvInertia,
    b: InvInertia,
}

fn inverse_or_zero(value: f32) -> f32 {
    return select(0.0, 1.0 / max(value, 1.0 / HUGE), value > 0.0);
}

fn pair_mass(a: InvMass, b: InvMass) -> PairMass {
    let whole = a.linear + b.linear;
    return PairMass(whole, a.unit_inertia * (a.linear * inverse_or_zero(whole)), b.unit_inertia * (b.linear * inverse_or_zero(whole)));
}

// A generic joint's rows during a substep.
struct JointBlock {
    pose: JointPose,
    // Its coordinates.
    place: PerRow,
    rows: Jacobian,
    inv_mass: PairMass,
    // J M⁻¹ Jᵀ is L D Lᵀ, where the rows that hold fast are eliminated. These are the rows of L, left of its diagonal. Row k
    // starts at k (k − 1) / 2.
    coupling: array<f32, JOINT_ROWS * LAST_ROW / 2u>,
    // The impulse that a plain pass gives for a unit of speed, once those before it hold.
    mass: PerRow,
    // The true inverse of the last of D.
    last_mass: f32,
}

fn joint_block(flags: u32, pose: JointPose, inv_mass: PairMass) -> JointBlock {
    // A slider's second body bears the force where the first one is.
    let reach_b = select(pose.arm_b, pose.arm_b + pose.gap, has(flags, JOINT_SLIDES));
    var block = JointBlock();
    block.pose = pose;
    block.place = coordinates_of(pose, flags);
    block.rows = Jacobian(flags, move_axes_of(pose, flags), turn_axes_of(pose), pose.arm_a, reach_b);
    block.inv_mass = inv_mass;

    // Gram and Schmidt's method, which keeps D positive however long an arm is.
    var rows = array<PairVector, JOINT_ROWS>();
    var moved = array<PairVector, JOINT_ROWS>();
    var inv_diagonal = PerRow();
    var ways = PerRow();
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        var unit = PerRow();
        unit[row] = 1.0;
        var left = on_pair(block.rows, unit);
        @unroll for (var earlier = 0u; earlier < row; earlier++) {
            let coupling = select(0.0, pair_dot(moved[earlier], left) * inv_diagonal[earlier], earlier < locks_of(flags));
            let before = rows[earlier];
            left = PairVector(left.linear - before.linear * coupling, left.a - before.a * coupling, left.b - before.b * coupling);
            block.coupling[row * (row - 1u) / 2u + earlier] = coupling;
        }
        rows[row] = left;
        moved[row] = PairVector(left.linear, inv_mass.a * left.a, inv_mass.b * left.b);
        inv_diagonal[row] = inverse_or_zero(pair_dot(moved[row], left));
        // Rows that are left at an angle to each other share the mass.
        @unroll for (var earlier = 0u; earlier < row; earlier++) {
            let cosine = abs(pair_dot(moved[row], rows[earlier]) * sqrt(inv_diagonal[row]) * sqrt(inv_diagonal[earlier]));
            ways[row] += cosine;
            ways[earlier] += cosine;
        }
    }
    @unroll for (var row = 0u; row < JOINT_ROWS; row++) {
        block.last_mass = min(inv_diagonal[row] * inverse_or_zero(inv_mass.linear), HUGE);
        block.mass[row] = RELAXATION * block.last_mass / (1.0 + ways[row]);
    }
    return block;
}

// M⁻¹Jᵀλ.
fn pair_response(block: JointBlock, impulses: PerRow) -> PairVector {
    let impulse = on_pair(block.rows, impulses);
    let mass = block.inv_mass;
    return PairVector(impulse.linear * mass.linear, mass.a * (impulse.a * mass.linear), mass.b * (impulse.b * mass.linear));
}

// The least inertia of each body's share, which is `HUGE` for one that does not turn.
fn shared_inertias(mass: PairMass) -> vec2f {
    return 1.0 / max(vec2f(loosest(mass.a), loosest(mass.b)) * mass.linear, vec2f(1.0 / HUGE));
}

// L⁻¹ e: each row's error once those before it have been mended.
fn left_over(block: JointBlock, errors: PerRow) -> PerRow {
    var left = errors;
    @unroll for (var row = 1u; row < JOINT_ROWS; row++) {
        @unroll for (var earlier = 0u; earlier < row; earlier++) {
            left[row] -= block.coupling[row * (row - 1u) / 2u + earlier] * left[earlier];
        }
    }
    return left;
}

// L⁻ᵀ μ: the impulses that those of the factored rows come to.
fn unfactored(block: JointBlock, factored: PerRow) -> PerRow {
    var impulses = factored;
    @unroll for (var k = 1u; k < JOINT_ROWS; k++) {
        @unroll for (var after = 0u; after < k; after++) {
            const later = LAST_ROW - after;
            impulses[LAST_ROW - k] -= block.coupling[later * (later - 1u) / 2u + LAST_ROW - k] * impulses[later];
        }
    }
    return impulses;
}
