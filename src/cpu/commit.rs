//! Ends the step: adds each mover's displacement to its position. Reads: proxies, states. Writes: motions.

use glam::Vec2;
use rayon::prelude::*;

use super::geometry::{hull_of, hull_sum, nearest_image, separation, shrunk, sweep};
use super::guard::{leash, stray};
use super::integrate::under_top_speed;
use super::region::Region;
use super::{Arrays, CHUNK, tree};
use crate::layout::{DYNAMIC, LIMITED, Motion, Params, Proxy, SENSOR, State};
use crate::tuning::{POSITION_BOUND, SINK, SINK_LIMIT};

/// A position taken into `[0, period)` on each periodic axis.
pub(crate) fn wrapped(params: &Params, position: Vec2) -> Vec2 {
    if params.period == Vec2::ZERO {
        return position;
    }
    let inside = position - params.period * (position * params.inv_period).floor();
    // Rounding can land on either side of the edge, which is the same place as 0.
    let on_edge = params.period.cmpgt(Vec2::ZERO) & (inside.cmpge(params.period) | inside.cmplt(Vec2::ZERO));
    Vec2::select(on_edge, Vec2::ZERO, inside)
}

/// The share of its displacement that a body keeps when it was carried out of its searched region, past statics that
/// its list does not hold.
fn share_before_statics(params: &Params, arrays: &Arrays, own: &Proxy, offset: Vec2) -> f32 {
    let body = &arrays.properties[own.slot as usize];
    let path = Region { origin: own.origin, travel: offset, half: own.half, margin: own.margin, flags: own.flags };
    let mut share = 1.0f32;
    for slot in tree::statics_near(params, &arrays.nodes, &path) {
        let other = &arrays.properties[slot as usize];
        if other.flags & SENSOR != 0 || body.mask & other.layer == 0 || other.mask & body.layer == 0 {
            continue;
        }
        let hull = hull_sum(hull_of(own.half, own.flags), hull_of(other.half, other.flags));
        let core = shrunk(hull, SINK_LIMIT * own.half.min_element());
        let from_middle = nearest_image(params, (own.origin - arrays.motions[slot as usize].position) + 0.5 * offset);
        let start = from_middle - 0.5 * offset;
        let touch = separation(core, start);
        if offset.dot(touch.normal) < -1e-3 * offset.length() {
            share = share.min(sweep(core, start, offset));
        }
    }
    share
}

#[inline]
fn committed(params: &Params, arrays: &Arrays, own: &Proxy, state: &State) -> Motion {
    let State { mut offset, mut velocity, .. } = *state;
    let sink = SINK * own.half.min_element();
    if own.flags & (DYNAMIC | SENSOR) == DYNAMIC
        && own.count > 0
        && offset.length_squared() > sink * sink
        && stray(own, offset) > 1.01 * leash(own)
    {
        offset *= share_before_statics(params, arrays, own, offset);
    }
    if own.flags & LIMITED != 0 {
        velocity = under_top_speed(&arrays.properties[own.slot as usize], velocity);
    }
    let moved = own.origin + offset;
    let position = wrapped(params, moved.clamp(Vec2::splat(-POSITION_BOUND), Vec2::splat(POSITION_BOUND)));
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = if position == moved { own.origin } else { position - offset };
    Motion { position, previous, velocity, remainder: offset - (moved - own.origin) }
}

pub(crate) fn commit(params: &Params, arrays: &mut Arrays) {
    let mut moved = std::mem::take(&mut arrays.moved);
    (&arrays.proxies, &arrays.states)
        .into_par_iter()
        .with_min_len(CHUNK)
        .map(|(own, state)| committed(params, arrays, own, state))
        .collect_into_vec(&mut moved);
    for (&(slot, _), motion) in arrays.order.iter().zip(&moved) {
        arrays.motions[slot as usize] = *motion;
    }
    arrays.moved = moved;
}
