// Links in the solve. Each body pulls on its own ends, from the same bits as its partners do. `docs/solver.md` has the
// derivation.

import package::buffers::joints;
import package::job::params;
import package::layout::{JOINT_ROPE, JOINT_SPRING, JointEnd};
import package::math::bits::has;
import package::math::geometry::nearest_image;
import package::tuning::{
    HUGE, LEAK, LINK_PUSH, LINK_SLOP, RELAXATION, REST_STIFFNESS, SPRING_LIMIT, TAKE_UP, TAKE_UP_MARGIN, TINY,
};

struct Span {
    distance: f32,
    // From the partner to the body.
    direction: vec2f,
}

fn span_between(apart: vec2f, own_offset: vec2f, other_offset: vec2f) -> Span {
    let delta = nearest_image(apart + (own_offset - other_offset));
    return Span(length(delta), delta * (1.0 / max(length(delta), TINY)));
}

// Updates an end's pull, and returns its push: mass times displacement, which gives no velocity.
fn tighten(place: u32, now: ptr<function, JointEnd>, inv_shares: f32, stretch: f32, parting: f32) -> f32 {
    let tie = &joints[place];
    let before = *now;
    let inv_mass = max(inv_shares * (1.0 / RELAXATION), before.inv_mass);
    let mass = 1.0 / inv_mass;
    if has((*tie).flags, JOINT_SPRING) {
        let stiffness = min((*tie).stiffness * params.h * params.h / before.inv_mass, SPRING_LIMIT * mass);
        let damping = (*tie).damping * params.h / before.inv_mass;
        let gain = 1.0 / (damping * inv_mass + 1.0);
        (*now).impulse += (stiffness * stretch * params.inv_h - before.impulse) * gain + damping * gain * parting;
        return 0.0;
    }
    // As in a contact, stretch that the load explains is a spring's, and the rest is pushed out.
    let slop = LINK_SLOP * (*tie).length;
    let most = abs(before.impulse) * inv_mass * params.h * (1.0 / REST_STIFFNESS) + abs(before.take_up) + slop;
    let explained = clamp(stretch, -most, most);
    let slack = has((*tie).flags, JOINT_ROPE) & (stretch + before.take_up < 0.0);
    let drive = select(LEAK * REST_STIFFNESS * (explained + before.take_up), stretch + before.take_up, slack);
    let weight = params.rest_speed / max(before.inv_mass * abs(before.impulse), params.rest_speed + TINY);
    let least_value = select(-HUGE, 0.0, has((*tie).flags, JOINT_ROPE));
    let taken = min(TAKE_UP_MARGIN * weight * weight, TAKE_UP) * (explained - clamp(explained, -slop, slop));
    (*now).take_up = max(before.take_up + taken, least_value);
    (*now).impulse = max(before.impulse * (1.0 - LEAK) + mass * (parting + drive * params.inv_h), least_value);
    return mass * select(stretch - explained, 0.0, slack) * LINK_PUSH;
}
