//! Sorts the movers by grid cell. Reads: movers, properties, motions. Writes: starts, proxies, states, levels.

use glam::Vec2;
use rayon::prelude::*;

use super::grid::{self, Level};
use super::integrate::{acceleration_of, bounded, free_travel, under_top_speed};
use super::region::{margin_for, region_of};
use super::{Arrays, CHUNK};
use crate::layout::{LEVELS, LIMITED, Motion, NO_NOMINEE, Params, Properties, Proxy, State};
use crate::tuning::HUGE;

/// The grid's levels that have movers, with the greatest reach in each.
pub(crate) type Levels = Vec<(Level, f32)>;

/// Where a mover goes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    bucket: u32,
    key: u32,
}

#[inline]
fn proxy_and_state(params: &Params, slot: u32, body: &Properties, motion: &Motion) -> (Proxy, State) {
    let acceleration = acceleration_of(params, body);
    let mut velocity = bounded(motion.velocity);
    if body.flags & LIMITED != 0 {
        velocity = under_top_speed(body, velocity);
    }
    let mut proxy = Proxy {
        origin: motion.position,
        half: body.half,
        travel: free_travel(params, velocity, acceleration),
        acceleration,
        inv_mass: body.inv_mass,
        margin: 0.0,
        grip: body.grip,
        restitution: body.restitution,
        slot,
        flags: body.flags,
        first: 0,
        count: 0,
    };
    proxy.margin = margin_for(params, &proxy);
    (
        proxy,
        State {
            offset: motion.remainder,
            velocity: velocity + params.h * acceleration,
            intent: NO_NOMINEE,
            inv_share: 0.0,
        },
    )
}

pub(crate) fn bin(params: &Params, arrays: &mut Arrays) {
    // From the last sort, since only speed depends on it.
    let (low, high) = arrays.bounds;
    let Arrays { movers, properties, motions, places, order, starts, proxies, states, levels, .. } = arrays;
    let load = |slot: u32| proxy_and_state(params, slot, &properties[slot as usize], &motions[slot as usize]);
    let shapes: [Level; LEVELS as usize] =
        std::array::from_fn(|number| grid::packed(params, grid::level(params, number as u32), high - low));

    places.resize(movers.len(), Place::default());
    let reaches = (places.par_chunks_mut(CHUNK).zip(movers.par_chunks(CHUNK)))
        .map(|(places, movers)| {
            let mut reaches = [0.0f32; LEVELS as usize];
            for (place, &slot) in places.iter_mut().zip(movers) {
                let region = region_of(&load(slot).0);
                let level = grid::level_for(params, &region) as usize;
                reaches[level] = reaches[level].max(region.reach().max_element());
                (place.bucket, place.key) = grid::place(params, &shapes[level], region.centre());
            }
            reaches
        })
        .reduce(Default::default, |a, b| std::array::from_fn(|level| a[level].max(b[level])));
    *levels = shapes.into_iter().zip(reaches).filter(|&(_, reach)| reach > 0.0).collect();

    // A counting sort: each bucket's end, counted down to its start as the bucket fills.
    starts.clear();
    starts.resize((1 << params.table_bits) + 1, 0);
    places.iter().for_each(|place| starts[place.bucket as usize] += 1);
    let mut total = 0;
    for start in starts.iter_mut() {
        total += *start;
        *start = total;
    }
    order.resize(movers.len(), (0, 0));
    for (place, &slot) in places.iter().zip(movers.iter()) {
        starts[place.bucket as usize] -= 1;
        order[starts[place.bucket as usize] as usize] = (slot, place.key);
    }

    proxies.resize(movers.len(), Proxy::default());
    states.resize(movers.len(), State::default());
    (proxies.par_chunks_mut(CHUNK), states.par_chunks_mut(CHUNK), order.par_chunks(CHUNK)).into_par_iter().for_each(
        |(proxies, states, order)| {
            for ((proxy, state), &(slot, key)) in proxies.iter_mut().zip(states).zip(order) {
                (*proxy, *state) = load(slot);
                proxy.flags |= key;
            }
        },
    );
    arrays.bounds = bounds(&arrays.proxies);
}

/// The box around every mover's centre.
fn bounds(proxies: &[Proxy]) -> (Vec2, Vec2) {
    let join = |a: (Vec2, Vec2), b: (Vec2, Vec2)| (a.0.min(b.0), a.1.max(b.1));
    let empty = (Vec2::splat(HUGE), Vec2::splat(-HUGE));
    (proxies.par_chunks(CHUNK))
        .map(|proxies| proxies.iter().map(|proxy| (proxy.origin, proxy.origin)).fold(empty, join))
        .reduce(|| empty, join)
}
