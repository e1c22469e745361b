// A substep of a half contact that is more than two circles: one with another shape, a surface, a sensor or a hit to tell of.

import package::broad_phase::filter::{is_watched, owns, report_of};
import package::hertz::law::{bear, next_overlap, normal_force, spot_of};
import package::hertz::sharing::shared_terms;
import package::hertz::springs::{SpringHead, memory_at, set_head, set_memory};
import package::job::{params, uses};
import package::layout::{CONTACT_HIT, CONTACT_SENSED, CONTACT_TOUCHED, HAS_LISTENERS, PARTNER_PASSIVE, REPORT_HIT};
import package::math::angular::swing;
import package::math::bits::has;
import package::math::dimension::Twist;
import package::math::tangents::tangents_of;
import package::movers::twist_of;
import package::narrow_phase::collider::Collider;
import package::narrow_phase::half_contact::{pair_at, pole_in};
import package::narrow_phase::manifold::{arm_of, at_points, least_gap, middle_of, parting};
import package::narrow_phase::pair::manifold_of;
import package::narrow_phase::points::{PerPoint, sum_of_points, weighted_lever};
import package::status::send;
import package::tuning::{TINY, TOUCH_SLOP};
@if(dim3) import package::narrow_phase::friction::patch_spread;

// The force and the torque on a body, and the mass of the bodies that press on it.
struct Burden {
    load: Twist,
    mass: f32,
}

fn bear_shaped(own: Collider, k: u32, head: SpringHead) -> Burden {
    let pair = pair_at(own, k, head.partner);
    let manifold = manifold_of(pair);
    let normal = manifold.normal;
    let gap = least_gap(manifold);
    let is_near = gap < head.reach && (manifold.solid || has(head.partner, PARTNER_PASSIVE));
    if !is_near && !has(head.flags, CONTACT_TOUCHED) {
        return Burden();
    }
    var memory = memory_at(k);
    let middle = middle_of(manifold, pair.size);
    let far_arm = swing(middle.normal_levers.other, normal) - normal * middle.heights.y;
    var spot = spot_of(normal, gap, is_near, arm_of(middle, normal), far_arm, twist_of(own.state), twist_of(pair.other.state));
    spot.velocity += tangents_of(normal, pole_in(head.flags)) * pair.surface.speed;
    let overlap = next_overlap(memory.overlap, head.slack, spot);

    var flags = (head.flags & ~CONTACT_TOUCHED) | select(0u, CONTACT_TOUCHED, is_near);
    let speed = -dot(spot.velocity, normal);
    let other = pair.other.proxy;
    let is_told = uses(HAS_LISTENERS) && owns(own.proxy.slot, other.slot, head.partner) && is_watched(own.proxy.flags | other.flags);
    let lands = overlap > 0.0 && memory.overlap <= 0.0 && !has(head.partner, PARTNER_PASSIVE);
    if lands && speed > params.hit_speed && is_told && !has(flags, CONTACT_HIT) {
        flags |= CONTACT_HIT;
        var about = report_of(REPORT_HIT, own.proxy.slot, other.slot);
        about.normal = normal;
        about.point = own.proxy.origin + own.state.offset + spot.arm;
        about.strength = speed;
        send(about);
    }
    flags |= select(0u, CONTACT_SENSED, overlap > TOUCH_SLOP * pair.size);
    let next_head = SpringHead(head.partner, flags, 0.0, head.reach, normal, head.slack);
    set_head(k, next_head);

    // Two flat sides press at each of their points, and their friction resists twisting too.
    let points = sum_of_points(at_points(manifold, PerPoint(PerPoint(overlap) > manifold.gaps - gap), PerPoint()));
    var terms = shared_terms(own.proxy, k, next_head, overlap, points);
    let speeds = parting(manifold, twist_of(own.state), twist_of(pair.other.state));
    var forces = PerPoint();
    @unroll for (var point = 0u; point < POINTS; point++) {
        forces[point] = normal_force(terms, overlap - (manifold.gaps[point] - gap), speeds[point]);
    }
    forces = at_points(manifold, forces, PerPoint());
    let tilting = weighted_lever(manifold.own_levers, forces) - middle.normal_levers.own * select(0.0, terms.cohesion, is_near);
    @if(dim3) terms.arms.y += terms.friction * patch_spread(manifold, pair.size);
    let load = bear(&memory, terms, spot, overlap, sum_of_points(forces));
    memory.moment += tilting * select(0.0, params.h, manifold.has_several);
    set_memory(k, memory, terms.friction);
    let mass = select(0.0, 1.0 / max(other.inv_mass, TINY), overlap > 0.0 && other.inv_mass > 0.0);
    return Burden(Twist(load.linear, load.angular + tilting), mass);
}
