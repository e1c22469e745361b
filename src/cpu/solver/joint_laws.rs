//! One pass over a generic joint's rows, each of which obeys a law of locks, limits, spring and motor.

use super::chebyshev::Pass;
use super::joint_rows::{Factors, PairVector, force_and_torque};
use crate::cpu::broad_phase::joint_list::PerRow;
use crate::cpu::math::real::Real;
use crate::layout::Params;
use crate::space::{Each, JOINT_ROWS, each};
use crate::tuning::{HUGE, LEAK, RELAXATION, REST_STIFFNESS};

/// What acts along a row, in impulses a substep.
#[derive(Clone, Copy)]
pub(crate) struct Law<R: Real = f32> {
    pub spring: R,
    pub damping: R,
    pub motor_speed: R,
    pub motor_max: R,
    /// The speeds at which it would just reach its lower and its upper bound.
    pub room: Each<R, 2>,
}

impl<R: Real> Law<R> {
    /// The impulse λ that the law gives at the speed (λ − trial) / mass.
    #[inline(always)]
    fn impulse(&self, trial: R, mass: R, creep: R) -> R {
        let (unsprung, resistance) = (trial - self.spring, mass + self.damping);
        let motor = (unsprung + resistance * self.motor_speed).clamped(self.motor_max);
        let free = (motor - unsprung) / resistance;
        let speed = free.at_least(creep - self.room[0]).at_most(creep + self.room[1]);
        // The two forms agree. The first is exactly 0 for a row that is free, and the second keeps a stiff spring's digits.
        let is_soft = speed.equals(free) & !self.damping.above(mass);
        let impulse = R::pick(is_soft, self.spring + motor - self.damping * speed, trial + mass * speed);
        R::pick(mass.equals(0.0), mass, impulse.clamped(mass.constant(HUGE)))
    }
}

/// How far each row is out of its bounds, and how much of that counts as none.
#[derive(Clone, Copy)]
pub(crate) struct Strain<R: Real = f32> {
    pub beyond: PerRow<R>,
    pub slop: PerRow<R>,
}

impl<R: Real> Strain<R> {
    /// The part that a load explains, as a spring's stretch, and the speed that the load gives it in a substep.
    #[inline(always)]
    pub fn explained(&self, at: (&Params, &Pass), factors: &Factors<R>, impulse: PerRow<R>) -> [PerRow<R>; 2] {
        let give = factors.speeds(factors.response(impulse)).over(impulse[0].constant(RELAXATION));
        let most = give.abs().times(at.0.h / (REST_STIFFNESS * at.1.gain)) + self.slop;
        [each!(row in JOINT_ROWS => self.beyond[row].clamped(most[row])), give]
    }

    /// The speed that a row should have at a bound. As in a contact, its impulse leaks toward a spring's.
    #[inline(always)]
    pub fn creep(&self, (params, pass): (&Params, &Pass), factors: &Factors<R>, impulse: PerRow<R>) -> PerRow<R> {
        let [sprung, give] = self.explained((params, pass), factors, impulse);
        give.times(-pass.leak) - sprung.times(LEAK * REST_STIFFNESS * params.inv_h)
    }
}

/// The impulses of force and of torque that break a joint.
#[derive(Clone, Copy)]
pub(crate) struct Strength<R: Real = f32> {
    pub most: Each<R, 2>,
    pub pivots: R::Mask,
}

impl<R: Real> Strength<R> {
    /// The greater of the two, over what breaks it.
    #[inline(always)]
    pub fn stress(&self, impulse: PerRow<R>) -> R {
        let loads = force_and_torque(self.pivots, impulse);
        (loads[0] / self.most[0]).at_least(loads[1] / self.most[1]).at_most(HUGE)
    }

    /// As much of the impulses as it can bear.
    #[inline(always)]
    fn borne(&self, impulse: PerRow<R>) -> PerRow<R> {
        // Most joints are nowhere near breaking, and the stress takes several divisions.
        let is_near = (impulse.abs().sum() * 2.0).above(self.most.min_element());
        if R::any(is_near) { impulse.over(self.stress(impulse).at_least(1.0)) } else { impulse }
    }
}

/// What stays the same for a joint through a substep's passes.
#[derive(Clone, Copy)]
pub(crate) struct Laws<R: Real = f32> {
    pub rows: Each<Law<R>, JOINT_ROWS>,
    pub strain: Strain<R>,
    pub strength: Strength<R>,
    /// As `GenericEnd::drift`.
    pub drift: PerRow<R>,
}

impl<R: Real> Laws<R> {
    /// The impulses after a pass, given what the last one added to them.
    #[inline(always)]
    pub fn relaxed(
        &self,
        (params, pass): (&Params, &Pass),
        factors: &Factors<R>,
        motion: PairVector<R>,
        (before, step): (PerRow<R>, PerRow<R>),
    ) -> PerRow<R> {
        let creep = self.strain.creep((params, pass), factors, before);
        let speeds = factors.left_over(factors.speeds(motion) + self.drift - creep) + creep;
        // Lᵀ turns impulses into those of the factored rows, and each row then makes up for the ones after it.
        let mut after = before;
        for row in (0..JOINT_ROWS).rev() {
            let (step, mass) = (step[row] + factors.of_later_rows(row, step), factors.mass[row] * pass.stride);
            let trial =
                before[row] + step * pass.momentum - mass * speeds[row] - factors.of_later_rows(row, after - before);
            after[row] = self.rows[row].impulse(trial, mass, creep[row]);
        }
        self.strength.borne(after)
    }
}
