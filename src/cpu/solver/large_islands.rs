//! The substeps of every mover that is in no small island: one sweep over all of them for each pass.
//! Reads: states. Rewrites: half contacts, ends. Writes: next states, reports of hits.

use rayon::prelude::*;

use super::body_sweep::{BodySweep, MeasuredJoint, measure_joint};
use super::chebyshev::Pass;
use super::chunk_rows::{KeptRows, LentLists};
use super::impact::Sharing;
use super::restart::{Excess, Sums};
use crate::cpu::arrays::{Arrays, CHUNK, bytes_of};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::islands::partition::Islands;
use crate::cpu::math::dimension::{InvMass, Twist};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{
    CONTACT_NOMINATED, HAS_GENERIC_JOINTS, HAS_HULLS, HAS_LINKS, ISLANDS, NO_NOMINEE, PARTNER_FIXED, PARTNER_HULLS,
    PARTNER_INDEX, PARTNER_NAME, Params, Report, State,
};
use crate::tuning::HUGE;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sweep {
    WarmStart,
    /// Passes count from 1, up to `last_sweep`.
    Pass(u32),
    /// A substep's only pass, which goes on to warm start the next along the same normals.
    PassAndWarmStart,
}

pub(crate) fn is_fused(params: &Params) -> bool {
    params.passes == 1 && !params.has(HAS_LINKS)
}

/// The number of the sweep that takes a substep's impacts and moves the bodies. With joints it follows the last pass,
/// since an impact that is worked out beside a joint's pull, and not from what that leaves, can add energy.
pub(crate) fn last_sweep(params: &Params) -> u32 {
    params.passes + u32::from(params.has(HAS_LINKS))
}

impl Sweep {
    /// The sweeps of a substep. With several passes or a joint, the warm start measures afresh.
    pub fn all(params: &Params, substep: u32) -> impl Iterator<Item = Self> + use<> {
        let is_fused = is_fused(params);
        let pass = if is_fused && substep + 1 < params.substeps { |_| Self::PassAndWarmStart } else { Self::Pass };
        (substep == 0 || !is_fused).then_some(Self::WarmStart).into_iter().chain((1..=last_sweep(params)).map(pass))
    }

    /// A warm start alone is 0.
    pub fn number(self) -> u32 {
        match self {
            Self::WarmStart => 0,
            Self::Pass(number) => number,
            Self::PassAndWarmStart => 1,
        }
    }

    pub fn relaxes(self, params: &Params) -> bool {
        (1..=params.passes).contains(&self.number())
    }

    pub fn finishes(self, params: &Params) -> bool {
        self.number() == last_sweep(params)
    }

    /// Whether it splits the bodies' masses afresh.
    pub fn splits(self, params: &Params) -> bool {
        self == Self::WarmStart && !is_fused(params)
    }

    pub fn warm_starts(self) -> bool {
        !matches!(self, Self::Pass(_))
    }
}

/// What the sweeps of one chunk hand on: to each other, and to the later stages.
#[derive(Default)]
pub(crate) struct Swept {
    kept: KeptRows,
    lent: LentLists,
    pub yielded: Yield,
}

impl Swept {
    pub fn bytes(&self) -> usize {
        self.kept.bytes() + self.lent.bytes() + bytes_of(&self.yielded.undo)
    }
}

#[derive(Default)]
pub(crate) struct Yield {
    /// For each mover of a large island: the velocity that a whole cut would take from it.
    undo: Vec<Twist>,
    /// The chunk's part of each large island's sums.
    sums: Vec<(u32, Sums)>,
    pub hits: Vec<Report>,
}

impl Yield {
    #[inline(always)]
    pub fn add_excess(&mut self, islands: &Islands, index: u32, (masses, twist): (InvMass, Twist), excess: &Excess) {
        let Some((number, island)) = islands.large_of(index) else { return };
        if self.sums.last().is_none_or(|last| last.0 != number) {
            self.sums.push((number, Sums::default()));
        }
        let last = self.sums.len() - 1;
        self.undo[index as usize % CHUNK] = self.sums[last].1.add_body(island.scale, masses, twist, excess);
    }
}

/// One body's rows, while it is swept.
#[derive(Default)]
pub(crate) struct Scratch {
    pub contacts: Vec<HalfContact>,
    joints: Vec<MeasuredJoint>,
    /// For a world that keeps none, so that a long list leaves no room behind in its chunk.
    rows: KeptRows,
}

fn sweep_body(mut body: BodySweep, islands: &Islands, sweep: Sweep, yielded: &mut Yield) -> State {
    let (scene, index, mut state) = (body.scene, body.index, *body.state);
    let pass = Pass::new(sweep.number(), scene.params.passes);
    let mut nomination = None;
    if sweep.number() == 1 {
        if scene.params.has(ISLANDS) {
            body.restart(islands.large_of(index).map_or(0.0, |(_, island)| island.cut));
        }
        nomination = Some(body.choose_impacts(|&HalfContact { partner, flags, .. }, _| {
            let accepts = || scene.states[(partner & PARTNER_INDEX) as usize].status & PARTNER_NAME == index;
            let is_named = state.status & PARTNER_NAME == partner & PARTNER_NAME;
            is_named
                && (partner & PARTNER_FIXED != 0 || accepts())
                && (partner & PARTNER_HULLS == 0 || flags & CONTACT_NOMINATED != 0)
        }));
        if scene.params.hit_speed < HUGE {
            body.note_soft_hits(&mut yielded.hits);
        }
    }
    if sweep.relaxes(scene.params) {
        state = state.with_twist(state.twist() + body.relax(&pass));
    }
    if sweep.finishes(scene.params) {
        state = body.finish(&pass, state.twist(), |_| (Sharing::ALONE, Sharing::ALONE), &mut yielded.hits);
    }
    if sweep.warm_starts() {
        let nomination = nomination.unwrap_or_else(|| body.nominate());
        state.status = state.status & !NO_NOMINEE | nomination.status;
        if scene.params.has(HAS_HULLS) {
            body.mark_nominated(nomination);
        }
        state = body.warm_start(state);
        if sweep.splits(scene.params) {
            state = body.split(state);
        }
        if scene.params.has(ISLANDS) {
            yielded.add_excess(islands, index, (body.masses, state.twist()), &body.excess(&pass));
        }
    }
    state
}

