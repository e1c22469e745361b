//! The substeps of each small island, on its own and with as many passes as it needs. Its sweeps cost so little that it
//! can also nominate from the very velocities that collide, and share masses among simultaneous impacts.
//! Reads: states, half contacts, ends. Writes: a copy of each, for `write_back`.

use std::ops::Range;

use super::body_sweep::{
    BodySweep, MeasuredBlock, MeasuredContact, MeasuredJoint, is_soft, measure_block, measure_joint, push_contact,
    reweigh_contact,
};
use super::chebyshev::{Cycle, Pass};
use super::impact::{Sharing, forecast, stopping};
use super::restart::Sums;
use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::broad_phase::joint_list::{End, GenericEnd};
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::islands::partition::{Islands, SmallIsland};
use crate::cpu::math::dimension::{InvMass, Spin, Twist};
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{CONTACT_STRIKES, NO_NOMINEE, PARTNER_FIXED, PARTNER_INDEX, PARTNER_NAME, Params, Report, State};
use crate::tuning::{CONVERGED, HUGE, SHARED, SHARING_ROUNDS, SIMULTANEOUS};

use rayon::prelude::*;

/// Least share of the work of simultaneous impacts that counts as not cancelled, as on a body struck from both sides.
const LEAST_WAYS: f32 = 1e-3;

pub(crate) struct Member {
    index: u32,
    pub contacts: Range<usize>,
    pub ends: Range<usize>,
}

/// The islands that one thread solves in a row.
#[derive(Default)]
pub(crate) struct Batch {
    members: Vec<Member>,
    states: Vec<State>,
    contacts: Vec<HalfContact>,
    ends: Vec<End>,
    generic_ends: Vec<GenericEnd>,
    pub hits: Vec<Report>,
}

impl Batch {
    pub fn bytes(&self) -> usize {
        self.members.capacity() * (size_of::<Member>() + size_of::<State>())
            + self.contacts.capacity() * size_of::<HalfContact>()
            + self.ends.capacity() * size_of::<End>()
            + self.generic_ends.capacity() * size_of::<GenericEnd>()
    }
}

/// One island while it is solved. Its arrays are in the order of its members.
#[derive(Default)]
pub(crate) struct Island {
    pub members: Vec<Member>,
    pub states: Vec<State>,
    next_states: Vec<State>,
    pub masses: Vec<InvMass>,
    pub contacts: Vec<HalfContact>,
    /// For each of those, the place of the pair's other half if that comes earlier.
    other_halves: Vec<Option<usize>>,
    pub constraints: Vec<MeasuredContact>,
    pub ends: Vec<End>,
    pub joints: Vec<MeasuredJoint>,
    pub generic_ends: Vec<GenericEnd>,
    pub blocks: Vec<MeasuredBlock>,
}

pub(crate) type TakePasses = fn(&mut Island, &Scene, Cycle);

pub(crate) fn take_passes(island: &mut Island, scene: &Scene, cycle: Cycle) {
    for pass in cycle.passes() {
        island.sweep(scene, |_, mut body| body.state.with_twist(body.state.twist() + body.relax(&pass)));
    }
}

/// What a member knows of the substep besides its state.
#[derive(Default)]
struct Notes {
    undo: Vec<Twist>,
    earliest: Vec<f32>,
    sharing: Vec<Sharing>,
    next_sharing: Vec<Sharing>,
}

impl Island {
    fn load(&mut self, arrays: &Arrays, chunks: &[Chunk], indices: &[u32]) {
        for &index in indices {
            let (chunk, contacts, ends) = (&chunks[index as usize / CHUNK], self.contacts.len(), self.ends.len());
            self.contacts.extend(chunk.list_of(index));
            self.ends.extend_from_slice(&chunk.ends.all[chunk.ends.range(index)]);
            self.generic_ends.extend_from_slice(chunk.ends.generic.get(chunk.ends.range(index)).unwrap_or_default());
            self.states.push(arrays.states[index as usize]);
            self.members.push(Member { index, contacts: contacts..self.contacts.len(), ends: ends..self.ends.len() });
        }
    }

