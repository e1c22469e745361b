//! The substeps of every mover that is in no small island: one sweep over all of them for each pass.
//! Reads: states. Rewrites: half contacts, ends. Writes: next states, reports of hits.

use rayon::prelude::*;

use super::body_sweep::{
    BodySweep, MeasuredBlock, MeasuredContact, MeasuredJoint, measure_block, measure_joint, push_contact,
    reweigh_contact,
};
use super::chebyshev::Pass;
use super::impact::Sharing;
use super::restart::{Excess, Sums};
use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::islands::partition::Islands;
use crate::cpu::math::dimension::{InvMass, Twist};
use crate::cpu::narrow_phase::collider::{Collider, Scene};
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

/// What the sweeps of one chunk hand on.
#[derive(Default)]
pub(crate) struct Yield {
    /// For each mover of a large island: the velocity that a whole cut would take from it.
    undo: Vec<Twist>,
    /// The chunk's part of each large island's sums.
    sums: Vec<(u32, Sums)>,
    pub hits: Vec<Report>,
    kept: KeptRows,
}

/// The rows that a substep has measured. Nothing moves until its last sweep, and hulls and joints are dear to measure.
#[derive(Default)]
struct KeptRows {
    /// For each mover, where its own start in the two lists. It is empty in a world that keeps none.
    starts: Vec<[Option<usize>; 2]>,
    constraints: Vec<MeasuredContact>,
    blocks: Vec<MeasuredBlock>,
    /// All of `constraints` are of this sweep, so a pair's second half may take its rows from the first.
    mirrors: bool,
}

impl KeptRows {
    fn clear(&mut self, movers: usize) {
        self.starts.clear();
        self.starts.resize(movers, [None; 2]);
        self.constraints.clear();
        self.blocks.clear();
    }

    /// The warm start has split the masses afresh.
    fn forget_masses(&mut self) {
        self.starts.iter_mut().for_each(|[_, blocks]| *blocks = None);
        self.blocks.clear();
        self.mirrors = false;
    }

    /// The place of the rows of a pair's other half, if this sweep has measured them.
    #[inline(always)]
    fn other_half(&self, chunk: &Chunk, (index, slot): (u32, u32), contact: &HalfContact) -> Option<usize> {
        let other = contact.partner & PARTNER_INDEX;
        if !self.mirrors || contact.partner & PARTNER_FIXED != 0 || other as usize / CHUNK != index as usize / CHUNK {
            return None;
        }
        Some(self.starts[other as usize % CHUNK][0]? + chunk.place_in_list(other, slot, contact.parts)?)
    }

    /// Measures what is not kept of a mover's rows, and returns where they start.
    fn measure(
        &mut self,
        scene: &Scene,
        (index, own): (u32, &Collider),
        contacts: &mut [HalfContact],
        chunk: &Chunk,
    ) -> [usize; 2] {
        if self.starts.is_empty() {
            self.clear(0);
        }
        let first = match self.starts.get(index as usize % CHUNK).copied().unwrap_or_default() {
            [Some(first), Some(first_block)] => return [first, first_block],
            [Some(first), None] => {
                for (contact, measured) in contacts.iter().zip(&mut self.constraints[first..]) {
                    measured.iter_mut().for_each(|rows| reweigh_contact(scene, &own.state, contact.partner, rows));
                }
                first
            }
            [None, _] => {
                for contact in contacts.iter_mut() {
                    let other_half = self.other_half(chunk, (index, own.proxy.slot), contact);
                    push_contact(scene, own, (contact, other_half), &mut self.constraints);
                }
                self.constraints.len() - contacts.len()
            }
        };
        let (found, ends) = ([first, self.blocks.len()], chunk.ends.range(index));
        let both = chunk.ends.all[ends.clone()].iter().zip(chunk.ends.generic.get(ends).unwrap_or_default());
        self.blocks.extend(both.map(|end| measure_block(scene, &own.state, end)));
        if let Some(starts) = self.starts.get_mut(index as usize % CHUNK) {
            *starts = found.map(Some);
        }
        found
    }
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
    Scratch { contacts, joints }: &mut Scratch,
    yielded: &mut Yield,
) -> State {
    let own = scene.mover(index);
    contacts.clear();
    contacts.extend(chunk.list_of(index));
    let mut kept = std::mem::take(&mut yielded.kept);
    let [first, first_block] = kept.measure(scene, (index, &own), contacts, chunk);
    let (ends, generic_ends) = chunk.ends.with_generic(index);
    joints.clear();
    joints.extend(ends.iter().map(|end| measure_joint(scene, &own.state, end)));
    let (constraints, blocks) =
        (&kept.constraints[first..][..contacts.len()], &kept.blocks[first_block..][..generic_ends.len()]);
    let (proxy, masses, state) = (&own.proxy, own.inv_masses(), &own.state);
    let body =
        BodySweep { scene, index, proxy, masses, state, contacts, constraints, ends, joints, generic_ends, blocks };
    let state = sweep_body(body, islands, sweep, yielded);
    yielded.kept = kept;
    chunk.set_list(index, contacts);
    state
}

