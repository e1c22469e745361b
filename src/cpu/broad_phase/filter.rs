//! The pair filter: who pairs up, and who senses, keeps and is told of a pair.

use crate::layout::{
    ASLEEP, DYNAMIC, GROUP_SHIFT, JOINT_COLLIDES, Joint, LINKED, LISTENS, PARTNER_FIXED, Params, Properties, RESTLESS,
    SENSES_ALL, SENSOR, STATIC,
};

/// The place, side and joint of each of a mover's ends, broken ones too.
pub(crate) fn ends_of<'a>(
    joints: &'a [Joint],
    body: &Properties,
) -> impl Iterator<Item = (usize, usize, &'a Joint)> + use<'a> {
    let mut next = body.first_joint_end;
    std::iter::from_fn(move || {
        let end = next.checked_sub(1)? as usize;
        next = joints[end / 2].next[end % 2];
        Some((end / 2, end % 2, &joints[end / 2]))
    })
}

/// Whether a joint keeps a mover from colliding with the body in a slot.
#[inline(never)]
fn keeps_apart(joints: &[Joint], mover: &Properties, other: u32) -> bool {
    ends_of(joints, mover).any(|(_, side, joint)| {
        joint.bodies[1 - side] == other && joint.flags & JOINT_COLLIDES == 0 && joint.broken == 0
    })
}

#[inline]
fn filters_pass(a: &Properties, b: &Properties) -> bool {
    let (group, other_group) = (a.flags >> GROUP_SHIFT, b.flags >> GROUP_SHIFT);
    (a.mask & b.layer != 0) & (b.mask & a.layer != 0) & ((group == 0) | (group != other_group))
}

/// Whether a mover and the body in a slot pair up at all.
#[inline(always)]
pub(crate) fn interact(joints: &[Joint], mover: &Properties, other: &Properties, other_slot: u32) -> bool {
    filters_pass(mover, other) && (mover.flags & other.flags & LINKED == 0 || !keeps_apart(joints, mover, other_slot))
}

/// Whether a body wakes the sleepers that it is near.
#[inline(always)]
pub(crate) fn stirs(flags: u32) -> bool {
    (flags & RESTLESS != 0) | (flags & (DYNAMIC | ASLEEP) == DYNAMIC)
}

#[inline]
pub(crate) fn senses(sensor_flags: u32, other_flags: u32) -> bool {
    sensor_flags & SENSOR != 0 && (sensor_flags & SENSES_ALL != 0 || other_flags & (SENSOR | STATIC) == 0)
}

/// Of a pair's two halves, the owner's keeps its record and reports it.
#[inline]
pub(crate) fn owns(own_slot: u32, other_slot: u32, partner: u32) -> bool {
    (partner & PARTNER_FIXED != 0) | (own_slot < other_slot)
}

#[inline]
pub(crate) fn is_watched(params: &Params, flags_of_both: u32) -> bool {
    (flags_of_both | params.listen_all) & LISTENS != 0
}
