//! A link's rows, along it and across. Each body pulls on its own end, from the same bits as its partner does.
//! `docs/solver.md` has the derivation.

use super::chebyshev::Pass;
use super::restart::{Excess, followed};
use crate::cpu::broad_phase::joint_list::End;
use crate::cpu::math::dimension::{Spin, Twist, moment, pole_of, tangents};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::Real;
use crate::layout::{JOINT_ROPE, JOINT_SPRING, PARTNER_FIXED, Params, State, Tangential};
use crate::space::{Each, NO_SPIN, TANGENTS, Vector, each};
use crate::tuning::{JOINT_PUSH, JOINT_SLOP, LEAK, RELAXATION, REST_STIFFNESS, SAFE_SWAY, TINY};

/// A joint's rows during a substep.
#[derive(Clone, Copy)]
pub(crate) struct JointRows {
    /// From the partner to the body.
    direction: Vector,
    across: Each<Vector, TANGENTS>,
    distance: f32,
    /// The impulse that a plain pass gives for a unit of speed.
    mass: f32,
}

impl JointRows {
    #[inline]
    pub fn new(params: &Params, end: &End, own: &State, other: &State) -> Self {
        let delta = nearest_image(params, end.now.apart + (own.offset - other.offset));
        let distance = delta.length();
        let inv_shares = own.inv_share + if end.now.partner & PARTNER_FIXED == 0 { other.inv_share } else { 0.0 };
        let direction = delta * (1.0 / distance.max(TINY));
        Self { direction, across: tangents(direction, pole_of(direction)), distance, mass: RELAXATION / inv_shares }
    }

    #[inline(always)]
    fn on_body(&self, pull: f32, sway: Tangential) -> Twist {
        Twist {
            linear: self.direction * -pull - each!(k in TANGENTS => self.across[k] * sway[k]).sum(),
            angular: NO_SPIN,
        }
    }

    /// A slack rope has none, and may lengthen by the second number in the substep.
    #[inline(always)]
    fn stretch_and_slack(&self, end: &End) -> (f32, f32) {
        let stretch = self.distance - end.length;
        if end.flags & JOINT_ROPE != 0 && stretch < 0.0 { (0.0, -stretch) } else { (stretch, 0.0) }
    }

    /// A spring's own impulse is explicit, so that it neither damps nor feeds a swing.
    #[inline(always)]
    fn pull(&self, params: &Params, end: &End) -> f32 {
        (end.now.impulse + end.now.stiffness * (self.distance - end.length)).clamped(end.strength * params.h)
    }

    /// Readies the end for a substep, and returns its warm start.
    #[inline]
    pub fn begin(&self, params: &Params, end: &mut End, velocity: Vector) -> Twist {
        // A sideways move lengthens it too. Without that term a pendulum would run down.
        let sideways = (params.h * moment(velocity, self.direction)).magnitude().min(self.distance);
        let upright = ((self.distance - sideways) * (self.distance + sideways)).sqrt();
        end.now.drift = sideways * sideways / (self.distance + upright).max(TINY) * params.inv_h;
        // Tension makes it a sideways spring, too stiff for light bodies. The sway row takes that implicitly
        // (Tournier, Nesme, Gilles and Faure, 2015).
        let stiffness = params.h * end.now.impulse.abs() / end.length.max(TINY) - SAFE_SWAY / end.now.inv_mass;
        end.now.sway_stiffness = if end.flags & JOINT_SPRING == 0 { stiffness.max(0.0) } else { 0.0 };
        end.now.sway_impulse = Each::default();
        self.on_body(self.pull(params, end), Each::default())
    }

    fn above_mean(end: &End) -> f32 {
        match (end.now.impulse - end.now.mean_impulse, end.flags) {
            (_, flags) if flags & JOINT_SPRING != 0 => 0.0,
            (above, flags) if flags & JOINT_ROPE != 0 => above.max(0.0),
            (above, _) => above,
        }
    }

