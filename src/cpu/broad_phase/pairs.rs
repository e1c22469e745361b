//! Finds each pair that could touch within the step, once. Reads: starts, proxies, nodes. Writes: sides.
//!
//! A mover searches the movers after it in its own level, all coarser levels, and the tree of statics.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::filter::{interact, senses, stirs};
use super::region::{Region, region_of, regions_meet};
use super::split::split;
use super::{grid, tree};
use crate::backend::MAX_PAIRS;
use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::math::real::Real;
use crate::layout::{
    ASLEEP, DISTURBED, DYNAMIC, HAS_HULLS, HAS_LINKS, HAS_LISTENERS, HAS_SENSORS, Node, PARTNER_FIXED, PARTNER_HULLS,
    PARTNER_NAME, PARTNER_PASSIVE, PARTNER_STATIC, Params, Properties, SENSOR, SHAPE_HULLS, SLEEPS, STATIC,
};
use crate::{Error, Result, memory};

use rayon::prelude::*;

/// What a step takes for each pair, and what listening to it adds.
const BYTES_PER_PAIR: usize = 290;
const BYTES_PER_WATCHED_PAIR: usize = 300;
/// What the plain sweeps keep of a pair's two halves, in a world with hulls or links.
const BYTES_PER_KEPT_PAIR: usize = if cfg!(dim3) { 1200 } else { 520 };

/// New pairs that a search may find before anyone has asked whether there is memory for them.
const UNCHECKED_PAIRS: usize = 1 << 20;

/// Counts the pairs of crowded chunks, so that a search can stop before it takes all memory.
pub(crate) struct Quota {
    pairs: AtomicUsize,
    allowed: usize,
}

/// The owner's index, and its partner as a half contact names it. The partner has a half too unless `PARTNER_FIXED`.
#[derive(Clone, Copy)]
struct Pair {
    owner: u32,
    partner: u32,
}

/// A half contact on its way to the list of the mover at `index`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Side {
    pub index: u32,
    pub partner: u32,
    pub partner_slot: u32,
    pub parts: u32,
}

/// What a search is for.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Pairing,
    /// The same, but a sleeper pairs only with sensors.
    PairingAmongSleepers,
    /// To find the sleepers that something stirs near.
    Waking,
}

impl Purpose {
    /// Whether two sets of movers need not be searched against each other. Each is given as (awake, all).
    #[inline(always)]
    pub fn skips(self, ours: (usize, usize), theirs: (usize, usize)) -> bool {
        ours.0 + theirs.0 == 0 || (self == Self::Waking && ours.0 + theirs.0 == ours.1 + theirs.1)
    }

    /// Whether movers, of which this many are awake, search the tree.
    #[inline(always)]
    pub fn wants_statics(self, params: &Params, awake: usize) -> bool {
        if self == Self::Waking { params.has(DISTURBED) } else { awake > 0 || params.has(HAS_SENSORS) }
    }
}

/// What one chunk's movers found.
#[derive(Default)]
pub(crate) struct Found {
    /// Halves for the movers that searched, and for their partners.
    pub ours: Vec<Side>,
    pub theirs: Vec<Side>,
    /// The chunks of those partners.
    pub chunks: Vec<u32>,
    /// The slots of sleepers to wake.
    pub disturbed: Vec<u32>,
    pub purpose: Purpose,
    pairs: usize,
    /// How many of those the count of all chunks has.
    counted: usize,
}

#[inline]
fn stands_against(body: &Properties, other: &Properties) -> bool {
    body.static_for & other.layer != 0 && other.flags & STATIC == 0
}

/// How two bodies pair up, if they do. `a` and `b` name them as half contacts would; `a` has the lower slot or `b` is in
/// the tree.
#[inline]
fn pair_up(a: u32, body_a: &Properties, b: u32, body_b: &Properties) -> Option<Pair> {
    let owned_by_a = |bits| Some(Pair { owner: a, partner: b | bits });
    let owned_by_b = |bits| Some(Pair { owner: b, partner: a | bits });
    if (body_a.flags | body_b.flags) & SENSOR != 0 {
        if !senses(body_a.flags, body_b.flags) && !senses(body_b.flags, body_a.flags) {
            return None;
        }
        // The solid body owns the pair, since only it knows its path through the substep.
        let b_owns = body_b.flags & SENSOR == 0 && b & PARTNER_STATIC == 0;
        return if b_owns {
            owned_by_b(PARTNER_FIXED | PARTNER_PASSIVE)
        } else {
            owned_by_a(PARTNER_FIXED | PARTNER_PASSIVE)
        };
    }
    let (a_stands, b_stands) = (stands_against(body_a, body_b), stands_against(body_b, body_a));
    let stand_off = a_stands && b_stands && body_a.flags & body_b.flags & DYNAMIC != 0;
    let a_yields = body_a.flags & DYNAMIC != 0 && (!a_stands || stand_off);
    let b_yields = body_b.flags & DYNAMIC != 0 && (!b_stands || stand_off);
    match (a_yields, b_yields) {
        (true, true) => owned_by_a(0),
        (true, false) => owned_by_a(PARTNER_FIXED),
        (false, true) => owned_by_b(PARTNER_FIXED),
        (false, false) if body_a.flags & body_b.flags & STATIC != 0 => None,
        // A dynamic body keeps its contacts, so that they sleep with it.
        (false, false) if body_b.flags & DYNAMIC != 0 => owned_by_b(PARTNER_FIXED | PARTNER_PASSIVE),
        (false, false) => owned_by_a(PARTNER_FIXED | PARTNER_PASSIVE),
    }
}

