//! One substep: each mover gathers the impulses of its own list, and moves.
//! Reads: states. Rewrites: entries. Writes: next states, reports of hits.

use std::cell::Cell;

use fearless_simd::dispatch;
use glam::Vec2;
use rayon::prelude::*;

use super::contact::{impulse_of, respond};
use super::geometry::Separation;
use super::guard::{clearance, guarded, sense};
use super::impact::{Impact, Nomination, collide, forecast, impends, is_fast, may_wait, set_waited, waited};
use super::integrate::{bounded, under_top_speed};
use super::lanes::{Part, Yields, quiet_at, solve_quiet};
use super::leash::share_within_leash;
use super::lists::in_chunks;
use super::meeting::{Meeting, Scene, meet};
use super::order::Order;
use super::report::{report_of, toward_contact};
use super::roles::{is_watched, owns};
use super::{Arrays, CHUNK};
use crate::layout::{
    DYNAMIC, ENTRY_FIXED, ENTRY_HIT, ENTRY_PARTNER, ENTRY_PASSIVE, Entry, LIMITED, MAY_STOP, NONE, Params, Proxy,
    REPORT_HIT, Report, State,
};
use crate::tuning::{HUGE, SINK};

thread_local! {
    /// One chunk's worth, reused so that it stays in the cache.
    static YIELDS: Cell<Vec<Yields>> = const { Cell::new(Vec::new()) };
}

/// Whether another substep follows.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Substep {
    Inner,
    Last,
}

/// What a body gathers from the entries that are not quiet.
struct Sums {
    push: Vec2,
    /// The one collision that it may have: with whom, its impulse, and the displacement that this adds.
    struck: u32,
    blow: Vec2,
    rebound: Vec2,
    struck_fast: bool,
    struck_at: f32,
    nomination: Nomination,
    has_passive: bool,
}

/// The body whose list is being solved.
struct Subject<'a> {
    index: u32,
    own: &'a Proxy,
    state: &'a State,
}

#[inline]
fn note_hit(scene: &Scene, body: &Subject, entry: &mut Entry, pair: &Meeting, impact: &Impact, hits: &mut Vec<Report>) {
    let Subject { own, state, .. } = *body;
    if impact.speed > scene.params.hit_speed
        && entry.partner & ENTRY_HIT == 0
        && owns(own.slot, pair.other.slot, entry.partner)
        && is_watched(scene.params, own, &pair.other)
    {
        entry.partner |= ENTRY_HIT;
        let centre = own.origin + state.offset + impact.time * state.velocity;
        let point = centre + toward_contact(own, pair, pair.delta + impact.time * pair.velocity, impact.normal);
        hits.push(Report {
            normal: impact.normal,
            point,
            strength: impact.speed,
            ..report_of(scene, REPORT_HIT, own, &pair.other)
        });
    }
}

/// Takes the collision of a pair that agrees on it.
fn strike(params: &Params, body: &Subject, entry: &mut Entry, pair: &Meeting, impact: &Impact, sums: &mut Sums) {
    let Subject { own, state, .. } = *body;
    sums.struck = entry.partner & ENTRY_PARTNER;
    sums.blow = collide(params, own, pair, impact);
    (sums.struck_fast, sums.struck_at) = (is_fast(params, pair, impact), impact.time.max(0.0));
    entry.total_impulse += sums.blow.dot(impact.normal);

    // A struck partner may be held by its leash, so the body follows it only a little way.
    let after = (params.h - impact.time) * (state.velocity + own.inv_mass * sums.blow);
    let (chase, room) = (-after.dot(impact.normal), 0.5 * SINK * pair.size);
    let followed =
        if entry.partner & ENTRY_FIXED == 0 && sums.struck_fast && chase > room { room / chase } else { 1.0 };
    sums.rebound = followed * after - (params.h - impact.time) * state.velocity;
}

/// Handles a pair that impends. Returns whether it is dealt with, or else a soft contact after all.
#[inline]
fn as_impact(
    scene: &Scene,
    body: &Subject,
    entry: &mut Entry,
    (pair, touch): (&Meeting, &Separation),
    sums: &mut Sums,
    hits: &mut Vec<Report>,
) -> bool {
    let params = scene.params;
    let impact = forecast(params, pair, touch);
    if impact.time >= params.h {
        sums.nomination.consider(params, entry, pair, &impact);
        return entry.normal_impulse == 0.0;
    }
    if !may_wait(entry, pair) {
        return false;
    }
    set_waited(entry, waited(entry) + 1);
    let accepted = entry.partner & ENTRY_FIXED != 0 || pair.other_state.intent & ENTRY_PARTNER == body.index;
    if accepted && body.state.intent & ENTRY_PARTNER == entry.partner & ENTRY_PARTNER {
        strike(params, body, entry, pair, &impact, sums);
        note_hit(scene, body, entry, pair, &impact, hits);
    } else if may_wait(entry, pair) {
        sums.nomination.consider(params, entry, pair, &impact);
    }
    true
}

