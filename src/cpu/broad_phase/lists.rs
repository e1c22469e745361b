//! Gives each mover a list of its pairs, in order of partner slot, so that sums do not depend on the grid or on
//! thread timing. Reads: sides. Writes: each chunk's packs and names.
//!
//! Eight movers with lists of about one length make a *pack*, and the k-th halves of their lists make a *row*. So
//! vector instructions walk eight lists at once, each in its own order.

use std::ops::Range;

use super::joint_list::Ends;
use super::pairs::{Found, Side};
use super::table::{Column, Columns, LANES, Names, Table};
use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{IN_SMALL_ISLAND, NONE, PARTNER_HULLS, Params};
use crate::space::{DIMENSIONS, SPIN_AXES};

use rayon::prelude::*;

/// Longer lists are not told apart in making packs.
const SHORT_LIST: usize = 15;

#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Pack {
    /// The movers' indices. Lanes from `movers` on repeat the first, with no list.
    pub index: Column<u32>,
    pub count: Column<u32>,
    pub movers: u32,
    pub first_row: u32,
    pub rows: u32,

    /// The rest is what the vector `prepare` leaves for its sweeps. This has a bit for each lane that they leave to
    /// the plain code, and for each with damping or a top speed.
    pub plain: u8,
    pub limited: u8,
    /// Some partner is a mover that does not yield.
    pub is_driven: bool,
    pub slot: Column<u32>,
    pub size: Column,
    /// No corner of a box is further from its centre. It is 0 for a circle.
    pub corner: Column,
    pub inv_mass: Column,
    pub inv_unit_inertia: Column,
    pub acceleration: Columns<DIMENSIONS>,
    pub angular_acceleration: Columns<SPIN_AXES>,
}

impl Pack {
    #[inline(always)]
    pub fn rows(&self) -> Range<usize> {
        self.first_row as usize..(self.first_row + self.rows) as usize
    }

    #[inline(always)]
    pub fn rows_of(&self, lane: usize) -> Range<usize> {
        self.first_row as usize..(self.first_row + self.count[lane]) as usize
    }

    #[inline(always)]
    pub fn movers(&self) -> &[u32] {
        &self.index[..self.movers as usize]
    }
}

/// The lists of `CHUNK` consecutive movers.
#[derive(Default)]
pub(crate) struct Chunk {
    /// The first `swept_packs` have the movers that are in no small island.
    pub packs: Vec<Pack>,
    pub swept_packs: usize,
    pub table: Table,
    pub ends: Ends,
    pub half_contacts: usize,
    /// The vector `prepare` has carried over an impulse of rolling friction, which may since have been taken away.
    pub has_rolled: bool,
    /// Each mover's pack, times `LANES`, plus its lane.
    seats: Vec<u16>,
    /// The chunks whose movers found pairs with this one's.
    sources: Vec<u32>,
}

impl Chunk {
    /// Its movers, but for sleepers with no list.
    #[inline(always)]
    pub fn movers(&self) -> impl Iterator<Item = u32> {
        self.packs.iter().flat_map(|pack| pack.movers().iter().copied())
    }

    /// A mover's pack, times `LANES`, plus its lane.
    #[inline(always)]
    pub fn seat_number(&self, index: u32) -> usize {
        self.seats[index as usize % CHUNK].into()
    }

    /// Whether the vector sweeps leave a mover to the plain code throughout the step.
    #[inline(always)]
    pub fn is_always_plain(&self, index: u32) -> bool {
        let seat = self.seat_number(index);
        self.packs[seat / LANES].plain >> (seat % LANES) & 1 != 0
    }

    /// A mover's rows, and its lane in them.
    #[inline(always)]
    pub fn seat_of(&self, index: u32) -> (Range<usize>, usize) {
        let seat = self.seat_number(index);
        (self.packs[seat / LANES].rows_of(seat % LANES), seat % LANES)
    }