    fn match_halves(&mut self, scene: &Scene, chunks: &[Chunk]) {
        for (place, member) in self.members.iter().enumerate() {
            let slot = scene.proxies[member.index as usize].slot;
            self.other_halves.extend(self.contacts[member.contacts.clone()].iter().map(|contact| {
                let other = (contact.partner & PARTNER_FIXED == 0).then_some(contact.partner & PARTNER_INDEX)?;
                let first = self.members[..place].get(scene.place_of(other))?.contacts.start;
                Some(first + chunks[other as usize / CHUNK].place_in_list(other, slot, contact.parts)?)
            }));
        }
    }

    fn unload(&mut self, batch: &mut Batch) {
        let shifted = |range: Range<usize>, by: usize| range.start + by..range.end + by;
        batch.members.extend(self.members.drain(..).map(|Member { index, contacts, ends }| Member {
            index,
            contacts: shifted(contacts, batch.contacts.len()),
            ends: shifted(ends, batch.ends.len()),
        }));
        self.other_halves.clear();
        batch.states.append(&mut self.states);
        batch.contacts.append(&mut self.contacts);
        batch.ends.append(&mut self.ends);
        batch.generic_ends.append(&mut self.generic_ends);
    }

    fn measure(&mut self, scene: &Scene) {
        let scene = Scene { states: &self.states, ..*scene };
        self.constraints.clear();
        self.joints.clear();
        self.masses.clear();
        for Member { index, contacts, ends } in &self.members {
            let own = scene.mover(*index);
            self.masses.push(own.inv_masses());
            for (place, contact) in contacts.clone().zip(&mut self.contacts[contacts.clone()]) {
                let other_half = self.other_halves.get(place).copied().flatten();
                push_contact(&scene, &own, (contact, other_half), &mut self.constraints);
            }
            self.joints.extend(self.ends[ends.clone()].iter().map(|end| measure_joint(&scene, &own.state, end)));
        }
    }

    #[inline]
    fn measure_blocks(&mut self, scene: &Scene) {
        let scene = &Scene { states: &self.states, ..*scene };
        self.blocks.clear();
        if self.generic_ends.is_empty() {
            return;
        }
        for (Member { ends, .. }, own) in self.members.iter().zip(&self.states) {
            let both = self.ends[ends.clone()].iter().zip(&self.generic_ends[ends.clone()]);
            self.blocks.extend(both.map(|end| measure_block(scene, own, end, None)));
        }
    }

    fn reweigh(&mut self, scene: &Scene) {
        let scene = &Scene { states: &self.states, ..*scene };
        for (Member { contacts, ends, .. }, own) in self.members.iter().zip(&self.states) {
            for (contact, measured) in
                self.contacts[contacts.clone()].iter().zip(&mut self.constraints[contacts.clone()])
            {
                measured.iter_mut().for_each(|measured| reweigh_contact(scene, own, contact.partner, measured));
            }
            ends.clone().for_each(|end| self.joints[end] = measure_joint(scene, own, &self.ends[end]));
        }
    }

    /// Gives every member its next state, from those that all had before.
    #[inline(always)]
    fn sweep(&mut self, scene: &Scene, mut next: impl FnMut(usize, BodySweep) -> State) {
        let scene = &Scene { states: &self.states, ..*scene };
        self.next_states.clear();
        for (place, Member { index, contacts, ends }) in self.members.iter().enumerate() {
            let body = BodySweep {
                scene,
                index: *index,
                proxy: &scene.proxies[*index as usize],
                masses: self.masses[place],
                state: &scene.states[place],
                contacts: &mut self.contacts[contacts.clone()],
                constraints: &self.constraints[contacts.clone()],
                ends: &mut self.ends[ends.clone()],
                joints: &self.joints[ends.clone()],
                generic_ends: self.generic_ends.get_mut(ends.clone()).unwrap_or_default(),
                blocks: self.blocks.get(ends.clone()).unwrap_or_default(),
            };
            self.next_states.push(next(place, body));
        }
        std::mem::swap(&mut self.states, &mut self.next_states);
    }

    /// Gives every member a state, and cuts the velocities of those. Returns the cut, which the rows have yet to take.
    fn restart(
        &mut self,
        scene: &Scene,
        plan: &SmallIsland,
        undo: &mut Vec<Twist>,
        state_of: impl Fn(&mut BodySweep) -> State,
    ) -> f32 {
        let (pass, mut sums) = (Pass::new(1, plan.passes), Sums::default());
        undo.clear();
        self.sweep(scene, |_, mut body| {
            let state = state_of(&mut body);
            undo.push(sums.add_body(plan.scale, body.masses, state.twist(), &body.excess(&pass)));
            state
        });
        for (state, &undo) in self.states.iter_mut().zip(&*undo) {
            *state = state.with_twist(state.twist() - undo * sums.cut());
        }
        sums.cut()
    }

