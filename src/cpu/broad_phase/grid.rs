//! The uniform grid: sixteen levels, each four times coarser than the last, in one table with no bounds.
//!
//! A row of cells takes consecutive buckets, and each row starts an irrational turn of the table after the last.
//! That spreads rows evenly whatever the shape of the world, and makes a row's neighbours one run of movers.
//! Each world of a batch has its own stretch of the table, so its movers lie together and find no others.

use std::ops::Range;

use super::region::Region;
use crate::cpu::arrays::{Census, Level};
use crate::layout::{LEVEL_SHIFT, LEVELS, Params, ROW_BITS, ROW_SHIFT};
use crate::space::{DIMENSIONS, IVector, TANGENTS, Vector, each};
use crate::tuning::{CELL_FILL, FEWEST_KEYS, LAYER_TURN, MAX_ROWS, ROW_TURN};

const LEVEL_TURN: u32 = 0x6A09_E667;
const FURTHEST_CELL: f32 = 5e8;
/// A key tells this many rows apart along each axis.
const KEYS: i32 = 1 << ROW_BITS;

/// A block of one level's cells.
pub(crate) struct Span {
    world: u32,
    level: Level,
    first: IVector,
    count: IVector,
    /// Runs to a row: 2 when it crosses a periodic edge. 0 when the block is so large that one run holds every mover.
    parts: u32,
    pub runs: u32,
}

/// Places `begin..end`, which may wrap around their world's movers. Those of other rows that share the buckets fail `holds`.
pub(crate) struct Run {
    pub begin: u32,
    pub end: u32,
    pub key: u32,
    pub key_mask: u32,
    movers: Range<u32>,
}

impl Run {
    /// The mover at a place.
    #[inline(always)]
    pub fn mover_at(&self, place: u32) -> usize {
        (if place >= self.movers.end { place - self.movers.end + self.movers.start } else { place }) as usize
    }

    /// How many of its movers are awake.
    #[inline(always)]
    pub fn awake(&self, census: &Census) -> usize {
        let (first, end) = (self.movers.start as usize, self.end.min(self.movers.end));
        census.awake_in(self.begin as usize, end as usize) + census.awake_in(first, first + (self.end - end) as usize)
    }

    #[inline]
    pub fn holds(&self, proxy_flags: u32) -> bool {
        proxy_flags & self.key_mask == self.key
    }
}

#[inline]
pub(crate) fn level_for(params: &Params, region: &Region) -> u32 {
    let (mut number, mut fits) = (0, CELL_FILL * params.cell);
    while region.reach().max_element() > fits && number < LEVELS - 1 {
        (number, fits) = (number + 1, 4.0 * fits);
    }
    number
}

#[inline]
pub(crate) fn level_in(proxy_flags: u32) -> u32 {
    proxy_flags >> LEVEL_SHIFT & (LEVELS - 1)
}

pub(crate) fn level(params: &Params, number: u32) -> Level {
    let inv_cell = params.inv_cell / (1u32 << (2 * number)) as f32;
    // At most a table's worth, so that no run is visited twice.
    let most = (1u32 << params.table_bits.min(32 - ROW_SHIFT)) as f32;
    let periodic = params.period.cmpgt(Vector::ZERO);
    let fitted = (params.period * inv_cell).floor().clamp(Vector::ONE, Vector::splat(most));
    // The rows on either side of a periodic edge must have different keys.
    let spare = |around: f32| Some(around % KEYS as f32).filter(|&spare| spare < FEWEST_KEYS as f32 && spare < around);
    let around = Vector::select(periodic, fitted.map(|around| around - spare(around).unwrap_or(0.0)), Vector::ZERO);
    Level {
        number,
        inv_width: Vector::select(periodic, around * params.inv_period, Vector::splat(inv_cell)),
        around: truncated(around),
        row_turns: std::array::from_fn(|axis| [ROW_TURN, LAYER_TURN][axis]),
    }
}

/// Lays rows end to end where a world of this extent fits the table that way. Neighbouring rows then go to the same
/// thread, which spares the cores' caches. The GPU's host does not know the extent, and has no such need.
pub(crate) fn packed(params: &Params, level: Level, extent: Vector) -> Level {
    let cells = extent * level.inv_width + 2.0;
    if extent.x > 0.0 && cells.element_product() <= (2u32 << params.table_bits) as f32 {
        let cells_before = |axis: usize| (0..=axis).map(|earlier| cells[earlier] as u32).product::<u32>();
        return Level {
            row_turns: std::array::from_fn(|axis| cells_before(axis) << (32 - params.table_bits)),
            ..level
        };
    }
    level
}

