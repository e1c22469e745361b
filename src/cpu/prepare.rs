//! Readies each list for the solve: carries over last step's impulses, splits the body's mass among its contacts and
//! nominates its first impact. Reads: history, states. Rewrites: entries. Writes: next states.

use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::contact::impulse_of;
use super::impact::{Nomination, forecast, impends, may_wait};
use super::lanes::{self, TILE, Tile};
use super::lists::in_chunks;
use super::meeting::{Meeting, Scene, meet};
use super::order::Order;
use super::roles::owns;
use super::{Arrays, CHUNK};
use crate::backend::History;
use crate::layout::{ENTRY_INDEX, ENTRY_PASSIVE, ENTRY_TOUCHED, ENTRY_WAIT, Entry, Params, Proxy, Record, State};
use crate::tuning::{CONTACT_TOLERANCE, MARGIN, TANGENT_STIFFNESS};

#[inline]
fn record_of<'a>(history: &'a History, own: &Proxy, pair: &Meeting, entry: &Entry) -> Option<&'a Record> {
    let (slot, other) = (own.slot, pair.other.slot);
    let (owner, partner) =
        std::hint::select_unpredictable(owns(slot, other, entry.partner), (slot, other), (other, slot));
    let records = history.of(owner as usize);
    let partner_of = |record: &Record| record.partner & ENTRY_INDEX;
    records
        .get(records.partition_point(|record| partner_of(record) < partner))
        .filter(|record| partner_of(record) == partner)
}

/// How stiff a body's contacts are together, in units of one contact: the sum of n nᵀ + κ t tᵀ.
#[derive(Default)]
struct Stiffness {
    trace: f32,
    /// The traceless part, (xx − yy, 2 xy).
    lean: Vec2,
}

impl Stiffness {
    #[inline]
    fn add(&mut self, normal: Vec2, tangent_stiffness: f32, weight: f32) {
        self.trace += weight * (1.0 + tangent_stiffness);
        self.lean += weight
            * (1.0 - tangent_stiffness)
            * vec2(normal.x * normal.x - normal.y * normal.y, 2.0 * normal.x * normal.y);
    }

    /// The largest eigenvalue: the number of ways to split the mass that keeps Jacobi stable in every direction.
    #[inline]
    fn greatest(&self) -> f32 {
        0.5 * (self.trace + self.lean.length())
    }
}

#[inline]
fn prepare_body(
    scene: &Scene,
    history: &History,
    index: usize,
    list: &mut [Entry],
    tiles: &mut [Tile],
    first: usize,
) -> State {
    let (own, state) = (&scene.proxies[index], &scene.states[index]);
    let params = scene.params;
    let (mut stiffness, mut impulse, mut nomination) = (Stiffness::default(), Vec2::ZERO, Nomination::NOBODY);
    for (place, entry) in (first..).zip(list) {
        let pair = meet(scene, own, state, entry.partner);
        lanes::note(params, tiles, place, (index as u32, own), entry.partner, &pair);
        let touch = pair.separation_at(pair.delta);
        let passive = entry.partner & ENTRY_PASSIVE != 0;
        if touch.gap < CONTACT_TOLERANCE * pair.size
            && let Some(record) = record_of(history, own, &pair, entry)
        {
            entry.partner |= ENTRY_TOUCHED | record.partner & ENTRY_WAIT;
            if !passive && touch.solid {
                let per_load = params.h / pair.inv_mass;
                (entry.normal_impulse, entry.tangent_impulse) =
                    (record.normal_load * per_load, record.tangent_load * per_load);
                impulse += impulse_of(entry, touch.normal);
            }
        }
        if passive {
            continue;
        }
        // A pair counts by how near it comes in this step. Smoothly, since a jump in stiffness would stir a pile.
        let nearest = touch.gap + params.dt * pair.velocity.dot(touch.normal).at_most(0.0);
        let weight = (2.0 - nearest / (MARGIN * pair.size)).at_least(0.0).at_most(1.0);
        stiffness.add(touch.normal, if pair.friction > 0.0 { TANGENT_STIFFNESS } else { 0.0 }, weight);
        if may_wait(entry, &pair) && impends(params, entry, &pair, &touch) {
            nomination.consider(params, entry, &pair, &forecast(params, &pair, &touch));
        }
    }
    let velocity = state.velocity + own.inv_mass * impulse;
    let inv_share = own.inv_mass * stiffness.greatest().at_least(1.0);
    State { offset: state.offset, velocity, intent: nomination.intent, inv_share }
}

pub(crate) fn prepare(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, motions, history, proxies, states, next_states, entries, tiles, .. } = arrays;
    next_states.resize(states.len(), State::default());
    tiles.resize_with(states.len().div_ceil(CHUNK), Vec::new);
    let scene = Scene { params, properties, motions, proxies, states };
    (in_chunks(proxies, entries), next_states.par_chunks_mut(CHUNK), tiles).into_par_iter().for_each(
        |(mut lists, next_states, tiles)| {
            super::resize_with_slack(tiles, lists.entries.len().div_ceil(TILE));
            let first = lists.proxies[0].first;
            for ((index, own, list), next) in lists.iter().zip(next_states) {
                *next = prepare_body(&scene, history, index, list, tiles, (own.first - first) as usize);
            }
        },
    );
    std::mem::swap(states, next_states);
}
