//! Gives each mover a list of its pairs, in order of partner slot, so that sums do not depend on the grid or on
//! thread timing. Reads: sides. Writes: each chunk's packs and names.
//!
//! Eight movers with lists of about one length make a *pack*, and the k-th entries of their lists make a *row*. So
//! vector instructions walk eight lists at once, each in its own order.

use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::pairs::{Found, Side};
use super::surface::Surface;
use super::tie::Ends;
use super::wake::Census;
use super::{Arrays, CHUNK, resize_with_slack};
use crate::layout::{ENTRY_PASSIVE, ENTRY_WAIT, Entry, NONE};

pub(crate) const LANES: usize = 8;
/// Longer lists are not told apart in making packs, and are sorted one by one.
const SHORT_LIST: usize = 15;

pub(crate) type Column<T = f32> = [T; LANES];

/// What the vector solve keeps of eight entries. `prepare` fills it in.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct Row {
    pub partner: Column<u32>,
    pub normal_impulse: Column,
    pub tangent_impulse: Column,
    pub total_impulse: Column,
    /// From the partner's origin to the body's.
    pub apart: [Column; 2],
    pub radius: Column,
    pub size: Column,
    pub inv_mass: Column,
    /// The sum of the two inverse shares of mass, once `Chunk::shared`.
    pub inv_shares: Column,
    pub friction: Column,
    pub restitution: Column,
}

/// The rest of a row, which a substep among circles does not read.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Notes {
    /// The partner's slot, or `NONE` past the end of a list.
    pub slot: Column<u32>,
    /// The flags of the two bodies together.
    pub flags: Column<u32>,
    pub core: [Column; 2],
    /// The separation at the step's start.
    pub normal: [Column; 2],
    pub gap: Column,
    /// Read only in a pack with `belts`.
    pub surface_speed: Column,
    /// The partner's seams that hide nothing from this body.
    pub exposed: Column<u32>,
}

#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Pack {
    /// The movers' indices. Lanes from `movers` on repeat the first, with no list.
    pub index: Column<u32>,
    pub count: Column<u32>,
    pub slot: Column<u32>,
    pub inv_mass: Column,
    pub acceleration: [Column; 2],
    pub size: Column,
    pub movers: u32,
    pub first_row: u32,
    pub rows: u32,
    /// Entries with any of these bits are never quiet.
    pub loud: u32,
    /// A bit for each lane with damping or a top speed.
    pub limited: u8,
    /// Every body and partner is a circle.
    pub round: bool,
    /// Some pair has a surface speed.
    pub belts: bool,
}

impl Pack {
    #[inline(always)]
    pub fn rows(&self) -> std::ops::Range<usize> {
        self.first_row as usize..(self.first_row + self.rows) as usize
    }
}

impl Row {
    #[inline(always)]
    pub fn entry(&self, lane: usize) -> Entry {
        Entry {
            partner: self.partner[lane],
            normal_impulse: self.normal_impulse[lane],
            tangent_impulse: self.tangent_impulse[lane],
            total_impulse: self.total_impulse[lane],
        }
    }

    #[inline(always)]
    pub fn set_entry(&mut self, lane: usize, entry: Entry) {
        self.partner[lane] = entry.partner;
        self.normal_impulse[lane] = entry.normal_impulse;
        self.tangent_impulse[lane] = entry.tangent_impulse;
        self.total_impulse[lane] = entry.total_impulse;
    }
}

#[inline(always)]
pub(crate) fn surface_at(row: &Row, notes: &Notes, lane: usize) -> Surface {
    Surface {
        friction: row.friction[lane],
        restitution: row.restitution[lane],
        speed: notes.surface_speed[lane],
        exposed: notes.exposed[lane],
    }
}

#[inline(always)]
pub(crate) fn vector_at(columns: &[Column; 2], lane: usize) -> Vec2 {
    vec2(columns[0][lane], columns[1][lane])
}

#[inline(always)]
pub(crate) fn set_vector(columns: &mut [Column; 2], lane: usize, vector: Vec2) {
    [columns[0][lane], columns[1][lane]] = vector.into();
}

/// One mover's list: a lane of some rows.
pub(crate) struct List<'a> {
    pub rows: &'a mut [Row],
    pub notes: &'a [Notes],
    pub lane: usize,
}

impl<'a> List<'a> {
    /// `rows` and `notes` are the pack's own.
    #[inline(always)]
    pub fn of(pack: &Pack, (rows, notes): (&'a mut [Row], &'a [Notes]), lane: usize) -> Self {
        Self { rows: &mut rows[..pack.count[lane] as usize], notes, lane }
    }

    #[inline(always)]
    pub fn entries(&self) -> impl Iterator<Item = Entry> + Clone {
        self.rows.iter().map(|row| row.entry(self.lane))
    }
}

/// The lists of `CHUNK` consecutive movers.
#[derive(Default)]
pub(crate) struct Chunk {
    pub packs: Vec<Pack>,
    pub names: Vec<Names>,
    pub rows: Vec<Row>,
    pub notes: Vec<Notes>,
    pub ends: Ends,
    pub entries: usize,
    pub shared: bool,
    /// The chunks whose movers found pairs with this one's.
    sources: Vec<u32>,
}