/// Sweeps one mover of a chunk.
#[inline(never)]
pub(crate) fn sweep_mover(
    (scene, islands, sweep): (&Scene, &Islands, Sweep),
    (chunk, index): (&mut Chunk, u32),
    Scratch { contacts, joints, rows }: &mut Scratch,
    Swept { kept, lent, yielded }: &mut Swept,
) -> State {
    let (own, is_lent) = (scene.mover(index), chunk.is_always_plain(index));
    let contacts = if is_lent {
        lent.next(chunk, index)
    } else {
        contacts.clear();
        contacts.extend(chunk.list_of(index));
        contacts
    };
    let rows = if kept.keeps() { kept } else { rows };
    let (constraints, blocks) = rows.measure((scene, sweep.number()), (index, &own), contacts, chunk);
    if sweep.relaxes(scene.params) {
        chunk.ends.follow_earlier_ends(index);
    }
    let (ends, generic_ends) = chunk.ends.with_generic(index);
    joints.clear();
    joints.extend(ends.iter().map(|end| measure_joint(scene, &own.state, end)));
    let (proxy, masses, state) = (&own.proxy, own.inv_masses(), &own.state);
    let body =
        BodySweep { scene, index, proxy, masses, state, contacts, constraints, ends, joints, generic_ends, blocks };
    let state = sweep_body(body, islands, sweep, yielded);
    if !is_lent {
        chunk.set_list(index, contacts);
    }
    state
}

/// Sweeps those of a chunk's movers that are in no small island, and writes their next states.
pub(crate) type SweepChunk = fn((&Scene, &Islands, Sweep), &mut Chunk, &mut [State], &mut Scratch, &mut Swept);

pub(crate) fn sweep_chunk(
    at: (&Scene, &Islands, Sweep),
    chunk: &mut Chunk,
    next_states: &mut [State],
    scratch: &mut Scratch,
    swept: &mut Swept,
) {
    for pack in 0..chunk.swept_packs {
        for lane in 0..chunk.packs[pack].movers as usize {
            let index = chunk.packs[pack].index[lane];
            next_states[index as usize % CHUNK] = sweep_mover(at, (chunk, index), scratch, swept);
        }
    }
}

/// Works out each island's cut, and takes it from the velocities.
fn restart(states: &mut [State], islands: &mut Islands, all: &mut [Swept]) {
    let mut sums = vec![Sums::default(); islands.large.len()];
    all.iter_mut()
        .flat_map(|swept| swept.yielded.sums.drain(..))
        .for_each(|(island, part)| sums[island as usize].add(&part));
    islands.large.iter_mut().zip(sums).for_each(|(island, sums)| island.cut = sums.cut_of_large_island());
    islands.is_cut = islands.large.iter().any(|island| island.cut != 0.0);
    if !islands.is_cut {
        return;
    }
    states.par_chunks_mut(CHUNK).zip(all).enumerate().for_each(|(number, (states, Swept { yielded, .. }))| {
        for (index, (state, &undo)) in ((number * CHUNK) as u32..).zip(states.iter_mut().zip(&yielded.undo)) {
            if let Some((_, island)) = islands.large_of(index) {
                *state = state.with_twist(state.twist() - undo * island.cut);
            }
        }
    });
}

pub(crate) fn sweep(
    params: &Params,
    (substep, sweep): (u32, Sweep),
    arrays: &mut Arrays,
    (chunks, islands): (&mut [Chunk], &mut Islands),
    all: &mut Vec<Swept>,
    (kernel, mirrors): (SweepChunk, bool),
) {
    all.resize_with(chunks.len(), Swept::default);
    let mut next_states = std::mem::take(&mut arrays.next_states);
    let (scene, shared) = (arrays.scene(params, substep), &*islands);
    let work = (chunks, next_states.par_chunks_mut(CHUNK), &mut *all).into_par_iter();
    work.for_each_init(Scratch::default, |scratch, (chunk, next_states, swept)| {
        swept.yielded.undo.resize(if shared.large.is_empty() { 0 } else { CHUNK }, Twist::ZERO);
        if sweep == Sweep::WarmStart {
            swept.kept.begin_substep(!is_fused(params) && params.has(HAS_HULLS | HAS_GENERIC_JOINTS), mirrors);
        }
        swept.lent.begin_sweep();
        kernel((&scene, shared, sweep), chunk, next_states, scratch, swept);
    });
    arrays.next_states = std::mem::replace(&mut arrays.states, next_states);
    if sweep.warm_starts() && !islands.large.is_empty() {
        restart(&mut arrays.states, islands, all);
    }
}

/// After the last sweep, puts the lists that the sweeps have held back in their tables.
pub(crate) fn return_lists(chunks: &mut [Chunk], all: &mut [Swept]) {
    if all.iter().any(|swept| !swept.lent.is_empty()) {
        (chunks, all).into_par_iter().for_each(|(chunk, swept)| swept.lent.give_back(chunk));
    }
}
