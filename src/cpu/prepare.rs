//! Readies each list for the solve: carries over last step's impulses, splits the body's mass among its contacts and
//! nominates its first impact. Reads: history, states. Rewrites: entries. Writes: next states.

use glam::Vec2;
use rayon::prelude::*;

use super::contact::Load;
use super::geometry::{Separation, nearest_image};
use super::impact::{Nomination, forecast, impends, may_wait};
use super::lists::{Chunk, Notes, Pack, Row, set_vector};
use super::meeting::{Coupling, Meeting, Scene, meet};
use super::real::{Order, Real, Vector};
use super::roles::owns;
use super::surface::{Opening, Surfaces, is_adjusted};
use super::{Arrays, CHUNK, wide};
use crate::backend::History;
use crate::layout::{
    CachedContact, ENTRY_PASSIVE, ENTRY_REFUSED, ENTRY_STATIC, ENTRY_TOUCHED, ENTRY_WAIT, Entry, HAS_HOOK, MAY_STOP,
    PARTNER_INDEX, Params, Proxy, State,
};
use crate::tuning::{CONTACT_TOLERANCE, MARGIN, TANGENT_STIFFNESS};

#[inline]
pub(crate) fn record_of(history: &History, slot: u32, other: u32, partner: u32) -> Option<&CachedContact> {
    let (owner, partner) = if owns(slot, other, partner) { (slot, other) } else { (other, slot) };
    let records = history.of(owner as usize);
    records.binary_search_by_key(&partner, |record| record.partner & PARTNER_INDEX).ok().map(|place| &records[place])
}

/// How stiff a body's contacts are together, in units of one contact: the sum of n nᵀ + κ t tᵀ.
pub(crate) struct Stiffness<R: Real> {
    pub trace: R,
    /// The traceless part, (xx − yy, 2 xy).
    pub lean: R::Vec2,
}

impl<R: Real> Stiffness<R> {
    /// One pair's part. It counts by how near it comes in this step: smoothly, since a jump would stir a pile.
    #[inline(always)]
    pub fn of(params: &Params, pair: &Coupling<R>, touch: &Separation<R>) -> Self {
        let nearest = touch.gap + pair.velocity.dot(touch.normal).at_most(0.0) * params.dt;
        let weight = (-nearest / (pair.size * MARGIN) + 2.0).at_least(0.0).at_most(1.0);
        let tangent = R::pick(pair.friction.above(0.0), weight.constant(TANGENT_STIFFNESS), weight.constant(0.0));
        Self::along(touch.normal, tangent, weight)
    }

    #[inline(always)]
    pub fn along(normal: R::Vec2, tangent: R, weight: R) -> Self {
        let (x, y) = (normal.x(), normal.y());
        Self {
            trace: weight * (tangent + 1.0),
            lean: R::vec2(x * x - y * y, x * 2.0 * y) * (weight * (-tangent + 1.0)),
        }
    }

    #[inline(always)]
    pub fn add(&mut self, part: Self) {
        (self.trace, self.lean) = (self.trace + part.trace, self.lean + part.lean);
    }

    /// The largest eigenvalue: the number of ways to split the mass that keeps Jacobi stable in every direction.
    #[inline(always)]
    pub fn greatest(&self) -> R {
        (self.trace + self.lean.length()) * 0.5
    }
}

#[inline(always)]
pub(crate) fn nominate(params: &Params, entry: &Entry, pair: &Meeting, nomination: &mut Nomination) {
    let touch = pair.separation_at(pair.delta);
    if may_wait(entry, pair) && impends(params, entry.normal_impulse, pair, &touch) {
        nomination.consider(params, entry, pair, &forecast(params, pair, &touch));
    }
}

/// Keeps what stays the same through the step, for the vector solve and the report.
fn note(
    params: &Params,
    own: &Proxy,
    pair: &Meeting,
    touch: &Separation,
    row: &mut Row,
    notes: &mut Notes,
    lane: usize,
) {
    set_vector(&mut row.apart, lane, nearest_image(params, own.origin - pair.other.origin));
    (row.radius[lane], row.size[lane], row.inv_mass[lane]) = (pair.hull.radius, pair.size, pair.inv_mass);
    (row.friction[lane], row.restitution[lane]) = (pair.friction, pair.restitution);
    notes.surface_speed[lane] = pair.surface_speed;
    set_vector(&mut notes.core, lane, pair.hull.core);
    set_vector(&mut notes.normal, lane, touch.normal);
    (notes.gap[lane], notes.flags[lane]) = (touch.gap, own.flags | pair.other.flags);
}

/// What the hook lets a body pass through, with every seam in place.
fn opening(
    scene: &Scene,
    (history, surfaces): (&History, Surfaces),
    index: usize,
    partners: impl Iterator<Item = u32>,
) -> Opening {
    let (own, mut opening) = (&scene.proxies[index], Opening::NONE);
    for partner in partners.filter(|partner| partner & (ENTRY_STATIC | ENTRY_PASSIVE) == ENTRY_STATIC) {
        let pair = meet(scene, own, &scene.states[index], partner);
        let gap = pair.separation_at(pair.delta).gap;
        let ongoing =
            gap < CONTACT_TOLERANCE * pair.size && record_of(history, own.slot, pair.other.slot, partner).is_some();
        if surfaces.decide(scene, own, &pair, (gap, ongoing)).is_none() {
            opening.widen(&pair);
        }
    }
    opening
}

