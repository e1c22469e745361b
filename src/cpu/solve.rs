//! One substep: each mover gathers the impulses of its own list, and moves.
//! Reads: states. Rewrites: entries. Writes: next states, reports of hits.

use rayon::prelude::*;

use super::gather::{Part, Subject, Sums, gather};
use super::guard::{guarded, sense};
use super::integrate::{bounded, under_top_speed};
use super::leash::{is_off_leash, share_within_leash};
use super::links::pull;
use super::lists::{Chunk, List, surface_at};
use super::meeting::Scene;
use super::{Arrays, CHUNK, wide};
use crate::layout::{DYNAMIC, LIMITED, MAY_STOP, Params, Proxy, Report, STRAYED, State};

/// Whether another substep follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Substep {
    Inner,
    Last,
}

#[inline(never)]
pub(crate) fn moved(
    scene: &Scene,
    substep: Substep,
    (own, state): (&Proxy, &State),
    list: &mut List,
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
    if own.flags & DYNAMIC != 0 && (sums.tied || !list.rows.is_empty()) {
        if !sums.tied {
            share = share_within_leash(own, state.offset, step);
        }
        step *= share;
        if (step - params.h * state.velocity).abs().element_sum() > total.clearance {
            let left;
            (step, left) = guarded(scene, own, state, list, sums.struck, step);
            share *= left;
            strayed |= if is_off_leash(own, state.offset + step) { STRAYED } else { 0 };
        }
        strayed |= if sums.tied && is_off_leash(own, state.offset + step) { STRAYED } else { 0 };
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

fn solve_chunk(scene: &Scene, substep: Substep, chunk: &mut Chunk, next_states: &mut [State], hits: &mut Vec<Report>) {
    for (pack, lane) in chunk.packs.iter().flat_map(|pack| (0..pack.movers as usize).map(move |lane| (pack, lane))) {
        let index = pack.index[lane];
        let body = Subject { index, own: &scene.proxies[index as usize], state: &scene.states[index as usize] };
        let mut list = List::of(pack, (&mut chunk.rows[pack.rows()], &chunk.notes[pack.rows()]), lane);
        let (mut total, mut sums) = (Part::NOTHING, Sums::NOTHING);
        for (row, notes) in list.rows.iter_mut().zip(list.notes) {
            let mut entry = row.entry(lane);
            total = total.joined(gather(scene, &body, (&mut entry, surface_at(row, notes, lane)), &mut sums, hits));
            row.set_entry(lane, entry);
        }
        let ends = chunk.ends.of(index);
        if !ends.is_empty() {
            let (part, push) = pull(scene.params, scene.states, body.state, ends);
            (total, sums.push, sums.tied) = (total.joined(part), sums.push + push, true);
        }
        next_states[index as usize % CHUNK] = moved(scene, substep, (body.own, body.state), &mut list, &total, &sums);
    }
}

pub(crate) fn solve(params: &Params, substep: Substep, arrays: &mut Arrays) {
    let Arrays { properties, proxies, states, next_states, chunks, reports, vectors, any_may_stop, .. } = arrays;
    let scene = Scene { params, properties, proxies, states };
    reports.resize_with(chunks.len(), Vec::new);
    let work = (chunks, next_states.par_chunks_mut(CHUNK), reports).into_par_iter();
    if let Some(level) = *vectors {
        let solved = work.map_init(Vec::new, |working, (chunk, next, hits)| {
            wide::solve(level, (&scene, substep), *any_may_stop, (chunk, working), next, hits)
        });
        *any_may_stop = solved.reduce(|| false, |a, b| a | b);
    } else {
        work.for_each(|(chunk, next, hits)| solve_chunk(&scene, substep, chunk, next, hits));
    }
    std::mem::swap(states, next_states);
}
