// A body whose moments of inertia differ keeps its angular momentum, and so not its angular velocity.

import package::math::angular::{AngVector, Rotation, rotate, symmetric, unrotate};
import package::narrow_phase::inertia::own_anisotropy;
import package::tuning::{HUGE, ROUNDING, TINY};

// The angular velocity after half of a time and after all of it, along the world's axes as if the body turned no further.
struct Precessed {
    middle: AngVector,
    end: AngVector,
}

// The transpose of a matrix's inverse, times its determinant.
fn minors_of(entries: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(entries[1], entries[2]), cross(entries[2], entries[0]), cross(entries[0], entries[1]));
}

fn inverse_of_symmetric(entries: mat3x3f) -> mat3x3f {
    return minors_of(entries) * (1.0 / dot(entries[2], cross(entries[0], entries[1])));
}

// This is the midpoint rule on Euler's equations, which keeps both the energy and the momentum. It is solved in the body's
// frame, where they are not stiff however thin it is. The time is cut to that of a radian, so no spin is too fast.
fn precessed(slot: u32, rotation: Rotation, omega: AngVector, time: f32) -> Precessed {
    let loose = own_anisotropy(slot);
    let inertia = inverse_of_symmetric(loose);
    let start = unrotate(rotation, omega);
    let rate = max(length(omega), TINY);
    let half_time = 0.5 * clamp(time, -1.0 / rate, 1.0 / rate);
    var middle = start;
    // Newton's method. Its first round is exact where two moments are equal.
    for (var tries = 0u; tries < 3u; tries++) {
        // The rule turns the momentum back by twice an arctangent. Stretched by tan x / x, that is the body's turn.
        let square = min(dot(half_time * middle, half_time * middle), 0.25);
        let half = half_time * ((15.0 - square) / (15.0 - 6.0 * square));
        let swept = half * middle;
        let momentum = inertia * middle;
        let error = (start - middle) + loose * cross(momentum, swept);
        var slopes = symmetric(AngVector(1.0), AngVector());
        @unroll for (var k = 0u; k < 3u; k++) {
            slopes[k] -= loose * (cross(inertia[k], swept) + cross(half * momentum, slopes[k]));
        }
        let minors = minors_of(slopes);
        // The determinant is over a half, whatever rounding makes of it for a needle.
        let change = error * minors / max(dot(slopes[0], minors[0]), 0.5);
        middle += change;
        if dot(change, change) <= ROUNDING * rate * rate {
            break;
        }
    }
    let end = 2.0 * middle - start;
    // What is left of an error is scaled out of the energy.
    let energies = vec2f(dot(inertia * start, start), dot(inertia * end, end));
    let kept = select(start, end * sqrt(energies.x / max(energies.y, 1.0 / HUGE)), (energies.y > 1.0 / HUGE) & any(end != start));
    // As changes, so that a spin about a principal axis keeps its bits.
    return Precessed(omega + rotate(rotation, middle - start), omega + rotate(rotation, kept - start));
}

// How its angular velocity has changed since the middle of the last substep, which a joint takes the next to repeat. Near a
// radian a substep that guess would add energy, so it fades out.
fn expected_change(slot: u32, rotation: Rotation, omega: AngVector, h: f32) -> AngVector {
    return (omega - precessed(slot, rotation, omega, -h).middle) * saturate(2.0 - 2.0 * h * length(omega));
}
