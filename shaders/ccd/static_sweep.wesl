// Stops a body that was carried or slid out of its searched region at the first static on its way, which its list may
// not hold. Rewrites: states. One thread per mover.

import package::bindings::BIND_ENTRIES;
import package::broad_phase::region::Region;
import package::broad_phase::tree::next_static;
import package::buffers::{properties, proxies, states};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index, uses};
import package::layout::{
    ASLEEP, ENTRY_PARTNER, ENTRY_REFUSED, ENTRY_STATIC, Entry, HAS_HOOK, HAS_SURFACES, NONE, Proxy, SENSOR, STRAYED,
};
import package::math::bits::has;
import package::math::geometry::{hull_of, hull_sum, nearest_image, separation, shrunk, sweep};
import package::math::vector::least;
import package::solver::joint_list::interact;
import package::status::halted;
import package::tuning::{GLANCE, SINK_LIMIT};

@group(1) @binding(BIND_ENTRIES) var<storage, read_write> entries: array<Entry>;

// Whether a one-way body or the hook lets a mover through a static.
fn is_refused(own: Proxy, slot: u32) -> bool {
    var refused = false;
    for (var k = own.first; k < own.first + own.count && uses(HAS_SURFACES | HAS_HOOK); k++) {
        refused |= (entries[k].partner & (ENTRY_PARTNER | ENTRY_REFUSED)) == (slot | ENTRY_STATIC | ENTRY_REFUSED);
    }
    return refused;
}

fn share_before_statics(own: Proxy, offset: vec2f) -> f32 {
    let path = Region(own.origin, offset, own.half, own.margin, own.flags);
    var share = 1.0;
    var next = 0u;
    loop {
        let slot = next_static(path, &next);
        if slot == NONE {
            break;
        }
        let other = properties[slot];
        let meets = interact(own.slot, slot) && !is_refused(own, slot);
        let hull = hull_sum(hull_of(own.half, own.flags), hull_of(other.half, other.flags));
        let core = shrunk(hull, SINK_LIMIT * least(own.half));
        let start = nearest_image((own.origin - other.acceleration_or_anchor) + 0.5 * offset) - 0.5 * offset;
        if meets && !has(other.flags, SENSOR) && dot(offset, separation(core, start).normal) < -GLANCE * length(offset) {
            share = min(share, sweep(core, start, offset));
        }
    }
    return share;
}

@compute @workgroup_size(WORKGROUP)
fn sweep_statics(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxies[index];
    let offset = states[index].offset;
    if has(states[index].intent, STRAYED) && !has(own.flags, ASLEEP) {
        states[index].offset = offset * share_before_statics(own, offset);
    }
}
