//! A soft contact: its rows, and one pass over them. `docs/solver.md` has the derivation.

use super::chebyshev::Pass;
use super::restart::Excess;
use crate::cpu::math::dimension::{AngVector, InvMass, Spin, Twist};
use crate::cpu::math::real::{Real, VectorOps};
use crate::cpu::narrow_phase::friction::FrictionRows;
use crate::cpu::narrow_phase::half_contact::Rows;
use crate::cpu::narrow_phase::manifold::{Levers, Manifold};
use crate::layout::{Params, Rolling};
use crate::space::{Each, OTHER_POINTS, SPIN_AXES, SPIN_FRICTIONS, each};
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
}

/// A contact's rows during a substep.
#[derive(Clone, Copy)]
pub(crate) struct Constraint<R: Real = f32> {
    pub manifold: Manifold<R>,
    pub terms: Terms<R>,
    pub friction: FrictionRows<R>,
    pub mass: RowMasses<R>,
}

/// The impulse that a plain pass gives each row for a unit of speed.
#[derive(Clone, Copy)]
pub(crate) struct RowMasses<R = f32> {
    pub first: R,
    pub others: Each<R, OTHER_POINTS>,
    pub friction: R,
    pub rolling: Rolling<R>,
}

impl<R: Real> Terms<R> {
    #[inline(always)]
    fn mass(&self, levers: Option<Levers<R>>) -> R {
        let compliance = match levers {
            Some(levers) => self.own.compliance(levers.own) + self.other.compliance(levers.other),
            None => self.own.linear + self.other.linear,
        };
        self.weight * RELAXATION / compliance
    }
}

impl<R: Real> RowMasses<R> {
    #[inline(always)]
    fn new(manifold: &Manifold<R>, friction: &FrictionRows<R>, terms: &Terms<R>) -> Self {
        let (zero, one) = (terms.size.constant(0.0), terms.size.constant(1.0));
        let shares = [(terms.own, one), (terms.other, one)];
        let mut mass = Self {
            first: terms.mass(manifold.levers_of(&manifold.first)),
            others: Each::splat(zero),
            friction: terms.weight * RELAXATION / friction.compliance(shares) * FRICTION_WEIGHT,
            rolling: Each::splat(zero),
        };
        for (k, point) in manifold.other_points().iter().enumerate() {
            mass.others[k] = terms.mass(Some(point.normal_levers));
        }
        if friction.resists_spin() {
            let (spin, weight) = (friction.spin_compliance(shares), terms.weight * (RELAXATION * FRICTION_WEIGHT));
            mass.rolling = each!(k in SPIN_FRICTIONS => R::pick(friction.arms[k].above(0.0), weight / spin[k].at_least(1.0 / HUGE), zero));
        }
        mass
    }
}

impl<R: Real> Constraint<R> {
    #[inline(always)]
    pub fn new(manifold: Manifold<R>, friction: FrictionRows<R>, terms: Terms<R>) -> Self {
        Self { manifold, terms, friction, mass: RowMasses::new(&manifold, &friction, &terms) }
    }

    /// The sum of the normal impulses, and their moment.
    #[inline(always)]
    fn pressing(&self, rows: &Rows<R>) -> (R, AngVector<R>) {
        if self.manifold.is_central {
            return (rows.first, Twist::zero_like(rows.first).angular);
        }
        let (mut pressed, mut angular) = (rows.first, self.manifold.first.normal_levers.own * rows.first);
        for (k, point) in self.manifold.other_points().iter().enumerate() {
            (pressed, angular) = (pressed + rows.others[k], angular + point.normal_levers.own * rows.others[k]);
        }
        (pressed, angular)
    }

    /// Jᵀλ: what these impulses do to the body.
    #[inline(always)]
    pub fn on_body(&self, rows: Rows<R>) -> Twist<R> {
        let (pressed, angular) = self.pressing(&rows);
        let sum = Twist { linear: self.manifold.normal * pressed, angular } + self.friction.on_body(rows.friction);
        Twist { angular: sum.angular + <AngVector<R>>::of(rows.rolling), ..sum }
    }

