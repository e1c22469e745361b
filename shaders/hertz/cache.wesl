// Checks that no body left its skin. Then keeps the memory and the impulses of each pair that touched, and reports those
// that someone watches. Writes: history, reports. One stint per mover.

import package::broad_phase::filter::{is_watched, report_of};
import package::buffers::extents;
import package::frame::WORKGROUP;
import package::hertz::law::is_in_reach;
import package::hertz::motion::carry_at;
import package::hertz::springs::memory_at;
import package::hubs::{portion_of, stint_of};
import package::job::{Thread, frame, params, uses};
import package::layout::{
    CONTACT_POLE_SHIFT, CONTACT_TOUCHED, CachedContact, Extent, HAS_LISTENERS, HAS_SENSORS,
    PARTNER_FIXED, PARTNER_INDEX, Proxy, REPORT_CONTACT, SENSOR,
};
import package::math::bits::has;
import package::math::tangents::{along_tangents, fold_normal, pole_of, tangents_of};
import package::math::vector::Vector;
import package::movers::{is_solved, proxy_at, stop_clock};
import package::narrow_phase::collider::{Collider, mover};
import package::narrow_phase::half_contact::{flags_at, pair_at, partner_at, parts_at};
import package::narrow_phase::history::cached_normal;
import package::narrow_phase::pair::manifold_of;
import package::solver::cache::{is_contact, may_cache, report_sensor, room_for};
import package::solver::stored_contacts::set_cached;
import package::status::{are_lists_built, halt, halted_earlier, send, status};
import package::tuning::CONTACT_TOLERANCE;

fn owns_half(own: Proxy, partner: u32) -> bool {
    return has(partner, PARTNER_FIXED) || own.slot < proxy_at(partner & PARTNER_INDEX).slot;
}

fn is_kept(k: u32) -> bool {
    return has(flags_at(k), CONTACT_TOUCHED) || any(memory_at(k).impulse != Vector());
}

// As many as the body will cache.
fn owned_springs(own: Proxy) -> u32 {
    var count = 0u;
    for (var k = own.first; k < own.first + own.count; k++) {
        count += u32(is_kept(k) && owns_half(own, partner_at(k)) && is_contact(own, partner_at(k), flags_at(k)));
    }
    return count;
}

@compute @workgroup_size(WORKGROUP)
fn check_skin(thread: Thread) {
    let stint = stint_of(thread, !halted_earlier() && are_lists_built());
    // After a halt for want of reports, no substep ran.
    if stint.is_idle || atomicLoad(&status.reports_reserved) > frame.report_capacity {
        return;
    }
    let own = portion_of(proxy_at(stint.index), stint);
    let needed = carry_at(stint.index).strayed + CONTACT_TOLERANCE * own.size - (own.margin - params.skin);
    // Positive floats order as their bits do.
    if is_solved(own.flags) && needed > bitcast<f32>(atomicLoad(&status.needed_skin)) {
        atomicMax(&status.needed_skin, bitcast<u32>(needed));
    }
    if is_solved(own.flags) && needed > params.skin {
        atomicStore(&status.strayed, 1u);
        halt();
    }
    if frame.contact_capacity < frame.pair_capacity {
        atomicAdd(&status.contact_count, owned_springs(own));
    }
}

// Returns whether the pair was a contact.
fn cache_spring(own: Collider, k: u32, so_far: Extent) -> bool {
    let partner = partner_at(k);
    let pair = pair_at(own, k, partner);
    let body_flags = own.proxy.flags | pair.other.proxy.flags;
    if uses(HAS_SENSORS) && has(body_flags, SENSOR) {
        report_sensor(flags_at(k), pair);
    }
    if !is_kept(k) || !is_contact(own.proxy, partner, flags_at(k)) {
        return false;
    }
    let memory = memory_at(k);
    let is_near = is_in_reach(memory.overlap);
    var cached = CachedContact();
    // Vectors are split along the normal as it will be read, so that they come back whole.
    cached.normal = pack2x16snorm(fold_normal(select(memory.slip, manifold_of(pair).normal, is_near)));
    let normal = cached_normal(cached.normal);
    let across = tangents_of(normal, pole_of(normal));
    cached.partner = pair.other.proxy.slot | (pole_of(normal) << CONTACT_POLE_SHIFT);
    cached.parts = parts_at(k, partner);
    cached.depth = max(memory.overlap, 0.0);
    cached.normal_load = memory.overlap;
    cached.tangent_load = along_tangents(across, select(Vector(), memory.slip, is_near));
    cached.rolling_load = memory.roll;
    cached.total_impulse = dot(memory.impulse, normal);
    cached.friction_impulse = along_tangents(across, memory.impulse);
    cached.moment = memory.moment;
    set_cached(so_far.first, so_far.first + so_far.count, cached);
    if uses(HAS_LISTENERS) && is_watched(body_flags) && (any(memory.impulse != Vector()) || cached.depth > 0.0) {
        var about = report_of(REPORT_CONTACT, own.proxy.slot, pair.other.proxy.slot);
        about.normal = normal;
        about.depth = cached.depth;
        about.strength = cached.total_impulse;
        send(about);
    }
    return true;
}

@compute @workgroup_size(WORKGROUP)
fn cache_springs(thread: Thread) {
    let stint = stint_of(thread, may_cache(thread));
    stop_clock();
    let share = portion_of(proxy_at(stint.index), stint);
    var extent = room_for(stint, owned_springs(share));
    let own = mover(stint.index);
    for (var k = share.first; k < share.first + share.count; k++) {
        if owns_half(own.proxy, partner_at(k)) {
            extent.count += u32(cache_spring(own, k, extent));
        }
    }
    if stint.leads {
        extents[own.proxy.slot] = extent;
    }
}
