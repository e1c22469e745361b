//! How a GPU keeps its cached contacts in space: in halves, of which a bed of spheres needs only the first.

use std::borrow::Cow;

use bytemuck::cast;
use glam::Vec3;

use super::{CONTACT_HAS_REST, CachedContact, Extent, Tangential};
use crate::space::Each;
use crate::wgsl::shared_structs;

shared_structs! {
    /// The numbers that every `CachedContact` has. With `CONTACT_HAS_REST`, the *rest* fill the words of a second one. A
    /// body's rests lie before its extent, in reverse order, so that a contact can be written before they are counted.
    struct StoredContact {
        partner: u32,
        parts: u32,
        normal: u32,
        depth: f32,
        tangent_load: Tangential,
        friction_impulse: Tangential,
        normal_load: f32,
        total_impulse: f32,
    }
}

fn halves(cached: &CachedContact) -> [StoredContact; 2] {
    let CachedContact { partner, parts, normal, depth, .. } = *cached;
    let CachedContact { tangent_load, friction_impulse, normal_load, total_impulse, .. } = *cached;
    let CachedContact { other_loads: Each([a, b, c]), mean_load, rolling_load: roll, moment, .. } = *cached;
    [
        StoredContact { partner, parts, normal, depth, tangent_load, friction_impulse, normal_load, total_impulse },
        cast([a, b, c, mean_load, roll.x, roll.y, moment.x, moment.y, roll.z, moment.z]),
    ]
}

fn joined(stored: StoredContact, rest: StoredContact) -> CachedContact {
    let [a, b, c, mean_load, roll_x, roll_y, moment_x, moment_y, roll_z, moment_z]: [f32; 10] = cast(rest);
    CachedContact {
        other_loads: Each([a, b, c]),
        partner: stored.partner & !CONTACT_HAS_REST,
        rolling_load: Vec3::new(roll_x, roll_y, roll_z),
        normal_load: stored.normal_load,
        moment: Vec3::new(moment_x, moment_y, moment_z),
        total_impulse: stored.total_impulse,
        tangent_load: stored.tangent_load,
        friction_impulse: stored.friction_impulse,
        depth: stored.depth,
        normal: stored.normal,
        mean_load,
        parts: stored.parts,
    }
}

/// Moves the extents to where their contacts come to lie.
pub(crate) fn stored(extents: &mut [Extent], records: Vec<CachedContact>) -> Vec<StoredContact> {
    let mut stored = Vec::with_capacity(records.len());
    for extent in extents.iter_mut().filter(|extent| extent.count > 0) {
        let own = records[extent.first as usize..][..extent.count as usize].iter().map(halves);
        let has_rests = own.clone().any(|[_, rest]| cast::<_, [u32; 10]>(rest) != [0; 10]);
        stored.extend(own.clone().rev().filter(|_| has_rests).map(|[_, rest]| rest));
        let flag = if has_rests { CONTACT_HAS_REST } else { 0 };
        extent.first = stored.len() as u32;
        stored.extend(own.map(|[half, _]| StoredContact { partner: half.partner | flag, ..half }));
    }
    stored
}

/// Their first halves, each in its contact's place.
pub(crate) fn for_drawing(records: &[CachedContact]) -> Cow<'_, [StoredContact]> {
    records.iter().map(|cached| halves(cached)[0]).collect()
}

/// Undoes `stored`.
pub(crate) fn whole(extents: &mut [Extent], stored: Vec<StoredContact>) -> Vec<CachedContact> {
    let mut records = Vec::with_capacity(extents.iter().map(|extent| extent.count as usize).sum());
    for extent in extents {
        let first = std::mem::replace(&mut extent.first, records.len() as u32) as usize;
        records.extend((0..extent.count as usize).map(|k| {
            let has_rest = stored[first + k].partner & CONTACT_HAS_REST != 0;
            joined(stored[first + k], if has_rest { stored[first - 1 - k] } else { StoredContact::default() })
        }));
    }
    records
}
