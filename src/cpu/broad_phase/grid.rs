//! The uniform grid: sixteen levels, each four times coarser than the last, in one table with no bounds.
//!
//! A row of cells takes consecutive buckets, and each row starts a golden-ratio turn of the table after the last.
//! That spreads rows evenly whatever the shape of the world, and makes a row's neighbours one run of movers.

use glam::{IVec2, Vec2};

use super::region::Region;
use crate::cpu::arrays::Level;
use crate::layout::{LEVEL_SHIFT, LEVELS, Params, ROW_SHIFT};
use crate::tuning::{CELL_FILL, MAX_ROWS};

/// 2³² over the golden ratio.
const ROW_TURN: u32 = 0x9E37_79B9;
const LEVEL_TURN: u32 = 0x6A09_E667;
const FURTHEST_CELL: f32 = 5e8;

/// A block of one level's cells.
pub(crate) struct Span {
    level: Level,
    first: IVec2,
    count: IVec2,
    /// Runs to a row: 2 when it crosses a periodic edge. 0 when the block is so large that one run holds every mover.
    parts: u32,
    pub runs: u32,
}

/// Movers `begin..end`, modulo their number. Those of other rows that share the buckets fail `holds`.
pub(crate) struct Run {
    pub begin: u32,
    pub end: u32,
    pub key: u32,
    pub key_mask: u32,
}

impl Run {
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
    // At most a table's worth, and what a row's bits tell apart, so that no run is visited twice.
    let most = (1u32 << params.table_bits.min(32 - ROW_SHIFT)) as f32;
    let periodic = params.period.cmpgt(Vec2::ZERO);
    let around =
        Vec2::select(periodic, (params.period * inv_cell).floor().clamp(Vec2::ONE, Vec2::splat(most)), Vec2::ZERO);
    Level {
        number,
        inv_width: Vec2::select(periodic, around * params.inv_period, Vec2::splat(inv_cell)),
        around: around.as_ivec2(),
        row_turn: ROW_TURN,
    }
}

/// Lays rows end to end where a world of this extent fits the table that way. Neighbouring rows then go to the same
/// thread, which spares the cores' caches. The GPU's host does not know the extent, and has no such need.
pub(crate) fn packed(params: &Params, level: Level, extent: Vec2) -> Level {
    let cells = extent * level.inv_width + 2.0;
    if extent.x > 0.0 && cells.element_product() <= (2u32 << params.table_bits) as f32 {
        return Level { row_turn: (cells.x as u32) << (32 - params.table_bits), ..level };
    }
    level
}

#[inline]
fn unwrapped_cell(level: &Level, point: Vec2) -> IVec2 {
    let scaled = (point * level.inv_width).clamp(Vec2::splat(-FURTHEST_CELL), Vec2::splat(FURTHEST_CELL));
    // The floor, without the library call that `floor` is on baseline x86-64.
    let toward_zero = scaled.as_ivec2();
    toward_zero - IVec2::from(toward_zero.as_vec2().cmpgt(scaled))
}

#[inline]
fn wrapped(cell: i32, around: i32) -> i32 {
    if around == 0 { cell } else { cell.rem_euclid(around) }
}

#[inline]
fn bucket(params: &Params, level: &Level, x: i32, y: i32) -> u32 {
    let turn = (y as u32).wrapping_mul(level.row_turn).wrapping_add(level.number.wrapping_mul(LEVEL_TURN));
    (turn >> (32 - params.table_bits)).wrapping_add(x as u32) & ((1 << params.table_bits) - 1)
}

#[inline]
fn row_key(level: u32, y: i32) -> u32 {
    (y as u32) << ROW_SHIFT | level << LEVEL_SHIFT
}

/// The bucket of a point, and the key that its proxy's flags carry.
#[inline]
pub(crate) fn place(params: &Params, level: &Level, point: Vec2) -> (u32, u32) {
    let cell = unwrapped_cell(level, point);
    let (x, y) = (wrapped(cell.x, level.around.x), wrapped(cell.y, level.around.y));
    (bucket(params, level, x, y), row_key(level.number, y))
}

/// The cells that cover a box.
#[inline]
pub(crate) fn span(params: &Params, level: &Level, low: Vec2, high: Vec2) -> Span {
    let first = unwrapped_cell(level, low);
    let count = unwrapped_cell(level, high) - first + 1;
    let count = IVec2::select(level.around.cmpgt(IVec2::ZERO), count.min(level.around), count);
    let first = IVec2::new(wrapped(first.x, level.around.x), wrapped(first.y, level.around.y));
    let crosses_edge = level.around.x > 0 && first.x + count.x > level.around.x;
    let too_large = count.y as u32 > MAX_ROWS || count.x as f32 * count.y as f32 >= (1u32 << params.table_bits) as f32;
    let parts = if too_large { 0 } else { 1 + u32::from(crosses_edge) };
    Span { level: *level, first, count, parts, runs: (parts * count.y as u32).max(1) }
}

/// One of a span's runs. `starts` holds each bucket's first mover, and the number of movers last.
#[inline]
pub(crate) fn run(params: &Params, starts: &[u32], span: &Span, number: u32) -> Run {
    let Level { number: level, around, .. } = span.level;
    if span.parts == 0 {
        return Run { begin: 0, end: params.mover_count, key: row_key(level, 0), key_mask: row_key(LEVELS - 1, 0) };
    }
    let (mut x, mut width, mut y) = (span.first.x, span.count.x, span.first.y + (number >> (span.parts - 1)) as i32);
    if span.parts == 2 {
        (x, width) = if number & 1 == 0 { (x, around.x - x) } else { (0, x + width - around.x) };
    }
    if around.y > 0 && y >= around.y {
        y -= around.y;
    }
    let (first, last) = (bucket(params, &span.level, x, y), bucket(params, &span.level, x + width - 1, y));
    let end = starts[last as usize + 1] + if last < first { params.mover_count } else { 0 };
    Run { begin: starts[first as usize], end, key: row_key(level, y), key_mask: row_key(LEVELS - 1, -1) }
}

/// The mover at a place in a run.
#[inline]
pub(crate) fn mover_at(params: &Params, place: u32) -> usize {
    (if place >= params.mover_count { place - params.mover_count } else { place }) as usize
}