impl Found {
    /// Takes in a pair whose regions meet, unless its bodies ignore each other. Each is given as a half contact would name it,
    /// with its slot.
    #[inline(always)]
    pub fn add(
        &mut self,
        params: &Params,
        arrays: &Arrays,
        (own, own_slot): (u32, u32),
        (other, other_slot): (u32, u32),
    ) {
        let (body, other_body) = (&arrays.properties[own_slot as usize], &arrays.properties[other_slot as usize]);
        if !interact(&arrays.joints, body, other_body, other_slot) {
            return;
        }
        if self.purpose != Purpose::Pairing {
            let flags = arrays.proxies[own as usize].flags;
            let other_flags = arrays.proxies.get(other as usize).map_or(other_body.flags, |other| other.flags);
            let has_sleeper = (flags | other_flags) & (ASLEEP | SENSOR) == ASLEEP;
            if self.purpose == Purpose::Waking && has_sleeper && (stirs(flags) || stirs(other_flags)) {
                self.disturbed.push(if flags & ASLEEP != 0 { own_slot } else { other_slot });
            }
            if self.purpose == Purpose::Waking || has_sleeper {
                return;
            }
        }
        let both_yield = (body.flags & other_body.flags & DYNAMIC != 0)
            & ((body.flags | other_body.flags) & SENSOR == 0)
            & (body.static_for | other_body.static_for == 0);
        let Some(Pair { owner, partner }) = (if both_yield {
            Some(Pair { owner: own, partner: other })
        } else if other_slot < own_slot && other & PARTNER_STATIC == 0 {
            pair_up(other, other_body, own, body)
        } else {
            pair_up(own, body, other, other_body)
        }) else {
            return;
        };
        let has_hulls = (body.shape | other_body.shape) & SHAPE_HULLS != 0;
        let (bits, mutual) =
            ((partner & !PARTNER_NAME) | (PARTNER_HULLS * u32::from(has_hulls)), partner & PARTNER_FIXED == 0);
        let mut take = |parts| {
            if mutual || owner == own {
                self.ours.push(Side { index: own, partner: other | bits, partner_slot: other_slot, parts });
            }
            if mutual || owner != own {
                self.theirs.push(Side { index: other, partner: own | bits, partner_slot: own_slot, parts });
            }
            self.pairs += 1;
        };
        if has_hulls {
            split(&arrays.scene(params, 0), [(own, own_slot), (other, other_slot)], take);
        } else {
            take(0);
        }
    }

    /// Ordinary chunks never add to the quota's count.
    #[inline]
    pub fn is_past_limit(&mut self, quota: &Quota) -> bool {
        if self.pairs - self.counted > 8 * CHUNK {
            quota.pairs.fetch_add(self.pairs - self.counted, Ordering::Relaxed);
            self.counted = self.pairs;
        }
        quota.pairs.load(Ordering::Relaxed) > quota.allowed
    }

    fn note_chunks(&mut self) {
        // Nearly all sides go to the same few chunks, which this remembers.
        let mut recent = [u32::MAX; 16];
        self.chunks.clear();
        for chunk in self.theirs.iter().map(|side| side.index / CHUNK as u32) {
            if std::mem::replace(&mut recent[chunk as usize % 16], chunk) != chunk {
                self.chunks.push(chunk);
            }
        }
        self.chunks.sort_unstable();
        self.chunks.dedup();
    }
}

/// The corners of the box in which a region looks for the centres of a level's movers.
#[inline(always)]
pub(crate) fn search_box<R: Real>(region: &Region<R>, level_reach: f32) -> (R::Vector, R::Vector) {
    let (reach, margin) = (region.reach(), region.margin);
    let around = reach + margin.constant(level_reach).on_each_axis() + margin.on_each_axis();
    (region.centre() - around, region.centre() + around)
}

