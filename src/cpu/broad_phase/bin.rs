//! Sorts the movers by grid cell. Reads: movers, properties, motions. Writes: starts, proxies, states, levels.

use rayon::prelude::*;

use super::grid;
use super::region::{margin_for, region_of};
use crate::cpu::arrays::{Arrays, CHUNK, Level, resize_with_slack};
use crate::cpu::math::motion::{acceleration_of, free_travel, greatest_turn, reach_of_turns, starting_twist};
use crate::cpu::math::real::Order;
use crate::cpu::narrow_phase::collider::STILL;
use crate::layout::{BODY_FLAGS, CIRCLE, DYNAMIC, LEVELS, Motion, Params, Properties, Proxy, RESTLESS, State};
use crate::space::{NO_SPIN, Vector, upright_half};
use crate::tuning::HUGE;

/// Where a mover goes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Place {
    bucket: u32,
    key: u32,
}

/// Each level's greatest reach, and the box around every mover's centre.
struct Census {
    reaches: [f32; LEVELS as usize],
    low: Vector,
    high: Vector,
}

impl Census {
    const EMPTY: Self = Self { reaches: [0.0; LEVELS as usize], low: Vector::splat(HUGE), high: Vector::splat(-HUGE) };

    fn joined(self, other: Self) -> Self {
        let reaches = std::array::from_fn(|level| self.reaches[level].max(other.reaches[level]));
        Self { reaches, low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

#[inline(always)]
fn proxy_and_state(params: &Params, slot: u32, properties: &[Properties], motions: &[Motion]) -> (Proxy, State) {
    let (body, motion) = (&properties[slot as usize], &motions[slot as usize]);
    let twist = starting_twist(body, motion);
    let acceleration = acceleration_of(params, params.around(properties, slot).gravity, body, twist.linear);
    let mut proxy = Proxy {
        origin: motion.position,
        half: body.half,
        travel: free_travel(params, twist.linear, acceleration),
        acceleration,
        inv_mass: body.inv_mass,
        margin: 0.0,
        friction_root: body.friction_root,
        restitution: body.restitution,
        slot,
        flags: body.flags & BODY_FLAGS,
        first: 0,
        count: 0,
        size: body.size,
        inv_unit_inertia: body.inv_unit_inertia,
        rolling_friction: body.rolling_friction,
        angular_acceleration: body.angular_acceleration,
        #[cfg(dim3)]
        unused: 0,
    };
    proxy.margin = margin_for(params, &proxy);
    if body.flags & CIRCLE == 0 {
        proxy.half = upright_half(body.half, motion.rotation);
        let arc = greatest_turn(params, body, twist) * body.half.length();
        proxy.margin += arc.min(reach_of_turns(body, proxy.half)).max(0.0);
    }
    if body.flags & DYNAMIC == 0
        && (proxy.travel != Vector::ZERO || acceleration != Vector::ZERO || twist.angular != NO_SPIN)
    {
        proxy.flags |= RESTLESS;
    }
    (proxy, State { offset: motion.remainder, ..STILL.with_twist(twist) })
}

/// `places` is scratch.
pub(crate) fn bin(params: &Params, arrays: &mut Arrays, places: &mut Vec<Place>) {
    // From the last sort, since only speed depends on it.
    let (low, high) = arrays.bounds;
    let Arrays { movers, properties, motions, order, starts, proxies, states, levels, .. } = arrays;
    let shapes: [Level; LEVELS as usize] =
        std::array::from_fn(|number| grid::packed(params, grid::level(params, number as u32), high - low));

    resize_with_slack(places, movers.len());
    let census = (places.par_chunks_mut(CHUNK).zip(movers.par_chunks(CHUNK)))
        .map(|(places, movers)| {
            let mut census = Census::EMPTY;
            for (place, &slot) in places.iter_mut().zip(movers) {
                let region = region_of(&proxy_and_state(params, slot, properties, motions).0);
                let level = grid::level_for(params, &region) as usize;
                census.reaches[level] = census.reaches[level].at_least(region.reach().max_element());
                (census.low, census.high) = (census.low.min(region.origin), census.high.max(region.origin));
                let world = params.dealing().world_of(slot);
                (place.bucket, place.key) = grid::place(params, world, &shapes[level], region.centre());
            }
            census
        })
        .reduce(|| Census::EMPTY, Census::joined);
    *levels = shapes.into_iter().zip(census.reaches).filter(|&(_, reach)| reach > 0.0).collect();

    // A counting sort: each bucket's end, counted down to its start as the bucket fills.
    starts.clear();
    starts.resize(params.bucket_count() as usize + 1, 0);
    places.iter().for_each(|place| starts[place.bucket as usize] += 1);
    let mut total = 0;
    for start in starts.iter_mut() {
        total += *start;
        *start = total;
    }
    resize_with_slack(order, movers.len());
    for (place, &slot) in places.iter().zip(movers.iter()) {
        starts[place.bucket as usize] -= 1;
        order[starts[place.bucket as usize] as usize] = (slot, place.key);
    }

    resize_with_slack(proxies, movers.len());
    resize_with_slack(states, movers.len());
    (proxies.par_chunks_mut(CHUNK), states.par_chunks_mut(CHUNK), order.par_chunks(CHUNK)).into_par_iter().for_each(
        |(proxies, states, order)| {
            for ((proxy, state), &(slot, key)) in proxies.iter_mut().zip(states).zip(order) {
                (*proxy, *state) = proxy_and_state(params, slot, properties, motions);
                proxy.flags |= key;
            }
        },
    );
    arrays.bounds = (census.low, census.high);
}
