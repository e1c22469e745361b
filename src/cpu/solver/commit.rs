//! Ends the step: adds each mover's displacement and turn to its pose. Reads: proxies, states. Writes: motions.

use rayon::prelude::*;

use crate::cpu::arrays::{Arrays, CHUNK};
use crate::cpu::math::dimension::{Vector, turned};
use crate::cpu::math::motion::under_top_speed;
use crate::cpu::math::periodic::wrapped;
use crate::layout::{LIMITED, Motion, Params, Proxy, STATIC, State};
use crate::tuning::POSITION_BOUND;

#[inline]
fn committed(params: &Params, arrays: &Arrays, own: &Proxy, state: &State) -> Motion {
    let State { offset, mut velocity, turn, omega, .. } = *state;
    if own.flags & LIMITED != 0 {
        velocity = under_top_speed(&arrays.properties[own.slot as usize], velocity);
    }
    let moved = own.origin + offset;
    let in_bounds = moved.clamp(Vector::<f32>::splat(-POSITION_BOUND), Vector::<f32>::splat(POSITION_BOUND));
    // A static among the movers stays where it was put, as one in the tree does.
    let position = if own.flags & STATIC != 0 { in_bounds } else { wrapped(params, in_bounds) };
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = if position == moved { own.origin } else { position - offset };
    let before = &arrays.motions[own.slot as usize];
    let (whole_turn, rotation) = (turn + before.angle_remainder, before.rotation);
    let angle = before.angle + whole_turn;
    Motion {
        position,
        previous,
        velocity,
        remainder: offset - (moved - own.origin),
        rotation: if turn == 0.0 { rotation } else { turned(rotation, turn).normalize() },
        angle: angle.clamp(-POSITION_BOUND, POSITION_BOUND),
        previous_angle: before.angle,
        angle_remainder: whole_turn - (angle - before.angle),
        omega,
    }
}

/// `moved` is scratch.
pub(crate) fn commit(params: &Params, arrays: &mut Arrays, moved: &mut Vec<Motion>) {
    (&arrays.proxies, &arrays.states)
        .into_par_iter()
        .with_min_len(CHUNK)
        .map(|(own, state)| committed(params, arrays, own, state))
        .collect_into_vec(moved);
    for (index, (&(slot, _), motion)) in arrays.order.iter().zip(&*moved).enumerate() {
        if !arrays.census.is_asleep(index) {
            arrays.motions[slot as usize] = *motion;
        }
    }
}
