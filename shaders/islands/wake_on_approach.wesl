// Marks the island of each sleeper that something moves near. One thread per mover.

import package::broad_phase::filter::wakes_others;
import package::broad_phase::party::Party;
import package::broad_phase::search::{search_movers, search_statics};
import package::buffers::proxies;
import package::frame::WORKGROUP;
import package::islands::wake::wake_island_of;
import package::job::{Thread, params, thread_index, uses};
import package::layout::{ASLEEP, DISTURBED, RESTLESS, SENSOR};
import package::math::bits::has;
import package::status::{check_loops, halted, status};

fn is_sought(flags: u32, other_flags: u32) -> bool {
    return (((flags | other_flags) & (ASLEEP | SENSOR)) == ASLEEP) & (wakes_others(flags) | wakes_others(other_flags));
}

fn mark(body: Party) {
    if has(body.flags, ASLEEP) {
        wake_island_of(body.slot);
    }
}

// Both may be asleep, if a force pass has pushed one.
fn take(a: Party, b: Party) {
    mark(a);
    mark(b);
}

@compute @workgroup_size(WORKGROUP)
fn wake_on_approach(thread: Thread) {
    let index = thread_index(thread);
    let present = atomicLoad(&status.present);
    if index >= params.mover_count || halted() || !has(present, ASLEEP) {
        return;
    }
    let own = proxies[index];
    if has(present, RESTLESS) {
        search_movers(index, own);
    }
    if uses(DISTURBED) && has(own.flags, ASLEEP) {
        search_statics(index, own);
    }
    check_loops();
}