/// Deals the movers into packs, shortest lists first, but for sleepers with none.
/// Returns each one's first row, times `LANES`, plus its lane.
fn deal(chunk: &mut Chunk, start: usize, counts: &[u32], census: &Census) -> [u32; CHUNK] {
    let dealt = || counts.iter().enumerate().filter(|&(mover, &count)| count > 0 || !census.is_asleep(start + mover));
    let mut ends = [0; SHORT_LIST + 1];
    dealt().for_each(|(_, &count)| ends[(count as usize).min(SHORT_LIST)] += 1);
    (1..ends.len()).for_each(|length| ends[length] += ends[length - 1]);
    let (mut order, total) = ([0; CHUNK], ends[SHORT_LIST]);
    for (mover, &count) in dealt().rev() {
        let end = &mut ends[(count as usize).min(SHORT_LIST)];
        *end -= 1;
        order[*end] = mover;
    }

    let (mut cursors, mut rows) = ([0; CHUNK], 0);
    chunk.packs.resize_with(total.div_ceil(LANES), Pack::default);
    for (pack, movers) in chunk.packs.iter_mut().zip(order[..total].chunks(LANES)) {
        (pack.index, pack.count) = ([(start + movers[0]) as u32; LANES], [0; LANES]);
        for (lane, &mover) in movers.iter().enumerate() {
            (pack.index[lane], pack.count[lane]) = ((start + mover) as u32, counts[mover]);
            cursors[mover] = rows * LANES as u32 + lane as u32;
        }
        (pack.movers, pack.first_row) = (movers.len() as u32, rows);
        (pack.rows, pack.loud) = (pack.count.into_iter().fold(0, u32::max), ENTRY_PASSIVE | ENTRY_WAIT);
        rows += pack.rows;
    }
    resize_with_slack(&mut chunk.rows, rows as usize);
    resize_with_slack(&mut chunk.notes, rows as usize);
    cursors
}

/// The partners of a row, and their slots.
#[derive(Clone)]
pub(crate) struct Names {
    pub slot: Column<u32>,
    pub partner: Column<u32>,
}

pub(crate) fn sort_each(rows: &mut [Names]) {
    for lane in 0..LANES {
        let mut list: Vec<_> = rows.iter().map(|row| (row.slot[lane], row.partner[lane])).collect();
        list.sort_unstable();
        rows.iter_mut().zip(list).for_each(|(row, entry)| (row.slot[lane], row.partner[lane]) = entry);
    }
}

fn build(arrays: &Arrays, number: usize, chunk: &mut Chunk, arrived: &mut Vec<Side>) {
    let start = number * CHUNK;
    let mut length = 0;
    for Found { theirs, .. } in chunk.sources.iter().map(|&source| &arrays.found[source as usize]) {
        arrived.resize(arrived.len().max(length + theirs.len()), Side::default());
        // No branch, since sides for several chunks are mixed.
        for side in theirs {
            arrived[length] = *side;
            length += usize::from(side.index as usize / CHUNK == number);
        }
    }
    let sides = || arrays.found[number].ours.iter().chain(&arrived[..length]);

    let mut counts = [0; CHUNK];
    sides().for_each(|side| counts[side.index as usize % CHUNK] += 1);
    (chunk.entries, chunk.shared) = (arrays.found[number].ours.len() + length, false);
    let mut cursors = deal(chunk, start, &counts[..CHUNK.min(arrays.proxies.len() - start)], &arrays.census);

    let names = &mut chunk.names;
    names.clear();
    names.shrink_to(chunk.rows.capacity());
    names.reserve_exact(chunk.rows.capacity());
    names.resize(chunk.rows.len(), Names { slot: [NONE; LANES], partner: [NONE; LANES] });
    sides().for_each(|side| {
        let cursor = &mut cursors[side.index as usize % CHUNK];
        let (row, lane) = (&mut names[*cursor as usize / LANES], *cursor as usize % LANES);
        (row.slot[lane], row.partner[lane]) = (side.partner_slot, side.partner);
        *cursor += LANES as u32;
    });
    for pack in chunk.packs.iter().filter(|pack| pack.rows > 1) {
        match arrays.vectors {
            Some(level) if pack.rows as usize <= 8 * SHORT_LIST => super::wide::sort(level, &mut names[pack.rows()]),
            _ => sort_each(&mut names[pack.rows()]),
        }
    }
}

pub(crate) fn build_lists(arrays: &mut Arrays) {
    let mut chunks = std::mem::take(&mut arrays.chunks);
    chunks.resize_with(arrays.found.len(), Chunk::default);
    chunks.iter_mut().for_each(|chunk| chunk.sources.clear());
    for (source, found) in (0..).zip(&arrays.found) {
        found.chunks.iter().for_each(|&number| chunks[number as usize].sources.push(source));
    }
    (chunks.par_iter_mut().enumerate())
        .for_each_init(Vec::new, |arrived, (number, chunk)| build(arrays, number, chunk, arrived));
    arrays.chunks = chunks;
}
