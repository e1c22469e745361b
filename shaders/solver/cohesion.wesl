// Cohesion under the rigid law: a steady pull, through the step, between bodies that begin it within reach. The contacts
// bear it as they do a weight. Rewrites: proxies' accelerations, which no other thread uses, and half contacts' sums.
// One thread per mover.

import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index};
import package::layout::pack_proxy;
import package::math::dimension::{Twist, bounded_twist, plus, times};
import package::movers::{is_solved, packed_proxies, proxy_at};
import package::narrow_phase::collider::partner_at_start;
import package::narrow_phase::half_contact::{is_passive, parts_at, with_surface};
import package::narrow_phase::manifold::{least_gap, middle_of};
import package::narrow_phase::materials::mixture;
import package::narrow_phase::pair::{manifold_of, pair_of};
import package::narrow_phase::planes::{contact_at, set_contact};
import package::status::{check_loops, halted};
import package::tuning::CONTACT_TOLERANCE;

@compute @workgroup_size(WORKGROUP)
fn attract(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() || !is_solved(proxy_at(index).flags) {
        return;
    }
    let own = partner_at_start(index);
    var pulls = Twist();
    for (var k = own.proxy.first; k < own.proxy.first + own.proxy.count; k++) {
        var contact = contact_at(k);
        let bare = pair_of(own, partner_at_start(contact.partner), contact.partner, parts_at(k, contact.partner));
        let pair = with_surface(bare, k, contact.partner);
        let manifold = manifold_of(pair);
        if manifold.solid && least_gap(manifold) < CONTACT_TOLERANCE * pair.size && !is_passive(contact.partner, contact.flags) {
            let cohesion = mixture(own.proxy.slot, pair.other.proxy.slot).cohesion;
            let lever = middle_of(manifold, pair.size).normal_levers.own;
            pulls = plus(pulls, times(Twist(manifold.normal, lever), -cohesion));
            // The sums start with the pull, so that they are the whole force.
            contact.total_normal -= cohesion * params.dt;
            contact.total_moment -= lever * select(0.0, cohesion * params.dt, manifold.has_several);
            set_contact(k, contact);
        }
    }
    var proxy = own.proxy;
    let gained = times(Twist(pulls.linear, pulls.angular * proxy.inv_unit_inertia), proxy.inv_mass);
    let whole = bounded_twist(plus(Twist(proxy.acceleration, proxy.angular_acceleration), gained));
    proxy.acceleration = whole.linear;
    proxy.angular_acceleration = whole.angular;
    packed_proxies[index] = pack_proxy(proxy);
    check_loops();
}
