// Keeps the step's contacts for the next, and reports those that someone watches.
// Reads: half contacts, states, and the motions that the step began with. Writes: history, reports. One stint per mover.

import package::broad_phase::filter::{is_watched, report_of, senses};
import package::buffers::extents;
import package::frame::{CONTACT_OVERLAPS, CONTACT_OWNED, WORKGROUP};
import package::hubs::{Stint, counts_of_lanes, is_on_hub, portion_of, stint_of, uniformly};
import package::job::{Thread, frame, params, thread_index, uses};
import package::layout::{
    ASLEEP, CONTACT_POLE, CONTACT_REFUSED, CONTACT_SENSED, CONTACT_TOUCHED, CONTACT_WAIT, CachedContact, Extent,
    HAS_LISTENERS, HAS_SENSORS, PARTNER_PASSIVE, Proxy, REPORT_CONTACT, REPORT_SENSOR, SENSED_NEAR, SENSED_OVERLAP,
    SENSOR,
};
import package::math::bits::has;
import package::math::tangents::fold_normal;
import package::movers::{proxy_at, stop_clock};
import package::narrow_phase::collider::{Collider, mover, partner_at_start, proxy_of};
import package::narrow_phase::half_contact::{HalfContact, flags_at, pair_at, partner_at, parts_at, scaled_rows};
import package::narrow_phase::manifold::least_gap;
import package::narrow_phase::pair::{ContactPair, bare_gap, manifold_of, normal_on_paths, pair_inv_mass, pair_of};
import package::narrow_phase::planes::contact_at;
import package::narrow_phase::points::other_points;
import package::solver::stored_contacts::{set_cached, take_room};
import package::status::{halt, halted, send, status};
import package::tuning::CONTACT_TOLERANCE;

fn has_touched(contact: HalfContact) -> bool {
    return (contact.total_normal != 0.0) | has(contact.flags, CONTACT_TOUCHED | CONTACT_OVERLAPS);
}

// Whether the owner's half of a pair that has touched goes into the cache.
fn is_contact(own: Proxy, partner: u32, flags: u32) -> bool {
    if uses(HAS_SENSORS) && has(partner, PARTNER_PASSIVE) && has(own.flags | proxy_of(partner).flags, SENSOR) {
        return false;
    }
    return !has(flags, CONTACT_REFUSED);
}

// As many as the body will cache.
fn owned_contacts(own: Proxy) -> u32 {
    var count = 0u;
    for (var k = own.first; k < own.first + own.count; k++) {
        count += u32(has(flags_at(k), CONTACT_OWNED) && has_touched(contact_at(k)) && is_contact(own, partner_at(k), flags_at(k)));
    }
    return count;
}

// Caching overwrites the last step's contacts, so an earlier pass has to find out whether the new ones fit.
fn count_contacts(own: Proxy) {
    if frame.contact_capacity < frame.pair_capacity {
        atomicAdd(&status.contact_count, owned_contacts(own));
    }
}

// Takes room for the thread's contacts. Returns the body's extent, as far as the lanes before this one fill it.
// All of a workgroup's lanes have to call it.
fn room_for(stint: Stint, count: u32) -> Extent {
    let is_shared = is_on_hub(stint);
    var counted = vec2u(0u, count);
    if is_shared {
        counted = counts_of_lanes(stint.lane, count);
    }
    var first = 0u;
    if stint.leads {
        first = take_room(counted.y);
    }
    if is_shared {
        first = uniformly(stint.lane, first);
    }
    return Extent(first, counted.x);
}

fn report_sensor(flags: u32, end: ContactPair) {
    let is_near = bare_gap(end) < CONTACT_TOLERANCE * end.size;
    let sensed = select(0u, SENSED_OVERLAP, has(flags, CONTACT_SENSED)) | select(0u, SENSED_NEAR, is_near);
    let own = end.own.proxy;
    let other = end.other.proxy;
    if sensed != 0u && senses(own.flags, other.flags) {
        send(report_of(REPORT_SENSOR | sensed, own.slot, other.slot));
    }
    if sensed != 0u && senses(other.flags, own.flags) {
        send(report_of(REPORT_SENSOR | sensed, other.slot, own.slot));
    }
}

// Returns whether the pair was a contact.
fn cache_contact(own_at_start: Collider, own_at_end: Collider, k: u32, so_far: Extent) -> bool {
    let contact = contact_at(k);
    let end = pair_at(own_at_end, k, contact.partner);
    let body_flags = end.own.proxy.flags | end.other.proxy.flags;
    if uses(HAS_SENSORS) && has(body_flags, SENSOR) {
        report_sensor(contact.flags, end);
    }
    if !has_touched(contact) || !is_contact(own_at_end.proxy, contact.partner, contact.flags) {
        return false;
    }
    var start = pair_of(own_at_start, partner_at_start(contact.partner), contact.partner, parts_at(k, contact.partner));
    start.surface = end.surface;
    let manifold = manifold_of(start);
    let gap = least_gap(manifold);
    var normal = manifold.normal;
    if gap >= CONTACT_TOLERANCE * start.size {
        // They met during the step: on their free paths if those meet, or else about where they ended it.
        normal = normal_on_paths(end, start.delta, end.delta);
    }
    let per_impulse = pair_inv_mass(start);
    let loads = scaled_rows(scaled_rows(contact.impulse, per_impulse), params.inv_h);
    var cached = CachedContact();
    cached.partner = end.other.proxy.slot | (contact.flags & (CONTACT_POLE | CONTACT_WAIT));
    cached.parts = parts_at(k, contact.partner);
    cached.normal = pack2x16snorm(fold_normal(normal));
    cached.depth = max(-gap, 0.0);
    cached.normal_load = loads.normal.x;
    cached.other_loads = other_points(loads.normal);
    cached.tangent_load = loads.friction;
    cached.rolling_load = loads.rolling;
    cached.mean_load = contact.mean_impulse * per_impulse * params.inv_h;
    cached.total_impulse = contact.total_normal;
    cached.friction_impulse = contact.total_friction;
    cached.moment = contact.total_moment;
    set_cached(so_far.first, so_far.first + so_far.count, cached);
    if uses(HAS_LISTENERS) && is_watched(body_flags) {
        var about = report_of(REPORT_CONTACT, end.own.proxy.slot, end.other.proxy.slot);
        about.normal = normal;
        about.depth = max(-gap, 0.0);
        about.strength = contact.total_normal;
        send(about);
    }
    return true;
}

// The last chance to halt: from here on the step writes what lasts.
fn may_cache(thread: Thread) -> bool {
    let is_short_of_room = atomicLoad(&status.reports_reserved) > frame.report_capacity
        || atomicLoad(&status.contact_count) + atomicLoad(&status.sleeping_count) > frame.contact_capacity;
    if is_short_of_room && thread_index(thread) == 0u && !halted() {
        halt();
    }
    return !is_short_of_room && !halted();
}

@compute @workgroup_size(WORKGROUP)
fn cache_contacts(thread: Thread) {
    let stint = stint_of(thread, may_cache(thread));
    stop_clock();
    let share = portion_of(proxy_at(stint.index), stint);
    var extent = room_for(stint, owned_contacts(share));
    let own = mover(stint.index);
    let at_start = partner_at_start(stint.index);
    for (var k = share.first; k < share.first + share.count; k++) {
        if has(flags_at(k), CONTACT_OWNED) {
            extent.count += u32(cache_contact(at_start, own, k, extent));
        }
    }
    if stint.leads && !has(own.proxy.flags, ASLEEP) {
        extents[own.proxy.slot] = extent;
    }
}
