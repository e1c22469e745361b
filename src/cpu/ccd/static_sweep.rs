//! Stops a body that was carried or slid out of its swept bound at the first static on its way, which its list may not
//! hold. Rewrites: states.

use rayon::prelude::*;

use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::broad_phase::filter::interact;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::broad_phase::region::{Region, region_of};
use crate::cpu::broad_phase::split::Swept;
use crate::cpu::broad_phase::tree;
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::hull_distance::separation_of_hulls;
use crate::cpu::narrow_phase::hull_pair::sweep_hulls;
use crate::cpu::narrow_phase::outline::Outline;
use crate::layout::{CONTACT_REFUSED, PARTNER_NAME, PARTNER_STATIC, Params, SENSOR, SHAPE_HULLS, STRAYED};
use crate::tuning::{GLANCE, SINK_LIMIT};

/// Each part is swept as the circle in it.
fn share_before_hulls(params: &Params, own: &Swept, other: &Swept) -> f32 {
    let (offset, mut share) = (own.travel, 1.0f32);
    other.visit_parts(params, own, |their_part, our_part| {
        let (ours, theirs) = (own.shape.hull(our_part).inscribed(), other.shape.hull(their_part));
        let apart = (own.shape.centre - other.shape.centre) + (ours.arm - theirs.arm);
        let start = nearest_image(params, apart + 0.5 * offset) - 0.5 * offset;
        if offset.dot(separation_of_hulls(&ours, &theirs, start, ours.size).normal) < -GLANCE * offset.length() {
            share = share.min(sweep_hulls(&ours, &theirs, (start, offset), SINK_LIMIT * ours.size, ours.size));
        }
    });
    share
}

fn share_before_statics(params: &Params, arrays: &Arrays, chunks: &[Chunk], index: u32) -> f32 {
    let (Arrays { properties, joints, .. }, scene) = (arrays, arrays.scene(params, params.substeps));
    let own = scene.mover(index);
    let (body, offset) = (&properties[own.proxy.slot as usize], own.state.offset);
    // A one-way body or the hook may let it through.
    let is_refused = |name| {
        let mut list = chunks[index as usize / CHUNK].list_of(index);
        list.any(|contact| contact.partner & PARTNER_NAME == name && contact.flags & CONTACT_REFUSED != 0)
    };
    let (path, mut share) = (Region { travel: offset, ..region_of(&own.proxy) }, 1.0f32);
    let nodes = arrays.tree_of(params, params.dealing().world_of(own.proxy.slot));
    for slot in tree::statics_near(params, nodes, &path) {
        let (other, name) = (&properties[slot as usize], slot | PARTNER_STATIC);
        if other.flags & SENSOR != 0 || !interact(joints, body, other, slot) || is_refused(name) {
            continue;
        }
        if (body.shape | other.shape) & SHAPE_HULLS != 0 {
            let swept = Swept { shape: scene.shape_of(&own), travel: offset, margin: 0.0 };
            share = share.min(share_before_hulls(params, &swept, &Swept::of(&scene, name, slot)));
            continue;
        }
        let other = scene.partner(name);
        let start = nearest_image(params, (own.proxy.origin - other.proxy.origin) + 0.5 * offset) - 0.5 * offset;
        for own in std::iter::once(own).chain(own.inscribed(params)) {
            let core = Outline::of(&other, &own).shrunk(SINK_LIMIT * own.proxy.size);
            if offset.dot(core.separation(start, own.proxy.size).normal) < -GLANCE * offset.length() {
                share = share.min(core.sweep(start, offset));
            }
        }
    }
    share
}

pub(crate) fn sweep_statics(params: &Params, arrays: &mut Arrays, chunks: &[Chunk]) {
    let strays = (arrays.states.par_iter().with_min_len(4 * CHUNK).enumerate())
        .filter(|&(index, state)| state.status & STRAYED != 0 && !arrays.census.is_asleep(index));
    let shares: Vec<_> =
        strays.map(|(index, _)| (index, share_before_statics(params, arrays, chunks, index as u32))).collect();
    shares.into_iter().for_each(|(index, share)| arrays.states[index].offset *= share);
}
