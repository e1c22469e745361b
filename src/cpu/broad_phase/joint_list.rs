//! Each mover's ends of joints, as the solver has them during a step.

use std::ops::Range;

use glam::Vec2;

use crate::cpu::arrays::CHUNK;
use crate::cpu::math::dimension::InvInertia;
#[cfg(dim3)]
use crate::cpu::narrow_phase::gyroscopic::Gyroscope;
use crate::layout::{JointEnd, Turn};
use crate::space::{Each, JOINT_ROWS, Vector};

/// A joint's end during a step, with what the solve needs of the joint.
#[derive(Clone, Copy)]
pub(crate) struct End {
    pub now: JointEnd,
    pub flags: u32,
    pub length: f32,
    pub damping: f32,
    pub strength: f32,
    /// The joint's place, if this is the end whose result is kept, and else `NONE`.
    pub leads: u32,
}

/// The ends of one chunk's movers.
#[derive(Default)]
pub(crate) struct Ends {
    pub all: Vec<End>,
    /// Beside each of those, in a world with generic joints. It means nothing for a link between centres.
    pub generic: Vec<GenericEnd>,
    /// Where each mover's ends start, and then where the last one's stop. It is empty in a world with no joints.
    pub starts: Vec<u32>,
}

impl Ends {
    #[inline(always)]
    pub fn range(&self, index: u32) -> Range<usize> {
        let mover = index as usize % CHUNK;
        self.starts.get(mover..mover + 2).map_or(0..0, |starts| starts[0] as usize..starts[1] as usize)
    }

    #[inline(always)]
    pub fn generic_range(&self, index: u32) -> Range<usize> {
        if self.generic.is_empty() { 0..0 } else { self.range(index) }
    }

    /// Tells a mover's ends what this pass has made of their joints' other ends.
    #[inline(always)]
    pub fn follow_earlier_ends(&mut self, index: u32) {
        for place in self.generic_range(index) {
            let solved = self.generic[place].earlier.map(|earlier| self.generic[earlier as usize].impulse);
            self.generic[place].solved = solved;
        }
    }

    #[inline(always)]
    pub fn of(&mut self, index: u32) -> &mut [End] {
        self.with_generic(index).0
    }

    #[inline(always)]
    pub fn with_generic(&mut self, index: u32) -> (&mut [End], &mut [GenericEnd]) {
        let (all, generic) = (self.range(index), self.generic_range(index));
        (&mut self.all[all], &mut self.generic[generic])
    }
}

/// A number for each of a generic joint's rows.
pub(crate) type PerRow<R = f32> = Each<R, JOINT_ROWS>;

/// Where a joint's parts are, along the world's axes.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointPose {
    /// From each centre to where the joint is fixed.
    pub arm_a: Vector,
    pub arm_b: Vector,
    /// From the second of those points to the first.
    pub gap: Vector,
    pub axis: Vector,
    /// How the first body has turned from where the joint's position is 0.
    pub turn: Turn,
    /// A unit vector across the axis, and a position from which a hinge's is less than half a circle.
    #[cfg(dim3)]
    pub across: Vector,
    #[cfg(dim3)]
    pub near: f32,
    /// How each body has turned in the step so far.
    #[cfg(dim3)]
    pub turns: [Turn; 2],
}

/// What stays the same for a generic joint through a step.
#[derive(Clone, Copy, Default)]
pub(crate) struct JointSetup {
    /// At the start of the step. Its gap is that between the bodies' origins.
    pub start: JointPose,
    pub inv_unit_inertias: [InvInertia; 2],
    /// Those of the two bodies that tumble.
    #[cfg(dim3)]
    pub gyroscopes: [Option<Gyroscope>; 2],
    pub flags: u32,
    /// The length that its tolerances are measured in.
    pub size: f32,
    pub low: f32,
    pub high: f32,
    pub rest_position: f32,
    /// The rest are impulses a substep: for a unit of position and of speed, the motor's greatest, and those that break it.
    pub stiffness: f32,
    pub damping: f32,
    pub motor_max: f32,
    pub strengths: Vec2,
    pub motor_speed: f32,
}

/// One body's copy of a generic joint.
#[derive(Clone, Copy, Default)]
pub(crate) struct GenericEnd {
    pub setup: JointSetup,
    pub is_second: bool,
    /// On the first body, a substep.
    pub impulse: PerRow,
    /// What the last pass added to that, its running mean, and its sum over the step so far.
    pub step: PerRow,
    pub mean: PerRow,
    pub total: PerRow,
    /// The speeds that the curves of this substep's moves add to J v.
    pub drift: PerRow,
    /// The stiffness that its load gives it, times h², as far as that may not stay explicit.
    pub sway: PerRow,
    /// Its position in the last substep.
    pub reached: f32,
    /// The place of the joint's other end, if a large island's sweeps come to that first in the same chunk. Both ends find
    /// the same bits, so this one copies its rows, and the impulses that the present pass has `solved` there.
    pub earlier: Option<u32>,
    pub solved: Option<PerRow>,
}
