// A generic joint's three rows, factored so that one pass solves them together. `docs/solver.md` has the derivation.

import package::layout::{JOINT_PIVOTS, JOINT_ROLLS, JOINT_SLIDES};
import package::math::bits::has;
import package::math::dimension::{Twist, Vector, moment};
import package::math::vector::perp;
import package::tuning::{HUGE, RELAXATION};

// A vector over a pair's motion: the first body's velocity less the second's, the first's spin, and minus the second's.
alias PairVector = vec4f;
// A number for each row.
alias PerRow = vec3f;

fn pair_motion(a: Twist, b: Twist) -> PairVector {
    return PairVector(a.linear - b.linear, a.angular, -b.angular);
}

// How many of the first two rows hold fast.
fn locks_of(flags: u32) -> u32 {
    return select(0u, 2u - u32(has(flags, JOINT_ROLLS)), has(flags, JOINT_PIVOTS | JOINT_SLIDES));
}

// Where a joint's parts are, along the world's axes.
struct JointPose {
    // From each centre to where the joint is fixed.
    arm_a: Vector,
    arm_b: Vector,
    // From the second of those points to the first.
    gap: Vector,
    axis: Vector,
    turn: f32,
}

// With the axis that its kind has: a pivot's rows are along the world's, and a link's follow its ends.
fn aligned(pose: JointPose, flags: u32) -> JointPose {
    let span = length(pose.gap);
    let along_gap = select(Vector(1.0, 0.0), pose.gap * (1.0 / max(span, 1.0 / HUGE)), span > 0.0);
    let axis = select(select(along_gap, pose.axis, has(flags, JOINT_SLIDES)), Vector(1.0, 0.0), has(flags, JOINT_PIVOTS));
    return JointPose(pose.arm_a, pose.arm_b, pose.gap, axis, pose.turn);
}

// The rows' values in their order, which ends with the joint's position.
fn in_row_order(flags: u32, across: f32, turn: f32, along: f32) -> PerRow {
    return select(PerRow(across, turn, along), PerRow(across, along, turn), has(flags, JOINT_PIVOTS));
}

fn coordinates_of(pose: JointPose, flags: u32) -> PerRow {
    return in_row_order(flags, dot(pose.gap, perp(pose.axis)), pose.turn, dot(pose.gap, pose.axis));
}

// A generic joint's rows during a substep.
struct JointBlock {
    pose: JointPose,
    // The Jacobian.
    first: PairVector,
    second: PairVector,
    third: PairVector,
    // The diagonal of the pair's inverse mass matrix, over `inv_mass`, which keeps its products finite.
    metric: PairVector,
    inv_mass: f32,
    // J M⁻¹ Jᵀ is L D Lᵀ, where the rows that hold fast are eliminated. These are L₂₁, L₃₁ and L₃₂.
    coupling: vec3f,
    // The impulse that a plain pass gives for a unit of speed, once those before it hold.
    mass: PerRow,
    // The true inverse of D₃.
    last_mass: f32,
}

fn inverse_or_zero(value: f32) -> f32 {
    return select(0.0, 1.0 / max(value, 1.0 / HUGE), value > 0.0);
}

// `inv_shares` and `inv_unit_inertias` have the first body's and the second's.
fn joint_block(flags: u32, pose: JointPose, inv_shares: vec2f, inv_unit_inertias: vec2f) -> JointBlock {
    // A slider's second body bears the force where the first one is.
    let reach_b = select(pose.arm_b, pose.arm_b + pose.gap, has(flags, JOINT_SLIDES));
    let across = PairVector(perp(pose.axis), moment(pose.arm_a, perp(pose.axis)), moment(reach_b, perp(pose.axis)));
    let along = PairVector(pose.axis, moment(pose.arm_a, pose.axis), moment(reach_b, pose.axis));
    let turn = PairVector(0.0, 0.0, 1.0, 1.0);
    var block = JointBlock();
    block.pose = pose;
    block.first = across;
    block.second = select(turn, along, has(flags, JOINT_PIVOTS));
    block.third = select(along, turn, has(flags, JOINT_PIVOTS));
    block.inv_mass = inv_shares.x + inv_shares.y;
    let metric = PairVector(1.0, 1.0, inv_shares * inverse_or_zero(block.inv_mass) * inv_unit_inertias);
    block.metric = metric;

    // Gram and Schmidt's method, which keeps D positive however long an arm is.
    let first = block.first;
    let per_first = select(0.0, inverse_or_zero(dot(first * metric, first)), locks_of(flags) > 0u);
    let on_first = vec2f(dot(block.second * metric, first), dot(block.third * metric, first)) * per_first;
    let second = block.second - on_first.x * first;
    var third = block.third - on_first.y * first;
    let on_second = select(0.0, dot(third * metric, second) * inverse_or_zero(dot(second * metric, second)), locks_of(flags) > 1u);
    third -= on_second * second;
    block.coupling = vec3f(on_first, on_second);

    // Rows that are left at an angle to each other share the mass.
    let inv_diagonal = PerRow(
        inverse_or_zero(dot(first * metric, first)), inverse_or_zero(dot(second * metric, second)), inverse_or_zero(dot(third * metric, third)),
    );
    let norm = sqrt(inv_diagonal);
    let cosines = abs(vec3f(
        dot(second * metric, third) * norm.y * norm.z, dot(first * metric, third) * norm.x * norm.z, dot(first * metric, second) * norm.x * norm.y,
    ));
    let masses = min(inv_diagonal * inverse_or_zero(block.inv_mass), PerRow(HUGE));
    block.mass = RELAXATION * masses / (1.0 + (cosines.x + cosines.y + cosines.z) - cosines);
    block.last_mass = masses.z;
    return block;
}

// J v.
fn row_speeds(block: JointBlock, motion: PairVector) -> PerRow {
    return PerRow(dot(block.first, motion), dot(block.second, motion), dot(block.third, motion));
}

// Jᵀλ.
fn on_pair(block: JointBlock, impulses: PerRow) -> PairVector {
    return block.first * impulses.x + block.second * impulses.y + block.third * impulses.z;
}

// M⁻¹Jᵀλ.
fn pair_response(block: JointBlock, impulses: PerRow) -> PairVector {
    return on_pair(block, impulses) * block.inv_mass * block.metric;
}

// The inertia of each body's share, which is `HUGE` for one that does not turn.
fn shared_inertias(block: JointBlock) -> vec2f {
    return 1.0 / max(block.metric.zw * block.inv_mass, vec2f(1.0 / HUGE));
}

// L⁻¹ e: each row's error once those before it have been mended.
fn left_over(block: JointBlock, errors: PerRow) -> PerRow {
    let second = errors.y - block.coupling.x * errors.x;
    return PerRow(errors.x, second, errors.z - block.coupling.y * errors.x - block.coupling.z * second);
}
