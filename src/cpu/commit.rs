//! Ends the step: adds each mover's displacement to its position. Reads: proxies, states. Writes: motions.

use glam::Vec2;
use rayon::prelude::*;

use super::integrate::under_top_speed;
use super::{Arrays, CHUNK};
use crate::layout::{LIMITED, Motion, Params, Proxy, STATIC, State};
use crate::tuning::POSITION_BOUND;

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

#[inline]
fn committed(params: &Params, arrays: &Arrays, own: &Proxy, state: &State) -> Motion {
    let State { offset, mut velocity, .. } = *state;
    if own.flags & LIMITED != 0 {
        velocity = under_top_speed(&arrays.properties[own.slot as usize], velocity);
    }
    let moved = own.origin + offset;
    let in_bounds = moved.clamp(Vec2::splat(-POSITION_BOUND), Vec2::splat(POSITION_BOUND));
    // A static among the movers stays where it was put, as one in the tree does.
    let position = if own.flags & STATIC != 0 { in_bounds } else { wrapped(params, in_bounds) };
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = if position == moved { own.origin } else { position - offset };
    Motion {
        position,
        previous,
        velocity,
        remainder: offset - (moved - own.origin),
        ..arrays.motions[own.slot as usize]
    }
}

pub(crate) fn commit(params: &Params, arrays: &mut Arrays) {
    let mut moved = std::mem::take(&mut arrays.moved);
    (&arrays.proxies, &arrays.states)
        .into_par_iter()
        .with_min_len(CHUNK)
        .map(|(own, state)| committed(params, arrays, own, state))
        .collect_into_vec(&mut moved);
    for (index, (&(slot, _), motion)) in arrays.order.iter().zip(&moved).enumerate() {
        if !arrays.census.is_asleep(index) {
            arrays.motions[slot as usize] = *motion;
        }
    }
    arrays.moved = moved;
}
