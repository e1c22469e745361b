//! What a substep's sweeps do to one end of a generic joint: its locks, limits, spring and motor. Both ends work from
//! the pair in the same order, so they find the same bits. `docs/solver.md` has the derivation.

use super::chebyshev::Pass;
use super::joint_laws::{Law, Laws, Strain, Strength};
use super::joint_pose::{carried_inertia, wobble};
use super::joint_rows::{JointBlock, LAST, PairVector, force_and_torque, in_order, locks_of, pair_motion, parts_of};
use super::restart::{Excess, followed};
use crate::cpu::broad_phase::joint_list::{GenericEnd, JointPose, JointSetup, PerRow};
use crate::cpu::math::dimension::{Spin, Twist, carried, moment, swing};
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, Real};
use crate::layout::{GenericJoint, JOINT_PIVOTS, JOINT_ROLLS, JOINT_SLIDES, JointEnd, PARTNER_FIXED, Params, State};
use crate::space::{AngVector, DIMENSIONS, Each, JOINT_ROWS, SPIN_AXES, TANGENTS, Vector, each};
use crate::tuning::{
    BREAKING, HUGE, JOINT_PUSH, JOINT_SLOP, NO_LIMIT, PUSH_TURN, RELAXATION, SAFE_KICK, SAFE_SWAY, SPRING_LIMIT, TINY,
    UNSETTLED,
};

impl GenericEnd {
    pub fn new(params: &Params, setup: JointSetup, side: usize, generic: &GenericJoint) -> Self {
        let [impulse, mean] = [generic.loads, generic.mean_loads].map(|loads| Each(loads) * params.h);
        Self { setup, is_second: side == 1, impulse, mean, reached: generic.position, ..Self::default() }
    }

    pub fn in_pair_order<T>(&self, own: T, other: T) -> (T, T) {
        if self.is_second { (other, own) } else { (own, other) }
    }

    fn motion(&self, own: Twist, other: Twist) -> PairVector {
        let (a, b) = self.in_pair_order(own, other);
        pair_motion(a, b)
    }

    pub fn block(&self, params: &Params, end: &JointEnd, own: &State, other: &State) -> JointBlock {
        let JointSetup { start, flags, inv_unit_inertias: [inertia_a, inertia_b], .. } = self.setup;
        let (a, b) = self.in_pair_order(own, other);
        let (arm_a, arm_b) = (carried(start.arm_a, a.turn), carried(start.arm_b, b.turn));
        let apart = start.gap + (a.offset - b.offset);
        let gap = if flags & JOINT_SLIDES != 0 { apart } else { nearest_image(params, apart) } + (arm_a - arm_b);
        let pose = JointPose { arm_a, arm_b, gap, axis: carried(start.axis, b.turn), ..start };
        let shares =
            self.in_pair_order(own.inv_share, if end.partner & PARTNER_FIXED == 0 { other.inv_share } else { 0.0 });
        let inertias = [carried_inertia(inertia_a, a.turn), carried_inertia(inertia_b, b.turn)];
        JointBlock::new(flags, pose.turned_by([a.turn, b.turn], self.reached).aligned(flags), shares.into(), inertias)
    }

    /// A body that tumbles turns by its spin in a substep's middle, and not by the one that the passes leave. This is
    /// the difference, for both bodies.
    #[cfg(dim3)]
    fn precession(&self, params: &Params, pose: &JointPose, now: [Twist; 2]) -> [Twist; 2] {
        [0, 1].map(|side| match self.setup.gyroscopes[side] {
            Some(body) => {
                Twist { angular: body.expected_change(pose.turns[side], now[side].angular, params.h), ..Twist::ZERO }
            }
            None => Twist::ZERO,
        })
    }

