// Cohesion under the rigid law: a steady pull, through the step, between bodies that begin it within reach. The contacts
// bear it as they do a weight. Rewrites: proxies' accelerations, which no other thread uses, and half contacts' sums.
// One stint per mover.

import package::frame::WORKGROUP;
import package::hubs::{is_on_hub, portion_of, stint_of, twist_of_lanes};
import package::job::{Thread, params};
import package::layout::{NONE, PARTNER_FIXED, pack_proxy};
import package::math::bits::has;
import package::math::dimension::{Twist, bounded_twist, plus, times};
import package::math::vector::Vector;
import package::movers::{is_solved, packed_proxies};
import package::narrow_phase::collider::{Collider, mover};
import package::narrow_phase::half_contact::{flags_at, is_passive, pair_at, partner_at, parts_at};
import package::narrow_phase::manifold::{least_gap, middle_of};
import package::narrow_phase::materials::mixture;
import package::narrow_phase::pair::{manifold_of, own_part_in, turning_of};
import package::narrow_phase::planes::{contact_at, set_contact};
import package::status::{check_loops, halted};
import package::tuning::{CONTACT_TOLERANCE, SAME_SURFACE};

// What a contact would pull with, if it were alone.
struct Pull {
    normal: Vector,
    // On the body, for a unit of cohesion.
    unit: Twist,
    cohesion: f32,
    // The body's part if the partner is fixed, and else `NONE`.
    part: u32,
    has_several: bool,
    is_in_reach: bool,
}

fn pull_of(own: Collider, k: u32) -> Pull {
    let partner = partner_at(k);
    let pair = pair_at(own, k, partner);
    let manifold = manifold_of(pair);
    // The substeps' mean normal. Along that of the step's start, it would speed up a pair that turns.
    let midway = normalize(manifold.normal + 0.5 * (params.dt - params.h) * turning_of(pair, manifold.normal));
    return Pull(
        manifold.normal, Twist(midway, middle_of(manifold, pair.size).normal_levers.own),
        mixture(own.proxy.slot, pair.other.proxy.slot).cohesion,
        select(NONE, own_part_in(pair, parts_at(k, partner)), has(partner, PARTNER_FIXED)), manifold.has_several,
        manifold.solid && least_gap(manifold) < CONTACT_TOLERANCE * pair.size && !is_passive(partner, flags_at(k)),
    );
}

@compute @workgroup_size(WORKGROUP)
fn attract(thread: Thread) {
    let stint = stint_of(thread, !halted());
    let own = mover(stint.index);
    let share = portion_of(own.proxy, stint);
    var pulls = Twist();
    for (var k = share.first; k < share.first + share.count && is_solved(own.proxy.flags); k++) {
        let pull = pull_of(own, k);
        if !pull.is_in_reach {
            continue;
        }
        // The triangles, segments or tiles of one surface pull as one.
        var copies = 1.0;
        for (var j = own.proxy.first; j < own.proxy.first + own.proxy.count && pull.part != NONE; j++) {
            if j != k && has(partner_at(j), PARTNER_FIXED) {
                let other = pull_of(own, j);
                copies += f32(other.is_in_reach && other.part == pull.part && dot(other.normal, pull.normal) > SAME_SURFACE);
            }
        }
        let cohesion = pull.cohesion / copies;
        pulls = plus(pulls, times(pull.unit, -cohesion));
        // The sums start with the pull, so that they are the whole force.
        var contact = contact_at(k);
        contact.total_normal -= cohesion * params.dt;
        contact.total_moment -= pull.unit.angular * select(0.0, cohesion * params.dt, pull.has_several);
        set_contact(k, contact);
    }
    if is_on_hub(stint) {
        pulls = twist_of_lanes(stint.lane, pulls);
    }
    if stint.leads && is_solved(own.proxy.flags) {
        var proxy = own.proxy;
        let gained = times(Twist(pulls.linear, pulls.angular * proxy.inv_unit_inertia), proxy.inv_mass);
        let whole = bounded_twist(plus(Twist(proxy.acceleration, proxy.angular_acceleration), gained));
        proxy.acceleration = whole.linear;
        proxy.angular_acceleration = whole.angular;
        packed_proxies[stint.index] = pack_proxy(proxy);
    }
    check_loops();
}
