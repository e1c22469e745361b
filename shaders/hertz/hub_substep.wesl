// One substep of each hub that touches many partners. One workgroup per hub.
//
// The length of a list depends on the skin, and no result may. So the lanes take a partner each, round after round, and
// their forces are added in the list's order, where one that is not there and one that is 0 come to the same.

import package::frame::WORKGROUP;
import package::hertz::shaped::{Burden, bear_shaped};
import package::hertz::springs::{SpringHead, beside, head_at, is_crowded, spin_in};
import package::hertz::substep::{bear_circles, end_substep, start_substep};
import package::hubs::{least_of_lanes, plus_lanes, stint_of, uniformly};
import package::job::Thread;
import package::layout::{CONTACT_REFUSED, PARTNER_FIXED};
import package::math::angular::spin_words;
import package::math::bits::has;
import package::math::dimension::{Twist, plus};
import package::math::vector::vector_in;
import package::narrow_phase::collider::{Collider, mover};
import package::narrow_phase::half_contact::partner_at;
import package::status::{check_loops, halted};
import package::tuning::HUGE;

// Such contacts read each other, so one lane takes them all, in a last round.
fn is_with_surface(head: SpringHead) -> bool {
    return head.radius == 0.0 && has(head.partner, PARTNER_FIXED) && !has(head.flags, CONTACT_REFUSED);
}

// The number of contacts with one partner that start at `k`, or 0 if that is not the first of them.
fn run_at(k: u32, first: u32, end: u32) -> u32 {
    var next = k;
    if k == first || (k < end && partner_at(k - 1u) != partner_at(k)) {
        while next < end && partner_at(next) == partner_at(k) {
            next += 1u;
        }
    }
    return next - k;
}

var<private> list_start: u32;
// From there, the least place of the contacts with surfaces that the lane has passed over, and the least negated one.
var<private> surfaces_span: vec2f;

fn bear_some(own: Collider, is_last_round: bool) -> Burden {
    var burden = Burden();
    for (var k = own.proxy.first; k < own.proxy.first + own.proxy.count; k++) {
        let head = head_at(k);
        if is_with_surface(head) != is_last_round {
            surfaces_span = min(surfaces_span, f32(k - list_start) * vec2f(1.0, -1.0));
        } else if head.radius > 0.0 {
            burden.load = plus(burden.load, bear_circles(own, k, head));
        } else if !has(head.flags, CONTACT_REFUSED) {
            let more = bear_shaped(own, k, head);
            burden = Burden(plus(burden.load, more.load), burden.mass + more.mass);
        }
    }
    return burden;
}

fn burden_plus_lanes(lane: u32, so_far: Burden, own: Burden) -> Burden {
    let first = plus_lanes(lane, beside(so_far.load.linear, so_far.mass), beside(own.load.linear, own.mass));
    let second = plus_lanes(lane, spin_words(so_far.load.angular), spin_words(own.load.angular));
    return Burden(Twist(vector_in(first), spin_in(second)), first.w);
}

@compute @workgroup_size(WORKGROUP)
fn hertz_hubs(thread: Thread) {
    let stint = stint_of(thread, !halted());
    start_substep();
    let whole = mover(stint.index);
    let count = uniformly(stint.lane, select(0u, whole.proxy.count, stint.is_shared && is_crowded(whole.proxy)));
    if count == 0u {
        return;
    }
    list_start = whole.proxy.first;
    surfaces_span = vec2f(HUGE);
    var burden = Burden();
    var own = whole;
    for (var done = 0u; done < count + WORKGROUP; done += WORKGROUP) {
        if done < count {
            own.proxy.first = list_start + done + stint.lane;
            own.proxy.count = run_at(own.proxy.first, list_start, list_start + count);
        } else {
            storageBarrier();
            let span = min(least_of_lanes(stint.lane, vec4f(surfaces_span, 0.0, 0.0)).xy, vec2f(f32(count), 1.0));
            own.proxy.first = list_start + u32(span.x);
            own.proxy.count = select(0u, u32(max(1.0 - span.y - span.x, 0.0)), stint.leads);
        }
        burden = burden_plus_lanes(stint.lane, burden, bear_some(own, done >= count));
    }
    if stint.leads {
        end_substep(stint.index, whole, burden);
    }
    check_loops();
}
