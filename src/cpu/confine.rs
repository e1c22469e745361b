//! Stops a body that was carried or slid out of its searched region at the first static on its way, which its list may not
//! hold. Rewrites: states.

use glam::Vec2;
use rayon::prelude::*;

use super::geometry::{hull_of, hull_sum, nearest_image, separation, shrunk, sweep};
use super::region::{Region, region_of};
use super::roles::layers_meet;
use super::{Arrays, CHUNK, tree};
use crate::layout::{Node, Params, Properties, Proxy, SENSOR, STRAYED};
use crate::tuning::{GLANCE, SINK_LIMIT};

fn share_before_statics(params: &Params, properties: &[Properties], nodes: &[Node], own: &Proxy, offset: Vec2) -> f32 {
    let body = &properties[own.slot as usize];
    let path = Region { travel: offset, ..region_of(own) };
    let mut share = 1.0f32;
    for slot in tree::statics_near(params, nodes, &path) {
        let other = &properties[slot as usize];
        if other.flags & SENSOR != 0 || !layers_meet(body, other) {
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

pub(crate) fn confine(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, nodes, proxies, states, .. } = arrays;
    (&*proxies, states).into_par_iter().with_min_len(4 * CHUNK).for_each(|(own, state)| {
        if state.intent & STRAYED != 0 {
            state.offset *= share_before_statics(params, properties, nodes, own, state.offset);
        }
    });
}
