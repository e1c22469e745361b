//! Who senses, who keeps and who is told of a pair.

use crate::layout::{ENTRY_FIXED, LISTENS, Params, Properties, SENSES_ALL, SENSOR, STATIC};

#[inline]
pub(crate) fn layers_meet(a: &Properties, b: &Properties) -> bool {
    (a.mask & b.layer != 0) & (b.mask & a.layer != 0)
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
