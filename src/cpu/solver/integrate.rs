//! Moves a body at the end of a substep, as far as continuous collision lets it.

use super::impact::{Blow, Impact};
use crate::cpu::ccd::motion_clamp::clamped;
use crate::cpu::ccd::sensors::sense;
use crate::cpu::ccd::swept_bound::{is_out_of_bound, share_of_turn, share_within_bound};
#[cfg(dim3)]
use crate::cpu::math::dimension::swung;
use crate::cpu::math::dimension::{InvMass, Spin, Twist, Vector, further};
use crate::cpu::math::motion::under_top_speed;
use crate::cpu::math::real::{Real, VectorOps};
use crate::cpu::narrow_phase::collider::Scene;
#[cfg(dim3)]
use crate::cpu::narrow_phase::gyroscopic::Gyroscope;
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::layout::{
    CIRCLE, LIMITED, LOADED, MAY_STOP, NO_NOMINEE, NONE, PARTNER_FIXED, PARTNER_NAME, Params, SHAPE_PARTS, STRAYED,
    State,
};
use crate::space::NO_SPIN;
use crate::tuning::{HUGE, SINK};

/// A fast impact, after which the partner may be held by its swept bound.
#[derive(Clone, Copy)]
pub(crate) struct Chase {
    pub partner: u32,
    /// What a unit of its impulse does to the body.
    pub row: Twist,
    pub size: f32,
}

/// What a body gathers from its rows at the end of a substep.
#[derive(Clone)]
pub(crate) struct Gathered {
    /// The impulse of its impacts, and when the last of them took place.
    pub blow: Twist,
    pub struck_at: f32,
    pub chase: Option<Chase>,
    /// Mass times the move that gives no velocity: out of overlap, and that of a blow for the rest of the substep.
    pub push: Twist,
    /// How far its move may differ from its predicted one before the motion clamp is needed.
    pub clearance: f32,
    pub has_passive: bool,
    pub has_joints: bool,
}

impl Gathered {
    pub const NOTHING: Self = Self {
        blow: Twist::ZERO,
        struck_at: 0.0,
        chase: None,
        push: Twist::ZERO,
        clearance: HUGE,
        has_passive: false,
        has_joints: false,
    };

    pub fn add_blow(&mut self, h: f32, impact: &Impact, blow: &Blow) {
        let time = impact.time.min(h);
        (self.blow, self.push, self.struck_at) =
            (self.blow + blow.on_body, self.push + blow.on_body * (h - time), time);
    }
}

/// A velocity after a substep's acceleration, and the change that the warm start makes.
#[inline(always)]
pub(crate) fn accelerated<R: Real>(
    params: &Params,
    twist: Twist<R>,
    acceleration: Twist<R>,
    change: Twist<R>,
) -> Twist<R> {
    (twist + (acceleration * twist.linear.x().constant(params.h) + change)).bounded()
}

/// The move of a substep, if nothing is in its way.
#[inline(always)]
pub(crate) fn free_move<R: Real>(params: &Params, twist: Twist<R>, masses: InvMass<R>, push: Twist<R>) -> Twist<R> {
    (twist * twist.linear.x().constant(params.h) + masses.response(push)).bounded()
}

/// Whether a move is so far from the one that was predicted that it needs the motion clamp.
#[inline(always)]
pub(crate) fn swerves<R: Real>(params: &Params, step: Vector<R>, predicted: Vector<R>, clearance: R) -> R::Mask {
    (step - predicted.times(params.h)).abs().element_sum().above(clearance)
}

