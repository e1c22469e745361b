// Works out each pair's terms, recalls its memory, and reserves room for the step's reports. Reads: history, materials.
// Writes: half contacts. One stint per mover.

import package::broad_phase::filter::{is_watched, owns};
import package::frame::{CONTACT_CROWDED, SHORT_LIST, WORKGROUP};
import package::hertz::law::{Memory, SpringTerms, effective_radius, is_in_reach, spring_terms};
import package::hertz::springs::{SpringHead, set_head, set_memory, set_spring_terms};
import package::hubs::{counts_of_lanes, is_on_hub, portion_of, stint_of};
import package::job::{Thread, params};
import package::layout::{
    CIRCLE, CONTACT_PART_SHIFT, CONTACT_REFUSED, CONTACT_TOUCHED, CachedContact, NONE, PARTNER_FIXED, PARTNER_HULLS,
    PARTNER_PASSIVE, PairMaterial, SENSOR,
};
import package::math::angular::AngVector;
import package::math::bits::has;
import package::math::periodic::nearest_image;
import package::math::tangents::tangents_of;
import package::math::vector::{Vector, greatest};
import package::narrow_phase::collider::{is_circle, partner_at_start};
import package::narrow_phase::friction::Rolling;
import package::narrow_phase::half_contact::{
    flags_at, is_adjusted, partner_at, parts_at, pole_in, set_flags, with_surface,
};
import package::narrow_phase::history::{cached_normal, recalled};
import package::narrow_phase::hull::Hull;
import package::narrow_phase::manifold::least_gap;
import package::narrow_phase::materials::{is_held, mixture};
import package::narrow_phase::pair::{ContactPair, has_hulls, manifold_of, own_part_in, pair_of};
import package::solver::stored_contacts::cached_at;
import package::status::{are_lists_built, check_loops, halted_earlier, reserve_reports};
import package::tuning::{APART, HUGE, ROUNDING};

// The radii of a pair's two parts, or 0 for one that counts as flat.
fn radii_of(pair: ContactPair) -> vec2f {
    if has_hulls(pair) {
        return vec2f(radius_if_round(pair.hulls.small), radius_if_round(pair.hulls.large));
    }
    return select(vec2f(), vec2f(pair.own.half.x, pair.other.half.x), vec2(is_circle(pair.own), is_circle(pair.other)));
}

fn radius_if_round(part: Hull) -> f32 {
    return select(0.0, part.radius, part.count == 1u);
}

// To a grain, a held wall is as heavy as any other wall. `held` says which of the two are such.
fn terms_of_pair(pair: ContactPair, partner: u32, mixed: PairMaterial, held: vec2<bool>) -> SpringTerms {
    let own = pair.own.proxy;
    let other = pair.other.proxy;
    let inv_masses_of_both = select(vec2f(own.inv_mass, other.inv_mass), vec2f(), held);
    let size = select(min(own.size, other.size), own.size, has(partner, PARTNER_FIXED));
    let spans = (own.half + abs(own.travel)) + (other.half + abs(other.travel));
    let slack = 2.0 * ROUNDING * greatest(abs(own.origin - other.origin) + spans);
    let terms = spring_terms(mixed, effective_radius(radii_of(pair)), size, inv_masses_of_both.x + inv_masses_of_both.y, slack);
    if has(partner, PARTNER_PASSIVE) {
        return SpringTerms(0.0, 0.0, 0.0, 0.0, 0.0, 0.0, Rolling(), 0.0, terms.reach, slack);
    }
    return terms;
}

fn memory_in(cached: CachedContact, side: f32) -> Memory {
    let slip = tangents_of(cached_normal(cached.normal), pole_in(cached.partner)) * cached.tangent_load;
    return Memory(cached.normal_load, slip * side, cached.rolling_load * side, Vector(), AngVector());
}

@compute @workgroup_size(WORKGROUP)
fn prepare_springs(thread: Thread) {
    let stint = stint_of(thread, !halted_earlier() && are_lists_built());
    let own = partner_at_start(stint.index);
    let share = portion_of(own.proxy, stint);
    var passed = 0u;
    var watched = 0u;
    var touched = 0u;
    for (var k = share.first; k < share.first + share.count; k++) {
        let partner = partner_at(k);
        let pair = with_surface(pair_of(own, partner_at_start(partner), partner, parts_at(k, partner)), k, partner);
        let other = pair.other.proxy;
        let body_flags = own.proxy.flags | other.flags;
        let is_owner = owns(own.proxy.slot, other.slot, partner);
        let held = vec2(is_held(own.proxy.slot, own.proxy.flags), is_held(other.slot, other.flags));
        var mixed = mixture(own.proxy.slot, other.slot);
        var head = SpringHead(partner, 0u, 0.0, 0.0, nearest_image(own.proxy.origin - other.origin), 0.0);
        if !has(partner, PARTNER_PASSIVE) {
            if is_adjusted(body_flags) {
                head.flags = flags_at(k);
                mixed.friction = pair.surface.friction;
                mixed.restitution = pair.surface.restitution;
            }
            head.flags |= select(0u, CONTACT_REFUSED, held.x && (held.y || has(partner, PARTNER_FIXED)));
        }
        // The two ways round differently, so the choice must not go by who listens.
        let is_special = is_adjusted(body_flags) || params.hit_speed < HUGE || any(held);
        let manifold = manifold_of(pair);
        let coincide = all(head.apart + (own.state.offset - pair.other.state.offset) == Vector());
        if has(own.proxy.flags & other.flags, CIRCLE) && !has(partner, PARTNER_PASSIVE | PARTNER_HULLS) && !is_special && !coincide {
            head.radius = other.size;
        } else {
            head.apart = manifold.normal;
            head.flags |= own_part_in(pair, parts_at(k, partner)) << CONTACT_PART_SHIFT;
        }
        var memory = Memory(APART, Vector(), AngVector(), Vector(), AngVector());
        let found = recalled(pair, partner, parts_at(k, partner), least_gap(manifold), &passed);
        if found.place != NONE {
            memory = memory_in(cached_at(found.first, found.place), select(-1.0, 1.0, is_owner));
        }
        let terms = terms_of_pair(pair, partner, mixed, held);
        head.flags |= select(0u, CONTACT_TOUCHED, is_in_reach(memory.overlap));
        head.reach = terms.reach;
        head.slack = terms.slack;
        set_head(k, head);
        set_spring_terms(k, terms);
        set_memory(k, memory, terms.friction);
        watched += u32((is_watched(body_flags) | has(body_flags, SENSOR)) & is_owner);
        touched += u32(has(head.flags, CONTACT_TOUCHED));
    }
    if is_on_hub(stint) {
        let is_among_many = counts_of_lanes(stint.lane, touched).y > SHORT_LIST;
        if is_among_many && stint.lane == 0u {
            set_flags(share.first, flags_at(share.first) | CONTACT_CROWDED);
        }
    }
    reserve_reports(watched);
    check_loops();
}