#[inline]
fn unwrapped_cell(level: &Level, point: Vector) -> IVector {
    let scaled = (point * level.inv_width).clamp(Vector::splat(-FURTHEST_CELL), Vector::splat(FURTHEST_CELL));
    // The floor, without the library call that `floor` is on baseline x86-64.
    let toward_zero = truncated(scaled);
    toward_zero - IVector::from(Vector::from(toward_zero.to_array().map(|cell| cell as f32)).cmpgt(scaled))
}

#[inline(always)]
fn truncated(vector: Vector) -> IVector {
    vector.to_array().map(|axis| axis as i32).into()
}

#[inline]
fn wrapped(level: &Level, cell: IVector) -> IVector {
    let around = level.around;
    each!(k in DIMENSIONS => if around[k] == 0 { cell[k] } else { cell[k].rem_euclid(around[k]) }).0.into()
}

#[inline]
fn bucket(params: &Params, world: u32, level: &Level, cell: IVector) -> u32 {
    let turns = (0..TANGENTS).map(|axis| (cell[axis + 1] as u32).wrapping_mul(level.row_turns[axis]));
    let turn = turns.fold(level.number.wrapping_mul(LEVEL_TURN), u32::wrapping_add);
    let own = (turn >> (32 - params.table_bits)).wrapping_add(cell.x as u32) & ((1 << params.table_bits) - 1);
    world << params.table_bits | own
}

#[inline]
fn row_key(level: u32, cell: IVector) -> u32 {
    let row = (1..DIMENSIONS).fold(0, |row, axis| row << ROW_BITS | cell[axis] & (KEYS - 1));
    (row as u32) << ROW_SHIFT | level << LEVEL_SHIFT
}

/// The bucket of a point, and the key that its proxy's flags carry.
#[inline]
pub(crate) fn place(params: &Params, world: u32, level: &Level, point: Vector) -> (u32, u32) {
    let cell = wrapped(level, unwrapped_cell(level, point));
    (bucket(params, world, level, cell), row_key(level.number, cell))
}

/// The cells that cover a box.
#[inline]
pub(crate) fn span(params: &Params, world: u32, level: &Level, low: Vector, high: Vector) -> Span {
    let (corner, around) = (unwrapped_cell(level, low), level.around);
    let count = unwrapped_cell(level, high) - corner + 1;
    let (first, count) =
        (wrapped(level, corner), IVector::select(around.cmpgt(IVector::ZERO), count.min(around), count));
    let crosses_edge = |axis: usize| around[axis] > 0 && first[axis] + count[axis] > around[axis];
    let keys = |axis: usize| if crosses_edge(axis) { (around[axis] - 1) % KEYS + 1 } else { KEYS };
    let rows: f32 = (1..DIMENSIONS).map(|axis| count[axis] as f32).product();
    let too_large = rows > MAX_ROWS as f32
        || count.x as f32 * rows >= (1u32 << params.table_bits) as f32
        || (1..DIMENSIONS).any(|axis| count[axis] > keys(axis));
    let parts = if too_large { 0 } else { 1 + u32::from(crosses_edge(0)) };
    Span { world, level: *level, first, count, parts, runs: (parts * rows as u32).max(1) }
}

/// One of a span's runs. `starts` holds each bucket's first mover, and the number of movers last.
#[inline]
pub(crate) fn run(params: &Params, starts: &[u32], span: &Span, number: u32) -> Run {
    let Level { number: level, around, .. } = span.level;
    let movers = movers_of(params, starts, span.world);
    if span.parts == 0 {
        let [key, key_mask] = [level, LEVELS - 1].map(|level| row_key(level, IVector::ZERO));
        return Run { begin: movers.start, end: movers.end, key, key_mask, movers };
    }
    let (mut cell, mut width, mut row) = (span.first, span.count.x, (number >> (span.parts - 1)) as i32);
    if span.parts == 2 {
        (cell.x, width) = if number & 1 == 0 { (cell.x, around.x - cell.x) } else { (0, cell.x + width - around.x) };
    }
    for axis in 1..DIMENSIONS {
        cell[axis] += if axis + 1 < DIMENSIONS { row % span.count[axis] } else { row };
        cell[axis] -= if cell[axis] >= around[axis] { around[axis] } else { 0 };
        row = if axis + 1 < DIMENSIONS { row / span.count[axis] } else { 0 };
    }
    let [first, last] =
        [cell, cell.with_x(cell.x + width - 1)].map(|cell| bucket(params, span.world, &span.level, cell));
    let end = starts[last as usize + 1] + if last < first { movers.end - movers.start } else { 0 };
    Run {
        begin: starts[first as usize],
        end,
        key: row_key(level, cell),
        key_mask: row_key(LEVELS - 1, IVector::NEG_ONE),
        movers,
    }
}

/// The indices of a world's movers.
#[inline(always)]
pub(crate) fn movers_of(params: &Params, starts: &[u32], world: u32) -> Range<u32> {
    let [first, end] = [world, world + 1].map(|world| starts[(world << params.table_bits) as usize]);
    first..end
}