    /// Readies the end for a substep, and returns its warm start. `converges` is for the many passes of a small island.
    pub fn begin(&mut self, params: &Params, block: &JointBlock, [own, other]: [Twist; 2], converges: bool) -> Twist {
        let (JointPose { arm_a, arm_b, gap, axis, .. }, flags) = (block.pose, self.setup.flags);
        let (a, b) = self.in_pair_order(own, other);
        #[cfg(dim3)]
        let precession = self.precession(params, &block.pose, [a, b]);
        #[cfg(dim3)]
        let (a, b) = (a - precession[0], b - precession[1]);
        // The ends move on arcs, and the axis turns. Without these terms a pendulum would run down.
        let [turn_a, turn_b] = [a, b].map(|body| AngVector::of((params.h * body.angular).parts().within(1.0)));
        let bend = |turn, arm| 0.5 * swing(turn, swing(turn, arm));
        let moved = params.h * (a.linear - b.linear) + (swing(turn_a, arm_a) - swing(turn_b, arm_b));
        let mut curve = bend(turn_a, arm_a) - bend(turn_b, arm_b);
        let (is_link, length) = (locks_of(flags) == 0, gap.dot(axis));
        if flags & JOINT_SLIDES != 0 {
            curve += bend(turn_b, gap) - swing(turn_b, moved);
        } else if is_link {
            let sideways = moment(moved, axis).magnitude().min(length);
            curve += axis * (0.5 * sideways * sideways / length.max(TINY));
        }
        let angles = Each(block.pose.turn_axes().map(|axis| axis.inner(wobble(turn_a, turn_b))));
        self.drift = block.pose.along_rows(flags, curve, Spin::of(angles)) * params.inv_h;
        #[cfg(dim3)]
        {
            self.drift = self.drift + block.factors.speeds(pair_motion(precession[0], precession[1]));
        }

        // The warm start acts on levers that have since moved, which kicks a light body into a spin. Where few passes
        // follow, what they leave of that would feed the next kick and the drift.
        let load = params.h * force_and_torque(flags & JOINT_PIVOTS != 0, self.impulse)[0];
        let kick = |side, turn: AngVector, arm: Vector| load * swing(turn, arm).length() / block.inertia(side);
        let kick = kick(0, turn_a, arm_a).max(kick(1, turn_b, arm_b));
        if !converges && kick > SAFE_KICK {
            (self.impulse, self.drift) = (self.impulse * (SAFE_KICK / kick), self.drift * (SAFE_KICK / kick));
        }

        // A load makes each arm a torsion spring, and a link a sideways one. What is too stiff for a light body is implicit.
        let twisting = |side, arm: Vector| load * arm.length() - SAFE_SWAY * block.inertia(side);
        let is_taut = is_link && self.setup.stiffness == 0.0;
        let sideways = |row| {
            if is_taut && row < TANGENTS { load / self.setup.size - SAFE_SWAY * block.factors.mass[row] } else { 0.0 }
        };
        let sway =
            in_order(flags, std::array::from_fn(sideways), [twisting(0, arm_a).max(twisting(1, arm_b)); SPIN_AXES]);
        self.sway = each!(row in JOINT_ROWS => sway[row].clamp(0.0, HUGE));
        block.factors.on_body(self.is_second, self.impulse)
    }

    /// A row's bounds, which are `NO_LIMIT` for one that is free.
    fn bounds(&self, row: usize) -> (f32, f32) {
        let play = if row < locks_of(self.setup.flags) { 0.0 } else { NO_LIMIT };
        if row == LAST { (self.setup.low, self.setup.high) } else { (-play, play) }
    }

    fn slop(&self) -> PerRow {
        in_order(self.setup.flags, [self.setup.size; DIMENSIONS], [1.0; SPIN_AXES]) * JOINT_SLOP
    }

    /// Whether the last pass, a plain one, found a row's speed far from right.
    pub fn is_unsettled(&self, params: &Params, block: &JointBlock) -> bool {
        let allowed = self.slop() * (UNSETTLED / JOINT_SLOP) * block.factors.mass;
        (0..JOINT_ROWS).any(|row| self.step[row].abs() * params.dt > allowed[row])
    }

    #[inline(always)]
    fn strain(&self, block: &JointBlock) -> Strain {
        let inside =
            each!(row in JOINT_ROWS => block.place[row].at_least(self.bounds(row).0).at_most(self.bounds(row).1));
        Strain { beyond: block.place - inside, slop: self.slop() }
    }

    fn spring(&self, block: &JointBlock) -> f32 {
        (self.setup.stiffness * (self.setup.rest_position - block.place[LAST])).clamped(HUGE)
    }

    #[inline(always)]
    fn law(&self, params: &Params, block: &JointBlock, row: usize) -> Law {
        let (JointSetup { flags, stiffness, damping, motor_speed, motor_max, .. }, place) =
            (self.setup, block.place[row]);
        // Between two bounds it may move until it reaches one.
        let (low, high) = self.bounds(row);
        let pace = if low == high { 0.0 } else { params.inv_h };
        // A spring is explicit, which adds no damping, as far as that is stable.
        let implicit = (stiffness * params.h - SPRING_LIMIT * block.factors.mass[LAST]).max(0.0);
        let is_driven = row == LAST - usize::from(flags & JOINT_ROLLS != 0);
        Law {
            spring: if row == LAST { self.spring(block) } else { 0.0 },
            damping: self.sway[row] + if row == LAST { damping + implicit } else { 0.0 },
            motor_speed: if is_driven { motor_speed } else { 0.0 },
            motor_max: if is_driven { motor_max } else { 0.0 },
            room: Each([(place - low).at_least(0.0), (high - place).at_least(0.0)]) * pace,
        }
    }

