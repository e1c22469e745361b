// Marks the island of each sleeper that something wakes_others near. One thread per mover.

import package::broad_phase::filter::wakes_others;
import package::broad_phase::party::Party;
import package::layout::{ASLEEP, SENSOR};
import package::math::bits::has;
import package::solver::joint_list::wake_island_of;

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
