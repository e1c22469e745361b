// A warm start repeats the impulse that stopped a body, which would throw it back. So each island searches along
// d = λ − mean λ for its least kinetic energy, and cuts that share of d: Σ d (Jv + b) / Σ (Jᵀd)ᵀ M⁻¹ Jᵀd.
//
// The sums are integers, which add up alike in any order.

import package::job::params;
import package::math::dimension::{InvMass, Twist, bounded_twist, plus, power, response};
import package::math::long::{Long, WORD, float_of, long_of};
import package::tuning::{HUGE, MEMORY, SUM_SCALE};

// What a body gathers of d.
struct Excess {
    // Jᵀd.
    impulse: Twist,
    // The part of Σ d (Jv + b) that no solved body's velocity is in.
    slope: f32,
    // Twice the energy that d stores in its rows.
    stored: f32,
}

struct Sums {
    slope: Long,
    curvature: Long,
    // What d stores, less the energy of the motion.
    surplus: Long,
}

fn joined_excess(a: Excess, b: Excess) -> Excess {
    return Excess(plus(a.impulse, b.impulse), a.slope + b.slope, a.stored + b.stored);
}

// The velocity that a whole cut would take from a body.
fn undo_of(masses: InvMass, excess: Excess) -> Twist {
    return bounded_twist(response(masses, excess.impulse));
}

// A warm started body's part of its island's sums. `bulk` is the island's greatest mass times size squared.
fn sums_of(masses: InvMass, twist: Twist, excess: Excess, bulk: f32, bodies: u32) -> Sums {
    let energies = vec3f(
        power(excess.impulse, twist) + excess.slope,
        power(excess.impulse, undo_of(masses, excess)),
        excess.stored - dot(twist.linear, twist.linear) / masses.linear,
    );
    let most = vec3f(0.25 * WORD * WORD / f32(bodies));
    let counts = clamp(energies * min(SUM_SCALE * params.h * params.h / bulk, HUGE), -most, most);
    return Sums(long_of(counts.x), long_of(counts.y), long_of(counts.z));
}

fn cut_of(slope: Long, curvature: Long) -> f32 {
    return select(0.0, saturate(float_of(slope) / max(float_of(curvature), 1.0)), float_of(curvature) > 0.0);
}

// A running mean, one substep later.
fn followed(mean: f32, impulse: f32) -> f32 {
    return mean + (impulse - mean) * (params.h / (MEMORY * params.dt));
}
