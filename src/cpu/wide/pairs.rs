//! Finds pairs. Neighbours in a row of cells search together, and what passes their boxes is then tested eight at a time.

use std::mem::offset_of;
use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::number::{Fields, Wide, WideVector, Words, each_lane, lacks, lanes_of};
use crate::cpu::arrays::Arrays;
use crate::cpu::broad_phase::pairs::{Found, Purpose, Quota, search_box, search_statics};
use crate::cpu::broad_phase::region::{Region, boxes_meet, region_of, regions_meet};
use crate::cpu::broad_phase::table::{Column, LANES};
use crate::cpu::broad_phase::{grid, tree};
use crate::layout::{CIRCLE, HAS_SENSORS, LEVEL_SHIFT, Params, Proxy};
use crate::space::{DIMENSIONS, Vector, each};
use crate::tuning::ROUNDING;

use fearless_simd::prelude::*;

/// Movers further apart than this many cells gain nothing from searching together.
const GROUP_WIDTH: f32 = 24.0;

/// Movers of a run that are looked at in one go.
const STRETCH: usize = 64;
/// Candidates that are tested before more are sought.
const ENOUGH: usize = 256;
/// With a whole vector from each mover of one more stretch.
const ROOM: usize = ENOUGH + STRETCH * LANES;

/// Pairs of movers whose boxes meet.
struct Candidates {
    own: [u32; ROOM],
    other: [u32; ROOM],
    count: usize,
}

#[inline(always)]
fn regions_and_slots<S: Simd>(simd: S, proxies: &Column<&Proxy>) -> (Region<Wide<S>>, Words<S>) {
    let all = Fields::new(simd, proxies);
    let region = Region {
        origin: all.numbers(offset_of!(Proxy, origin)),
        travel: all.numbers(offset_of!(Proxy, travel)),
        half: all.numbers(offset_of!(Proxy, half)),
        margin: all.number(offset_of!(Proxy, margin)),
        is_circle: !lacks(all.number(offset_of!(Proxy, flags)).to_bits(), CIRCLE),
    };
    (region, all.number(offset_of!(Proxy, slot)).to_bits())
}

#[inline(always)]
fn spread<S: Simd>(simd: S, vector: Vector) -> WideVector<S> {
    each!(k in DIMENSIONS => Wide::splat(simd, vector[k]))
}

#[inline(always)]
fn box_around<S: Simd>((low, high): (WideVector<S>, WideVector<S>)) -> (Vector, Vector) {
    (each!(k in DIMENSIONS => low[k].reduce_min()).0.into(), each!(k in DIMENSIONS => high[k].reduce_max()).0.into())
}

/// How many of the first movers lie close together in one row of one level.
#[inline(always)]
fn group_length(params: &Params, proxies: &[Proxy]) -> usize {
    let first = &proxies[0];
    let width = GROUP_WIDTH * params.cell * (1u32 << (2 * grid::level_in(first.flags))) as f32;
    let joins = |other: &&Proxy| {
        ((other.flags ^ first.flags) >> LEVEL_SHIFT == 0) & ((other.origin - first.origin).abs().max_element() < width)
    };
    1 + proxies[1..].iter().take(LANES - 1).take_while(joins).count()
}

