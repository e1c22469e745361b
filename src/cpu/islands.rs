//! Joins the bodies that are near or linked to each other into islands, and puts those to sleep that are all at rest.
//! Reads: lists, ends, states. Rewrites: extras, properties, motions. Writes: reports.
//!
//! A mover's node is its index plus 1. Node 0 stands for all that stays awake, and the least node names an island.

use glam::Vec2;

use super::Arrays;
use super::meeting::Scene;
use super::report::report_of;
use super::roles::is_watched;
use crate::layout::{
    ALIVE, ASLEEP, DYNAMIC, ENTRY_FIXED, ENTRY_HIT, ENTRY_PARTNER, ENTRY_STATIC, LIMITED, LINKED, Params, Properties,
    Proxy, REPORT_SLEPT, REPORT_WOKE, RESTLESS, SENSOR, State, WAKE_ALL,
};
use crate::tuning::{LINKED_PATIENCE, ROUNDING, SLEEP_SPEED, SLEEP_TIME};

fn root(parents: &mut [u32], mut node: u32) -> u32 {
    while parents[node as usize] != node {
        parents[node as usize] = parents[parents[node as usize] as usize];
        node = parents[node as usize];
    }
    node
}

fn unite(parents: &mut [u32], a: u32, b: u32) {
    let (a, b) = (root(parents, a), root(parents, b));
    parents[a.max(b) as usize] = a.min(b);
}

/// Something that is not dynamic joins nothing, but while it is restless it keeps its partners awake.
fn node_of(flags: u32, index: u32) -> Option<u32> {
    if flags & DYNAMIC != 0 { Some(index + 1) } else { (flags & RESTLESS != 0).then_some(0) }
}

/// Whether a body has hardly moved, and its partners rather than its slowness are why.
fn is_at_rest(params: &Params, properties: &[Properties], own: &Proxy, state: &State) -> bool {
    let (speed, limit) = (state.velocity.length(), params.sleep_speed.min(SLEEP_SPEED * own.half.min_element()));
    let stays = state.offset.length() < limit * params.dt + ROUNDING * own.origin.abs().max_element();
    if own.flags & RESTLESS != 0 || params.has(WAKE_ALL) || speed >= limit || !stays {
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

fn join(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, proxies, states, optional_states, chunks, parents, .. } = arrays;
    parents.clear();
    parents.extend(0..=proxies.len() as u32);
    for (chunk, pack) in chunks.iter().flat_map(|chunk| chunk.packs.iter().map(move |pack| (chunk, pack))) {
        for (lane, &index) in pack.index[..pack.movers as usize].iter().enumerate() {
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
                unite(parents, node, 0);
            }
            let names = chunk.names[pack.rows()].iter().take(pack.count[lane] as usize);
            // A drowsy partner that has an entry of its own joins by that.
            for (partner, slot) in
                names.map(|row| (row.partner[lane], row.slot[lane])).filter(|name| drowsy || name.0 & ENTRY_FIXED != 0)
            {
                let index = partner & ENTRY_PARTNER;
                let flags = if partner & ENTRY_STATIC != 0 {
                    properties[slot as usize].flags
                } else {
                    proxies[index as usize].flags
                };
                if let Some(other) = node_of(flags, index).filter(|_| (own.flags | flags) & SENSOR == 0) {
                    unite(parents, node, other);
                }
            }
            for end in chunk.ends.all[chunk.ends.range(index)].iter().filter(|_| drowsy) {
                let index = end.now.partner & ENTRY_PARTNER;
                let other = proxies.get(index as usize).and_then(|other| node_of(other.flags, index));
                if let Some(other) = if end.now.partner & ENTRY_HIT != 0 { Some(0) } else { other } {
                    unite(parents, node, other);
                }
            }
        }
    }
}

/// Comes after the commit.
pub(crate) fn settle(params: &Params, arrays: &mut Arrays) {
    let mut changes = Vec::new();
    for slot in std::mem::take(&mut arrays.woken) {
        arrays.optional_states[slot as usize].island = 0;
        arrays.properties[slot as usize].flags &= !ASLEEP;
        changes.push((REPORT_WOKE, slot));
    }
    join(params, arrays);
    let Arrays { properties, motions, proxies, states, optional_states, chunks, parents, announced, kept, .. } = arrays;
    for &index in chunks.iter().flat_map(|chunk| &chunk.packs).flat_map(|pack| &pack.index[..pack.movers as usize]) {
        let (Proxy { slot, flags, .. }, island) = (proxies[index as usize], root(parents, index + 1));
        if flags & (DYNAMIC | ASLEEP) == DYNAMIC && island != 0 {
            let (optional, motion) = (&mut optional_states[slot as usize], &mut motions[slot as usize]);
            (optional.island, optional.quiet, *kept) = (proxies[island as usize - 1].slot + 1, 0.0, None);
            (motion.velocity, motion.previous) = (Vec2::ZERO, motion.position);
            properties[slot as usize].flags |= ASLEEP;
            changes.push((REPORT_SLEPT, slot));
        }
    }
    let scene = Scene { params, properties, proxies, states };
    let is_told = |&(_, slot): &(u32, u32)| {
        let flags = properties[slot as usize].flags;
        flags & ALIVE != 0 && is_watched(params, flags)
    };
    announced.extend(changes.into_iter().filter(is_told).map(|(kind, slot)| report_of(&scene, kind, slot, slot)));
}
