//! What a substep's sweeps do to one end of a generic joint: its locks, limits, spring and motor. Both ends work from
//! the pair in the same order, so they find the same bits. `docs/solver.md` has the derivation.

use glam::{Vec2, Vec3, vec2, vec3};

use super::chebyshev::Pass;
use super::contact::clamped;
use super::joint_rows::{JointBlock, PairVector, in_order, locks_of, pair_motion};
use super::joint_setup::force_and_torque;
use super::restart::{Excess, followed};
use crate::cpu::broad_phase::joint_list::{GenericEnd, JointPose, JointSetup, PerRow};
use crate::cpu::math::dimension::{Twist, swing, turned};
use crate::cpu::math::periodic::nearest_image;
use crate::layout::{GenericJoint, JOINT_ROLLS, JOINT_SLIDES, JointEnd, PARTNER_FIXED, Params, State};
use crate::tuning::{
    BREAKING, HUGE, JOINT_PUSH, JOINT_SLOP, LEAK, NO_LIMIT, PUSH_TURN, RELAXATION, REST_STIFFNESS, SAFE_SWAY,
    SPRING_LIMIT, TINY, UNSETTLED,
};

/// What acts along a row, in impulses a substep.
#[derive(Clone, Copy)]
struct Law {
    spring: f32,
    damping: f32,
    motor_speed: f32,
    motor_max: f32,
    /// The speeds that its limits allow.
    slowest: f32,
    fastest: f32,
}

impl Law {
    /// The impulse λ that the law gives at the speed (λ − trial) / mass.
    fn impulse(&self, trial: f32, mass: f32) -> f32 {
        if mass == 0.0 {
            return 0.0;
        }
        let (unsprung, resistance) = (trial - self.spring, mass + self.damping);
        let motor = clamped(unsprung + resistance * self.motor_speed, self.motor_max);
        let free = (motor - unsprung) / resistance;
        let speed = free.max(self.slowest).min(self.fastest);
        // The two forms agree. The first is exactly 0 for a row that is free, and the second keeps a stiff spring's digits.
        let is_soft = speed == free && self.damping <= mass;
        clamped(if is_soft { self.spring + motor - self.damping * speed } else { trial + mass * speed }, HUGE)
    }
}

impl GenericEnd {
    pub fn new(params: &Params, setup: JointSetup, side: usize, generic: &GenericJoint) -> Self {
        let [impulse, mean] = [generic.loads, generic.mean_loads].map(|loads| Vec3::from(loads) * params.h);
        Self { setup, is_second: side == 1, impulse, mean, ..Self::default() }
    }

    fn in_pair_order<T>(&self, own: T, other: T) -> (T, T) {
        if self.is_second { (other, own) } else { (own, other) }
    }

    fn motion(&self, own: Twist, other: Twist) -> PairVector {
        let (a, b) = self.in_pair_order(own, other);
        pair_motion(a, b)
    }

    fn on_body(&self, block: &JointBlock, impulses: PerRow) -> Twist {
        let pair = block.on_pair(impulses);
        let linear = vec2(pair.x, pair.y);
        if self.is_second { Twist { linear: -linear, angular: -pair.w } } else { Twist { linear, angular: pair.z } }
    }

    pub fn block(&self, params: &Params, end: &JointEnd, own: &State, other: &State) -> JointBlock {
        let JointSetup { start, flags, inv_unit_inertias, .. } = self.setup;
        let (a, b) = self.in_pair_order(own, other);
        let (arm_a, arm_b) = (turned(start.arm_a, a.turn), turned(start.arm_b, b.turn));
        let apart = start.gap + (a.offset - b.offset);
        let gap = if flags & JOINT_SLIDES != 0 { apart } else { nearest_image(params, apart) } + (arm_a - arm_b);
        let pose =
            JointPose { arm_a, arm_b, gap, axis: turned(start.axis, b.turn), turn: start.turn + (a.turn - b.turn) };
        let shares =
            self.in_pair_order(own.inv_share, if end.partner & PARTNER_FIXED == 0 { other.inv_share } else { 0.0 });
        JointBlock::new(flags, pose.aligned(flags), shares.into(), inv_unit_inertias)
    }