#[inline(always)]
fn search_group<S: Simd>(
    simd: S,
    params: &Params,
    arrays: &Arrays,
    group: Range<usize>,
    (candidates, quota): (&mut Candidates, &Quota),
    found: &mut Found,
) {
    let Arrays { starts, proxies, levels, census, .. } = arrays;
    let (purpose, ours) = (found.purpose, (census.awake_in(group.start, group.end), group.len()));
    let (own, _) = regions_and_slots(simd, &each_lane!(lane => &proxies[(group.start + lane).min(group.end - 1)]));
    let indices = Words::load_array(simd, each_lane!(lane => lane)) + group.start as u32;
    let (present, reach) = (indices.simd_lt(group.end as u32), own.reach());
    let own_level = grid::level_in(proxies[group.start].flags);
    let world = params.dealing().world_of(proxies[group.start].slot);
    for (level, level_reach) in levels.iter().filter(|(level, _)| level.number >= own_level) {
        let (low, high) = box_around(search_box(&own, *level_reach));
        let least_index = if level.number == own_level { group.start as u32 + 1 } else { 0 };
        let span = grid::span(params, world, level, low, high);
        for number in 0..span.runs {
            let run = grid::run(params, starts, &span, number);
            if purpose != Purpose::Pairing && purpose.skips(ours, (run.awake(census), (run.end - run.begin) as usize)) {
                continue;
            }
            for first in (run.begin.max(least_index)..run.end).step_by(STRETCH) {
                let mut count = candidates.count;
                for place in first..run.end.min(first + STRETCH as u32) {
                    let index = run.mover_at(place);
                    let other = &proxies[index];
                    if !run.holds(other.flags) {
                        continue;
                    }
                    let there =
                        Region { origin: spread(simd, other.origin), travel: spread(simd, other.travel), ..own };
                    let toward = there.seen_from(params, &own);
                    let mut near =
                        present & boxes_meet::<Wide<S>>(toward, reach + spread(simd, region_of(other).reach()));
                    if level.number == own_level {
                        near &= indices.simd_lt(index as u32);
                    }
                    indices.compress(near).store_slice(&mut candidates.own[count..][..LANES]);
                    Words::splat(simd, index as u32).store_slice(&mut candidates.other[count..][..LANES]);
                    count += near.to_bitmask().count_ones() as usize;
                }
                candidates.count = count;
                if count > ENOUGH {
                    confirm(simd, params, arrays, candidates, found);
                    if found.is_past_limit(quota) {
                        return;
                    }
                }
            }
        }
    }

    let (low, high) = box_around((own.centre() - reach, own.centre() + reach));
    let slack = 4.0 * ROUNDING * low.abs().max(high.abs());
    let all = Region::still(0.5 * (low + high), 0.5 * (high - low) + slack, 0);
    let nodes = arrays.tree_of(params, world);
    if purpose.wants_statics(params, ours.0) && tree::statics_near(params, nodes, &all).next().is_some() {
        group.for_each(|index| search_statics(params, arrays, index, found));
    }
}

#[inline(always)]
fn confirm<S: Simd>(simd: S, params: &Params, arrays: &Arrays, candidates: &mut Candidates, found: &mut Found) {
    let count = std::mem::take(&mut candidates.count);
    for first in (0..count).step_by(LANES) {
        let own = each_lane!(lane => candidates.own[(first + lane).min(count - 1)]);
        let other = each_lane!(lane => candidates.other[(first + lane).min(count - 1)]);
        let (a, a_slots) = regions_and_slots(simd, &each_lane!(lane => &arrays.proxies[own[lane] as usize]));
        let (b, b_slots) = regions_and_slots(simd, &each_lane!(lane => &arrays.proxies[other[lane] as usize]));
        let (a_slots, b_slots): (Column<u32>, Column<u32>) = (a_slots.into(), b_slots.into());
        let present = (1 << LANES.min(count - first)) - 1;
        for lane in lanes_of(regions_meet(params, &a, &b).to_bitmask() & present) {
            found.add(params, arrays, (own[lane], a_slots[lane]), (other[lane], b_slots[lane]));
        }
    }
}

pub(crate) fn search(params: &Params, arrays: &Arrays, movers: Range<usize>, quota: &Quota, found: &mut Found) {
    let is_asleep = arrays.census.awake_in(movers.start, movers.end) == 0;
    if is_asleep && found.purpose != Purpose::Waking && !params.has(HAS_SENSORS) {
        return;
    }
    let candidates = &mut Candidates { own: [0; ROOM], other: [0; ROOM], count: 0 };
    dispatch!(Level::new(), simd => {
        let (params, mut first) = (&{ *params }, movers.start);
        while first < movers.end && !found.is_past_limit(quota) {
            let world = params.dealing().world_of(arrays.proxies[first].slot);
            let end_of_world = grid::movers_of(params, &arrays.starts, world).end as usize;
            let end = first + group_length(params, &arrays.proxies[first..movers.end.min(end_of_world)]);
            search_group(simd, params, arrays, first..end, (candidates, quota), found);
            first = end;
        }
        confirm(simd, params, arrays, candidates, found);
    });
}
