//! A body's motion apart from its contacts.

use super::dimension::{Spin, Twist, bounded};
use crate::layout::{DYNAMIC, LIMITED, Motion, Params, Properties, SHAPE_PARTS, STATIC};
use crate::space::Vector;

#[inline]
pub(crate) fn under_top_speed(body: &Properties, velocity: Vector) -> Vector {
    let speed = velocity.length();
    if speed > body.max_speed { velocity * (body.max_speed / speed) } else { velocity }
}

#[inline(always)]
pub(crate) fn starting_twist(body: &Properties, motion: &Motion) -> Twist {
    let twist = Twist { linear: motion.velocity, angular: motion.omega }.bounded();
    if body.flags & LIMITED != 0 { Twist { linear: under_top_speed(body, twist.linear), ..twist } } else { twist }
}

/// A kinematic body's is cut to what its top speed leaves, so that its path is a parabola.
#[inline]
pub(crate) fn acceleration_of(params: &Params, gravity: Vector, body: &Properties, velocity: Vector) -> Vector {
    if body.flags & DYNAMIC != 0 {
        return bounded(body.acceleration + gravity * body.gravity_scale);
    }
    let acceleration = if body.flags & STATIC != 0 { Vector::ZERO } else { bounded(body.acceleration) };
    let reached = velocity + params.dt * acceleration;
    if reached.length() > body.max_speed && params.dt > 0.0 {
        return (under_top_speed(body, reached) - velocity) / params.dt;
    }
    acceleration
}

/// The displacement of a step's substeps of semi-implicit Euler: Σ h (v + k h a) for k from 1.
#[inline]
pub(crate) fn free_travel(params: &Params, velocity: Vector, acceleration: Vector) -> Vector {
    params.dt * (velocity + 0.5 * (params.dt + params.h) * acceleration)
}

/// The most that a body turns in a step, if it meets nothing.
#[inline]
pub(crate) fn greatest_turn(params: &Params, body: &Properties, twist: Twist) -> f32 {
    params.dt * (twist.angular.magnitude() + params.dt * body.angular_acceleration.magnitude())
}

/// The farthest that any turn takes a body out of what was searched for it: its upright box, or else each of its parts.
#[inline]
pub(crate) fn reach_of_turns(body: &Properties, upright_half: Vector) -> f32 {
    let corner = body.half.length();
    if body.shape & SHAPE_PARTS != 0 { 2.0 * corner } else { corner - upright_half.min_element() }
}
