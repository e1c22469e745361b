// The uniform grid: sixteen levels, each four times coarser than the last, in one table with no bounds. Each world of a
// batch has its own stretch of the table.

import package::broad_phase::region::{Region, reach_of};
import package::buffers::starts;
import package::job::params;
import package::layout::{Extent, LEVELS, LEVEL_SHIFT, ROW_BITS, ROW_SHIFT};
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
    world: u32,
    level: Level,
    first: IVector,
    count: IVector,
    parts: u32,
    runs: u32,
}

// Places `begin..end`, which may wrap around their world's movers, and the key of the movers that belong to the run.
struct Run {
    begin: u32,
    end: u32,
    key: u32,
    key_mask: u32,
    world: Extent,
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

fn bucket_of(world: u32, level: u32, cell: IVector) -> u32 {
    var turn = u32(cell.y) * ROW_TURN + level * LEVEL_TURN;
    @if(dim3) turn += u32(cell.z) * LAYER_TURN;
    return (world << params.table_bits) | (((turn >> (32u - params.table_bits)) + u32(cell.x)) & ((1u << params.table_bits) - 1u));
}

fn row_key(level: u32, cell: IVector) -> u32 {
    var row = u32(cell.y) & (KEYS - 1u);
    @if(dim3) row = (row << ROW_BITS) | (u32(cell.z) & (KEYS - 1u));
    return (row << ROW_SHIFT) | (level << LEVEL_SHIFT);
}

fn span_of(world: u32, level: Level, low: Vector, high: Vector) -> Span {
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
    return Span(world, level, first, count, parts, select(parts * u32(rows), 1u, too_large));
}

// The indices of a world's movers.
fn movers_of(world: u32) -> Extent {
    if params.world_count > 1u {
        let first = starts[world << params.table_bits];
        return Extent(first, starts[(world + 1u) << params.table_bits] - first);
    }
    return Extent(0u, params.mover_count);
}

fn run_of(span: Span, number: u32) -> Run {
    let own = movers_of(span.world);
    let level = span.level.number;
    let around = span.level.around;
    if span.parts == 0u {
        return Run(own.first, own.first + own.count, row_key(level, IVector()), row_key(LEVELS - 1u, IVector()), own);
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
    let buckets = vec2u(bucket_of(span.world, level, first), bucket_of(span.world, level, last));
    let end = starts[buckets.y + 1u] + select(0u, own.count, buckets.y < buckets.x);
    return Run(starts[buckets.x], end, row_key(level, first), row_key(LEVELS - 1u, IVector(-1)), own);
}

fn mover_at(run: Run, place: u32) -> u32 {
    return place - select(0u, run.world.count, place >= run.world.first + run.world.count);
}
