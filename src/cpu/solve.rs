//! One substep: each mover gathers the impulses of its own list, and moves.
//! Reads: states. Rewrites: entries. Writes: next states, reports of hits.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::gather::{Subject, Sums, gather};
use super::guard::{guarded, sense};
use super::integrate::{bounded, under_top_speed};
use super::lanes::{Part, Parts, TILE, Tile, solve_quiet};
use super::leash::{is_off_leash, share_within_leash};
use super::lists::{Lists, in_chunks};
use super::meeting::Scene;
use super::{Arrays, CHUNK};
use crate::layout::{DYNAMIC, Entry, LIMITED, MAY_STOP, Params, Proxy, Report, STRAYED, State};

/// Whether another substep follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Substep {
    Inner,
    Last,
}

/// Whether quiet entries take the vector path.
#[derive(Clone, Copy, PartialEq)]
enum Path {
    Vector,
    Plain,
}

#[inline(always)]
fn moved(
    scene: &Scene,
    substep: Substep,
    (own, state): (&Proxy, &State),
    list: &mut [Entry],
    total: &Part,
    sums: &Sums,
) -> State {
    let params = scene.params;
    let mut velocity = state.velocity + own.inv_mass * total.change;
    if own.flags & LIMITED != 0 {
        let limits = &scene.properties[own.slot as usize];
        velocity = under_top_speed(limits, velocity * limits.retained);
    }
    let mut step = bounded(params.h * velocity + sums.rebound + own.inv_mass * sums.push);
    velocity += own.inv_mass * sums.blow;

    let (wanted, mut share, mut strayed) = (step, 1.0, state.intent & STRAYED);
    if own.flags & DYNAMIC != 0 && !list.is_empty() {
        share = share_within_leash(own, state.offset, step);
        step *= share;
        if (step - params.h * state.velocity).abs().element_sum() > total.clearance {
            let left;
            (step, left) = guarded(scene, own, state, list, sums.struck, step);
            share *= left;
            strayed |= if is_off_leash(own, state.offset + step) { STRAYED } else { 0 };
        }
        // Time stands still for a body that is held, or it would gain speed without falling.
        velocity -= (1.0 - share) * params.h * own.acceleration;
    }
    if sums.has_passive {
        sense(scene, own, state, list, share * sums.struck_at, step);
    }
    if substep == Substep::Inner {
        velocity += params.h * own.acceleration + own.inv_mass * total.impulse;
    }
    let may_stop = if sums.struck_fast || step != wanted { MAY_STOP } else { 0 };
    State {
        offset: state.offset + step,
        velocity: bounded(velocity),
        intent: sums.nomination.intent | may_stop | strayed,
        inv_share: state.inv_share,
    }
}

#[inline(always)]
fn solve_chunk(
    scene: &Scene,
    (substep, path): (Substep, Path),
    mut lists: Lists,
    tiles: &[Tile],
    next_states: &mut [State],
    hits: &mut Vec<Report>,
) {
    let (mut parts, mut totals) = (Parts::default(), [Part::NOTHING; CHUNK]);
    // The few bodies with an entry that is not quiet, in order.
    let mut eventful: Vec<(u32, Sums)> = Vec::new();
    for (tile, entries) in tiles.iter().zip(lists.entries.chunks_mut(TILE)) {
        let mut left = u32::MAX >> (TILE - entries.len());
        if path == Path::Vector {
            left &= solve_quiet(scene.params, scene.states, tile, entries, &mut parts);
        }
        while left != 0 {
            let lane = left.trailing_zeros() as usize;
            let index = tile.own[lane];
            let (_, mut sums) = eventful.pop_if(|last| last.0 == index).unwrap_or((index, Sums::NOTHING));
            let body = Subject { index, own: &scene.proxies[index as usize], state: &scene.states[index as usize] };
            parts.set(lane, gather(scene, &body, &mut entries[lane], &mut sums, hits));
            eventful.push((index, sums));
            left &= left - 1;
        }
        parts.add_to(tile, entries.len(), &mut totals);
    }

    let mut eventful = eventful.iter().peekable();
    for (((index, own, list), next), total) in lists.iter().zip(next_states).zip(&totals) {
        let body = (own, &scene.states[index]);
        *next = match eventful.next_if(|next| next.0 as usize == index) {
            Some((_, sums)) => moved(scene, substep, body, list, total, sums),
            None => moved(scene, substep, body, list, total, &Sums::NOTHING),
        };
    }
}

pub(crate) fn solve(params: &Params, substep: Substep, arrays: &mut Arrays) {
    let Arrays { properties, motions, proxies, states, next_states, entries, tiles, reports, vectors, .. } = arrays;
    let scene = Scene { params, properties, motions, proxies, states };
    reports.resize_with(proxies.len().div_ceil(CHUNK), Vec::new);
    (in_chunks(proxies, entries), &*tiles, next_states.par_chunks_mut(CHUNK), reports).into_par_iter().for_each(
        |(lists, tiles, next, hits)| match *vectors {
            Some(level) => {
                dispatch!(level, _ => solve_chunk(&scene, (substep, Path::Vector), lists, tiles, next, hits))
            }
            None => solve_chunk(&scene, (substep, Path::Plain), lists, tiles, next, hits),
        },
    );
    std::mem::swap(states, next_states);
}
