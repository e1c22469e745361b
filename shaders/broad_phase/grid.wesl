// The uniform grid: sixteen levels, each four times coarser than the last, in one table with no bounds.

import package::broad_phase::region::{Region, reach_of};
import package::job::params;
import package::layout::{LEVELS, LEVEL_SHIFT, ROW_BITS, ROW_SHIFT};
import package::math::vector::{IVector, UVector, Vector, greatest};
import package::status::status;
import package::tuning::{CELL_FILL, FEWEST_KEYS, MAX_ROWS, ROW_TURN};
@if(dim3) import package::tuning::LAYER_TURN;

const LEVEL_TURN = 0x6A09E667u;
const FURTHEST_CELL = 5e8;

// A key tells this many rows apart along each axis.
const KEYS = 1u << ROW_BITS;

struct Level {
    number: u32,
    inv_width: Vector,
    around: IVector,
}

struct Span {
    level: Level,
    first: IVector,
    count: IVector,
    parts: u32,
    runs: u32,
}

// Buckets `first` to `last`, which may wrap around the table, and the key of the movers that belong to the run.
struct Buckets {
    first: u32,
    last: u32,
    key: u32,
    key_mask: u32,
}

fn level_for(region: Region) -> u32 {
    var number = 0u;
    for (var fits = CELL_FILL * params.cell; greatest(reach_of(region)) > fits && number < LEVELS - 1u; fits *= 4.0) {
        number += 1u;
    }
    return number;
}

fn level_in(proxy_flags: u32) -> u32 {
    return (proxy_flags >> LEVEL_SHIFT) & (LEVELS - 1u);
}

fn reach_in(level: u32) -> f32 {
    return bitcast<f32>(atomicLoad(&status.reaches[level]));
}

// A bit for each level from `finest` up that has movers.
fn occupied_levels(finest: u32) -> u32 {
    return (atomicLoad(&status.occupied_levels) >> finest) << finest;
}

fn grid_level(number: u32) -> Level {
    // A power of two from its bits, since a GPU's division is not exact.
    let inv_cell = params.inv_cell * bitcast<f32>((127u - 2u * number) << 23u);
    let most = f32(1u << min(params.table_bits, 32u - ROW_SHIFT));
    let periodic = params.period > Vector();
    let fitted = UVector(clamp(floor(params.period * inv_cell), Vector(1.0), Vector(most)));
    // The rows on either side of a periodic edge must have different keys.
    let spare = fitted & UVector(KEYS - 1u);
    let around = select(UVector(), fitted - select(UVector(), spare, spare < min(fitted, UVector(FEWEST_KEYS))), periodic);
    return Level(number, select(Vector(inv_cell), Vector(around) * params.inv_period, periodic), IVector(around));
}

fn unwrapped_cell(level: Level, point: Vector) -> IVector {
    return IVector(floor(clamp(point * level.inv_width, Vector(-FURTHEST_CELL), Vector(FURTHEST_CELL))));
}

fn wrapped_cell(level: Level, cell: IVector) -> IVector {
    if all(level.around == IVector()) {
        return cell;
    }
    // In unsigned numbers, since drivers differ on the remainder of a negative one.
    let around = UVector(max(level.around, IVector(1)));
    let inside = select(UVector(cell) % around, around - 1u - UVector(-1 - cell) % around, cell < IVector());
    return select(cell, IVector(inside), level.around > IVector());
}

fn bucket_of(level: u32, cell: IVector) -> u32 {
    var turn = u32(cell.y) * ROW_TURN + level * LEVEL_TURN;
    @if(dim3) turn += u32(cell.z) * LAYER_TURN;
    return ((turn >> (32u - params.table_bits)) + u32(cell.x)) & ((1u << params.table_bits) - 1u);
}

fn row_key(level: u32, cell: IVector) -> u32 {
    var row = u32(cell.y) & (KEYS - 1u);
    @if(dim3) row = (row << ROW_BITS) | (u32(cell.z) & (KEYS - 1u));
    return (row << ROW_SHIFT) | (level << LEVEL_SHIFT);
}

fn span_of(level: Level, low: Vector, high: Vector) -> Span {
    let corner = unwrapped_cell(level, low);
    let covered = unwrapped_cell(level, high) - corner + 1;
    let count = select(covered, min(covered, level.around), level.around > IVector());
    let first = wrapped_cell(level, corner);
    let crosses_edge = (level.around > IVector()) & (first + count > level.around);
    let keys = select(IVector(i32(KEYS)), ((level.around - 1) & IVector(i32(KEYS) - 1)) + 1, crosses_edge);
    var across = count;
    across.x = 1;
    var rows = f32(count.y);
    @if(dim3) rows *= f32(count.z);
    let too_large = (rows > f32(MAX_ROWS)) | (f32(count.x) * rows >= f32(1u << params.table_bits)) | any(across > keys);
    let parts = select(1u + u32(crosses_edge.x), 0u, too_large);
    return Span(level, first, count, parts, select(parts * u32(rows), 1u, too_large));
}

fn buckets_of(span: Span, number: u32) -> Buckets {
    let level = span.level.number;
    let around = span.level.around;
    if span.parts == 0u {
        return Buckets(0u, (1u << params.table_bits) - 1u, row_key(level, IVector()), row_key(LEVELS - 1u, IVector()));
    }
    let row = number >> (span.parts - 1u);
    @if(dim2) var first = span.first + IVector(0, i32(row));
    @if(dim3) var first = span.first + IVector(UVector(0u, row % u32(span.count.y), row / u32(span.count.y)));
    first -= select(IVector(), around, first >= around);
    var last = first;
    last.x += span.count.x - 1;
    if span.parts == 2u {
        let before_edge = (number & 1u) == 0u;
        first.x = select(0, first.x, before_edge);
        last.x = select(last.x - around.x, around.x - 1, before_edge);
    }
    return Buckets(bucket_of(level, first), bucket_of(level, last), row_key(level, first), row_key(LEVELS - 1u, IVector(-1)));
}

// The end of a run, given the start of the bucket after its last. Past the number of movers if the run wraps.
fn run_end(buckets: Buckets, start_after_last: u32) -> u32 {
    return start_after_last + select(0u, params.mover_count, buckets.last < buckets.first);
}

fn mover_at(place: u32) -> u32 {
    return place - select(0u, params.mover_count, place >= params.mover_count);
}