    fn strength(&self) -> Strength {
        Strength { most: Each(self.setup.strengths.to_array()), pivots: self.setup.flags & JOINT_PIVOTS != 0 }
    }

    #[inline(always)]
    pub fn laws(&self, params: &Params, block: &JointBlock) -> Laws {
        let rows = each!(row in JOINT_ROWS => self.law(params, block, row));
        Laws { rows, strain: self.strain(block), strength: self.strength(), drift: self.drift }
    }

    /// What a restart may cut: that of the locks and of a limit that is reached, but not a motor's or a spring's.
    fn above_mean(&self, block: &JointBlock) -> PerRow {
        let (JointSetup { flags, low, high, motor_max, .. }, slop) = (self.setup, self.slop()[LAST]);
        let (above, place) = (self.impulse - self.mean, block.place[LAST]);
        let (limit, motor) =
            (self.impulse[LAST] - self.spring(block), if flags & JOINT_ROLLS != 0 { 0.0 } else { motor_max });
        let most = if place < low + slop { (limit - motor).max(0.0) } else { 0.0 };
        let least = if place > high - slop { (limit + motor).min(0.0) } else { 0.0 };
        let mut cut = each!(row in JOINT_ROWS => if row < locks_of(flags) { above[row] } else { 0.0 });
        cut[LAST] = if low == high { above[LAST] } else { above[LAST].max(least).min(most) };
        cut
    }

    /// As for a contact.
    pub fn excess(&self, at: (&Params, &Pass), block: &JointBlock, driven: Twist, part: f32) -> Excess {
        let cut = self.above_mean(block);
        let creep = self.strain(block).creep(at, &block.factors, self.impulse);
        let error = block.factors.speeds(self.motion(Twist::ZERO, driven)) + self.drift - creep;
        let stored = part * block.factors.on_pair(cut).dot(block.factors.response(cut)) / (RELAXATION * at.1.gain);
        Excess { impulse: block.factors.on_body(self.is_second, cut), slope: part * cut.dot(error), stored }
    }

    pub fn restart(&mut self, block: &JointBlock, cut: f32) {
        self.impulse = self.impulse - self.above_mean(block) * cut;
    }

    /// One pass. Returns the change of the impulse on the body.
    pub fn relax(&mut self, (params, pass): (&Params, &Pass), block: &JointBlock, own: Twist, other: Twist) -> Twist {
        let (before, motion) = (self.impulse, self.motion(own, other));
        let solve = || self.laws(params, block).relaxed((params, pass), &block.factors, motion, (before, self.step));
        self.impulse = self.solved.unwrap_or_else(solve);
        self.step = self.impulse - before;
        block.factors.on_body(self.is_second, self.step)
    }

    /// Ends the substep. Returns mass times the move that removes the error that its load does not explain.
    pub fn finish(&mut self, (params, pass): (&Params, &Pass), block: &JointBlock, end: &mut JointEnd) -> Twist {
        (self.total, self.reached) = (self.total + self.impulse, block.place[LAST]);
        self.mean = each!(row in JOINT_ROWS => followed(params, self.mean[row], self.impulse[row]));
        (end.total_impulse, end.snapped) =
            (-self.total[LAST], u32::from(self.strength().stress(self.impulse) >= BREAKING));

        let strain = self.strain(block);
        let beyond = strain.beyond - strain.explained((params, pass), &block.factors, self.impulse)[0];
        let is_held = |row| self.bounds(row).0 == self.bounds(row).1 || beyond[row] != 0.0;
        let wanted = block.factors.mass * -JOINT_PUSH * block.factors.left_over(beyond);
        let push = block.factors.unfactored(each!(row in JOINT_ROWS => if is_held(row) { wanted[row] } else { 0.0 }));
        let [a, b] = parts_of(block.factors.response(push)).1.0.map(|spin| AngVector::of(spin).magnitude());
        block.factors.on_body(self.is_second, push * (PUSH_TURN / a.max(b).max(PUSH_TURN)))
    }
}
