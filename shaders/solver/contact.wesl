// A soft contact: one warm-started Jacobi update of its impulses. `docs/solver.md` has the derivation.

import package::job::params;
import package::layout::Entry;
import package::math::geometry::Separation;
import package::math::vector::perp;
import package::narrow_phase::pair::Meeting;
import package::tuning::{
    LEAK, PUSH_SHARE, PUSH_SLOP, PUSH_SPEED, RELAXATION, REST_STIFFNESS, TANGENT_STIFFNESS, TOUCH_SLOP,
};

struct Response {
    normal_impulse: f32,
    tangent_impulse: f32,
    push: f32,
}

fn impulse_of(entry: Entry, normal: vec2f) -> vec2f {
    return normal * entry.normal_impulse + perp(normal) * entry.tangent_impulse;
}

fn respond(own_inv_share: f32, pair: Meeting, touch: Separation, entry: Entry) -> Response {
    // Each body lends a contact a share of its mass, which keeps Jacobi stable. A lone contact gets its true mass.
    let inv_mass = max((own_inv_share + pair.other_state.inv_share) * (1.0 / RELAXATION), pair.inv_mass);
    let mass = 1.0 / inv_mass;
    let parting = dot(pair.velocity, touch.normal);
    let sliding = dot(pair.velocity, perp(touch.normal)) + pair.surface_speed;
    let gap = touch.gap + TOUCH_SLOP * pair.size;

    // Overlap that the load explains is a spring's. The rest is pushed out, so that it never becomes speed.
    let sprung = entry.normal_impulse * inv_mass * params.h * (1.0 / REST_STIFFNESS) + PUSH_SLOP * pair.size;
    let excess = max(-gap - sprung, 0.0);
    let push = max(min(PUSH_SPEED * pair.size, excess), PUSH_SHARE * excess) * (params.h / params.dt);

    // Across a gap the bodies may approach until it closes. In overlap the impulse relaxes toward the spring's.
    let allowed = max(gap, 0.0) - LEAK * REST_STIFFNESS * clamp(-gap, 0.0, sprung);
    let kept = entry.normal_impulse * (1.0 - LEAK);
    let normal_impulse = max(kept - mass * (parting + allowed * params.inv_h), 0.0);

    let limit = pair.friction * normal_impulse;
    let tangent_impulse = clamp(entry.tangent_impulse - TANGENT_STIFFNESS * mass * sliding, -limit, limit);
    return Response(normal_impulse, tangent_impulse, mass * push);
}
