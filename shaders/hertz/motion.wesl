// Moves a body through a substep. One of a stiff material's substeps changes a velocity by about its last bit, so what
// rounding leaves out of a sum is carried to the next.

import package::buffers::properties;
import package::hertz::shaped::Burden;
import package::hertz::springs::beside;
import package::job::params;
import package::layout::{LIMITED, State};
import package::math::angular::{further, spin_size, turn_vector};
import package::math::bits::has;
import package::math::dimension::{Twist, bounded_twist, magnitude, plus, response};
import package::math::motion::under_top_speed;
import package::math::vector::{Vector, vector_in, vector_words};
import package::movers::{is_solved, state_words, twist_of, undo_place};
import package::narrow_phase::collider::{Collider, accelerations, inv_masses, is_circle};
import package::narrow_phase::materials::material_of;
import package::solver::commit::{opaque, remainder_of};
import package::tuning::TINY;
@if(dim3) import package::layout::HAS_HULLS;
@if(dim3) import package::math::angular::swung;
@if(dim3) import package::narrow_phase::gyroscopic::precessed;
@if(dim3) import package::narrow_phase::inertia::tumbles;

// What a body alone keeps between substeps. It lies after the states, where islands would keep their `Undo`s.
struct Carry {
    offset: Vector,
    velocity: Vector,
    // The furthest that any of it has been from where it was searched for.
    strayed: f32,
}

fn carry_at(index: u32) -> Carry {
    let first = bitcast<vec4f>(state_words[undo_place(0u, index)]);
    return Carry(vector_in(first), vector_in(bitcast<vec4f>(state_words[undo_place(1u, index)])), first.w);
}

fn set_carry(index: u32, carry: Carry) {
    state_words[undo_place(0u, index)] = bitcast<vec4u>(beside(carry.offset, carry.strayed));
    state_words[undo_place(1u, index)] = bitcast<vec4u>(vector_words(carry.velocity));
}

// A body's state after a substep under these contact forces.
fn advanced(own: Collider, burden: Burden, carry: ptr<function, Carry>) -> State {
    let h = params.h;
    let slot = own.proxy.slot;
    let masses = inv_masses(own.proxy, own.state.turn);
    var twist = twist_of(own.state);
    var acceleration = plus(accelerations(own.proxy, masses), response(masses, burden.load));
    let is_limited = has(own.proxy.flags, LIMITED) && is_solved(own.proxy.flags);
    if is_limited {
        let material = material_of(slot);
        if any(material.hold != Vector()) {
            // The substep suits the grains. So that it suits the wall, that moves as if it had no less mass than they.
            let along = material.hold / magnitude(material.hold);
            twist.linear = along * dot(twist.linear, along);
            acceleration.linear = along * (dot(acceleration.linear, along) / max(burden.mass * own.proxy.inv_mass, 1.0));
        }
        acceleration.linear -= twist.linear * (material.damping / (1.0 + h * material.damping));
        acceleration.angular -= twist.angular * (material.angular_damping / (1.0 + h * material.angular_damping));
    }
    // Kahan's sums.
    let gained = opaque(acceleration.linear * h + (*carry).velocity);
    (*carry).velocity = remainder_of(twist.linear, gained);
    twist = bounded_twist(Twist(twist.linear + gained, twist.angular + acceleration.angular * h));
    if is_limited {
        twist.linear = under_top_speed(properties[slot].max_speed, twist.linear);
    }
    let moved = opaque(twist.linear * h + (*carry).offset);
    (*carry).offset = remainder_of(own.state.offset, moved);
    let offset = own.state.offset + moved;

    var angle = twist.angular * h;
    @if(dim3) if has(COMPILED_FEATURES, HAS_HULLS) && tumbles(own.proxy) {
        let later = precessed(slot, own.rotation, twist.angular, h);
        angle = h * later.middle;
        twist.angular = swung(later.end, angle);
    }
    let turn = further(own.state.turn, angle);
    let swept = select(min(spin_size(turn_vector(turn)), 2.0) * length(properties[slot].half), 0.0, is_circle(own));
    let travel = own.proxy.travel;
    let along = saturate(dot(offset, travel) / max(dot(travel, travel), TINY * TINY));
    (*carry).strayed = max((*carry).strayed, length(offset - travel * along) + swept);
    return State(offset, twist.linear, turn, twist.angular, own.state.status, 0.0);
}