    /// A mover's list, with only its partners and parts.
    #[inline(always)]
    pub fn names_of(&self, index: u32) -> impl Iterator<Item = HalfContact> {
        let (rows, lane) = self.seat_of(index);
        let names = move |row: usize| (self.table.names[row].partner[lane], self.table.parts_at(row, lane));
        rows.map(names).map(|(partner, parts)| HalfContact { partner, parts, ..HalfContact::default() })
    }

    /// The place in a mover's list of its pair with the body in a slot.
    #[inline(always)]
    pub fn place_in_list(&self, index: u32, slot: u32, parts: u32) -> Option<usize> {
        let (rows, lane) = self.seat_of(index);
        let names = &self.table.names[rows.clone()];
        let first = names.partition_point(|row| row.slot[lane] < slot);
        let mut with_slot = (first..names.len()).take_while(|&place| names[place].slot[lane] == slot);
        with_slot.find(|&place| self.table.parts_at(rows.start + place, lane) == parts)
    }

    #[inline(always)]
    pub fn partners_of(&self, index: u32) -> impl Iterator<Item = u32> {
        let (rows, lane) = self.seat_of(index);
        self.table.names[rows].iter().map(move |row| row.partner[lane])
    }

    #[inline(always)]
    pub fn list_of(&self, index: u32) -> impl Iterator<Item = HalfContact> {
        let (rows, lane) = self.seat_of(index);
        rows.map(
            #[inline(always)]
            move |row| self.table.get(row, lane),
        )
    }

    /// Keeps what the solve has changed in a list.
    #[inline(always)]
    pub fn set_list(&mut self, index: u32, list: &[HalfContact]) {
        let (rows, lane) = self.seat_of(index);
        rows.zip(list).for_each(|(row, contact)| self.table.update(row, lane, contact));
    }

    /// Deals some of the movers into packs, shortest lists first. `cursors` gets each one's first row, times `LANES`,
    /// plus its lane.
    fn deal(&mut self, start: usize, counts: &[u32], is_dealt: impl Fn(usize) -> bool, cursors: &mut [u32; CHUNK]) {
        let dealt = || counts.iter().enumerate().filter(|&(mover, _)| is_dealt(mover));
        let mut ends = [0; SHORT_LIST + 1];
        dealt().for_each(|(_, &count)| ends[(count as usize).min(SHORT_LIST)] += 1);
        (1..ends.len()).for_each(|length| ends[length] += ends[length - 1]);
        let (mut order, total) = ([0; CHUNK], ends[SHORT_LIST]);
        for (mover, &count) in dealt().rev() {
            let end = &mut ends[(count as usize).min(SHORT_LIST)];
            *end -= 1;
            order[*end] = mover;
        }
        for movers in order[..total].chunks(LANES) {
            let first_row = self.packs.last().map_or(0, |last| last.first_row + last.rows);
            let mut pack = Pack { index: [(start + movers[0]) as u32; LANES], first_row, ..Pack::default() };
            for (lane, &mover) in movers.iter().enumerate() {
                (pack.index[lane], pack.count[lane]) = ((start + mover) as u32, counts[mover]);
                cursors[mover] = first_row * LANES as u32 + lane as u32;
                self.seats[mover] = (self.packs.len() * LANES + lane) as u16;
            }
            (pack.movers, pack.rows) = (movers.len() as u32, pack.count.into_iter().fold(0, u32::max));
            self.packs.push(pack);
        }
    }
}

/// Puts each of a pack's lists in order of slot.
pub(crate) type Sort = fn(&mut [Names]);

pub(crate) fn sort_each(rows: &mut [Names]) {
    for lane in 0..LANES {
        let mut list: Vec<_> = rows.iter().map(|row| (row.slot[lane], row.partner[lane])).collect();
        list.sort_unstable();
        rows.iter_mut().zip(list).for_each(|(row, entry)| (row.slot[lane], row.partner[lane]) = entry);
    }
}

