//! Finds each pair that could touch within the step, once. Reads: starts, proxies, nodes. Writes: pairs.
//!
//! A mover searches the upper half of its own level, all coarser levels, and the tree of statics.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::vec2;
use rayon::prelude::*;

use super::geometry::nearest_image;
use super::region::{Region, region_of, regions_meet};
use super::roles::senses;
use super::{Arrays, CHUNK, grid, tree};
use crate::backend::MAX_PAIRS;
use crate::layout::{DYNAMIC, ENTRY_FIXED, ENTRY_PASSIVE, ENTRY_STATIC, Params, Properties, Proxy, SENSOR, STATIC};
use crate::{Error, Result};

/// The owner's index, and its partner as an entry names it. The partner has an entry too unless `ENTRY_FIXED`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pair {
    pub owner: u32,
    pub partner: u32,
}

#[inline]
fn stands_against(body: &Properties, other: &Properties) -> bool {
    body.static_for & other.layer != 0 && other.flags & STATIC == 0
}

/// How two bodies pair up, if they do. `a` and `b` name them as entries would; `a` has the lower slot or `b` is in
/// the tree.
#[inline]
fn pair_up(a: u32, body_a: &Properties, b: u32, body_b: &Properties) -> Option<Pair> {
    if body_a.mask & body_b.layer == 0 || body_b.mask & body_a.layer == 0 {
        return None;
    }
    let owned_by_a = |bits| Some(Pair { owner: a, partner: b | bits });
    let owned_by_b = |bits| Some(Pair { owner: b, partner: a | bits });
    if (body_a.flags | body_b.flags) & SENSOR != 0 {
        if !senses(body_a.flags, body_b.flags) && !senses(body_b.flags, body_a.flags) {
            return None;
        }
        // The solid body owns the pair, since only it knows its path through the substep.
        let b_owns = body_b.flags & SENSOR == 0 && b & ENTRY_STATIC == 0;
        return if b_owns { owned_by_b(ENTRY_FIXED | ENTRY_PASSIVE) } else { owned_by_a(ENTRY_FIXED | ENTRY_PASSIVE) };
    }
    let (a_stands, b_stands) = (stands_against(body_a, body_b), stands_against(body_b, body_a));
    let stand_off = a_stands && b_stands && body_a.flags & body_b.flags & DYNAMIC != 0;
    let a_yields = body_a.flags & DYNAMIC != 0 && (!a_stands || stand_off);
    let b_yields = body_b.flags & DYNAMIC != 0 && (!b_stands || stand_off);
    match (a_yields, b_yields) {
        (true, true) => owned_by_a(0),
        (true, false) => owned_by_a(ENTRY_FIXED),
        (false, true) => owned_by_b(ENTRY_FIXED),
        (false, false) if body_a.flags & body_b.flags & STATIC != 0 => None,
        (false, false) => owned_by_a(ENTRY_FIXED | ENTRY_PASSIVE),
    }
}

/// A bit for each of up to 32 places of a run whose mover is this body's to find, and whose box meets its own.
/// This loop sees most of the movers, so it has no branches.
#[inline(always)]
fn near_in(params: &Params, proxies: &[Proxy], own: &Proxy, level: u32, run: &grid::Run, first: u32) -> u32 {
    let (reach, same_level) = (region_of(own).reach(), level == grid::level_in(own.flags));
    (first..run.end.min(first + 32)).fold(0, |near, place| {
        let other = &proxies[grid::mover_at(params, place)];
        let between = nearest_image(params, (other.origin - own.origin) + 0.5 * (other.travel - own.travel));
        let mine = !same_level | (between.y > 0.0) | ((between.y == 0.0) & (other.slot > own.slot));
        let room = reach + region_of(other).reach();
        let boxes_meet = (between.x.abs() <= room.x) & (between.y.abs() <= room.y);
        near | u32::from(mine & boxes_meet & run.holds(other.flags)) << (place - first)
    })
}

fn search(params: &Params, arrays: &Arrays, index: usize, found: &mut Vec<Pair>) {
    let Arrays { properties, motions, nodes, starts, proxies, levels, .. } = arrays;
    let own = &proxies[index];
    let (body, region) = (&properties[own.slot as usize], region_of(own));
    let (centre, own_level) = (region.centre(), grid::level_in(own.flags));
    let mut try_pair = |other_index: usize| {
        // Lower slot first, so that the answer does not depend on which of the two searched.
        let swapped = proxies[other_index].slot < own.slot;
        let (a_index, b_index) = std::hint::select_unpredictable(swapped, (other_index, index), (index, other_index));
        let (a, b) = (&proxies[a_index], &proxies[b_index]);
        if regions_meet(params, &region_of(a), &region_of(b))
            && let Some(pair) =
                pair_up(a_index as u32, &properties[a.slot as usize], b_index as u32, &properties[b.slot as usize])
        {
            found.push(pair);
        }
    };

    for (level, level_reach) in levels.iter().filter(|(level, _)| level.number >= own_level) {
        let around = region.reach() + *level_reach + region.margin;
        let below = if level.number == own_level { region.margin } else { around.y };
        let span = grid::span(params, level, centre - vec2(around.x, below), centre + around);
        for number in 0..span.runs {
            let run = grid::run(params, starts, &span, number);
            let mut first = run.begin;
            while first < run.end {
                let mut near = near_in(params, proxies, own, level.number, &run, first);
                while near != 0 {
                    try_pair(grid::mover_at(params, first + near.trailing_zeros()));
                    near &= near - 1;
                }
                first += 32;
            }
        }
    }

    for slot in tree::statics_near(params, nodes, &region) {
        let other = &properties[slot as usize];
        if regions_meet(params, &region, &Region::still(motions[slot as usize].position, other.half, other.flags)) {
            found.extend(pair_up(index as u32, body, slot | ENTRY_STATIC, other));
        }
    }
}

pub(crate) fn find_pairs(params: &Params, arrays: &mut Arrays) -> Result<()> {
    let mut pairs = std::mem::take(&mut arrays.pairs);
    let movers = arrays.proxies.len();
    pairs.resize_with(movers.div_ceil(CHUNK), Vec::new);
    let total = AtomicUsize::new(0);
    pairs.par_iter_mut().enumerate().for_each(|(chunk, found)| {
        found.clear();
        let mut counted = 0;
        for index in chunk * CHUNK..movers.min((chunk + 1) * CHUNK) {
            search(params, arrays, index, found);
            // A crowd is stopped as it passes the limit, before it takes all memory.
            if found.len() - counted > 8 * CHUNK {
                if total.fetch_add(found.len() - counted, Ordering::Relaxed) > MAX_PAIRS {
                    return;
                }
                counted = found.len();
            }
        }
    });
    let needed: usize = pairs.iter().map(Vec::len).sum();
    if needed > MAX_PAIRS {
        return Err(Error::Limit { what: "pairs of nearby bodies", needed: needed as u64, limit: MAX_PAIRS as u64 });
    }
    arrays.pairs = pairs;
    Ok(())
}