    /// Simultaneous impacts keep energy if a body's mass is split |Σ Jᵀp|² / Σ |Jᵀp|² ways, in the norm of M⁻¹. The
    /// impulses p depend on that in turn, so it is found in rounds. Returns whether those have settled.
    fn share_masses(&mut self, scene: &Scene, Notes { sharing, next_sharing, .. }: &mut Notes) -> bool {
        let strikes = |contact: &&HalfContact| contact.flags & CONTACT_STRIKES != 0;
        sharing.clear();
        sharing.extend(self.members.iter().map(|member| {
            let impacts = self.contacts[member.contacts.clone()].iter().filter(strikes).count();
            Sharing { ways: 1.0, impacts: impacts.max(1) as f32 }
        }));
        if sharing.iter().all(|own| own.impacts == 1.0) {
            return true;
        }
        for _ in 0..SHARING_ROUNDS {
            next_sharing.clone_from(sharing);
            self.sweep(scene, |place, body| {
                if sharing[place].impacts > 1.0 {
                    next_sharing[place].ways = ways_of(&body, sharing, place);
                }
                *body.state
            });
            if sharing.iter().zip(&*next_sharing).all(|(own, next)| (next.ways - own.ways).abs() <= SHARED * own.ways) {
                return true;
            }
            std::mem::swap(sharing, next_sharing);
        }
        sharing.fill(Sharing::ALONE);
        false
    }

    /// The passes after the first. A heavy body on light ones has several slow modes, of which a restart stops only one,
    /// so the passes begin again, twice as many each time, while rows are unsettled.
    fn settle(&mut self, scene: &Scene, plan: &SmallIsland, take_passes: TakePasses) {
        let mut cycle = Cycle { first: 2, last: plan.passes, usual: plan.passes };
        loop {
            take_passes(self, scene, cycle);
            cycle = Cycle { first: 1, last: 2 * cycle.last, ..cycle };
            let is_unsettled = |(contact, measured): (&HalfContact, &MeasuredContact)| {
                let rows = measured.as_ref().map(|measured| &measured.rows);
                rows.is_some_and(|rows| is_soft(contact, rows) && rows.is_unsettled(scene.params, contact.step))
            };
            let mut joints = self.generic_ends.iter().zip(&self.blocks);
            let is_settled = !self.contacts.iter().zip(&self.constraints).any(is_unsettled)
                && !joints.any(|(end, block)| block.is_some_and(|block| end.is_unsettled(scene.params, &block.rows)));
            if cycle.last > plan.most_passes || is_settled {
                return;
            }
        }
    }

    fn substep(
        &mut self,
        scene: &Scene,
        (plan, take_passes): (&SmallIsland, TakePasses),
        notes: &mut Notes,
        hits: &mut Vec<Report>,
    ) {
        let params = scene.params;
        self.measure(scene);
        self.measure_blocks(scene);
        let cut = self.restart(scene, plan, &mut notes.undo, |body| {
            let state = body.warm_start(*body.state);
            body.split(state)
        });
        self.reweigh(scene);
        self.measure_blocks(scene);
        notes.earliest.clear();
        self.sweep(scene, |_, mut body| {
            body.restart(cut);
            let nomination = body.nominate();
            notes.earliest.push(nomination.time);
            State { status: body.state.status & !NO_NOMINEE | nomination.status, ..*body.state }
        });

        let (pass, mut is_stirred) = (Pass::new(1, plan.passes), false);
        self.sweep(scene, |place, mut body| {
            let is_due = |place: usize, time: f32| time <= notes.earliest[place] + SIMULTANEOUS * params.h;
            body.choose_impacts(|&HalfContact { partner, .. }, time| {
                is_due(place, time)
                    && (partner & PARTNER_FIXED != 0 || is_due(scene.place_of(partner & PARTNER_INDEX), time))
            });
            if params.hit_speed < HUGE {
                body.note_soft_hits(hits);
            }
            let change = body.relax(&pass);
            let speed = change.linear.abs().element_sum() + change.angular.magnitude() * body.proxy.size;
            is_stirred |= speed * pass.gain * params.dt > CONVERGED * body.proxy.size;
            body.state.with_twist(body.state.twist() + change)
        });
        if is_stirred {
            self.settle(scene, plan, take_passes);
        }

        // What the passes have overshot would be a bounce.
        let cut = if is_stirred { self.restart(scene, plan, &mut notes.undo, |body| *body.state) } else { 0.0 };

        let is_shared = self.share_masses(scene, notes);
        self.sweep(scene, |place, mut body| {
            body.restart(cut);
            if !is_shared {
                take_turns(&mut body);
            }
            body.finish(&pass, body.state.twist(), |partner| sharing_with(scene, &notes.sharing, place, partner), hits)
        });
    }
}

