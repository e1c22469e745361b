// Decides who sleeps through this step. An island wakes whole, and before pairs are sought, so that a blow meets bodies
// that yield. `wake_on_edit` runs per slot and per mover, then `wake_on_approach.wesl`, then `wake` per mover. They
// write only scratch, so a halted step can run again.

import package::broad_phase::filter::{is_watched, wakes_others};
import package::broad_phase::joint_list::{far_body, first_end, holds, next_end};
import package::buffers::{cached_contacts, extents, optional_states, properties, proxies};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index, uses};
import package::layout::{ASLEEP, DISTURBED, HAS_LISTENERS, NONE, PARTNER_INDEX, RESTLESS, STATIC, WAKE_ALL};
import package::math::angular::AngVector;
import package::math::bits::has;
import package::math::dimension::Twist;
import package::math::vector::Vector;
import package::movers::{set_state, state_at, with_twist};
import package::solver::stored_contacts::set_aside;
import package::status::{halted, status};

// Marks a sleeper's island to wake in this job.
fn wake_island_of(slot: u32) {
    atomicStore(&optional_states[optional_states[slot].island - 1u].woken_in, params.job);
}

// Whether a sleeper, or something that it touches or hangs on, has been edited.
fn is_disturbed(slot: u32) -> bool {
    if uses(WAKE_ALL) || (properties[slot].flags & (RESTLESS | ASLEEP | STATIC)) != ASLEEP {
        return true;
    }
    var flags = 0u;
    for (var k = extents[slot].first; k < extents[slot].first + extents[slot].count; k++) {
        flags |= properties[cached_contacts[k].partner & PARTNER_INDEX].flags;
    }
    for (var end = first_end(slot); end != 0u; end = next_end(end)) {
        if holds(end) && far_body(end) != NONE {
            flags |= properties[far_body(end)].flags;
        }
    }
    return has(flags, RESTLESS);
}

@compute @workgroup_size(WORKGROUP)
fn wake_on_edit(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.slot_count || halted() {
        return;
    }
    if uses(DISTURBED) && optional_states[index].island != 0u && is_disturbed(index) {
        wake_island_of(index);
    }
    if index < params.mover_count {
        let own = proxies[index];
        optional_states[own.slot].index = index;
        // A force pass has pushed it.
        if has(own.flags, ASLEEP) && has(own.flags, RESTLESS) {
            wake_island_of(own.slot);
        }
        let present = (own.flags & ASLEEP) | select(0u, RESTLESS, wakes_others(own.flags));
        if (present & ~atomicLoad(&status.present)) != 0u {
            atomicOr(&status.present, present);
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn wake(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() || !has(proxies[index].flags, ASLEEP) {
        return;
    }
    let slot = proxies[index].slot;
    if atomicLoad(&optional_states[optional_states[slot].island - 1u].woken_in) == params.job {
        proxies[index].flags &= ~ASLEEP;
        return;
    }
    proxies[index].acceleration = Vector();
    proxies[index].angular_acceleration = AngVector();
    set_state(0u, index, with_twist(state_at(index), Twist()));
    let extent = extents[slot];
    var watched = 0u;
    for (var k = extent.first; k < extent.first + extent.count; k++) {
        set_aside(extent.first, k);
        if uses(HAS_LISTENERS) {
            watched += u32(is_watched(proxies[index].flags | properties[cached_contacts[k].partner & PARTNER_INDEX].flags));
        }
    }
    atomicAdd(&status.sleeping_count, extent.count);
    // `cache_contacts` halts the step if this does not fit.
    if watched > 0u {
        atomicAdd(&status.reports_reserved, watched);
    }
}
