//! A soft contact: one warm-started Jacobi update of its impulses. `docs/solver.md` has the derivation.

use super::geometry::Separation;
use super::meeting::Coupling;
use super::real::{Real, Vector};
use crate::layout::{Entry, Params};
use crate::tuning::{
    LEAK, PUSH_SHARE, PUSH_SLOP, PUSH_SPEED, RELAXATION, REST_STIFFNESS, TANGENT_STIFFNESS, TOUCH_SLOP,
};

/// A contact's impulses, per substep.
#[derive(Clone, Copy)]
pub(crate) struct Load<R: Real = f32> {
    pub normal: R,
    pub tangent: R,
}

impl Load {
    #[inline(always)]
    pub fn of(entry: &Entry) -> Self {
        Self { normal: entry.normal_impulse, tangent: entry.tangent_impulse }
    }
}

impl<R: Real> Load<R> {
    /// The impulse as a vector.
    #[inline(always)]
    pub fn along(self, normal: R::Vec2) -> R::Vec2 {
        normal * self.normal + normal.perp() * self.tangent
    }
}

pub(crate) struct Response<R: Real> {
    pub load: Load<R>,
    /// Mass times displacement along the normal. It parts the bodies and gives them no velocity.
    pub push: R,
    /// The overlap that the push is for.
    pub excess: R,
}

/// `inv_shares` is the sum of the two bodies' inverse shares of mass.
#[inline(always)]
pub(crate) fn respond<R: Real>(
    params: &Params,
    inv_shares: R,
    pair: &Coupling<R>,
    touch: &Separation<R>,
    before: Load<R>,
) -> Response<R> {
    // Each body lends a contact a share of its mass, which keeps Jacobi stable. A lone contact gets its true mass.
    let inv_mass = (inv_shares * (1.0 / RELAXATION)).at_least(pair.inv_mass);
    let mass = inv_mass.constant(1.0) / inv_mass;
    let (parting, sliding) =
        (pair.velocity.dot(touch.normal), pair.velocity.dot(touch.normal.perp()) + pair.surface_speed);
    let gap = touch.gap + pair.size * TOUCH_SLOP;

    // Overlap that the load explains is a spring's. The rest is pushed out, so that it never becomes speed.
    let sprung = before.normal * inv_mass * params.h * (1.0 / REST_STIFFNESS) + pair.size * PUSH_SLOP;
    let excess = (-gap - sprung).at_least(0.0);
    let push = (pair.size * PUSH_SPEED).at_most(excess).at_least(excess * PUSH_SHARE) * (params.h / params.dt);

    // Across a gap the bodies may approach until it closes. In overlap the impulse relaxes toward the spring's.
    let allowed = gap.at_least(0.0) - (-gap).at_least(0.0).at_most(sprung) * (LEAK * REST_STIFFNESS);

    let kept = before.normal * (1.0 - LEAK);
    let normal = (kept - mass * (parting + allowed * params.inv_h)).at_least(0.0);

    let limit = pair.friction * normal;
    let tangent = (before.tangent - mass * TANGENT_STIFFNESS * sliding).at_least(-limit).at_most(limit);
    Response { load: Load { normal, tangent }, push: mass * push, excess }
}
