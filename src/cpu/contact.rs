//! A soft contact: one warm-started Jacobi update of its impulses. `docs/solver.md` has the derivation.

use glam::Vec2;

use super::geometry::Separation;
use super::meeting::Meeting;
use super::order::Order;
use crate::layout::{Entry, Params};
use crate::tuning::{
    LEAK, PUSH_SHARE, PUSH_SLOP, PUSH_SPEED, RELAXATION, REST_STIFFNESS, TANGENT_STIFFNESS, TOUCH_SLOP,
};

pub(crate) struct Response {
    pub normal_impulse: f32,
    pub tangent_impulse: f32,
    /// Mass times displacement along the normal. It parts the bodies and gives them no velocity.
    pub push: f32,
}

/// The impulse that an entry carries, as a vector.
#[inline(always)]
pub(crate) fn impulse_of(entry: &Entry, normal: Vec2) -> Vec2 {
    normal * entry.normal_impulse + normal.perp() * entry.tangent_impulse
}

#[inline(always)]
pub(crate) fn respond(
    params: &Params,
    own_inv_share: f32,
    pair: &Meeting,
    touch: &Separation,
    entry: &Entry,
) -> Response {
    // Each body lends a contact a share of its mass, which keeps Jacobi stable. A lone contact gets its true mass.
    let inv_mass = ((own_inv_share + pair.other_state.inv_share) * (1.0 / RELAXATION)).at_least(pair.inv_mass);
    let mass = 1.0 / inv_mass;
    let (parting, sliding) = (pair.velocity.dot(touch.normal), pair.velocity.dot(touch.normal.perp()));
    let gap = touch.gap + TOUCH_SLOP * pair.size;

    // Overlap that the load explains is a spring's. The rest is pushed out, so that it never becomes speed.
    let sprung = entry.normal_impulse * inv_mass * params.h * (1.0 / REST_STIFFNESS) + PUSH_SLOP * pair.size;
    let excess = (-gap - sprung).at_least(0.0);
    let push = (PUSH_SPEED * pair.size).at_most(excess).at_least(PUSH_SHARE * excess) * (params.h / params.dt);

    // Across a gap the bodies may approach until it closes. In overlap the impulse relaxes toward the spring's.
    let allowed = gap.at_least(0.0) - LEAK * REST_STIFFNESS * (-gap).at_least(0.0).at_most(sprung);

    let kept = entry.normal_impulse * (1.0 - LEAK);
    let normal_impulse = (kept - mass * (parting + allowed * params.inv_h)).at_least(0.0);

    let limit = pair.friction * normal_impulse;
    let tangent_impulse = (entry.tangent_impulse - TANGENT_STIFFNESS * mass * sliding).at_least(-limit).at_most(limit);
    Response { normal_impulse, tangent_impulse, push: mass * push }
}
