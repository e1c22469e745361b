//! A soft contact: its rows, and one pass over them. `docs/solver.md` has the derivation.

use super::chebyshev::Pass;
use super::restart::Excess;
use crate::cpu::math::dimension::{InvMass, Twist};
use crate::cpu::math::real::{Real, VectorOps};
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::cpu::narrow_phase::manifold::{Levers, Manifold};
use crate::layout::Params;
use crate::tuning::{
    FRICTION_WEIGHT, HUGE, LEAK, PRESSING_SUBSTEPS, PUSH_SHARE, PUSH_SLOP, PUSH_SPEED, RELAXATION, REST_STIFFNESS,
    SINK, TOUCH_SLOP, UNSETTLED,
};

/// What stays the same for a pair through a step.
#[derive(Clone, Copy)]
pub(crate) struct Terms<R: Real = f32> {
    /// The share of each body that a row gets. A partner that does not yield has none.
    pub own: InvMass<R>,
    pub other: InvMass<R>,
    pub size: R,
    pub weight: R,
    pub friction: R,
    pub rolling_arm: R,
    pub surface_speed: R,
}

/// A contact's rows during a substep.
#[derive(Clone, Copy)]
pub(crate) struct Constraint<R: Real = f32> {
    pub manifold: Manifold<R>,
    pub terms: Terms<R>,
    /// The impulse that a plain pass gives each row for a unit of speed.
    mass: Rows<R>,
    friction_levers: Levers<R>,
}

#[inline(always)]
pub(crate) fn clamped<R: Real>(value: R, limit: R) -> R {
    value.at_least(-limit).at_most(limit)
}

impl<R: Real> Terms<R> {
    #[inline(always)]
    fn mass(&self, levers: Levers<R>) -> R {
        self.weight * RELAXATION / (self.own.compliance(levers.own) + self.other.compliance(levers.other))
    }
}

impl<R: Real> Constraint<R> {
    #[inline(always)]
    pub fn new(manifold: Manifold<R>, terms: Terms<R>) -> Self {
        let (zero, friction_levers) = (terms.size.constant(0.0), manifold.middle().friction_levers);
        let spin = terms.own.linear * terms.own.unit_inertia + terms.other.linear * terms.other.unit_inertia;
        let rolling = terms.weight * (RELAXATION * FRICTION_WEIGHT) / spin.at_least(1.0 / HUGE);
        let mass = Rows {
            first: terms.mass(manifold.first.normal_levers),
            second: match manifold.second {
                Some(second) => terms.mass(second.normal_levers),
                None => zero,
            },
            friction: terms.mass(friction_levers) * FRICTION_WEIGHT,
            rolling: R::pick(terms.rolling_arm.above(0.0), rolling, zero),
        };
        Self { manifold, terms, mass, friction_levers }
    }

    /// Jᵀλ: what these impulses do to the body.
    #[inline(always)]
    pub fn on_body(&self, rows: Rows<R>) -> Twist<R> {
        let Manifold { normal, first, second, .. } = self.manifold;
        let (mut pressed, mut angular) = (rows.first, rows.first * first.normal_levers.own);
        if let Some(second) = second {
            (pressed, angular) = (pressed + rows.second, angular + rows.second * second.normal_levers.own);
        }
        Twist {
            linear: normal * pressed + normal.perp() * rows.friction,
            angular: angular + rows.friction * self.friction_levers.own + rows.rolling,
        }
    }

    /// What these impulses add to `CachedContact::moment`.
    #[inline(always)]
    pub fn moment(&self, rows: Rows<R>) -> R {
        let Manifold { first, second: Some(second), .. } = &self.manifold else { return rows.rolling };
        rows.rolling
            + self.manifold.if_second(rows.first * first.normal_levers.own + rows.second * second.normal_levers.own)
    }

    #[inline(always)]
    fn sliding(&self, own: Twist<R>, other: Twist<R>) -> R {
        self.friction_levers.speed(self.manifold.normal.perp(), own, other) + self.terms.surface_speed
    }

    /// Rounding error counts as touching and no more.
    #[inline(always)]
    fn clear(&self, gap: R) -> R {
        gap + self.terms.size * TOUCH_SLOP
    }

    /// Across a gap the bodies may approach until it closes. In overlap the impulse relaxes toward a spring's, but
    /// overlap that the load does not explain is left to `push`, so that it never becomes speed.
    /// Returns what a plain pass takes from the impulse.
    #[inline(always)]
    fn error(&self, (params, pass): (&Params, &Pass), (gap, parting, mass): (R, R, R), impulse: R) -> R {
        let (gap, stiffness) = (self.clear(gap), mass * (LEAK * REST_STIFFNESS * params.inv_h));
        let unsprung = impulse * pass.leak + stiffness * gap.at_most(0.0);
        let slop = PUSH_SLOP * (PRESSING_SUBSTEPS * params.h / params.dt).max(1.0);
        let shed = unsprung.at_least(stiffness * self.terms.size * -slop);
        shed + mass * (parting + gap.at_least(0.0) * params.inv_h)
    }

    #[inline(always)]
    fn pressed(&self, at: (&Params, &Pass), row: (R, R, R), impulse: R, step: R) -> R {
        at.1.advance(impulse, step, self.error(at, row, impulse)).at_least(0.0)
    }