#[inline(never)]
fn gather(scene: &Scene, body: &Subject, entry: &mut Entry, sums: &mut Sums, hits: &mut Vec<Report>) -> Part {
    if entry.partner & ENTRY_PASSIVE != 0 {
        sums.has_passive = true;
        return Part { impulse: Vec2::ZERO, change: Vec2::ZERO, clearance: HUGE };
    }
    let params = scene.params;
    let pair = meet(scene, body.own, body.state, entry.partner);
    let touch = pair.separation_at(pair.delta);
    if !touch.solid {
        // The normal that its warm start was given along is gone, so that impulse stands and no more follows.
        (entry.normal_impulse, entry.tangent_impulse) = (0.0, 0.0);
    }
    let before = *entry;
    let mut dealt_with = false;
    if impends(params, entry, &pair, &touch) {
        dealt_with = as_impact(scene, body, entry, (&pair, &touch), sums, hits);
    } else if touch.gap > 0.0 || entry.normal_impulse > 0.0 {
        set_waited(entry, 0);
    }
    if !dealt_with && touch.solid {
        let response = respond(params, body.state.inv_share, &pair, &touch, &before);
        (entry.normal_impulse, entry.tangent_impulse) = (response.normal_impulse, response.tangent_impulse);
        sums.push += response.push * touch.normal;
        if entry.normal_impulse > 0.0 {
            let impact = Impact { time: 0.0, normal: touch.normal, speed: -pair.velocity.dot(touch.normal) };
            note_hit(scene, body, entry, &pair, &impact, hits);
        }
    }
    entry.total_impulse += entry.normal_impulse;
    let impulse = impulse_of(entry, touch.normal);
    Part {
        impulse,
        change: impulse - impulse_of(&before, touch.normal),
        clearance: clearance(params, &pair, touch.gap),
    }
}

#[inline]
fn solve_body(
    scene: &Scene,
    substep: Substep,
    body: &Subject,
    list: &mut [Entry],
    quiet: impl Fn(usize) -> Option<Part>,
    hits: &mut Vec<Report>,
) -> State {
    let (params, Subject { own, state, .. }) = (scene.params, body);
    let mut sums = Sums {
        push: Vec2::ZERO,
        struck: NONE,
        blow: Vec2::ZERO,
        rebound: Vec2::ZERO,
        struck_fast: false,
        struck_at: 0.0,
        nomination: Nomination::NOBODY,
        has_passive: false,
    };
    let (mut impulse, mut change, mut least_clearance) = (Vec2::ZERO, Vec2::ZERO, HUGE);
    for (place, entry) in list.iter_mut().enumerate() {
        let part = quiet(place).unwrap_or_else(|| gather(scene, body, entry, &mut sums, hits));
        (impulse, change) = (impulse + part.impulse, change + part.change);
        least_clearance = least_clearance.at_most(part.clearance);
    }

    let mut velocity = state.velocity + own.inv_mass * change;
    if own.flags & LIMITED != 0 {
        let limits = &scene.properties[own.slot as usize];
        velocity = under_top_speed(limits, velocity * limits.retained);
    }
    let mut step = bounded(params.h * velocity + sums.rebound + own.inv_mass * sums.push);
    velocity += own.inv_mass * sums.blow;

    let (wanted, mut share) = (step, 1.0);
    if own.flags & DYNAMIC != 0 && !list.is_empty() {
        share = share_within_leash(own, state.offset, step);
        step *= share;
        if (step.abs() + 0.5 * params.h * state.velocity.abs()).element_sum() > least_clearance {
            let left;
            (step, left) = guarded(scene, own, state, list, sums.struck, step);
            share *= left;
        }
        // Time stands still for a body that is held, or it would gain speed without falling.
        velocity -= (1.0 - share) * params.h * own.acceleration;
    }
    if sums.has_passive {
        sense(scene, own, state, list, share * sums.struck_at, step);
    }
    if substep == Substep::Inner {
        velocity += params.h * own.acceleration + own.inv_mass * impulse;
    }
    let may_stop = if sums.struck_fast || step != wanted { MAY_STOP } else { 0 };
    State {
        offset: state.offset + step,
        velocity: bounded(velocity),
        intent: sums.nomination.intent | may_stop,
        inv_share: state.inv_share,
    }
}

pub(crate) fn solve(params: &Params, substep: Substep, arrays: &mut Arrays) {
    let Arrays { properties, motions, proxies, states, next_states, entries, tiles, reports, vectors, .. } = arrays;
    let scene = Scene { params, properties, motions, proxies, states };
    reports.resize_with(proxies.len().div_ceil(CHUNK), Vec::new);
    (in_chunks(proxies, entries), next_states.par_chunks_mut(CHUNK), &*tiles, reports).into_par_iter().for_each(
        |(mut lists, next_states, tiles, hits)| {
            let mut yields = YIELDS.take();
            match *vectors {
                Some(level) => dispatch!(level, _ => solve_quiet(params, states, tiles, lists.entries, &mut yields)),
                None => yields.clear(),
            }
            let first = lists.proxies[0].first;
            for ((index, own, list), next) in lists.iter().zip(next_states) {
                let body = Subject { index: index as u32, own, state: &states[index] };
                let quiet = |place: usize| quiet_at(&yields, (own.first - first) as usize + place);
                *next = solve_body(&scene, substep, &body, list, quiet, hits);
            }
            YIELDS.set(yields);
        },
    );
    std::mem::swap(states, next_states);
}
