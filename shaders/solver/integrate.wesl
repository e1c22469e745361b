// A body's motion apart from its contacts.

import package::job::params;
import package::layout::{DYNAMIC, Properties, STATIC};
import package::math::bits::has;
import package::tuning::SPEED_BOUND;

fn bounded(vector: vec2f) -> vec2f {
    return clamp(vector, vec2f(-SPEED_BOUND), vec2f(SPEED_BOUND));
}

fn acceleration_of(body: Properties) -> vec2f {
    let weight = select(vec2f(), params.gravity * body.gravity_scale, has(body.flags, DYNAMIC));
    return select(bounded(body.acceleration_or_anchor + weight), vec2f(), has(body.flags, STATIC));
}

fn under_top_speed(max_speed: f32, velocity: vec2f) -> vec2f {
    let speed = length(velocity);
    if speed > max_speed {
        return velocity * (max_speed / speed);
    }
    return velocity;
}

// The displacement of a step's substeps of semi-implicit Euler: Σ h (v + k h a) for k from 1.
fn free_travel(velocity: vec2f, acceleration: vec2f) -> vec2f {
    return params.dt * (velocity + 0.5 * (params.dt + params.h) * acceleration);
}