    /// The impulses after a pass, given what the last one added to them.
    #[inline(always)]
    pub fn relaxed(
        &self,
        at: (&Params, &Pass),
        own: Twist<R>,
        other: Twist<R>,
        impulse: Rows<R>,
        step: Rows<R>,
    ) -> Rows<R> {
        let (manifold, mass, pass) = (&self.manifold, self.mass, at.1);
        let row = (manifold.first.gap, manifold.parting(&manifold.first, own, other), mass.first);
        let first = self.pressed(at, row, impulse.first, step.first);
        let (mut second, mut load) = (impulse.second, first);
        if let Some(point) = &manifold.second {
            let row = (point.gap, manifold.parting(point, own, other), mass.second);
            second = self.pressed(at, row, impulse.second, step.second);
            load = load + second;
        }
        let friction = pass.advance(impulse.friction, step.friction, mass.friction * self.sliding(own, other));
        let rolling = pass.advance(impulse.rolling, step.rolling, mass.rolling * (own.angular - other.angular));
        Rows {
            first,
            second,
            friction: clamped(friction, self.terms.friction * load),
            rolling: clamped(rolling, self.terms.rolling_arm * load),
        }
    }

    #[inline(always)]
    fn point_push(&self, (params, pass): (&Params, &Pass), gap: R, mass: R, impulse: R) -> R {
        let sprung = impulse * (params.h / (REST_STIFFNESS * pass.gain)) / mass + self.terms.size * PUSH_SLOP;
        let excess = (-self.clear(gap) - sprung).at_least(0.0);
        let pace = (self.terms.size * PUSH_SPEED).at_most(excess).at_least(excess * PUSH_SHARE);
        pace * (params.h / params.dt) * mass
    }

    /// Mass times the move that takes the body out of the overlap that its load does not explain.
    #[inline(always)]
    pub fn push(&self, at: (&Params, &Pass), impulse: Rows<R>) -> Twist<R> {
        let zero = self.terms.size.constant(0.0);
        let first = self.point_push(at, self.manifold.first.gap, self.mass.first, impulse.first);
        let second = match self.manifold.second {
            Some(point) => self.point_push(at, point.gap, self.mass.second, impulse.second),
            None => zero,
        };
        self.on_body(Rows { first, second, friction: zero, rolling: zero })
    }

    /// How far the body's move may differ from its predicted one before this pair needs the motion clamp.
    #[inline(always)]
    pub fn clearance(&self, params: &Params, own: Twist<R>, other: Twist<R>) -> R {
        let levers = self.manifold.first.normal_levers;
        let swirl = (own.angular * levers.own + other.angular * levers.other).abs();
        self.manifold.gap() + self.terms.size * SINK
            - ((own.linear - other.linear).abs().element_sum() + swirl) * params.h
    }

    /// Its part in a restart that would cut this share of the impulses. `driven` is the motion of a partner that does not
    /// yield, or else zero, and `part` is the share of the pair's own sums that falls to this half.
    #[inline(always)]
    pub fn excess(&self, at: (&Params, &Pass), (impulse, share): (Rows<R>, R), driven: Twist<R>, part: R) -> Excess<R> {
        let (manifold, zero, cut) = (&self.manifold, part.constant(0.0), impulse * share);
        let still = Twist { linear: R::vec2(zero, zero), angular: zero };
        let mut slope = cut.friction * self.sliding(still, driven) - cut.rolling * driven.angular;
        let speed = cut.first / self.mass.first;
        let row = (manifold.first.gap, manifold.parting(&manifold.first, still, driven), self.mass.first);
        slope = slope + speed * self.error(at, row, impulse.first);
        let mut stored = speed * impulse.first * share;
        if let Some(point) = &manifold.second {
            let speed = cut.second / self.mass.second;
            let row = (point.gap, manifold.parting(point, still, driven), self.mass.second);
            slope = slope + manifold.if_second(speed * self.error(at, row, impulse.second));
            stored = stored + speed * impulse.second * share;
        }
        Excess { impulse: self.on_body(cut), slope: slope * part, stored: stored * part * (1.0 / at.1.gain) }
    }
}

impl Constraint {
    /// Whether a plain pass that added this much found a row's speed far from right.
    pub fn is_unsettled(&self, params: &Params, step: Rows) -> bool {
        let rows =
            [(step.first, self.mass.first), (step.second, self.mass.second), (step.friction, self.mass.friction)];
        rows.iter().any(|(step, mass)| step.abs() * params.dt > UNSETTLED * self.terms.size * mass)
    }
}

/// The share of a contact's impulses that is above their running mean.
#[inline(always)]
pub(crate) fn share_above_mean<R: Real>(impulse: Rows<R>, mean: R) -> R {
    let load = impulse.first + impulse.second;
    R::pick(load.above(mean), (load - mean) / load.at_least(1.0 / HUGE), load.constant(0.0))
}

/// The impulses after a restart has cut this much of that share.
#[inline(always)]
pub(crate) fn restarted<R: Real>(impulse: Rows<R>, mean: R, cut: R) -> Rows<R> {
    impulse * (cut.constant(1.0) - cut * share_above_mean(impulse, mean))
}
