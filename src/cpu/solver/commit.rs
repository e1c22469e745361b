//! Ends the step: adds each mover's displacement and turn to its pose. Reads: proxies, states. Writes: motions.

use rayon::prelude::*;

use crate::cpu::arrays::{Arrays, CHUNK};
#[cfg(dim3)]
use crate::cpu::math::dimension::NO_TURN;
use crate::cpu::math::dimension::after_turn;
use crate::cpu::math::motion::under_top_speed;
use crate::cpu::math::periodic::wrapped;
use crate::layout::{LIMITED, Motion, Params, Proxy, STATIC, State, Turn};
#[cfg(dim3)]
use crate::space::Each;
use crate::space::Vector;
use crate::tuning::POSITION_BOUND;

#[inline]
fn committed(params: &Params, arrays: &Arrays, own: &Proxy, state: &State) -> Motion {
    let State { offset, mut velocity, turn, omega, .. } = *state;
    if own.flags & LIMITED != 0 {
        velocity = under_top_speed(&arrays.properties[own.slot as usize], velocity);
    }
    let moved = own.origin + offset;
    let in_bounds = moved.clamp(Vector::splat(-POSITION_BOUND), Vector::splat(POSITION_BOUND));
    // A static among the movers stays where it was put, as one in the tree does.
    let position = if own.flags & STATIC != 0 { in_bounds } else { wrapped(params, in_bounds) };
    // The previous position wraps along, so that interpolation never sweeps across the world.
    let previous = if position == moved { own.origin } else { position - offset };
    let remainder = offset - (moved - own.origin);
    Motion { position, previous, velocity, remainder, omega, ..with_turn(&arrays.motions[own.slot as usize], turn) }
}

#[cfg(dim2)]
#[inline(always)]
fn with_turn(before: &Motion, turn: Turn) -> Motion {
    let whole_turn = turn + before.angle_remainder;
    let angle = before.angle + whole_turn;
    Motion {
        rotation: if turn == 0.0 { before.rotation } else { after_turn(before.rotation, turn).normalize() },
        angle: angle.clamp(-POSITION_BOUND, POSITION_BOUND),
        previous_angle: before.angle,
        angle_remainder: whole_turn - (angle - before.angle),
        ..*before
    }
}

#[cfg(dim3)]
#[inline(always)]
fn with_turn(before: &Motion, turn: Turn) -> Motion {
    let Each([turn_x, turn_y, turn_z, turn_w]) = turn;
    let rotation = if turn == NO_TURN { before.rotation } else { after_turn(before.rotation, turn).normalize() };
    Motion { rotation, turn_x, turn_y, turn_z, turn_w, ..*before }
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
