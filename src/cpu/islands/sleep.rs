//! Joins the bodies that are near or linked to each other into islands, and puts those to sleep that are all at rest.
//! Reads: lists, ends, states. Rewrites: optional states, properties, motions. Writes: reports.
//!
//! A mover's node is its index plus 1. Node 0 stands for all that stays awake, and the least node names an island.

use super::union_find::UnionFind;
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::filter::is_watched;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::math::dimension::{Spin, turn_vector};
use crate::layout::{
    ALIVE, ASLEEP, DYNAMIC, LIMITED, LINKED, PARTNER_FIXED, PARTNER_INDEX, PARTNER_NAME, PARTNER_STATIC, Params,
    Properties, Proxy, REPORT_SLEPT, REPORT_WOKE, RESTLESS, Report, SENSOR, State, WAKE_ALL,
};
use crate::space::{NO_SPIN, Vector};
use crate::tuning::{LINKED_PATIENCE, ROUNDING, SLEEP_SPEED, SLEEP_TIME};

/// Something that is not dynamic joins nothing, but while it is restless it keeps its partners awake.
fn node_of(flags: u32, index: u32) -> Option<u32> {
    if flags & DYNAMIC != 0 { Some(index + 1) } else { (flags & RESTLESS != 0).then_some(0) }
}

/// Whether a body has hardly moved, and its partners rather than its slowness are why.
fn is_at_rest(params: &Params, properties: &[Properties], own: &Proxy, state: &State) -> bool {
    let (speed, limit) = (state.velocity.length(), params.sleep_speed.min(SLEEP_SPEED * own.size));
    let stays = state.offset.length() < limit * params.dt + ROUNDING * own.origin.abs().max_element();
    let rim_speed =
        state.omega.magnitude().max(turn_vector(state.turn).magnitude() / params.dt) * own.half.max_element();
    if own.flags & RESTLESS != 0 || params.has(WAKE_ALL) || speed.max(rim_speed) >= limit || !stays {
        return false;
    }
    let started = own.travel / params.dt - 0.5 * (params.dt + params.h) * own.acceleration;
    let (mut unopposed, weight) = ((state.velocity - started).length() / params.dt, own.acceleration.length());
    if own.flags & LIMITED != 0 {
        let body = &properties[own.slot as usize];
        unopposed += if speed < 0.5 * body.max_speed {
            (1.0 / body.retained.max(0.5) - 1.0) * params.inv_h * speed
        } else {
            weight
        };
    }
    (weight == 0.0 || unopposed < 0.5 * weight) && (own.flags & LINKED == 0 || LINKED_PATIENCE * unopposed < limit)
}

fn join(params: &Params, arrays: &mut Arrays, chunks: &[Chunk], sets: &mut UnionFind) {
    let Arrays { properties, proxies, states, optional_states, .. } = arrays;
    sets.reset(proxies.len() + 1);
    for (chunk, index) in chunks.iter().flat_map(|chunk| chunk.movers().map(move |index| (chunk, index))) {
        let own = &proxies[index as usize];
        let Some(node) = node_of(own.flags, index).filter(|_| own.flags & ASLEEP == 0) else { continue };
        let mut drowsy = false;
        if own.flags & DYNAMIC != 0 {
            let quiet = &mut optional_states[own.slot as usize].quiet;
            *quiet =
                if is_at_rest(params, properties, own, &states[index as usize]) { *quiet + params.dt } else { 0.0 };
            drowsy = *quiet >= SLEEP_TIME;
        }
        if !drowsy {
            sets.unite(node, 0);
        }
        // A drowsy partner that has a half of its own joins by that.
        for partner in chunk.partners_of(index).filter(|partner| drowsy || partner & PARTNER_FIXED != 0) {
            let index = partner & PARTNER_INDEX;
            let flags = if partner & PARTNER_STATIC != 0 {
                properties[index as usize].flags
            } else {
                proxies[index as usize].flags
            };
            if let Some(other) = node_of(flags, index).filter(|_| (own.flags | flags) & SENSOR == 0) {
                sets.unite(node, other);
            }
        }
        for end in chunk.ends.all[chunk.ends.range(index)].iter().filter(|_| drowsy) {
            let index = end.now.partner & PARTNER_NAME;
            let other = proxies.get(index as usize).and_then(|other| node_of(other.flags, index));
            if let Some(other) = if end.now.snapped != 0 { Some(0) } else { other } {
                sets.unite(node, other);
            }
        }
    }
}

/// Comes after the commit. `sets` is scratch.
pub(crate) fn commit_sleep(
    params: &Params,
    arrays: &mut Arrays,
    (chunks, sets): (&[Chunk], &mut UnionFind),
    reports: &mut Vec<Report>,
) {
    let mut changes = Vec::new();
    for slot in std::mem::take(&mut arrays.woken) {
        arrays.optional_states[slot as usize].island = 0;
        arrays.properties[slot as usize].flags &= !ASLEEP;
        changes.push((REPORT_WOKE, slot));
    }
    join(params, arrays, chunks, sets);
    let Arrays { properties, motions, proxies, optional_states, kept, .. } = arrays;
    for index in chunks.iter().flat_map(Chunk::movers) {
        let (own, island) = (&proxies[index as usize], sets.root(index + 1));
        if own.is_solved() && island != 0 {
            let (optional, motion) = (&mut optional_states[own.slot as usize], &mut motions[own.slot as usize]);
            (optional.island, optional.quiet, *kept) = (proxies[island as usize - 1].slot + 1, 0.0, None);
            (motion.velocity, motion.previous) = (Vector::ZERO, motion.position);
            motion.omega = NO_SPIN;
            motion.forget_turn();
            properties[own.slot as usize].flags |= ASLEEP;
            changes.push((REPORT_SLEPT, own.slot));
        }
    }
    let scene = arrays.scene(params, 0);
    let is_told = |&(_, slot): &(u32, u32)| {
        let flags = scene.properties[slot as usize].flags;
        flags & ALIVE != 0 && is_watched(params, flags)
    };
    reports.extend(changes.into_iter().filter(is_told).map(|(kind, slot)| scene.report_of(kind, slot, slot)));
}
