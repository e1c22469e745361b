// A body's stiffness in space: a matrix of six rows, kept as three blocks.

import package::hubs::sum_of_lanes;
import package::math::angular::{AngVector, InvInertia, symmetric};
import package::math::vector::Vector;
import package::narrow_phase::friction::{FrictionRows, Rolling, resists_spin};
import package::solver::mass_split::largest_eigenvalue;
import package::tuning::HUGE;

// The sum of c u uᵀ over a body's rows, where c is a row's weight and u the unit vector along M^-½ Jᵀ. The blocks lack the
// root of the inverse inertia, on each side that has a lever.
struct Stiffness {
    inv_unit_inertia: InvInertia,
    linear: mat3x3f,
    mixed: mat3x3f,
    angular: mat3x3f,
    // What the two blocks on the diagonal have alike in every direction.
    moves: f32,
    turns: f32,
}

fn outer_product(column: Vector, row: Vector) -> mat3x3f {
    return mat3x3f(column * row.x, column * row.y, column * row.z);
}

// The sum of the products of two matrices' entries.
fn entries_dot(a: mat3x3f, b: mat3x3f) -> f32 {
    return dot(a[0], b[0]) + dot(a[1], b[1]) + dot(a[2], b[2]);
}

// The matrix need only be similar to a symmetric one.
fn largest_of(whole: mat3x3f) -> f32 {
    let mean = (whole[0].x + whole[1].y + whole[2].z) * (1.0 / 3.0);
    let rest = whole - symmetric(Vector(mean), Vector());
    return largest_eigenvalue(mean, entries_dot(rest, transpose(rest)), dot(rest[0], cross(rest[1], rest[2])));
}

// A joint's rows, along it and across, count alike in every direction.
fn stiffness_of_joints(joint_count: f32, inv_unit_inertia: InvInertia) -> Stiffness {
    return Stiffness(inv_unit_inertia, mat3x3f(), mat3x3f(), mat3x3f(), joint_count, 0.0);
}

// With rows that count alike in every direction, and others that do in every turn.
fn with_even_rows(before: Stiffness, moves: f32, turns: f32) -> Stiffness {
    var sum = before;
    sum.moves += moves;
    sum.turns += turns;
    return sum;
}

fn with_row(before: Stiffness, direction: Vector, lever: AngVector, row_weight: f32) -> Stiffness {
    var sum = before;
    let weight = row_weight / (dot(sum.inv_unit_inertia * lever, lever) + 1.0);
    sum.linear += outer_product(direction * weight, direction);
    sum.mixed += outer_product(lever * weight, direction);
    sum.angular += outer_product(lever * weight, lever);
    return sum;
}

// What a row that only turns adds to the last block.
fn spin_row(inertia: InvInertia, axis: AngVector, weight: f32) -> mat3x3f {
    return outer_product(axis * (weight / max(dot(inertia * axis, axis), 1.0 / HUGE)), axis);
}

fn with_friction(before: Stiffness, rows: FrictionRows, weight: f32) -> Stiffness {
    var sum = before;
    @unroll for (var k = 0u; k < TANGENTS; k++) {
        sum = with_row(sum, rows.tangents[k], rows.own_levers[k], select(0.0, weight, rows.coefficient > 0.0));
    }
    if resists_spin(rows) {
        let weights = select(Rolling(), Rolling(weight), rows.arms > Rolling());
        let inertia = sum.inv_unit_inertia;
        sum.angular += spin_row(inertia, rows.tangents[0], weights.x) + spin_row(inertia, rows.tangents[1], weights.x);
        sum.angular += spin_row(inertia, rows.normal, weights.y);
    }
    return sum;
}

// The sum over a hub's lanes, which all have to call it. The blocks on the diagonal are symmetric.
fn stiffness_of_lanes(lane: u32, own: Stiffness) -> Stiffness {
    let linear = sum_of_lanes(lane, vec4f(own.linear[0].x, own.linear[1].y, own.linear[2].z, own.moves));
    let angular = sum_of_lanes(lane, vec4f(own.angular[0].x, own.angular[1].y, own.angular[2].z, own.turns));
    let off = sum_of_lanes(lane, vec4f(own.linear[1].z, own.linear[2].x, own.linear[0].y, 0.0)).xyz;
    let x = sum_of_lanes(lane, vec4f(own.mixed[0], own.angular[1].z));
    let y = sum_of_lanes(lane, vec4f(own.mixed[1], own.angular[2].x));
    let z = sum_of_lanes(lane, vec4f(own.mixed[2], own.angular[0].y));
    let mixed = mat3x3f(x.xyz, y.xyz, z.xyz);
    return Stiffness(own.inv_unit_inertia, symmetric(linear.xyz, off), mixed, symmetric(angular.xyz, Vector(x.w, y.w, z.w)), linear.w, angular.w);
}

// A bound on the largest eigenvalue, and 1 at least: that of the 2 × 2 matrix of the blocks' norms.
fn ways_to_split(sum: Stiffness) -> f32 {
    let norms = vec2f(largest_of(sum.linear), largest_of(sum.inv_unit_inertia * sum.angular));
    let mixed = min(entries_dot(sum.inv_unit_inertia * sum.mixed, sum.mixed), norms.x * norms.y);
    let whole = norms + vec2f(sum.moves, sum.turns);
    let difference = 0.5 * (whole.x - whole.y);
    return max(0.5 * (whole.x + whole.y) + sqrt(difference * difference + max(mixed, 0.0)), 1.0);
}
