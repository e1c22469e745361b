// Readies each list for the solve: carries over last step's impulses, and splits the body's mass among its rows. It
// also reserves room for the step's reports, so that no later pass can run out.
// Reads: history, the first half of the states. Writes: half contacts, the second half. One stint per mover.

import package::broad_phase::filter::{is_watched, owns};
import package::buffers::cached_contacts;
import package::frame::{CONTACT_OVERLAPS, CONTACT_OWNED, WORKGROUP};
import package::hubs::{Stint, counts_of_lanes, is_on_hub, portion_of, stint_of};
import package::job::{Thread, params, uses};
import package::layout::{
    CONTACT_POLE_SHIFT, CONTACT_TOUCHED, CONTACT_WAIT, CONTACT_WEIGHT, CachedContact, HAS_LINKS, LOADED, NONE,
    PARTNER_PASSIVE, Proxy, SENSOR,
};
import package::math::bits::has;
import package::math::tangents::{pole_of, tangents_of, transported};
import package::movers::{is_solved, set_state, stored_state, twist_of};
import package::narrow_phase::collider::{inv_masses, mover};
import package::narrow_phase::friction::friction_of;
import package::narrow_phase::half_contact::{
    HalfContact, Rows, flags_at, is_adjusted, is_loaded, is_passive, pair_at, partner_at, parts_at, pole_in,
    scaled_rows, weight_in,
};
import package::narrow_phase::history::{cached_normal, recalled};
import package::narrow_phase::manifold::{Manifold, at_points, least_gap, parting};
import package::narrow_phase::pair::{ContactPair, manifold_of, pair_inv_mass};
import package::narrow_phase::planes::set_contact;
import package::narrow_phase::points::{PerPoint, least_of_points};
import package::solver::mass_split::with_contact;
import package::solver::stiffness::{stiffness_of_joints, stiffness_of_lanes, ways_to_split};
import package::solver::stored_contacts::cached_at;
import package::status::{are_lists_built, check_loops, halted_earlier, reserve_reports};
import package::tuning::{FAR_WEIGHT, MARGIN, SAME_NORMAL, TOUCH_SLOP};

// A pair counts by how near it comes in this step: smoothly, since a jump in stiffness would stir a pile.
fn weight_of(pair: ContactPair, manifold: Manifold) -> u32 {
    let closing = min(parting(manifold, twist_of(pair.own.state), twist_of(pair.other.state)), PerPoint());
    let nearest = least_of_points(manifold.gaps + closing * params.dt);
    let weight = select(0.0, -nearest / (pair.size * MARGIN) + 2.0, manifold.solid);
    return u32(clamp(weight, FAR_WEIGHT, 1.0) * f32(CONTACT_WEIGHT));
}

fn carry_over(pair: ContactPair, manifold: Manifold, cached: CachedContact, contact: ptr<function, HalfContact>) {
    let side = select(-1.0, 1.0, owns(pair.own.proxy.slot, pair.other.proxy.slot, (*contact).partner));
    if manifold.solid && side * dot(cached_normal(cached.normal), manifold.normal) > SAME_NORMAL {
        let old = tangents_of(cached_normal(cached.normal), pole_in(cached.partner)) * side;
        let friction = transported(cached.tangent_load, old, tangents_of(manifold.normal, pole_in((*contact).flags)));
        let normal = at_points(manifold, PerPoint(cached.normal_load, cached.other_loads), PerPoint());
        let per_load = params.h / pair_inv_mass(pair);
        (*contact).impulse = scaled_rows(Rows(normal, friction, side * cached.rolling_load), per_load);
        (*contact).mean_impulse = cached.mean_load * per_load;
    }
}

// The number of its joints that have rows, from what `ready_joints` left.
fn joints_with_rows(stint: Stint, own: Proxy) -> f32 {
    if uses(HAS_LINKS) && is_solved(own.flags) && stint.leads {
        return round(stored_state(1u, stint.index).inv_share / own.inv_mass);
    }
    return 0.0;
}

@compute @workgroup_size(WORKGROUP)
fn prepare(thread: Thread) {
    let stint = stint_of(thread, !halted_earlier() && are_lists_built());
    let own = mover(stint.index);
    let share = portion_of(own.proxy, stint);
    var state = own.state;
    var stiffness = stiffness_of_joints(joints_with_rows(stint, own.proxy), inv_masses(own.proxy, state.turn).unit_inertia);
    var passed = 0u;
    var watched = 0u;
    for (var k = share.first; k < share.first + share.count; k++) {
        var contact = HalfContact();
        contact.partner = partner_at(k);
        let pair = pair_at(own, k, contact.partner);
        let manifold = manifold_of(pair);
        let body_flags = own.proxy.flags | pair.other.proxy.flags;
        contact.flags = pole_of(manifold.normal) << CONTACT_POLE_SHIFT;
        if is_adjusted(body_flags) && !has(contact.partner, PARTNER_PASSIVE) {
            contact.flags = flags_at(k);
        }
        contact.flags |= select(0u, CONTACT_OVERLAPS, least_gap(manifold) < -TOUCH_SLOP * pair.size);
        contact.flags |= select(0u, CONTACT_OWNED, owns(own.proxy.slot, pair.other.proxy.slot, contact.partner));
        let is_active = !is_passive(contact.partner, contact.flags);
        let found = recalled(pair, contact.partner, parts_at(k, contact.partner), least_gap(manifold), &passed);
        if found.place != NONE {
            contact.flags |= CONTACT_TOUCHED | (cached_contacts[found.place].partner & CONTACT_WAIT);
            if is_active {
                carry_over(pair, manifold, cached_at(found.first, found.place), &contact);
            }
        }
        if is_active {
            contact.flags |= weight_of(pair, manifold);
            stiffness = with_contact(stiffness, manifold, friction_of(pair, manifold, pole_in(contact.flags)), weight_in(contact.flags));
            state.status |= select(0u, LOADED, is_loaded(contact));
        }
        set_contact(k, contact);
        watched += u32((is_watched(body_flags) | has(body_flags, SENSOR)) & has(contact.flags, CONTACT_OWNED));
    }
    if is_on_hub(stint) {
        stiffness = stiffness_of_lanes(stint.lane, stiffness);
        state.status |= select(0u, LOADED, counts_of_lanes(stint.lane, u32(has(state.status, LOADED))).y != 0u);
    }
    if stint.leads {
        state.inv_share = own.proxy.inv_mass * ways_to_split(stiffness);
        set_state(1u, stint.index, state);
    }

    reserve_reports(watched);
    check_loops();
}