    /// Readies the end for a substep, and returns its warm start.
    pub fn begin(&mut self, params: &Params, block: &JointBlock, own: Twist, other: Twist) -> Twist {
        let (JointPose { arm_a, arm_b, gap, axis, .. }, flags) = (block.pose, self.setup.flags);
        let (a, b) = self.in_pair_order(own, other);
        // The ends move on arcs, and the axis turns. Without these terms a pendulum would run down.
        let (turn_a, turn_b) = (clamped(params.h * a.angular, 1.0), clamped(params.h * b.angular, 1.0));
        let moved = params.h * (a.linear - b.linear) + (swing(turn_a, arm_a) - swing(turn_b, arm_b));
        let mut curve = 0.5 * (turn_b * turn_b * arm_b - turn_a * turn_a * arm_a);
        let (is_link, length) = (locks_of(flags) == 0, gap.dot(axis));
        if flags & JOINT_SLIDES != 0 {
            curve -= swing(turn_b, moved) + 0.5 * turn_b * turn_b * gap;
        } else if is_link {
            let sideways = moved.dot(axis.perp()).abs().min(length);
            curve += axis * (0.5 * sideways * sideways / length.max(TINY));
        }
        self.drift = in_order(flags, curve.dot(axis.perp()), 0.0, curve.dot(axis)) * params.inv_h;

        // A load makes each arm a torsion spring, and a link a sideways one. What is too stiff for a light body is implicit.
        let load = params.h * force_and_torque(flags, self.impulse).x;
        let twisting = load * vec2(arm_a.length(), arm_b.length()) - SAFE_SWAY * block.inertias();
        let is_taut = is_link && self.setup.stiffness == 0.0;
        let sideways = if is_taut { load / self.setup.size - SAFE_SWAY * block.mass.x } else { 0.0 };
        self.sway = in_order(flags, sideways, twisting.max_element(), 0.0).clamp(Vec3::ZERO, Vec3::splat(HUGE));
        self.on_body(block, self.impulse)
    }

    /// Each row's bounds, which are `NO_LIMIT` for one that is free.
    fn bounds(&self) -> (PerRow, PerRow) {
        let locks = locks_of(self.setup.flags);
        let play = |row: u32| if row < locks { 0.0 } else { NO_LIMIT };
        (vec3(-play(0), -play(1), self.setup.low), vec3(play(0), play(1), self.setup.high))
    }

    fn slop(&self) -> PerRow {
        JOINT_SLOP * in_order(self.setup.flags, self.setup.size, 1.0, self.setup.size)
    }

    /// Whether the last pass, a plain one, found a row's speed far from right.
    pub fn is_unsettled(&self, params: &Params, block: &JointBlock) -> bool {
        (self.step.abs() * params.dt).cmpgt((UNSETTLED / JOINT_SLOP) * self.slop() * block.mass).any()
    }

    /// How far each row is out of its bounds: the part that its load explains, as a spring's stretch, and the rest.
    /// Last comes the speed that the load gives it in a substep.
    fn strain(&self, (params, pass): (&Params, &Pass), block: &JointBlock) -> [PerRow; 3] {
        let ((low, high), place) = (self.bounds(), block.pose.coordinates(self.setup.flags));
        let (beyond, give) = (place - place.clamp(low, high), block.speeds(block.response(self.impulse)) / RELAXATION);
        let explained = give.abs() * (params.h / (REST_STIFFNESS * pass.gain)) + self.slop();
        let sprung = beyond.max(-explained).min(explained);
        [sprung, beyond - sprung, give]
    }

    /// The speed that a row should have at a bound. As in a contact, its impulse leaks toward a spring's.
    fn creep(&self, (params, pass): (&Params, &Pass), block: &JointBlock) -> PerRow {
        let [sprung, _, give] = self.strain((params, pass), block);
        -pass.leak * give - (LEAK * REST_STIFFNESS * params.inv_h) * sprung
    }

    fn spring(&self, block: &JointBlock) -> f32 {
        clamped(self.setup.stiffness * (self.setup.rest_position - block.pose.coordinates(self.setup.flags).z), HUGE)
    }

    fn laws(&self, params: &Params, block: &JointBlock, creep: PerRow) -> [Law; 3] {
        let JointSetup { flags, stiffness, damping, motor_speed, motor_max, .. } = self.setup;
        let ((low, high), place) = (self.bounds(), block.pose.coordinates(flags));
        // Between two bounds it may move until it reaches one.
        let pace = Vec3::select(low.cmpeq(high), Vec3::ZERO, Vec3::splat(params.inv_h));
        let slowest = creep - (place - low).max(Vec3::ZERO) * pace;
        let fastest = creep + (high - place).max(Vec3::ZERO) * pace;
        // A spring is explicit, which adds no damping, as far as that is stable.
        let implicit = (stiffness * params.h - SPRING_LIMIT * block.mass.z).max(0.0);
        let (spring, damping) = (Vec3::Z * self.spring(block), self.sway + Vec3::Z * (damping + implicit));
        let motor = if flags & JOINT_ROLLS != 0 { Vec3::Y } else { Vec3::Z };
        std::array::from_fn(|row| Law {
            spring: spring[row],
            damping: damping[row],
            motor_speed: motor[row] * motor_speed,
            motor_max: motor[row] * motor_max,
            slowest: slowest[row],
            fastest: fastest[row],
        })
    }