/// Sweeps those of a chunk's movers that are in no small island, and writes their next states.
pub(crate) type SweepChunk = fn((&Scene, &Islands, Sweep), &mut Chunk, &mut [State], &mut Scratch, &mut Yield);

pub(crate) fn sweep_chunk(
    at: (&Scene, &Islands, Sweep),
    chunk: &mut Chunk,
    next_states: &mut [State],
    scratch: &mut Scratch,
    yielded: &mut Yield,
) {
    for pack in 0..chunk.swept_packs {
        for lane in 0..chunk.packs[pack].movers as usize {
            let index = chunk.packs[pack].index[lane];
            next_states[index as usize % CHUNK] = sweep_mover(at, (chunk, index), scratch, yielded);
        }
    }
}

/// Works out each island's cut, and takes it from the velocities.
fn restart(states: &mut [State], islands: &mut Islands, yields: &mut [Yield]) {
    let mut sums = vec![Sums::default(); islands.large.len()];
    yields
        .iter_mut()
        .flat_map(|chunk| chunk.sums.drain(..))
        .for_each(|(island, part)| sums[island as usize].add(&part));
    islands.large.iter_mut().zip(sums).for_each(|(island, sums)| island.cut = sums.cut_of_large_island());
    islands.is_cut = islands.large.iter().any(|island| island.cut != 0.0);
    if !islands.is_cut {
        return;
    }
    states.par_chunks_mut(CHUNK).zip(yields).enumerate().for_each(|(number, (states, yielded))| {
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
    yields: &mut Vec<Yield>,
    (kernel, mirrors): (SweepChunk, bool),
) {
    yields.resize_with(chunks.len(), Yield::default);
    let mut next_states = std::mem::take(&mut arrays.next_states);
    let (scene, shared) = (arrays.scene(params, substep), &*islands);
    let work = (chunks, next_states.par_chunks_mut(CHUNK), &mut *yields).into_par_iter();
    work.for_each_init(Scratch::default, |scratch, (chunk, next_states, yielded)| {
        yielded.undo.resize(if shared.large.is_empty() { 0 } else { CHUNK }, Twist::ZERO);
        let keeps = !is_fused(params) && params.has(HAS_HULLS | HAS_GENERIC_JOINTS);
        match sweep.number() {
            0 => {
                yielded.kept.clear(if keeps { CHUNK } else { 0 });
                yielded.kept.mirrors = keeps && mirrors;
            }
            1 => yielded.kept.forget_masses(),
            _ => {}
        }
        kernel((&scene, shared, sweep), chunk, next_states, scratch, yielded);
    });
    arrays.next_states = std::mem::replace(&mut arrays.states, next_states);
    if sweep.warm_starts() && !islands.large.is_empty() {
        restart(&mut arrays.states, islands, yields);
    }
}
