// A body's motion apart from its contacts.

import package::buffers::{motions, properties};
import package::job::{if_turning, params, uses};
import package::layout::{DYNAMIC, HAS_HULLS, Properties, Proxy, SHAPE_PARTS, STATIC};
import package::math::angular::{AngVector, spin_size};
import package::math::bits::has;
import package::math::dimension::{Twist, bounded, bounded_twist};
import package::math::vector::{Vector, least};
import package::tuning::TINY;

fn under_top_speed(max_speed: f32, velocity: Vector) -> Vector {
    let speed = length(velocity);
    return select(velocity, velocity * (max_speed / max(speed, TINY)), speed > max_speed);
}

fn starting_twist(slot: u32) -> Twist {
    let twist = bounded_twist(Twist(motions[slot].velocity, if_turning(motions[slot].omega)));
    return Twist(under_top_speed(properties[slot].max_speed, twist.linear), twist.angular);
}

// A kinematic body's is cut to what its top speed leaves, so that its path is a parabola.
fn acceleration_of(body: Properties, gravity: Vector, velocity: Vector) -> Vector {
    if has(body.flags, DYNAMIC) {
        return bounded(body.acceleration + gravity * body.gravity_scale);
    }
    let acceleration = select(bounded(body.acceleration), Vector(0.0), has(body.flags, STATIC));
    let reached = velocity + params.dt * acceleration;
    if length(reached) > body.max_speed && params.dt > 0.0 {
        return (under_top_speed(body.max_speed, reached) - velocity) / params.dt;
    }
    return acceleration;
}

// The displacement of a step's substeps of semi-implicit Euler: Σ h (v + k h a) for k from 1.
fn free_travel(velocity: Vector, acceleration: Vector) -> Vector {
    return params.dt * (velocity + 0.5 * (params.dt + params.h) * acceleration);
}

// The most that a body turns in a step, if it meets nothing.
fn greatest_turn(angular_acceleration: AngVector, omega: AngVector) -> f32 {
    return params.dt * (spin_size(omega) + params.dt * spin_size(angular_acceleration));
}

fn has_parts(proxy: Proxy) -> bool {
    return uses(HAS_HULLS) && has(properties[proxy.slot].shape, SHAPE_PARTS);
}

// The farthest that any turn takes a body out of what was searched for it: its upright box, or else each of its parts.
fn reach_of_turns(proxy: Proxy, half: Vector) -> f32 {
    return select(length(half) - least(proxy.half), 2.0 * length(half), has_parts(proxy));
}