/// Leaves only the impacts that both bodies have nominated, which keeps energy whatever the masses. The rest wait.
fn take_turns(body: &mut BodySweep) {
    let nominee = |index: u32| body.scene.states[body.scene.place_of(index)].status & PARTNER_NAME;
    let mut has_turn = true;
    for contact in body.contacts.iter_mut().filter(|contact| contact.flags & CONTACT_STRIKES != 0) {
        let accepts = contact.partner & PARTNER_FIXED != 0 || nominee(contact.partner & PARTNER_INDEX) == body.index;
        if nominee(body.index) != contact.partner & PARTNER_NAME || !accepts || !std::mem::take(&mut has_turn) {
            contact.flags &= !CONTACT_STRIKES;
        }
    }
}

fn sharing_with(scene: &Scene, sharing: &[Sharing], place: usize, partner: u32) -> (Sharing, Sharing) {
    let yields = partner & PARTNER_FIXED == 0;
    (sharing[place], if yields { sharing[scene.place_of(partner & PARTNER_INDEX)] } else { Sharing::ALONE })
}

fn ways_of(body: &BodySweep, sharing: &[Sharing], place: usize) -> f32 {
    let (scene, own, masses) = (body.scene, body.scene.mover(body.index), body.masses);
    let (mut together, mut apart) = (Twist::ZERO, 0.0);
    for (contact, measured) in body.contacts.iter().zip(body.constraints) {
        if let Some(measured) = measured.filter(|_| contact.flags & CONTACT_STRIKES != 0) {
            let pair = contact.pair(scene, &own);
            let impact = forecast(scene, &pair, &measured.rows.manifold);
            let (impulse, row) = stopping(&pair, &impact, sharing_with(scene, sharing, place, contact.partner));
            (together, apart) = (together + row * impulse, apart + masses.response(row * impulse).dot(row * impulse));
        }
    }
    if apart > 0.0 { (masses.response(together).dot(together) / apart).max(LEAST_WAYS) } else { 1.0 }
}

pub(crate) fn solve(
    params: &Params,
    arrays: &Arrays,
    (chunks, islands): (&[Chunk], &Islands),
    batches: &mut Vec<Batch>,
    (take_passes, mirrors): (TakePasses, bool),
) {
    // Islands whose first members lie in one stretch go together.
    let groups: Vec<_> = islands.small.chunk_by(|a, b| a.members.start / CHUNK == b.members.start / CHUNK).collect();
    batches.resize_with(groups.len(), Batch::default);
    let scratch = || (Island::default(), Notes::default());
    batches.par_iter_mut().zip(groups).for_each_init(scratch, |(island, notes), (batch, plans)| {
        for plan in plans {
            island.load(arrays, chunks, &islands.members[plan.members.clone()]);
            let scene = Scene { places: &islands.places, ..arrays.scene(params, 0) };
            if mirrors {
                island.match_halves(&scene, chunks);
            }
            for substep in 0..params.substeps {
                island.substep(&Scene { substep, ..scene }, (plan, take_passes), notes, &mut batch.hits);
            }
            island.unload(batch);
        }
    });
}

pub(crate) fn write_back(states: &mut [State], chunks: &mut [Chunk], batches: &mut [Batch]) {
    for batch in batches {
        for (Member { index, contacts, ends }, state) in batch.members.drain(..).zip(batch.states.drain(..)) {
            let chunk = &mut chunks[index as usize / CHUNK];
            chunk.set_list(index, &batch.contacts[contacts]);
            let (kept, generic) = chunk.ends.with_generic(index);
            generic.copy_from_slice(batch.generic_ends.get(ends.clone()).unwrap_or_default());
            kept.copy_from_slice(&batch.ends[ends]);
            states[index as usize] = state;
        }
        batch.contacts.clear();
        batch.ends.clear();
        batch.generic_ends.clear();
    }
}
