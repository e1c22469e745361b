// Readies each body's links for the solve: their warm start, and their part in splitting its mass.
// Rewrites: ties' ends, states. One thread per mover.

import package::buffers::{joints, optional_states, properties, proxies, states};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index};
import package::layout::{ASLEEP, DYNAMIC, ENTRY_FIXED, ENTRY_STATIC, JointEnd, LINKED, NONE};
import package::math::bits::has;
import package::math::geometry::nearest_image;
import package::solver::joint::span_between;
import package::solver::joint_list::{far_body, first_end, holds, next_end, place_of, side_of};
import package::status::{check_loops, halted};
import package::tuning::LINK_SLOP;

@compute @workgroup_size(WORKGROUP)
fn tie(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxies[index];
    if (own.flags & (LINKED | DYNAMIC | ASLEEP)) != (LINKED | DYNAMIC) {
        return;
    }
    var impulse = vec2f();
    var trace = 0.0;
    var lean = vec2f();
    for (var end = first_end(own.slot); end != 0u; end = next_end(end)) {
        if !holds(end) {
            continue;
        }
        let place = place_of(end);
        let slot = far_body(end);
        var now = JointEnd(
            vec2f(), vec2f(), ENTRY_STATIC | ENTRY_FIXED, params.job, own.inv_mass, joints[place].tension * params.h, 0.0, joints[place].take_up,
        );
        var origin = joints[place].anchor;
        var offset = vec2f();
        if slot != NONE {
            let other = optional_states[slot].index;
            origin = properties[slot].acceleration_or_anchor;
            if other < params.mover_count && proxies[other].slot == slot {
                now.partner = other | select(ENTRY_FIXED, 0u, has(proxies[other].flags, DYNAMIC));
                now.inv_mass += proxies[other].inv_mass;
                origin = proxies[other].origin;
                offset = states[other].offset;
            }
        }
        now.apart = nearest_image(own.origin - origin);
        if all(now.apart + (states[index].offset - offset) == vec2f()) {
            // Ends at the very same place part along x.
            now.apart.x += select(LINK_SLOP, -LINK_SLOP, side_of(end) == 1u) * joints[place].length;
        }
        let n = span_between(now.apart, states[index].offset, offset).direction;
        now.applied = n * -now.impulse;
        joints[place].ends[side_of(end)] = now;
        impulse += now.applied;
        trace += 1.0;
        lean += vec2f(n.x * n.x - n.y * n.y, 2.0 * n.x * n.y);
    }
    // Other threads are reading the offset.
    states[index].velocity += own.inv_mass * impulse;
    states[index].inv_share = 0.5 * (trace + length(lean));
    check_loops();
}
