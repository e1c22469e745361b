// Commits what the step made of links and sleep, and puts the sleepers' records back. One thread per slot and per tie.

import package::broad_phase::filter::{is_watched, report_of};
import package::buffers::{extents, joints, kept, motions, optional_states, properties, records};
import package::frame::{SLEPT_THROUGH, WORKGROUP};
import package::job::{Thread, params, thread_index, uses};
import package::layout::{ASLEEP, ENTRY_HIT, HAS_LISTENERS, JointEnd, NONE, PARTNER_INDEX, REPORT_CONTACT, SLEEPS};
import package::math::bits::has;
import package::solver::joint_list::leading_side;
import package::status::{halted, send, status};
import package::tuning::TINY;

// No thread writes the flags of a sleeper or of its partners in this pass.
fn keep_contacts(slot: u32) {
    let extent = extents[slot];
    let first = atomicAdd(&status.record_count, extent.count);
    extents[slot].first = first;
    for (var k = 0u; k < extent.count; k++) {
        let record = kept[extent.first + k];
        records[first + k] = record;
        let other = record.partner & PARTNER_INDEX;
        if uses(HAS_LISTENERS) && is_watched(properties[slot].flags | properties[other].flags) {
            var report = report_of(REPORT_CONTACT, slot, other);
            report.normal = unpack2x16snorm(record.normal) / max(length(unpack2x16snorm(record.normal)), TINY);
            report.depth = record.depth;
            report.strength = record.total_impulse;
            send(report);
        }
    }
}

fn commit_body(slot: u32) {
    let optional = &optional_states[slot];
    if optional.next_quiet == SLEPT_THROUGH {
        keep_contacts(slot);
        return;
    }
    if optional.next_island != 0u {
        properties[slot].flags |= ASLEEP;
        motions[slot].velocity = vec2f();
        motions[slot].previous = motions[slot].position;
    } else if optional.island != 0u {
        properties[slot].flags &= ~ASLEEP;
    }
    optional.island = optional.next_island;
    optional.quiet = optional.next_quiet;
}

fn commit_joint(place: u32, now: JointEnd) {
    let snapped = has(now.partner, ENTRY_HIT);
    joints[place].tension = select(now.impulse * params.inv_h, 0.0, snapped);
    joints[place].force = select(now.total_impulse / params.dt, 0.0, snapped);
    joints[place].take_up = now.take_up;
    joints[place].broken = u32(snapped);
}

@compute @workgroup_size(WORKGROUP)
fn commit_sleep(thread: Thread) {
    let index = thread_index(thread);
    if halted() {
        return;
    }
    if index < params.slot_count && uses(SLEEPS) {
        commit_body(index);
    }
    if index < params.joint_count && leading_side(index) != NONE {
        commit_joint(index, joints[index].ends[leading_side(index)]);
    }
}