    /// What a restart may cut: that of the locks and of a limit that is reached, but not a motor's or a spring's.
    fn above_mean(&self, block: &JointBlock) -> PerRow {
        let (JointSetup { flags, low, high, motor_max, .. }, slop) = (self.setup, self.slop().z);
        let (above, place) = (self.impulse - self.mean, block.pose.coordinates(flags).z);
        let (limit, motor) =
            (self.impulse.z - self.spring(block), if flags & JOINT_ROLLS != 0 { 0.0 } else { motor_max });
        let most = if place < low + slop { (limit - motor).max(0.0) } else { 0.0 };
        let least = if place > high - slop { (limit + motor).min(0.0) } else { 0.0 };
        let locked = |row: u32, above: f32| if row < locks_of(flags) { above } else { 0.0 };
        vec3(locked(0, above.x), locked(1, above.y), if low == high { above.z } else { above.z.max(least).min(most) })
    }

    /// As for a contact.
    pub fn excess(&self, at: (&Params, &Pass), block: &JointBlock, driven: Twist, part: f32) -> Excess {
        let cut = self.above_mean(block);
        let error = block.speeds(self.motion(Twist::ZERO, driven)) + self.drift - self.creep(at, block);
        let stored = part * block.on_pair(cut).dot(block.response(cut)) / (RELAXATION * at.1.gain);
        Excess { impulse: self.on_body(block, cut), slope: part * cut.dot(error), stored }
    }

    pub fn restart(&mut self, block: &JointBlock, cut: f32) {
        self.impulse -= cut * self.above_mean(block);
    }

    /// The greater of its force and torque, over what breaks it.
    fn stress(&self, impulse: PerRow) -> f32 {
        (force_and_torque(self.setup.flags, impulse) / self.setup.strengths).min(Vec2::splat(HUGE)).max_element()
    }

    /// One pass. Returns the change of the impulse on the body.
    pub fn relax(&mut self, (params, pass): (&Params, &Pass), block: &JointBlock, own: Twist, other: Twist) -> Twist {
        let (before, coupling, creep) = (self.impulse, block.coupling, self.creep((params, pass), block));
        let [first, second, third] = self.laws(params, block, creep);
        let speeds = block.left_over(block.speeds(self.motion(own, other)) + self.drift - creep) + creep;
        // Lᵀ turns impulses into those of the factored rows, and each row then makes up for the ones after it.
        let step = self.step + vec3(coupling.x * self.step.y + coupling.y * self.step.z, coupling.z * self.step.z, 0.0);
        let (trial, mass) =
            (before + pass.momentum * step - pass.stride * block.mass * speeds, pass.stride * block.mass);
        let z = third.impulse(trial.z, mass.z);
        let y = second.impulse(trial.y - coupling.z * (z - before.z), mass.y);
        let x = first.impulse(trial.x - coupling.x * (y - before.y) - coupling.y * (z - before.z), mass.x);
        self.impulse = vec3(x, y, z) / self.stress(vec3(x, y, z)).max(1.0);
        self.step = self.impulse - before;
        self.on_body(block, self.step)
    }

    /// Ends the substep. Returns mass times the move that removes the error that its load does not explain.
    pub fn finish(&mut self, (params, pass): (&Params, &Pass), block: &JointBlock, end: &mut JointEnd) -> Twist {
        self.total += self.impulse;
        self.mean = Vec3::from_array(std::array::from_fn(|row| followed(params, self.mean[row], self.impulse[row])));
        (end.total_impulse, end.snapped) = (-self.total.z, u32::from(self.stress(self.impulse) >= BREAKING));

        let ([_, beyond, _], (low, high)) = (self.strain((params, pass), block), self.bounds());
        let is_held = low.cmpeq(high) | beyond.cmpne(Vec3::ZERO);
        let mut push = Vec3::select(is_held, -JOINT_PUSH * block.mass * block.left_over(beyond), Vec3::ZERO);
        push.y -= block.coupling.z * push.z;
        push.x -= block.coupling.x * push.y + block.coupling.y * push.z;
        let moved = block.response(push).abs();
        self.on_body(block, push * (PUSH_TURN / moved.z.max(moved.w).max(PUSH_TURN)))
    }
}
