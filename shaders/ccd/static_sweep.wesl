// Stops a body that was carried or slid out of its swept bound at the first static on its way, which its list may not
// hold. Rewrites: states. One stint per mover.

import package::broad_phase::joint_list::interact;
import package::broad_phase::region::region_of;
import package::broad_phase::split::{PartWalk, Swept, next_parts, swept_of};
import package::broad_phase::tree::{next_static, walk_of};
import package::buffers::properties;
import package::frame::WORKGROUP;
import package::hubs::{portion_of, stint_of};
import package::job::{Thread, uses};
import package::layout::{
    ASLEEP, CONTACT_REFUSED, HAS_HOOK, HAS_HULLS, HAS_SURFACES, NONE, PARTNER_NAME, PARTNER_STATIC, Proxy, SENSOR,
    SHAPE_HULLS, STRAYED,
};
import package::math::bits::has;
import package::math::periodic::nearest_image;
import package::movers::{clock, proxy_at, set_state, state_at, stop_clock};
import package::narrow_phase::collider::{Collider, collider, has_corners, inscribed, proxy_of, still, whole_shape};
import package::narrow_phase::half_contact::{flags_at, partner_at};
import package::narrow_phase::hull::inscribed_hull;
import package::narrow_phase::hull_distance::separation_of_hulls;
import package::narrow_phase::hull_pair::sweep_hulls;
import package::narrow_phase::outline::{inset, separation_from, time_of_impact};
import package::narrow_phase::pair::{pair_of_movers, pair_outline};
import package::narrow_phase::placed::{ROOT, hull_of};
import package::solver::cache::count_contacts;
import package::status::halted;
import package::tuning::{GLANCE, SINK_LIMIT};
import package::worlds::world_of;

// Whether a one-way body or the hook lets a mover through a static.
fn is_refused(own: Proxy, name: u32) -> bool {
    var refused = false;
    for (var k = own.first; k < own.first + own.count && uses(HAS_SURFACES | HAS_HOOK); k++) {
        refused |= ((partner_at(k) & PARTNER_NAME) == name) & has(flags_at(k), CONTACT_REFUSED);
    }
    return refused;
}

// Each part is swept as the circle in it.
fn share_before_hulls(own: Swept, other: Swept) -> f32 {
    var share = 1.0;
    var walk = PartWalk();
    walk.outer = ROOT;
    loop {
        let parts = next_parts(other, own, &walk);
        if parts.x == NONE {
            break;
        }
        let ours = inscribed_hull(hull_of(own.shape, parts.y));
        let theirs = hull_of(other.shape, parts.x);
        let apart = (own.shape.centre - other.shape.centre) + (ours.arm - theirs.arm);
        let start = nearest_image(apart + 0.5 * own.travel) - 0.5 * own.travel;
        if dot(own.travel, separation_of_hulls(ours, theirs, start, ours.size).normal) < -GLANCE * length(own.travel) {
            share = min(share, sweep_hulls(ours, theirs, start, own.travel, SINK_LIMIT * ours.size, ours.size));
        }
    }
    return share;
}

fn share_before_plain(own: Collider, other: Collider) -> f32 {
    let offset = own.state.offset;
    let core = inset(pair_outline(pair_of_movers(own, other)), SINK_LIMIT * own.proxy.size);
    let start = nearest_image((own.proxy.origin - other.proxy.origin) + 0.5 * offset) - 0.5 * offset;
    let approaches = dot(offset, separation_from(core, start, own.proxy.size).normal) < -GLANCE * length(offset);
    return select(1.0, time_of_impact(core, start, offset), approaches);
}

fn share_before_statics(own: Collider) -> f32 {
    let offset = own.state.offset;
    var path = region_of(own.proxy);
    path.travel = offset;
    var share = 1.0;
    var walk = walk_of(world_of(own.proxy.slot));
    loop {
        let slot = next_static(path, &walk).slot;
        if slot == NONE {
            break;
        }
        let other = collider(proxy_of(slot | PARTNER_STATIC), still());
        if has(other.proxy.flags, SENSOR) || !interact(own.proxy.slot, slot) || is_refused(own.proxy, slot | PARTNER_STATIC) {
            continue;
        }
        if uses(HAS_HULLS) && has(properties[own.proxy.slot].shape | properties[slot].shape, SHAPE_HULLS) {
            share = min(share, share_before_hulls(Swept(whole_shape(own), offset, 0.0), swept_of(slot | PARTNER_STATIC)));
        } else {
            share = min(share, share_before_plain(own, other));
            share = min(share, select(1.0, share_before_plain(inscribed(own), other), has_corners(own)));
        }
    }
    return share;
}

@compute @workgroup_size(WORKGROUP)
fn sweep_statics(thread: Thread) {
    let stint = stint_of(thread, !halted());
    let index = stint.index;
    count_contacts(portion_of(proxy_at(index), stint));
    if !stint.leads {
        return;
    }
    stop_clock();
    var state = state_at(index);
    if has(state.status, STRAYED) && !has(proxy_at(index).flags, ASLEEP) {
        state.offset *= share_before_statics(collider(proxy_at(index), state));
        set_state(clock.side, index, state);
    }
}
