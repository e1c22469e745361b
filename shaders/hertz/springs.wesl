// Where each number of a half contact lies under Hertz's law. The first two planes tell whether a pair of circles is near,
// and most pairs of a wide skin need no more. Then come three from `frame.springs` on, and three more with moments.

import package::buffers::contact_words;
import package::frame::CONTACT_CROWDED;
import package::hertz::law::{Memory, SpringTerms};
import package::hubs::is_hub;
import package::job::frame;
import package::layout::Proxy;
import package::math::angular::{AngVector, spin_words};
import package::math::bits::has;
import package::math::vector::{Vector, vector_in, vector_words};
import package::narrow_phase::friction::rolling_in;
import package::narrow_phase::half_contact::{floats_at, has_moments, set_floats};

struct SpringHead {
    // `PARTNER_*` bits.
    partner: u32,
    // `CONTACT_*` bits. With `CONTACT_TOUCHED` the pair is in reach.
    flags: u32,
    // The partner's, or 0 for a pair that takes the whole narrow phase.
    radius: f32,
    reach: f32,
    // From the partner's origin to the body's. With no radius it is instead the normal, as that last was within reach.
    apart: Vector,
    slack: f32,
}

fn spring_place(plane: u32, k: u32) -> u32 {
    return frame.springs + 2u * frame.pair_capacity * plane + k;
}

// A vector with a number in its last word.
fn beside(vector: Vector, number: f32) -> vec4f {
    return vec4f(vector_words(vector).xyz, number);
}

fn spin_in(words: vec4f) -> AngVector {
    @if(dim2) return words.x;
    @if(dim3) return words.xyz;
}

fn head_at(k: u32) -> SpringHead {
    let words = contact_words[k];
    let second = floats_at(2u * frame.pair_capacity + k);
    return SpringHead(words.x, words.y, bitcast<f32>(words.z), bitcast<f32>(words.w), vector_in(second), second.w);
}

fn set_head(k: u32, head: SpringHead) {
    contact_words[k] = vec4u(head.partner, head.flags, bitcast<vec2u>(vec2f(head.radius, head.reach)));
    set_floats(2u * frame.pair_capacity + k, beside(head.apart, head.slack));
}

// Whether `hertz_hubs` takes a mover. That goes by the partners that it began the step in touch with, and not by the skin.
fn is_crowded(own: Proxy) -> bool {
    return is_hub(own) && has(contact_words[own.first].y, CONTACT_CROWDED);
}

fn spring_terms_at(k: u32, head: SpringHead) -> SpringTerms {
    let first = floats_at(spring_place(0u, k));
    var second = vec4f();
    if has_moments() {
        second = floats_at(spring_place(3u, k));
    }
    let friction = floats_at(spring_place(2u, k)).w;
    return SpringTerms(first.x, first.y, first.z, second.x, first.w, friction, rolling_in(second.zw), second.y, head.reach, head.slack);
}

// But for the friction, which lies with the memory.
fn set_spring_terms(k: u32, terms: SpringTerms) {
    set_floats(spring_place(0u, k), vec4f(terms.stiffness, terms.shear_stiffness, terms.damping, terms.cohesion));
    if has_moments() {
        set_floats(spring_place(3u, k), vec4f(terms.roll_damping, terms.radius, vec2f(terms.arms)));
    }
}

fn overlap_at(k: u32) -> f32 {
    return floats_at(spring_place(1u, k)).w;
}

fn memory_at(k: u32) -> Memory {
    let first = floats_at(spring_place(1u, k));
    var memory = Memory(first.w, vector_in(first), AngVector(), vector_in(floats_at(spring_place(2u, k))), AngVector());
    if has_moments() {
        memory.roll = spin_in(floats_at(spring_place(4u, k)));
        memory.moment = spin_in(floats_at(spring_place(5u, k)));
    }
    return memory;
}

fn set_memory(k: u32, memory: Memory, friction: f32) {
    set_floats(spring_place(1u, k), beside(memory.slip, memory.overlap));
    set_floats(spring_place(2u, k), beside(memory.impulse, friction));
    if has_moments() {
        set_floats(spring_place(4u, k), spin_words(memory.roll));
        set_floats(spring_place(5u, k), spin_words(memory.moment));
    }
}
