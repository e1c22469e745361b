// How many ways a body's mass is split among its rows, so that no mode of a Jacobi pass has a gain above 1.

import package::narrow_phase::friction::FrictionRows;
import package::narrow_phase::manifold::Manifold;
import package::solver::stiffness::{Stiffness, with_friction, with_row};
import package::tuning::FRICTION_WEIGHT;

fn with_contact(before: Stiffness, manifold: Manifold, friction: FrictionRows, weight: f32) -> Stiffness {
    var sum = with_row(before, manifold.normal, manifold.own_levers[0], weight);
    if manifold.has_several {
        @unroll for (var k = 1u; k < POINTS; k++) {
            sum = with_row(sum, manifold.normal, manifold.own_levers[k], weight);
        }
    }
    return with_friction(sum, friction, weight * FRICTION_WEIGHT);
}

// That of a 3 × 3 matrix, from the mean of its diagonal, and the trace of the square and the determinant of what is left
// without that. This is Smith's formula (1961), with a parabola that lies just above its cosine.
fn largest_eigenvalue(mean: f32, squares: f32, volume: f32) -> f32 {
    let spread = max(sqrt(max(squares * (1.0 / 6.0), 0.0)), 1e-6);
    let skew = sqrt(saturate(volume / (spread * spread * spread * 4.0) + 0.5));
    return mean + spread * (skew * (skew * -0.155 + 1.155) + 1.0);
}
