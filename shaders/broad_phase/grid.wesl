// The uniform grid: sixteen levels, each four times coarser than the last, in one table with no bounds.

import package::broad_phase::region::{Region, reach_of};
import package::job::params;
import package::layout::{LEVELS, LEVEL_SHIFT, ROW_SHIFT};
import package::math::vector::greatest;
import package::status::status;
import package::tuning::{CELL_FILL, MAX_ROWS};

const ROW_TURN = 0x9E3779B9u;
const LEVEL_TURN = 0x6A09E667u;
const FURTHEST_CELL = 5e8;

struct Level {
    number: u32,
    inv_width: vec2f,
    around: vec2i,
}

struct Span {
    level: Level,
    first: vec2i,
    count: vec2i,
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
    let most = f32(1u << min(params.table_bits, 16u));
    let periodic = params.period > vec2f();
    let around = select(vec2f(), clamp(floor(params.period * inv_cell), vec2f(1.0), vec2f(most)), periodic);
    return Level(number, select(vec2f(inv_cell), around * params.inv_period, periodic), vec2i(around));
}

fn unwrapped_cell(level: Level, point: vec2f) -> vec2i {
    return vec2i(floor(clamp(point * level.inv_width, vec2f(-FURTHEST_CELL), vec2f(FURTHEST_CELL))));
}

fn wrapped_cell(level: Level, cell: vec2i) -> vec2i {
    if all(level.around == vec2i()) {
        return cell;
    }
    // In unsigned numbers, since drivers differ on the remainder of a negative one.
    let around = vec2u(max(level.around, vec2i(1)));
    let inside = select(vec2u(cell) % around, around - 1u - vec2u(-1 - cell) % around, cell < vec2i());
    return select(cell, vec2i(inside), level.around > vec2i());
}

fn bucket_of(level: u32, x: i32, y: i32) -> u32 {
    let turn = u32(y) * ROW_TURN + level * LEVEL_TURN;
    return ((turn >> (32u - params.table_bits)) + u32(x)) & ((1u << params.table_bits) - 1u);
}

fn row_key(level: u32, y: i32) -> u32 {
    return (u32(y) << ROW_SHIFT) | (level << LEVEL_SHIFT);
}

fn span_of(level: Level, low: vec2f, high: vec2f) -> Span {
    let corner = unwrapped_cell(level, low);
    let covered = unwrapped_cell(level, high) - corner + 1;
    let count = select(covered, min(covered, level.around), level.around > vec2i());
    let first = wrapped_cell(level, corner);
    let crosses_edge = (level.around.x > 0) & (first.x + count.x > level.around.x);
    let too_large = (u32(count.y) > MAX_ROWS) | (f32(count.x) * f32(count.y) >= f32(1u << params.table_bits));
    let parts = select(1u + u32(crosses_edge), 0u, too_large);
    return Span(level, first, count, parts, max(parts * u32(count.y), 1u));
}

fn buckets_of(span: Span, number: u32) -> Buckets {
    let level = span.level.number;
    let around = span.level.around;
    if span.parts == 0u {
        return Buckets(0u, (1u << params.table_bits) - 1u, row_key(level, 0), row_key(LEVELS - 1u, 0));
    }
    var x = span.first.x;
    var end = x + span.count.x;
    if span.parts == 2u {
        let before_edge = (number & 1u) == 0u;
        x = select(0, x, before_edge);
        end = select(end - around.x, around.x, before_edge);
    }
    var y = span.first.y + i32(number >> (span.parts - 1u));
    y -= select(0, around.y, y >= around.y);
    return Buckets(bucket_of(level, x, y), bucket_of(level, end - 1, y), row_key(level, y), row_key(LEVELS - 1u, -1));
}

// The end of a run, given the start of the bucket after its last. Past the number of movers if the run wraps.
fn run_end(buckets: Buckets, start_after_last: u32) -> u32 {
    return start_after_last + select(0u, params.mover_count, buckets.last < buckets.first);
}

fn mover_at(place: u32) -> u32 {
    return place - select(0u, params.mover_count, place >= params.mover_count);
}