/// The same for a pack with hulls, whose lists may have several pairs with one partner.
fn sort_by_parts(names: &mut [Names], parts: &mut [Column<u32>], list: &mut Vec<Side>) {
    for lane in 0..LANES {
        list.clear();
        list.extend(names.iter().zip(&*parts).map(|(row, parts)| Side {
            index: 0,
            partner: row.partner[lane],
            partner_slot: row.slot[lane],
            parts: parts[lane],
        }));
        list.sort_unstable_by_key(|side| (side.partner_slot, side.parts));
        for ((row, parts), side) in names.iter_mut().zip(&mut *parts).zip(&*list) {
            (row.slot[lane], row.partner[lane], parts[lane]) = (side.partner_slot, side.partner, side.parts);
        }
    }
}

fn build(
    (params, arrays, found): (&Params, &Arrays, &[Found]),
    number: usize,
    chunk: &mut Chunk,
    arrived: &mut Vec<Side>,
) {
    let start = number * CHUNK;
    let mut length = 0;
    for Found { theirs, .. } in chunk.sources.iter().map(|&source| &found[source as usize]) {
        arrived.resize(arrived.len().max(length + theirs.len()), Side::default());
        // No branch, since sides for several chunks are mixed.
        for side in theirs {
            arrived[length] = *side;
            length += usize::from(side.index as usize / CHUNK == number);
        }
    }
    let sides = || found[number].ours.iter().chain(&arrived[..length]);

    let mut counts = [0; CHUNK];
    sides().for_each(|side| counts[side.index as usize % CHUNK] += 1);
    chunk.half_contacts = found[number].ours.len() + length;
    let (counts, mut cursors) = (&counts[..CHUNK.min(arrays.proxies.len() - start)], [0; CHUNK]);
    let is_small = |mover: usize| arrays.proxies[start + mover].flags & IN_SMALL_ISLAND != 0;
    let is_swept = |mover: usize| !is_small(mover) && (counts[mover] > 0 || !arrays.census.is_asleep(start + mover));
    chunk.packs.clear();
    chunk.seats.resize(CHUNK, 0);
    chunk.deal(start, counts, is_swept, &mut cursors);
    chunk.swept_packs = chunk.packs.len();
    chunk.deal(start, counts, is_small, &mut cursors);
    chunk.table.reset(params, chunk.packs.last().map_or(0, |last| last.rows().end));

    let Table { names, parts, .. } = &mut chunk.table;
    sides().for_each(|side| {
        let cursor = &mut cursors[side.index as usize % CHUNK];
        let (row, lane) = (&mut names[*cursor as usize / LANES], *cursor as usize % LANES);
        (row.slot[lane], row.partner[lane]) = (side.partner_slot, side.partner);
        if let Some(parts) = parts.get_mut(*cursor as usize / LANES) {
            parts[lane] = side.parts;
        }
        *cursor += LANES as u32;
    });
}

pub(crate) fn build_lists(params: &Params, arrays: &Arrays, found: &[Found], chunks: &mut Vec<Chunk>, sort: Sort) {
    chunks.resize_with(found.len(), Chunk::default);
    chunks.iter_mut().for_each(|chunk| chunk.sources.clear());
    for (source, found) in (0..).zip(found) {
        found.chunks.iter().for_each(|&number| chunks[number as usize].sources.push(source));
    }
    chunks.par_iter_mut().enumerate().for_each_init(Vec::new, |arrived, (number, chunk)| {
        build((params, arrays, found), number, chunk, arrived);
        for pack in chunk.packs.iter().filter(|pack| pack.rows > 1) {
            let names = &mut chunk.table.names[pack.rows()];
            let has_hulls = |row: &Names| row.partner.iter().any(|&name| name != NONE && name & PARTNER_HULLS != 0);
            match chunk.table.parts.get_mut(pack.rows()).filter(|_| names.iter().any(has_hulls)) {
                Some(parts) => sort_by_parts(names, parts, arrived),
                None => sort(names),
            }
        }
    });
}
