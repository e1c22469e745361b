// The inertia of a body whose moments differ. It keeps its angular momentum, and so not its angular velocity.

import package::buffers::{motions, properties};
import package::job::{frame, params};
import package::layout::{CIRCLE, HAS_HULLS, Proxy, SHAPE_PARTS, SHAPE_PLACE};
import package::math::angular::{AngVector, Turn, after_turn, rotate, symmetric, turned_inertia, unrotate};
import package::math::bits::has;
import package::math::vector::Vector;
import package::narrow_phase::collider::Collider;
import package::narrow_phase::placed::shape_points;
import package::tuning::{HUGE, TINY};

fn tumbles(body: Proxy) -> bool {
    return !has(body.flags, CIRCLE) & (body.inv_unit_inertia > 0.0);
}

// A body's `Properties.anisotropy`, whole.
fn own_anisotropy(slot: u32) -> mat3x3f {
    var products = Vector();
    if has(properties[slot].shape, SHAPE_PARTS) {
        products = shape_points(frame.shapes + (properties[slot].shape & SHAPE_PLACE) + 2u).xyz;
    }
    return symmetric(properties[slot].anisotropy, products);
}

// The same along the world's axes.
fn anisotropy_of(body: Proxy, turn: Turn) -> mat3x3f {
    if has(COMPILED_FEATURES, HAS_HULLS) && tumbles(body) {
        return turned_inertia(own_anisotropy(body.slot), after_turn(motions[body.slot].rotation, turn));
    }
    return symmetric(Vector(1.0), Vector());
}

// The angular velocity in the middle of a substep and at its end, along the world's axes as if the body had not turned.
struct Precessed {
    middle: AngVector,
    end: AngVector,
}

// This is the midpoint rule on Euler's equations, in the body's frame, where they are not stiff however thin it is. What
// the iteration leaves of an error is scaled out of the energy, so no spin is too fast.
fn precessed(body: Collider, omega: AngVector) -> Precessed {
    let loose = own_anisotropy(body.proxy.slot);
    let minors = mat3x3f(cross(loose[1], loose[2]), cross(loose[2], loose[0]), cross(loose[0], loose[1]));
    let inertia = minors * (1.0 / dot(loose[2], minors[2]));
    let start = unrotate(body.rotation, omega);
    let half_time = 0.5 * min(params.h, 1.0 / max(length(omega), TINY));
    var middle = start;
    @unroll for (var k = 0u; k < 3u; k++) {
        middle = start + loose * cross(inertia * middle, half_time * middle);
    }
    let end = 2.0 * middle - start;
    let energies = vec2f(dot(inertia * start, start), dot(inertia * end, end));
    let kept = select(start, end * sqrt(energies.x / max(energies.y, 1.0 / HUGE)), (energies.y > 1.0 / HUGE) & any(end != start));
    // As changes, so that a spin about a principal axis keeps its bits.
    return Precessed(omega + rotate(body.rotation, middle - start), omega + rotate(body.rotation, kept - start));
}