/// `rows` and `notes` are the pack's own.
#[inline(never)]
pub(crate) fn prepare_body(
    scene: &Scene,
    (history, surfaces): (&History, Surfaces),
    (pack, lane): (&Pack, usize),
    rows: &mut [Row],
    notes: &mut [Notes],
) -> State {
    let (params, index) = (scene.params, pack.index[lane] as usize);
    let (own, state) = (&scene.proxies[index], &scene.states[index]);
    let mut stiffness = Stiffness { trace: 0.0, lean: Vec2::ZERO };
    let (mut impulse, mut nomination) = (Vec2::ZERO, Nomination::NOBODY);
    let partners = rows[..pack.count[lane] as usize].iter().map(|row| row.partner[lane]);
    let has_seams = |partner: u32| {
        partner & ENTRY_STATIC != 0 && scene.properties[(partner & PARTNER_INDEX) as usize].seams_or_ties != 0
    };
    let may_expose = params.has(HAS_HOOK) && partners.clone().any(has_seams);
    let opening = if may_expose { opening(scene, (history, surfaces), index, partners) } else { Opening::NONE };
    for (row, notes) in rows.iter_mut().zip(notes).take(pack.count[lane] as usize) {
        let mut entry = Entry { partner: row.partner[lane] & !(ENTRY_TOUCHED | ENTRY_WAIT), ..Entry::default() };
        let mut pair = meet(scene, own, state, entry.partner);
        notes.exposed[lane] = opening.exposes(&pair);
        pair.seams &= !notes.exposed[lane];
        let touch = pair.separation_at(pair.delta);
        let is_near = touch.gap < CONTACT_TOLERANCE * pair.size;
        let record = is_near.then(|| record_of(history, own.slot, pair.other.slot, entry.partner)).flatten();
        if entry.partner & ENTRY_PASSIVE == 0 && is_adjusted(params, own.flags | pair.other.flags) {
            match surfaces.decide(scene, own, &pair, (touch.gap, record.is_some())) {
                Some(surface) => pair.set_surface(surface),
                None => entry.partner |= ENTRY_REFUSED,
            }
        }
        let passive = entry.partner & ENTRY_PASSIVE != 0;
        if let Some(record) = record {
            entry.partner |= ENTRY_TOUCHED | record.partner & ENTRY_WAIT;
            if !passive && touch.solid {
                let per_load = params.h / pair.inv_mass;
                (entry.normal_impulse, entry.tangent_impulse) =
                    (record.normal_load * per_load, record.tangent_load * per_load);
                impulse += Load::of(&entry).along(touch.normal);
            }
        }
        if !passive {
            stiffness.add(Stiffness::of(params, &pair, &touch));
            nominate(params, &entry, &pair, &mut nomination);
        }
        row.set_entry(lane, entry);
        note(params, own, &pair, &touch, row, notes, lane);
    }
    let (velocity, inv_share) = (
        state.velocity + own.inv_mass * impulse,
        own.inv_mass * (stiffness.greatest() + state.inv_share).at_least(1.0),
    );
    State { offset: state.offset, velocity, intent: nomination.intent, inv_share }
}

fn prepare_chunk(scene: &Scene, past: (&History, Surfaces), chunk: &mut Chunk, next_states: &mut [State]) {
    for ((row, notes), names) in chunk.rows.iter_mut().zip(&mut chunk.notes).zip(&chunk.names) {
        (row.partner, notes.slot) = (names.partner, names.slot);
    }
    for pack in &mut chunk.packs {
        let (rows, notes) = (&mut chunk.rows[pack.rows()], &mut chunk.notes[pack.rows()]);
        pack.slot = pack.index.map(|index| scene.proxies[index as usize].slot);
        for lane in 0..pack.movers as usize {
            next_states[pack.index[lane] as usize % CHUNK] = prepare_body(scene, past, (pack, lane), rows, notes);
        }
    }
}

pub(crate) fn prepare(params: &Params, arrays: &mut Arrays) {
    let Arrays { properties, history, proxies, states, next_states, chunks, vectors, optional_states, hook, .. } =
        arrays;
    let past = (&*history, Surfaces { optional_states, hook: hook.as_deref() });
    super::resize_with_slack(next_states, states.len());
    let scene = Scene { params, properties, proxies, states };
    let prepared = (chunks, next_states.par_chunks_mut(CHUNK)).into_par_iter().map(|(chunk, next_states)| {
        match *vectors {
            Some(level) => wide::prepare(level, &scene, past, chunk, next_states),
            None => prepare_chunk(&scene, past, chunk, next_states),
        }
        next_states.iter().fold(0, |intents, state| intents | state.intent)
    });
    arrays.any_may_stop = prepared.reduce(|| 0, |a, b| a | b) & MAY_STOP != 0;
    std::mem::swap(states, next_states);
}
