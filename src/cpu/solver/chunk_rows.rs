//! What the plain sweeps of a chunk keep from one to the next. Nothing moves until a substep's last sweep, and hulls and
//! joints are dear to measure.

use super::body_sweep::{MeasuredBlock, MeasuredContact, measure_block, push_contact, reweigh_contact};
use crate::cpu::arrays::{CHUNK, bytes_of, resize_with_slack};
use crate::cpu::broad_phase::joint_list::Ends;
use crate::cpu::broad_phase::lists::Chunk;
use crate::cpu::narrow_phase::collider::{Collider, Scene};
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{PARTNER_FIXED, PARTNER_INDEX};

/// Where a mover's rows start, and whether they have the masses that the warm start split.
#[derive(Clone, Copy)]
struct Start {
    first: usize,
    is_weighed: bool,
}

/// The rows that a substep has measured.
#[derive(Default)]
pub(super) struct KeptRows {
    /// One for each mover. It is empty in a world that keeps none.
    starts: Vec<Option<Start>>,
    constraints: Vec<MeasuredContact>,
    /// Beside the chunk's generic ends.
    blocks: Vec<MeasuredBlock>,
    /// Whether a pair's second half may take its rows from the first.
    mirrors: bool,
}

impl KeptRows {
    pub fn bytes(&self) -> usize {
        bytes_of(&self.starts) + bytes_of(&self.constraints) + bytes_of(&self.blocks)
    }

    pub fn keeps(&self) -> bool {
        !self.starts.is_empty()
    }

    pub fn begin_substep(&mut self, keeps: bool, mirrors: bool) {
        self.starts.clear();
        self.starts.resize(if keeps { CHUNK } else { 0 }, None);
        self.constraints.clear();
        self.mirrors = keeps && mirrors;
    }

    /// The place of the rows of a pair's other half, if the warm start has measured them.
    #[inline(always)]
    fn other_half(&self, chunk: &Chunk, (index, slot): (u32, u32), contact: &HalfContact) -> Option<usize> {
        let other = contact.partner & PARTNER_INDEX;
        if !self.mirrors || contact.partner & PARTNER_FIXED != 0 || other as usize / CHUNK != index as usize / CHUNK {
            return None;
        }
        Some(self.starts[other as usize % CHUNK]?.first + chunk.place_in_list(other, slot, contact.parts)?)
    }

    /// Measures what is not kept of a mover's contacts, and returns where their rows start.
    fn measure_contacts(
        &mut self,
        (scene, is_weighed): (&Scene, bool),
        (index, own): (u32, &Collider),
        contacts: &mut [HalfContact],
        chunk: &Chunk,
    ) -> usize {
        if !self.keeps() {
            self.constraints.clear();
        }
        let first = match self.starts.get(index as usize % CHUNK).copied().flatten() {
            Some(start) if start.is_weighed => return start.first,
            Some(Start { first, .. }) => {
                for (contact, measured) in contacts.iter().zip(&mut self.constraints[first..]) {
                    measured.iter_mut().for_each(|rows| reweigh_contact(scene, &own.state, contact.partner, rows));
                }
                first
            }
            None => {
                for contact in contacts.iter_mut() {
                    let other_half = (!is_weighed).then(|| self.other_half(chunk, (index, own.proxy.slot), contact));
                    push_contact(scene, own, (contact, other_half.flatten()), &mut self.constraints);
                }
                self.constraints.len() - contacts.len()
            }
        };
        if let Some(start) = self.starts.get_mut(index as usize % CHUNK) {
            *start = Some(Start { first, is_weighed });
        }
        first
    }

    fn measure_blocks(&mut self, scene: &Scene, (index, own): (u32, &Collider), ends: &Ends) {
        resize_with_slack(&mut self.blocks, ends.generic.len());
        for place in ends.generic_range(index) {
            let (end, generic) = (&ends.all[place], &ends.generic[place]);
            let other_end = generic.earlier.and_then(|earlier| self.blocks[earlier as usize].as_ref());
            self.blocks[place] = measure_block(scene, &own.state, (end, generic), other_end);
        }
    }

    /// A mover's rows for the sweep with this number.
    #[inline(always)]
    pub fn measure(
        &mut self,
        (scene, number): (&Scene, u32),
        (index, own): (u32, &Collider),
        contacts: &mut [HalfContact],
        chunk: &Chunk,
    ) -> (&[MeasuredContact], &[MeasuredBlock]) {
        let first = self.measure_contacts((scene, number > 0), (index, own), contacts, chunk);
        let ends = chunk.ends.generic_range(index);
        if number <= 1 && !ends.is_empty() {
            self.measure_blocks(scene, (index, own), &chunk.ends);
        }
        (&self.constraints[first..][..contacts.len()], self.blocks.get(ends).unwrap_or_default())
    }
}

/// The lists of the movers that no vector sweep takes. They stay out of the table for the whole step, since a list is slow
/// to gather from its columns.
#[derive(Default)]
pub(super) struct LentLists {
    contacts: Vec<HalfContact>,
    /// Each mover's index, and where its list starts, in the order of a sweep.
    lists: Vec<(u32, usize)>,
    /// How many of them this sweep has taken.
    taken: usize,
}

impl LentLists {
    pub fn bytes(&self) -> usize {
        bytes_of(&self.contacts) + bytes_of(&self.lists)
    }

    pub fn is_empty(&self) -> bool {
        self.lists.is_empty()
    }

    pub fn begin_sweep(&mut self) {
        self.taken = 0;
    }

    /// Every sweep has to ask for the same movers in the same order.
    #[inline(always)]
    pub fn next(&mut self, chunk: &Chunk, index: u32) -> &mut [HalfContact] {
        if self.taken == self.lists.len() {
            self.lists.push((index, self.contacts.len()));
            self.contacts.extend(chunk.list_of(index));
        }
        self.taken += 1;
        &mut self.contacts[self.lists[self.taken - 1].1..][..chunk.seat_of(index).0.len()]
    }

    pub fn give_back(&mut self, chunk: &mut Chunk) {
        self.lists.drain(..).for_each(|(index, first)| chunk.set_list(index, &self.contacts[first..]));
        self.contacts.clear();
    }
}