/// The state after the substep, given the velocity that the passes have left.
#[inline(never)]
pub(crate) fn integrated(
    scene: &Scene,
    index: u32,
    list: &mut [HalfContact],
    mut twist: Twist,
    gathered: &Gathered,
) -> State {
    let (h, own, state) = (scene.params.h, &scene.proxies[index as usize], &scene.states[scene.place_of(index)]);
    if own.flags & LIMITED != 0 && own.is_solved() {
        let limits = &scene.properties[own.slot as usize];
        twist.linear = under_top_speed(limits, twist.linear * limits.retained);
        twist.angular *= limits.angular_retained;
    }
    let masses = scene.inv_masses(own, state);
    let (blow, mut struck) = (masses.response(gathered.blow), NONE);
    let mut step = free_move(scene.params, twist, masses, gathered.push);
    // Time stands still for a body that is held, or it would gain speed without falling. A circle's spin takes it nowhere.
    let is_box = own.flags & CIRCLE == 0;
    let held = |part: Twist| Twist { angular: if is_box { part.angular } else { NO_SPIN }, ..part };
    let acceleration = held(own.accelerations(masses));
    if let Some(Chase { partner, row, size }) = gathered.chase {
        // The body follows its partner only a little way.
        let after = held(twist + blow) * (h - gathered.struck_at);
        let (chase, room) = (-after.dot(row), 0.5 * SINK * size);
        if partner & PARTNER_FIXED == 0 && chase > room {
            step = step - after * (1.0 - room / chase);
            twist = twist - acceleration * ((1.0 - room / chase) * (h - gathered.struck_at));
        }
        struck = partner & PARTNER_NAME;
    }
    twist = twist + blow;
    #[cfg(dim3)]
    let tumbles = is_box && own.inv_unit_inertia > 0.0;
    #[cfg(dim3)]
    let mut precession = NO_SPIN;
    #[cfg(dim3)]
    if tumbles {
        twist.angular = twist.bounded().angular;
        let (body, rotation) = (&scene.properties[own.slot as usize], scene.motions[own.slot as usize].rotation);
        let [middle, end] = Gyroscope::new(scene.shapes, body, rotation).precessed(state.turn, twist.angular, h);
        (step.angular, precession) = (step.angular + h * (middle - twist.angular), end - twist.angular);
    }

    let (wanted, mut share, mut status) = (step, 1.0, state.status & (STRAYED | LOADED) | NO_NOMINEE);
    if own.is_solved() && (gathered.has_joints || !list.is_empty()) {
        // A jointed body skips the swept bound, because clamping its move would stretch the joint.
        let mut may_stray = gathered.has_joints;
        if !may_stray {
            share = share_within_bound(own, state.offset, step.linear);
            if is_box {
                share = share.min(share_of_turn(own, &scene.properties[own.slot as usize], state.turn, step.angular));
            }
        }
        step.linear *= share;
        let (body, mut clearance) = (&scene.properties[own.slot as usize], gathered.clearance);
        if is_box && body.shape & SHAPE_PARTS != 0 {
            // A turn carries its parts about.
            clearance -= (share * step.angular - h * state.omega).magnitude() * body.half.length();
        }
        if swerves(scene.params, step.linear, state.velocity, clearance) {
            let left;
            (step.linear, left) = clamped(
                scene,
                &scene.mover(index),
                list,
                struck,
                held(Twist { angular: share * step.angular, ..step }),
            );
            (share, may_stray) = (share * left, true);
        }
        step.angular -= (1.0 - share) * held(step).angular;
        status |= if may_stray && is_out_of_bound(own, state.offset + step.linear) { STRAYED } else { 0 };
        twist = twist - acceleration * ((1.0 - share) * h);
    }
    #[cfg(dim3)]
    if tumbles {
        // It precesses only for as long as it turns, or it would not keep its angular momentum.
        twist.angular = swung(twist.angular + share * precession, step.angular);
    }
    if gathered.has_passive {
        sense(scene, &scene.mover(index), list, share * gathered.struck_at.max(0.0), step);
    }
    status |= if gathered.chase.is_some() || step.linear != wanted.linear || share < 1.0 { MAY_STOP } else { 0 };
    State {
        offset: state.offset + step.linear,
        turn: further(state.turn, step.angular),
        status,
        ..state.with_twist(twist.bounded())
    }
}
