//! Who senses, who keeps and who is told of a pair.

use super::links::keeps_apart;
use crate::layout::{
    ASLEEP, DYNAMIC, ENTRY_FIXED, GROUP_SHIFT, Joint, LINKED, LISTENS, Params, Properties, RESTLESS, SENSES_ALL,
    SENSOR, STATIC,
};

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

/// Of a pair's two entries, the owner's keeps its record and reports it.
#[inline]
pub(crate) fn owns(own_slot: u32, other_slot: u32, partner: u32) -> bool {
    (partner & ENTRY_FIXED != 0) | (own_slot < other_slot)
}

#[inline]
pub(crate) fn is_watched(params: &Params, flags_of_both: u32) -> bool {
    (flags_of_both | params.listen_all) & LISTENS != 0
}
