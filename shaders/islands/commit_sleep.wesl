// Commits what the step made of links and sleep, and puts the sleepers' contacts back. One thread per slot and per joint.

import package::broad_phase::filter::{is_watched, report_of};
import package::broad_phase::joint_list::leading_side;
import package::buffers::{cached_contacts, extents, joints, motions, optional_states, properties};
import package::frame::{SLEPT_THROUGH, WORKGROUP};
import package::job::{Thread, params, thread_index, uses};
import package::layout::{ASLEEP, HAS_LISTENERS, JointEnd, NONE, PARTNER_INDEX, REPORT_CONTACT, SLEEPS};
import package::math::angular::AngVector;
import package::math::vector::Vector;
import package::narrow_phase::history::cached_normal;
import package::solver::stored_contacts::{put_back, take_room};
import package::status::{halted, send};
@if(dim3) import package::math::angular::NO_TURN;
@if(dim3) import package::solver::commit::with_turn;

// No thread writes the flags of a sleeper or of its partners in this pass.
fn keep_contacts(slot: u32) {
    let extent = extents[slot];
    let first = take_room(extent.count);
    extents[slot].first = first;
    for (var k = 0u; k < extent.count; k++) {
        put_back(extent.first, first, k);
        let cached = cached_contacts[first + k];
        let other = cached.partner & PARTNER_INDEX;
        if uses(HAS_LISTENERS) && is_watched(properties[slot].flags | properties[other].flags) {
            var report = report_of(REPORT_CONTACT, slot, other);
            report.normal = cached_normal(cached.normal);
            report.depth = cached.depth;
            report.strength = cached.total_impulse;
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
        motions[slot].velocity = Vector();
        motions[slot].previous = motions[slot].position;
        motions[slot].omega = AngVector();
        @if(dim2) motions[slot].previous_angle = motions[slot].angle;
        @if(dim3) motions[slot] = with_turn(motions[slot], NO_TURN);
    } else if optional.island != 0u {
        properties[slot].flags &= ~ASLEEP;
    }
    optional.island = optional.next_island;
    optional.quiet = optional.next_quiet;
}

fn commit_joint(place: u32, now: JointEnd) {
    let snapped = now.snapped != 0u;
    joints[place].tension = select(now.impulse * params.inv_h, 0.0, snapped);
    joints[place].force = select(now.total_impulse / params.dt, 0.0, snapped);
    joints[place].mean_tension = now.mean_impulse * params.inv_h;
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
