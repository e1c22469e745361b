//! A chunk's half contacts under Hertz's law. Those of two circles lie in the rows of its table, field by field, and the
//! others in a list apart.

use std::ops::Range;

use super::law::{Memory, Terms};
use super::motion::Carry;
use crate::cpu::arrays::bytes_of;
use crate::cpu::broad_phase::table::{Column, Columns, LANES};
use crate::cpu::narrow_phase::pair::Surface;
use crate::layout::{HAS_BOXES, HAS_ROLLING_FRICTION, HAS_ROTATION, Params};
use crate::space::{DIMENSIONS, SPIN_AXES, Vector};
use crate::tuning::APART;

/// Makes a struct of numbers from another, number by number. A closure is not always inlined, and would then lose the
/// vector instructions.
macro_rules! mapped {
    (Terms, $number:ident in $from:expr => $value:expr) => {
        mapped!(@ Terms, $number, $from, $value; stiffness shear_stiffness damping roll_damping cohesion friction radius reach slack;
            arms SPIN_FRICTIONS)
    };
    (Memory, $number:ident in $from:expr => $value:expr) => {
        mapped!(@ Memory, $number, $from, $value; overlap; slip DIMENSIONS roll SPIN_AXES impulse DIMENSIONS moment SPIN_AXES)
    };
    (Carry, $number:ident in $from:expr => $value:expr) => {
        mapped!(@ Carry, $number, $from, $value; strayed; offset DIMENSIONS velocity DIMENSIONS)
    };
    (@ $name:ident, $number:ident, $from:expr, $value:expr; $($one:ident)*; $($several:ident $count:ident)*) => {
        $name {
            $($one: { let $number = &$from.$one; $value },)*
            $($several: $crate::space::each!(k in { $crate::space::$count } => { let $number = &$from.$several[k]; $value }),)*
        }
    };
}
pub(crate) use mapped;

/// Whether springs resist rolling and twisting.
#[inline(always)]
pub(crate) fn rolls(params: &Params) -> bool {
    params.has(HAS_BOXES | HAS_ROLLING_FRICTION) && params.has(HAS_ROTATION)
}

/// What tells whether a row's pairs are near. Most rows of a wide skin need no more.
#[derive(Clone)]
#[repr(align(32))]
pub(crate) struct Circles {
    /// From the partner's origin to the body's.
    pub apart: Columns<DIMENSIONS>,
    /// The partner's.
    pub radius: Column,
    /// As `Terms::reach`. It is `APART` in a lane that has no pair of circles.
    pub reach: Column,
}

impl Default for Circles {
    fn default() -> Self {
        Self { apart: Columns::default(), radius: Column::default(), reach: [APART; LANES] }
    }
}

#[derive(Clone)]
#[repr(C, align(64))]
pub(crate) struct Row {
    pub memory: Memory<Column>,
    pub terms: Terms<Column>,
}

impl Default for Row {
    fn default() -> Self {
        Self { memory: Memory { overlap: [APART; LANES], ..Memory::default() }, terms: Terms::default() }
    }
}

impl Row {
    #[inline(always)]
    pub fn terms(&self, lane: usize) -> Terms {
        mapped!(Terms, column in self.terms => column[lane])
    }

    #[inline(always)]
    pub fn memory(&self, lane: usize) -> Memory {
        mapped!(Memory, column in self.memory => column[lane])
    }

    #[inline(always)]
    pub fn set_terms(&mut self, lane: usize, terms: &Terms) {
        let to = &mut self.terms;
        (to.stiffness[lane], to.shear_stiffness[lane]) = (terms.stiffness, terms.shear_stiffness);
        (to.damping[lane], to.roll_damping[lane]) = (terms.damping, terms.roll_damping);
        (to.cohesion[lane], to.friction[lane], to.radius[lane]) = (terms.cohesion, terms.friction, terms.radius);
        (to.reach[lane], to.slack[lane]) = (terms.reach, terms.slack);
        to.arms.set(lane, terms.arms);
    }

    #[inline(always)]
    pub fn set_memory(&mut self, lane: usize, memory: &Memory) {
        let to = &mut self.memory;
        to.overlap[lane] = memory.overlap;
        to.slip.set(lane, memory.slip);
        to.roll.set(lane, memory.roll);
        to.impulse.set(lane, memory.impulse);
        to.moment.set(lane, memory.moment);
    }
}

/// A half contact that takes the whole narrow phase in each substep.
pub(crate) struct Shaped {
    pub partner: u32,
    pub parts: u32,
    /// `CONTACT_*` bits.
    pub flags: u32,
    pub surface: Surface,
    /// As it last was within reach.
    pub normal: Vector,
    pub terms: Terms,
    pub memory: Memory,
}

/// What the substeps need of a pack's bodies.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Grains {
    pub carry: Carry<Column>,
    pub radius: Column,
    pub inv_mass: Column,
    pub inv_unit_inertia: Column,
    pub travel: Columns<DIMENSIONS>,
    pub acceleration: Columns<DIMENSIONS>,
    pub angular_acceleration: Columns<SPIN_AXES>,
    /// Each one's places among the chunk's `shaped`.
    pub shaped: [Range<u32>; LANES],
    /// A bit for each lane that the vector code leaves the plain one to move.
    pub plain: u8,
}

#[derive(Default)]
pub(crate) struct Springs {
    /// One for each pack.
    pub grains: Vec<Grains>,
    /// These have one for each row.
    pub circles: Vec<Circles>,
    pub rows: Vec<Row>,
    pub shaped: Vec<Shaped>,
    pub hits: Vec<crate::layout::Report>,
}

impl Springs {
    pub fn bytes(&self) -> usize {
        bytes_of(&self.grains) + bytes_of(&self.circles) + bytes_of(&self.rows) + bytes_of(&self.shaped)
    }
}
