// A body's stiffness in the plane: a matrix of three rows.

import package::hubs::sum_of_lanes;
import package::math::angular::{AngVector, InvInertia};
import package::math::vector::Vector;
import package::narrow_phase::friction::{FrictionRows, resists_spin};
import package::solver::mass_split::largest_eigenvalue;

// The sum of c u uᵀ over a body's rows, where c is a row's weight and u the unit vector along M^-½ Jᵀ.
struct Stiffness {
    inv_unit_inertia: InvInertia,
    // The entries xx and yy; xy; xa and ya, over the root of `inv_unit_inertia`; and aa.
    linear: Vector,
    shear: f32,
    mixed: Vector,
    angular: f32,
}

// A joint's rows, along it and across, count alike in every direction.
fn stiffness_of_joints(joint_count: f32, inv_unit_inertia: InvInertia) -> Stiffness {
    return Stiffness(inv_unit_inertia, Vector(joint_count), 0.0, Vector(0.0), 0.0);
}

// With rows that count alike in every direction, and others that do in every turn.
fn with_even_rows(before: Stiffness, moves: f32, turns: f32) -> Stiffness {
    var sum = before;
    sum.linear += moves;
    sum.angular += turns;
    return sum;
}

fn with_row(before: Stiffness, direction: Vector, lever: AngVector, row_weight: f32) -> Stiffness {
    var sum = before;
    let spin = lever * sum.inv_unit_inertia * lever;
    let weight = row_weight / (spin + 1.0);
    sum.linear += direction * direction * weight;
    sum.shear += direction.x * direction.y * weight;
    sum.mixed += direction * (lever * weight);
    sum.angular += spin * weight;
    return sum;
}

fn with_friction(before: Stiffness, rows: FrictionRows, weight: f32) -> Stiffness {
    var sum = with_row(before, rows.tangents, rows.own_levers, select(0.0, weight, rows.coefficient > 0.0));
    sum.angular += select(0.0, weight, resists_spin(rows) & (sum.inv_unit_inertia > 0.0));
    return sum;
}

// The sum over a hub's lanes, which all have to call it.
fn stiffness_of_lanes(lane: u32, own: Stiffness) -> Stiffness {
    let first = sum_of_lanes(lane, vec4f(own.linear, own.mixed));
    let second = sum_of_lanes(lane, vec4f(own.shear, own.angular, 0.0, 0.0));
    return Stiffness(own.inv_unit_inertia, first.xy, second.x, first.zw, second.y);
}

// The largest eigenvalue, and 1 at least.
fn ways_to_split(sum: Stiffness) -> f32 {
    let mean = (sum.linear.x + sum.linear.y + sum.angular) * (1.0 / 3.0);
    let x = sum.linear.x - mean;
    let y = sum.linear.y - mean;
    let a = sum.angular - mean;
    let xy = sum.shear;
    let mixed = sum.mixed * sqrt(sum.inv_unit_inertia);
    let squares = x * x + y * y + a * a + (xy * xy + dot(mixed, mixed)) * 2.0;
    let volume = x * (y * a - mixed.y * mixed.y) - xy * (xy * a - mixed.y * mixed.x) + mixed.x * (xy * mixed.y - y * mixed.x);
    return max(largest_eigenvalue(mean, squares, volume), 1.0);
}
