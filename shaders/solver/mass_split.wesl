// How many ways a body's mass is split among its rows, so that no mode of a Jacobi pass has a gain above 1.

import package::math::dimension::{AngVector, InvInertia, Vector};
import package::math::vector::perp;
import package::narrow_phase::manifold::{Manifold, middle_of};
import package::tuning::FRICTION_WEIGHT;

// The sum of c u uᵀ over a body's rows, where c is a row's weight and u the unit vector along M^-½ Jᵀ.
struct Stiffness {
    inv_unit_inertia: InvInertia,
    // The entries xx and yy; xy; xa and ya, over the root of `inv_unit_inertia`; and aa.
    linear: Vector,
    shear: f32,
    mixed: Vector,
    angular: f32,
}

// A joint's two rows, along it and across, count alike in every direction.
fn stiffness_of_joints(joint_count: f32, inv_unit_inertia: InvInertia) -> Stiffness {
    return Stiffness(inv_unit_inertia, Vector(joint_count), 0.0, Vector(0.0), 0.0);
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

fn with_contact(before: Stiffness, manifold: Manifold, weight: f32, friction: f32, rolling_arm: f32) -> Stiffness {
    var sum = with_row(before, manifold.normal, manifold.first.normal_levers.own, weight);
    if manifold.has_second {
        sum = with_row(sum, manifold.normal, manifold.second.normal_levers.own, weight);
    }
    sum = with_row(sum, perp(manifold.normal), middle_of(manifold).friction_levers.own, select(0.0, weight * FRICTION_WEIGHT, friction > 0.0));
    sum.angular += select(0.0, weight * FRICTION_WEIGHT, (rolling_arm > 0.0) & (sum.inv_unit_inertia > 0.0));
    return sum;
}

// The largest eigenvalue, and 1 at least. This is Smith's formula (1961), with a parabola that lies just above its cosine.
fn ways_to_split(sum: Stiffness) -> f32 {
    let mean = (sum.linear.x + sum.linear.y + sum.angular) * (1.0 / 3.0);
    let x = sum.linear.x - mean;
    let y = sum.linear.y - mean;
    let a = sum.angular - mean;
    let xy = sum.shear;
    let mixed = sum.mixed * sqrt(sum.inv_unit_inertia);
    let spread = max(sqrt((x * x + y * y + a * a + (xy * xy + dot(mixed, mixed)) * 2.0) * (1.0 / 6.0)), 1e-6);
    let volume = x * (y * a - mixed.y * mixed.y) - xy * (xy * a - mixed.y * mixed.x) + mixed.x * (xy * mixed.y - y * mixed.x);
    let skew = sqrt(saturate(volume / (spread * spread * spread * 4.0) + 0.5));
    return max(mean + spread * (skew * (skew * -0.155 + 1.155) + 1.0), 1.0);
}
