// The walk along a mover's ends of joints, and the filter that joints are part of.

import package::buffers::{joints, properties};
import package::job::params;
import package::layout::{GROUP_SHIFT, JOINT_COLLIDES, LINKED, NONE, Proxy};
import package::math::bits::has;
import package::movers::is_solved;

fn first_end(slot: u32) -> u32 {
    return properties[slot].first_joint_end;
}

// The same, or 0 unless the solver moves the body.
fn first_solved_end(own: Proxy) -> u32 {
    if has(own.flags, LINKED) && is_solved(own.flags) {
        return first_end(own.slot);
    }
    return 0u;
}

fn place_of(end: u32) -> u32 {
    return (end - 1u) >> 1u;
}

fn side_of(end: u32) -> u32 {
    return (end - 1u) & 1u;
}

fn next_end(end: u32) -> u32 {
    return joints[place_of(end)].next[side_of(end)];
}

// The slot at the other end, or `NONE` for the anchor.
fn far_body(end: u32) -> u32 {
    return joints[place_of(end)].bodies[1u - side_of(end)];
}

fn holds(end: u32) -> bool {
    return joints[place_of(end)].broken == 0u;
}

// The side of a joint whose result is kept, or `NONE` if neither was solved in this job.
fn leading_side(place: u32) -> u32 {
    let solved = vec2(joints[place].ends[0].job, joints[place].ends[1].job) == vec2(params.job);
    return select(select(NONE, 1u, solved.y), 0u, solved.x);
}

// Whether a mover and the body in a slot pair up at all: by layers, by group, and by any link between them.
fn interact(mover: u32, other: u32) -> bool {
    let a = &properties[mover];
    let b = &properties[other];
    let group = (*a).flags >> GROUP_SHIFT;
    var passes = has((*a).mask, (*b).layer) & has((*b).mask, (*a).layer) & ((group == 0u) | (group != (*b).flags >> GROUP_SHIFT));
    if has((*a).flags & (*b).flags, LINKED) {
        for (var end = first_end(mover); end != 0u && passes; end = next_end(end)) {
            passes = far_body(end) != other || has(joints[place_of(end)].flags, JOINT_COLLIDES) || !holds(end);
        }
    }
    return passes;
}
