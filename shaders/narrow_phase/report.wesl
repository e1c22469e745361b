// Records the step's contacts, and reports those that someone watches.
// Reads: entries, states, and the motions that the step began with. Writes: history, reports. One thread per mover.

import package::broad_phase::filter::{is_watched, report_of, senses};
import package::buffers::{extents, motions, records, states};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{
    ASLEEP, CachedContact, ENTRY_FIXED, ENTRY_REFUSED, ENTRY_TOUCHED, ENTRY_WAIT, Entry, Extent, PARTNER_INDEX, Proxy,
    REPORT_CONTACT, REPORT_SENSOR, SENSED_NEAR, SENSED_OVERLAP, SENSOR,
};
import package::math::bits::has;
import package::math::geometry::{nearest_image, separation, sweep};
import package::narrow_phase::pair::{Meeting, entry_at, meet, proxy_at, separation_at, with_surface};
import package::status::{halt, halted, send, status};
import package::tuning::{CONTACT_TOLERANCE, TINY, TOUCH_SLOP};

struct Contact {
    normal: vec2f,
    depth: f32,
    touched: bool,
}

fn owns_entry(own: Proxy, partner: u32) -> bool {
    return has(partner, ENTRY_FIXED) || own.slot < proxy_at(partner & PARTNER_INDEX).slot;
}

fn report_sensor(own: Proxy, entry: Entry, end: Meeting) {
    let overlapped = select(0u, SENSED_OVERLAP, entry.total_impulse > 0.0);
    let near = select(0u, SENSED_NEAR, separation(end.hull, end.delta).gap < CONTACT_TOLERANCE * end.size);
    if (overlapped | near) != 0u && senses(own.flags, end.other.flags) {
        send(report_of(REPORT_SENSOR | overlapped | near, own.slot, end.other.slot));
    }
    if (overlapped | near) != 0u && senses(end.other.flags, own.flags) {
        send(report_of(REPORT_SENSOR | overlapped | near, end.other.slot, own.slot));
    }
}

fn contact_of(own: Proxy, entry: Entry, end: Meeting) -> Contact {
    let apart = nearest_image(own.origin - end.other.origin) + (motions[own.slot].remainder - motions[end.other.slot].remainder);
    let start = select(apart, end.delta * sqrt(TINY), all(apart == vec2f()));
    let touch = separation_at(end, start);
    let touched = (entry.total_impulse != 0.0) | (touch.gap < -TOUCH_SLOP * end.size) | has(entry.partner, ENTRY_TOUCHED);
    if !touched || touch.gap < CONTACT_TOLERANCE * end.size {
        return Contact(touch.normal, max(-touch.gap, 0.0), touched);
    }
    // They met during the step: on their free paths if those meet, or else about where they ended it.
    let travel = own.travel - end.other.travel;
    let time = sweep(end.hull, start, travel);
    return Contact(separation_at(end, select(end.delta, start + min(time, 1.0) * travel, time <= 1.0)).normal, 0.0, true);
}

@compute @workgroup_size(WORKGROUP)
fn report(thread: Thread) {
    let index = thread_index(thread);
    // The last chance to halt: from here on the step writes what lasts.
    let is_short_of_room = atomicLoad(&status.reports_reserved) > frame.report_capacity;
    if is_short_of_room && index == 0u && !halted() {
        halt();
    }
    if index >= params.mover_count || is_short_of_room || halted() {
        return;
    }
    let own = proxy_at(index);
    let state = states[index];
    // Room for every pair that the body owns, so that the pairs' capacity is the records' too.
    var owned = 0u;
    for (var k = own.first; k < own.first + own.count; k++) {
        owned += u32(owns_entry(own, entry_at(k).partner));
    }
    var extent = Extent(atomicAdd(&status.record_count, owned), 0u);
    for (var k = own.first; k < own.first + own.count; k++) {
        let entry = entry_at(k);
        if !owns_entry(own, entry.partner) {
            continue;
        }
        let end = with_surface(own, meet(own, state, entry.partner), k);
        if has(own.flags | end.other.flags, SENSOR) {
            report_sensor(own, entry, end);
            continue;
        }
        let contact = contact_of(own, entry, end);
        if !contact.touched || (entry.partner & ENTRY_REFUSED) == ENTRY_REFUSED {
            continue;
        }
        records[extent.first + extent.count] = CachedContact(
            end.other.slot | (entry.partner & ENTRY_WAIT),
            entry.normal_impulse * end.inv_mass * params.inv_h,
            entry.tangent_impulse * end.inv_mass * params.inv_h,
            entry.total_impulse,
            contact.depth,
            pack2x16snorm(contact.normal), 0.0, 0.0, 0.0, 0.0,
        );
        extent.count += 1u;
        if is_watched(own.flags | end.other.flags) {
            var about = report_of(REPORT_CONTACT, own.slot, end.other.slot);
            about.normal = contact.normal;
            about.depth = contact.depth;
            about.strength = entry.total_impulse;
            send(about);
        }
    }
    if !has(own.flags, ASLEEP) {
        extents[own.slot] = extent;
    }
}
