// Readies each body's ends of joints for the solve. Writes: joints' ends, and into the second half of the states the
// share of its mass that its joints alone would give a row. One thread per mover.

import package::broad_phase::joint_list::{far_body, first_solved_end, holds, next_end, place_of, side_of};
import package::buffers::{joints, motions, optional_states, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index};
import package::layout::{JOINT_SPRING, JointEnd, NONE, PARTNER_FIXED, PARTNER_STATIC, Proxy};
import package::math::bits::has;
import package::math::periodic::nearest_image;
import package::math::vector::{Vector, X_AXIS};
import package::movers::{is_solved, proxy_at, set_state};
import package::narrow_phase::collider::still;
import package::status::{check_loops, halted};
import package::tuning::{JOINT_SLOP, SPRING_LIMIT};

// The partner as a half contact would name it, or `NONE` for the anchor.
fn name_of(slot: u32) -> u32 {
    if slot == NONE {
        return NONE;
    }
    let index = optional_states[slot].index;
    if index < params.mover_count && proxy_at(index).slot == slot {
        return index | select(PARTNER_FIXED, 0u, is_solved(proxy_at(index).flags));
    }
    return slot | PARTNER_STATIC | PARTNER_FIXED;
}

// An undamped spring has no rows.
fn has_rows(place: u32) -> bool {
    return !has(joints[place].flags, JOINT_SPRING) | (joints[place].damping > 0.0);
}

fn ready_end(own: Proxy, end: u32) -> JointEnd {
    let place = place_of(end);
    let slot = far_body(end);
    var ready = JointEnd();
    ready.partner = name_of(slot);
    ready.job = params.job;
    ready.inv_mass = own.inv_mass;
    var inv_share = own.inv_mass * f32(optional_states[own.slot].joint_count);
    if !has(ready.partner, PARTNER_FIXED) {
        ready.inv_mass += properties[slot].inv_mass;
        inv_share += properties[slot].inv_mass * f32(optional_states[slot].joint_count);
    }
    var origin = joints[place].anchor;
    var offset = Vector(0.0);
    if slot != NONE {
        origin = motions[slot].position;
        offset = select(motions[slot].remainder, Vector(0.0), has(ready.partner, PARTNER_STATIC));
    }
    ready.apart = nearest_image(own.origin - origin);
    if all(ready.apart + (motions[own.slot].remainder - offset) == Vector(0.0)) {
        // Ends at the very same place part along x.
        ready.apart += select(JOINT_SLOP, -JOINT_SLOP, side_of(end) == 1u) * joints[place].length * X_AXIS;
    }
    // The limit counts joints, and not their directions: a stiffness that varied with the pose would do work.
    ready.stiffness = min(joints[place].stiffness * params.h / ready.inv_mass, SPRING_LIMIT * params.inv_h / inv_share);
    let per_force = select(0.0, params.h, has_rows(place));
    ready.impulse = joints[place].tension * per_force;
    ready.mean_impulse = joints[place].mean_tension * per_force;
    return ready;
}

@compute @workgroup_size(WORKGROUP)
fn ready_joints(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxy_at(index);
    var with_rows = 0.0;
    for (var end = first_solved_end(own); end != 0u; end = next_end(end)) {
        if holds(end) {
            joints[place_of(end)].ends[side_of(end)] = ready_end(own, end);
            with_rows += f32(has_rows(place_of(end)));
        }
    }
    var state = still();
    state.inv_share = own.inv_mass * with_rows;
    set_state(1u, index, state);
    check_loops();
}