    /// What these impulses add to `CachedContact::moment`.
    #[inline(always)]
    pub fn moment(&self, rows: Rows<R>) -> Each<R, SPIN_AXES> {
        if self.manifold.others.is_none() {
            return rows.rolling;
        }
        let moment = self.pressing(&rows).1.parts();
        each!(k in SPIN_AXES => rows.rolling[k] + self.manifold.if_several(moment[k]))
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
        let (mut others, mut load) = (impulse.others, first);
        for (k, point) in manifold.other_points().iter().enumerate() {
            let row = (point.gap, manifold.parting(point, own, other), mass.others[k]);
            others[k] = self.pressed(at, row, impulse.others[k], step.others[k]);
            load = load + others[k];
        }
        let rows = &self.friction;
        let friction = pass.advance_each(impulse.friction, step.friction, rows.sliding(own, other) * mass.friction);
        let mut rolling = Each::splat(load.constant(0.0));
        if rows.resists_spin() {
            let (before, last) = (rows.parts_of(Spin::of(impulse.rolling)), rows.parts_of(Spin::of(step.rolling)));
            let spin = rows.parts_of(own.angular - other.angular);
            let parts = each!(k in SPIN_FRICTIONS => pass.advance_each(before[k], last[k], spin[k] * mass.rolling[k]));
            rolling = rows.limited(parts, load);
        }
        Rows { first, others, friction: friction.within(rows.coefficient * load), rolling }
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
        let mut rows = Rows::splat(self.terms.size.constant(0.0));
        rows.first = self.point_push(at, self.manifold.first.gap, self.mass.first, impulse.first);
        for (k, point) in self.manifold.other_points().iter().enumerate() {
            rows.others[k] = self.point_push(at, point.gap, self.mass.others[k], impulse.others[k]);
        }
        let (pressed, angular) = self.pressing(&rows);
        Twist { linear: self.manifold.normal * pressed, angular }
    }

    /// How far the body's move may differ from its predicted one before this pair needs the motion clamp.
    #[inline(always)]
    pub fn clearance(&self, params: &Params, own: Twist<R>, other: Twist<R>) -> R {
        let mut speed = (own.linear - other.linear).abs().element_sum();
        if let Some(levers) = self.manifold.levers_of(&self.manifold.first) {
            speed = speed + levers.swirl(own, other).abs();
        }
        self.manifold.gap() + self.terms.size * SINK - speed * params.h
    }

    /// Its part in a restart that would cut this share of the impulses. `driven` is the motion of a partner that does not
    /// yield, or else zero, and `part` is the share of the pair's own sums that falls to this half.
    #[inline(always)]
    pub fn excess(&self, at: (&Params, &Pass), (impulse, share): (Rows<R>, R), driven: Twist<R>, part: R) -> Excess<R> {
        let (manifold, still, cut) = (&self.manifold, Twist::zero_like(part), impulse * share);
        let mut slope =
            cut.friction.dot(self.friction.sliding(still, driven)) - cut.rolling.dot(driven.angular.parts());
        let speed = cut.first / self.mass.first;
        let row = (manifold.first.gap, manifold.parting(&manifold.first, still, driven), self.mass.first);
        slope = slope + speed * self.error(at, row, impulse.first);
        let mut stored = speed * impulse.first * share;
        for (k, point) in manifold.other_points().iter().enumerate() {
            let speed = cut.others[k] / self.mass.others[k];
            let row = (point.gap, manifold.parting(point, still, driven), self.mass.others[k]);
            slope = slope + manifold.if_several(speed * self.error(at, row, impulse.others[k]));
            stored = stored + speed * impulse.others[k] * share;
        }
        Excess { impulse: self.on_body(cut), slope: slope * part, stored: stored * part * (1.0 / at.1.gain) }
    }
}

impl Constraint {
    /// The other half of a pair of which both bodies yield.
    #[inline(always)]
    pub fn mirrored(&self) -> Self {
        let terms = Terms { own: self.terms.other, other: self.terms.own, ..self.terms };
        Self { manifold: self.manifold.mirrored(), terms, friction: self.friction.mirrored(), mass: self.mass }
    }

    /// Gives its rows the masses that these inverse shares of its bodies come to.
    #[inline(always)]
    pub fn reweigh(&mut self, own: f32, other: f32) {
        (self.terms.own.linear, self.terms.other.linear) = (own, other);
        self.mass = RowMasses::new(&self.manifold, &self.friction, &self.terms);
    }

    /// Whether a plain pass that added this much found a row's speed far from right.
    pub fn is_unsettled(&self, params: &Params, step: Rows) -> bool {
        let is_far = |step: f32, mass: f32| step.abs() * params.dt > UNSETTLED * self.terms.size * mass;
        is_far(step.first, self.mass.first)
            || (0..OTHER_POINTS).any(|k| is_far(step.others[k], self.mass.others[k]))
            || is_far(step.friction.abs().max_element(), self.mass.friction)
    }
}

/// The share of a contact's impulses that is above their running mean.
#[inline(always)]
pub(crate) fn share_above_mean<R: Real>(impulse: Rows<R>, mean: R) -> R {
    let load = impulse.load();
    R::pick(load.above(mean), (load - mean) / load.at_least(1.0 / HUGE), load.constant(0.0))
}

/// The impulses after a restart has cut this much of that share.
#[inline(always)]
pub(crate) fn restarted<R: Real>(impulse: Rows<R>, mean: R, cut: R) -> Rows<R> {
    impulse * (cut.constant(1.0) - cut * share_above_mean(impulse, mean))
}
