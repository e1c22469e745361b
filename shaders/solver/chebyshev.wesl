// Jacobi passes, accelerated by Chebyshev polynomials of the fourth kind.

import package::math::tangents::Tangential;
import package::narrow_phase::points::PerPoint;
import package::tuning::LEAK;

// One of a substep's passes.
struct Pass {
    momentum: f32,
    stride: f32,
    // All the passes move a slow mode as far as this many plain ones would.
    gain: f32,
    // Share of its impulse that a row sheds in a plain pass.
    leak: f32,
}

// Passes count from 1. A cycle may be longer than the `passes` that set the stiffness.
fn pass_of(number: u32, passes: u32) -> Pass {
    let k = f32(number);
    let gain = f32(passes * (passes + 1u)) / 1.5;
    return Pass(max((2.0 * k - 3.0) / (2.0 * k + 1.0), 0.0), (8.0 * k - 4.0) / (2.0 * k + 1.0), gain, LEAK / gain);
}

// A pass with no acceleration, which damps the fast modes.
fn plain(now: Pass) -> Pass {
    return Pass(0.0, 1.0, now.gain, now.leak);
}

// An impulse after the pass, before it is bounded. `last` is what the last pass added to it, and `error` what a plain
// pass would take from it.
fn advance(now: Pass, impulse: f32, last: f32, error: f32) -> f32 {
    return impulse + last * now.momentum - error * now.stride;
}

fn advance_points(now: Pass, impulse: PerPoint, last: PerPoint, error: PerPoint) -> PerPoint {
    return impulse + last * now.momentum - error * now.stride;
}

fn advance_tangential(now: Pass, impulse: Tangential, last: Tangential, error: Tangential) -> Tangential {
    return impulse + last * now.momentum - error * now.stride;
}
