// Stops a body that was carried or slid out of its swept bound at the first static on its way, which its list may not
// hold. Rewrites: states. One thread per mover.

import package::broad_phase::joint_list::interact;
import package::broad_phase::region::region_of;
import package::broad_phase::tree::next_static;
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index, uses};
import package::layout::{
    ASLEEP, CONTACT_REFUSED, HAS_HOOK, HAS_SURFACES, NONE, PARTNER_NAME, PARTNER_STATIC, Proxy, SENSOR, STRAYED,
};
import package::math::bits::has;
import package::math::periodic::nearest_image;
import package::movers::{clock, proxy_at, set_state, state_at, stop_clock};
import package::narrow_phase::collider::{Collider, collider, inscribed, may_be_turning_box, proxy_of, still};
import package::narrow_phase::half_contact::{flags_at, partner_at};
import package::narrow_phase::outline::{inset, separation_from, time_of_impact};
import package::narrow_phase::pair::{pair_of_movers, pair_outline};
import package::status::halted;
import package::tuning::{GLANCE, SINK_LIMIT};

// Whether a one-way body or the hook lets a mover through a static.
fn is_refused(own: Proxy, name: u32) -> bool {
    var refused = false;
    for (var k = own.first; k < own.first + own.count && uses(HAS_SURFACES | HAS_HOOK); k++) {
        refused |= ((partner_at(k) & PARTNER_NAME) == name) & has(flags_at(k), CONTACT_REFUSED);
    }
    return refused;
}

fn share_before_statics(own: Collider) -> f32 {
    let offset = own.state.offset;
    var path = region_of(own.proxy);
    path.travel = offset;
    var share = 1.0;
    var next = 0u;
    loop {
        let slot = next_static(path, &next).slot;
        if slot == NONE {
            break;
        }
        let other = collider(proxy_of(slot | PARTNER_STATIC), still());
        let meets = !has(other.proxy.flags, SENSOR) && interact(own.proxy.slot, slot) && !is_refused(own.proxy, slot | PARTNER_STATIC);
        let core = inset(pair_outline(pair_of_movers(own, other)), SINK_LIMIT * own.proxy.size);
        let start = nearest_image((own.proxy.origin - other.proxy.origin) + 0.5 * offset) - 0.5 * offset;
        if meets && dot(offset, separation_from(core, start, own.proxy.size).normal) < -GLANCE * length(offset) {
            share = min(share, time_of_impact(core, start, offset));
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
    stop_clock();
    var state = state_at(index);
    if has(state.status, STRAYED) && !has(proxy_at(index).flags, ASLEEP) {
        let own = collider(proxy_at(index), state);
        var share = share_before_statics(own);
        if may_be_turning_box(own) {
            share = min(share, share_before_statics(inscribed(own)));
        }
        state.offset *= share;
        set_state(clock.side, index, state);
    }
}
