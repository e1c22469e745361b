// One substep of every mover: it sums its forces, first from circles and then from the rest, each in its list's order, and
// moves. Rewrites: half contacts. Writes: the other half of the states. One thread per mover.

import package::frame::{SUBSTEP_BASE, WORKGROUP};
import package::hertz::law::{bear, next_overlap, normal_force, spot_of_circles};
import package::hertz::motion::{Carry, advanced, carry_at, set_carry};
import package::hertz::shaped::{Burden, bear_shaped};
import package::hertz::springs::{SpringHead, head_at, is_crowded, memory_at, set_memory, spring_terms_at};
import package::job::{Thread, dispatch_pass, dispatch_substep, params, thread_index};
import package::layout::{CONTACT_REFUSED, CONTACT_TOUCHED, PARTNER_INDEX, PARTNER_STATIC};
import package::math::bits::has;
import package::math::dimension::{Twist, plus, times};
import package::math::periodic::nearest_image;
import package::math::vector::{Vector, vector_in};
import package::movers::{Clock, clock, set_state, state_at, state_place, state_words, twist_of};
import package::narrow_phase::collider::{Collider, mover};
import package::narrow_phase::half_contact::set_flags;
import package::status::{check_loops, halted};

fn bear_circles(own: Collider, k: u32, head: SpringHead) -> Twist {
    // Only the offset is needed to tell that a pair is apart.
    let is_static = has(head.partner, PARTNER_STATIC);
    let index = select(head.partner & PARTNER_INDEX, 0u, is_static);
    let offset = select(vector_in(bitcast<vec4f>(state_words[state_place(clock.side, index)])), Vector(), is_static);
    let delta = nearest_image(head.apart + (own.state.offset - offset));
    let radii = vec2f(own.proxy.size, head.radius);
    if length(delta) - (radii.x + radii.y) >= head.reach && !has(head.flags, CONTACT_TOUCHED) {
        return Twist();
    }
    let other = times(twist_of(state_at(index)), select(1.0, 0.0, is_static));
    let spot = spot_of_circles(delta, radii, head.reach, twist_of(own.state), other);
    let terms = spring_terms_at(k, head);
    var memory = memory_at(k);
    let overlap = next_overlap(memory.overlap, head.slack, spot);
    let load = bear(&memory, terms, spot, overlap, normal_force(terms, overlap, dot(spot.velocity, spot.normal)));
    set_memory(k, memory, terms.friction);
    if spot.is_near != has(head.flags, CONTACT_TOUCHED) {
        set_flags(k, head.flags ^ CONTACT_TOUCHED);
    }
    return load;
}

fn start_substep() {
    let substep = dispatch_pass * SUBSTEP_BASE + dispatch_substep;
    clock = Clock(substep, substep % 2u, 0.0);
}

fn end_substep(index: u32, own: Collider, burden: Burden) {
    var carry = Carry();
    if clock.substep > 0u {
        carry = carry_at(index);
    }
    set_state(1u - clock.side, index, advanced(own, burden, &carry));
    set_carry(index, carry);
}

@compute @workgroup_size(WORKGROUP)
fn hertz_substep(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    start_substep();
    let own = mover(index);
    if is_crowded(own.proxy) {
        return;
    }
    let end = own.proxy.first + own.proxy.count;
    var burden = Burden();
    var first_shaped = end;
    for (var k = own.proxy.first; k < end; k++) {
        let head = head_at(k);
        if head.radius > 0.0 {
            burden.load = plus(burden.load, bear_circles(own, k, head));
        } else {
            first_shaped = min(first_shaped, k);
        }
    }
    for (var k = first_shaped; k < end; k++) {
        let head = head_at(k);
        if head.radius == 0.0 && !has(head.flags, CONTACT_REFUSED) {
            let more = bear_shaped(own, k, head);
            burden = Burden(plus(burden.load, more.load), burden.mass + more.mass);
        }
    }
    end_substep(index, own, burden);
    check_loops();
}
