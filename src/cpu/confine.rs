//! Stops a body that was carried or slid out of its searched region at the first static on its way, which its list may not
//! hold. Rewrites: states.

use rayon::prelude::*;

use super::geometry::{hull_of, hull_sum, nearest_image, separation, shrunk, sweep};
use super::region::{Region, region_of};
use super::roles::interact;
use super::{Arrays, CHUNK, tree};
use crate::layout::{ENTRY_PARTNER, ENTRY_REFUSED, ENTRY_STATIC, NONE, Params, SENSOR, STRAYED};
use crate::tuning::{GLANCE, SINK_LIMIT};

fn share_before_statics(params: &Params, arrays: &Arrays, index: usize) -> f32 {
    let Arrays { properties, nodes, joints, .. } = arrays;
    let (own, offset) = (&arrays.proxies[index], arrays.states[index].offset);
    let body = &properties[own.slot as usize];
    let path = Region { travel: offset, ..region_of(own) };
    let mut share = 1.0f32;
    for slot in tree::statics_near(params, nodes, &path) {
        let other = &properties[slot as usize];
        if other.flags & SENSOR != 0 || !interact(joints, body, other, slot) || is_refused(arrays, index, slot) {
            continue;
        }
        let hull = hull_sum(hull_of(own.half, own.flags), hull_of(other.half, other.flags));
        let core = shrunk(hull, SINK_LIMIT * own.half.min_element());
        let from_middle = nearest_image(params, (own.origin - other.acceleration_or_anchor) + 0.5 * offset);
        let start = from_middle - 0.5 * offset;
        let touch = separation(core, start);
        if offset.dot(touch.normal) < -GLANCE * offset.length() {
            share = share.min(sweep(core, start, offset));
        }
    }
    share
}

/// Whether a one-way body or the hook lets a mover through a static.
fn is_refused(arrays: &Arrays, index: usize, slot: u32) -> bool {
    let chunk = &arrays.chunks[index / CHUNK];
    let refused = slot | ENTRY_STATIC | ENTRY_REFUSED;
    chunk.packs.iter().any(|pack| {
        let lane = pack.index.iter().position(|&found| found as usize == index);
        lane.is_some_and(|lane| {
            chunk.rows[pack.rows()]
                .iter()
                .any(|row| row.partner[lane] != NONE && row.partner[lane] & (ENTRY_PARTNER | ENTRY_REFUSED) == refused)
        })
    })
}

pub(crate) fn confine(params: &Params, arrays: &mut Arrays) {
    let strays = (arrays.states.par_iter().with_min_len(4 * CHUNK).enumerate())
        .filter(|&(index, state)| state.intent & STRAYED != 0 && !arrays.census.is_asleep(index));
    let shares: Vec<_> = strays.map(|(index, _)| (index, share_before_statics(params, arrays, index))).collect();
    shares.into_iter().for_each(|(index, share)| arrays.states[index].offset *= share);
}