pub(crate) fn search_statics(params: &Params, arrays: &Arrays, index: usize, found: &mut Found) {
    let Arrays { properties, proxies, .. } = arrays;
    let region = region_of(&proxies[index]);
    let nodes = arrays.tree_of(params, params.dealing().world_of(proxies[index].slot));
    for &Node { centre, half, slot, .. } in tree::leaves_near(params, nodes, &region) {
        if regions_meet(params, &region, &Region::still(centre, half, properties[slot as usize].flags)) {
            found.add(params, arrays, (index as u32, proxies[index].slot), (slot | PARTNER_STATIC, slot));
        }
    }
}

fn search_from(params: &Params, arrays: &Arrays, index: usize, found: &mut Found) {
    let Arrays { starts, proxies, levels, .. } = arrays;
    let own = &proxies[index];
    let (region, own_level) = (region_of(own), grid::level_in(own.flags));
    for (level, level_reach) in levels.iter().filter(|(level, _)| level.number >= own_level) {
        let (low, high) = search_box(&region, *level_reach);
        let least_index = if level.number == own_level { index + 1 } else { 0 };
        let span = grid::span(params, params.dealing().world_of(own.slot), level, low, high);
        for run in (0..span.runs).map(|number| grid::run(params, starts, &span, number)) {
            for other_index in (run.begin..run.end).map(|place| run.mover_at(place)) {
                let other = &proxies[other_index];
                if run.holds(other.flags)
                    && other_index >= least_index
                    && regions_meet(params, &region, &region_of(other))
                {
                    found.add(params, arrays, (index as u32, own.slot), (other_index as u32, other.slot));
                }
            }
        }
    }
    search_statics(params, arrays, index, found);
}

/// Finds the pairs of one chunk's movers.
pub(crate) type Search = fn(&Params, &Arrays, Range<usize>, &Quota, &mut Found);

pub(crate) fn search_chunk(params: &Params, arrays: &Arrays, movers: Range<usize>, quota: &Quota, found: &mut Found) {
    for index in movers {
        if !found.is_past_limit(quota) {
            search_from(params, arrays, index, found);
        }
    }
}

/// Returns whether it got to the end, with no more pairs than allowed.
pub(crate) fn search_all(
    params: &Params,
    arrays: &Arrays,
    all: &mut Vec<Found>,
    (search, purpose): (Search, Purpose),
    allowed: usize,
) -> bool {
    let movers = arrays.proxies.len();
    all.resize_with(movers.div_ceil(CHUNK), Found::default);
    let quota = Quota { pairs: AtomicUsize::new(0), allowed };
    all.par_iter_mut().enumerate().for_each(|(chunk, found)| {
        (found.pairs, found.counted, found.purpose) = (0, 0, purpose);
        found.disturbed.clear();
        found.ours.clear();
        found.theirs.clear();
        search(params, arrays, chunk * CHUNK..movers.min((chunk + 1) * CHUNK), &quota, found);
        found.note_chunks();
    });
    quota.pairs.into_inner() <= allowed
}

fn check_room(params: &Params, held: usize, pairs: usize) -> Result<()> {
    const WHAT: &str = "pairs of nearby bodies";
    if pairs > MAX_PAIRS {
        return Err(Error::Limit { what: WHAT, needed: pairs as u64, limit: MAX_PAIRS as u64 });
    }
    let watched = if params.has(HAS_LISTENERS) { BYTES_PER_WATCHED_PAIR } else { 0 };
    let kept = if params.has(HAS_HULLS | HAS_LINKS) { BYTES_PER_KEPT_PAIR } else { 0 };
    memory::check_growth(WHAT, held, pairs, BYTES_PER_PAIR + watched + kept)
}

/// Memory is checked between searches, since a trial allocation beside one could starve its threads.
pub(crate) fn find_pairs(params: &Params, arrays: &mut Arrays, found: &mut Vec<Found>, search: Search) -> Result<()> {
    let purpose = if params.has(SLEEPS) { Purpose::PairingAmongSleepers } else { Purpose::Pairing };
    let mut allowed = arrays.pair_count + arrays.pair_count / 4 + UNCHECKED_PAIRS;
    loop {
        let finished = search_all(params, arrays, found, (search, purpose), allowed.min(MAX_PAIRS));
        let pairs = found.iter().map(|found| found.pairs).sum();
        check_room(params, arrays.pair_count, pairs).inspect_err(|_| *found = Vec::new())?;
        if finished {
            arrays.pair_count = pairs;
            return Ok(());
        }
        // What a whole step takes for these pairs holds the search's part of four times as many.
        allowed = 4 * pairs;
    }
}