    /// As for a contact.
    #[inline]
    pub fn excess(&self, (params, pass): (&Params, &Pass), end: &End, driven: Vector, part: f32) -> Excess {
        let cut = Self::above_mean(end);
        let speed = if cut == 0.0 { 0.0 } else { part * cut / self.mass };
        let slope = speed * self.error((params, pass), end, end.now.drift - driven.dot(self.direction));
        Excess { impulse: self.on_body(cut, Each::default()), slope, stored: speed * cut / pass.gain }
    }

    #[inline]
    pub fn restart(end: &mut End, cut: f32) {
        end.now.impulse -= cut * Self::above_mean(end);
    }

    /// What a plain pass takes from the impulse of a rod or rope. As in a contact, stretch that the load explains is a
    /// spring's.
    #[inline(always)]
    fn error(&self, (params, pass): (&Params, &Pass), end: &End, lengthening: f32) -> f32 {
        let ((stretch, slack), leaked) = (self.stretch_and_slack(end), pass.leak * end.now.impulse);
        let stiffness = self.mass * (LEAK * REST_STIFFNESS * params.inv_h);
        let sprung = (stiffness * stretch).clamped(leaked.abs() + stiffness * JOINT_SLOP * end.length);
        leaked - sprung - self.mass * (lengthening - slack * params.inv_h)
    }

    /// What a plain pass takes from the impulse of a damper of this strength.
    #[inline(always)]
    fn damper_error(&self, strength: f32, impulse: f32, speed: f32) -> f32 {
        let leak = self.mass / (self.mass + strength);
        leak * impulse - leak * strength * speed
    }

    /// One pass, given the body's velocity less its partner's. Returns the change of the impulse on the body.
    #[inline]
    pub fn relax(&self, (params, pass): (&Params, &Pass), end: &mut End, velocity: Vector) -> Twist {
        let (before, pulled, limit) = (end.now, self.pull(params, end), end.strength * params.h);
        let lengthening = velocity.dot(self.direction) + before.drift;
        let error = if end.flags & JOINT_SPRING != 0 {
            self.damper_error(end.damping * params.h / before.inv_mass, before.impulse, lengthening)
        } else {
            self.error((params, pass), end, lengthening)
        };
        let impulse = (pass.advance(before.impulse, before.step, error)).clamped(limit);
        end.now.impulse = if end.flags & JOINT_ROPE != 0 { impulse.max(0.0) } else { impulse };
        if before.sway_stiffness > 0.0 {
            let speeds = each!(k in TANGENTS => velocity.dot(self.across[k]));
            let error =
                each!(k in TANGENTS => self.damper_error(before.sway_stiffness, before.sway_impulse[k], speeds[k]));
            end.now.sway_impulse = pass.advance_each(before.sway_impulse, before.sway_step, error).within(limit);
        }
        (end.now.step, end.now.sway_step) =
            (end.now.impulse - before.impulse, end.now.sway_impulse - before.sway_impulse);
        self.on_body(self.pull(params, end) - pulled, end.now.sway_step)
    }

    /// Ends the substep. Returns mass times the move that removes the stretch that its load does not explain.
    #[inline]
    pub fn finish(&self, (params, pass): (&Params, &Pass), end: &mut End) -> Twist {
        let pull = self.pull(params, end);
        end.now.total_impulse += pull;
        end.now.mean_impulse = followed(params, end.now.mean_impulse, end.now.impulse);
        end.now.snapped = u32::from(pull.abs() >= end.strength * params.h);
        if end.flags & JOINT_SPRING != 0 {
            return Twist::ZERO;
        }
        let stretch = self.stretch_and_slack(end).0;
        let sprung = pull.abs() * params.h / (REST_STIFFNESS * pass.gain) / self.mass + JOINT_SLOP * end.length;
        self.on_body(self.mass * JOINT_PUSH * (stretch - stretch.clamped(sprung)), Each::default())
    }
}
