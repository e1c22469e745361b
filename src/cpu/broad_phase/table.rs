//! A chunk's half contacts, eight to a row and field by field. What only some worlds need lies apart, and is empty in
//! the others.

use crate::cpu::arrays::{bytes_of, resize_with_slack};
use crate::cpu::math::dimension::Spin;
use crate::cpu::narrow_phase::half_contact::{HalfContact, Rows, Start, pole_in};
use crate::cpu::narrow_phase::pair::Surface;
use crate::layout::{HAS_BOXES, HAS_HULLS, HAS_ROTATION, HERTZ, NONE, Params};
use crate::space::{DIMENSIONS, Each, OTHER_POINTS, SPIN_AXES, SPIN_FRICTIONS, TANGENTS, each};

pub(crate) const LANES: usize = 8;

pub(crate) type Column<T = f32> = [T; LANES];
pub(crate) type Columns<const N: usize> = Each<Column, N>;

impl<const N: usize> Columns<N> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Each<f32, N> {
        each!(k in N => self[k][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, values: Each<f32, N>) {
        self.0.iter_mut().zip(values.0).for_each(|(column, value)| column[lane] = value);
    }
}

impl Rows<Column> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Rows {
        let Self { first, others, friction, rolling } = self;
        Rows { first: first[lane], others: others.get(lane), friction: friction.get(lane), rolling: rolling.get(lane) }
    }
}

/// The partners of a row, and their slots. Both are `NONE` past the end of a list.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Names {
    pub slot: Column<u32>,
    pub partner: Column<u32>,
}

impl Default for Names {
    fn default() -> Self {
        Self { slot: [NONE; LANES], partner: [NONE; LANES] }
    }
}

/// What every sweep reads.
#[derive(Clone, Default)]
#[repr(align(64))]
pub(crate) struct Row {
    pub flags: Column<u32>,
    pub first_impulse: Column,
    pub friction_impulse: Columns<TANGENTS>,
    pub mean_impulse: Column,
    pub total_normal: Column,
    pub total_friction: Columns<TANGENTS>,
    pub friction: Column,
    pub restitution: Column,
    pub size: Column,
    /// The rest saves the vector sweeps a look at the partner. This is from its origin to the body's.
    pub apart: Columns<DIMENSIONS>,
    /// The partner's radius if both are circles, and else 0.
    pub radius: Column,
}

/// What the vector sweeps do without.
#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Notes {
    pub body_flags: Column<u32>,
    pub inv_mass: Column,
    pub normal: Columns<DIMENSIONS>,
    pub gap: Column,
    pub surface_speed: Columns<TANGENTS>,
    pub internal_edges: Column<u32>,
}

#[derive(Clone, Default)]
#[repr(align(32))]
pub(crate) struct Turning {
    pub other_impulses: Columns<OTHER_POINTS>,
    pub rolling_impulse: Columns<SPIN_AXES>,
    pub total_moment: Columns<SPIN_AXES>,
    /// The last two are for the vector sweeps. This is 0 for a partner that does not yield.
    pub inv_unit_inertia: Column,
    pub rolling_arms: Columns<SPIN_FRICTIONS>,
}

#[derive(Clone, Default)]
#[repr(align(32))]
#[cfg_attr(dim3, expect(dead_code, reason = "moving boxes are hulls, which the plain code keeps"))]
pub(crate) struct KeptManifold {
    pub normal: Columns<DIMENSIONS>,
    /// Each point's gap, levers and heights.
    pub points: [Columns<5>; 2],
    pub has_second: bool,
    /// A bit for each lane.
    pub solid: u8,
    pub is_for_plain_code: u8,
}

#[derive(Default)]
pub(crate) struct Table {
    pub names: Vec<Names>,
    /// In a world with hulls.
    pub parts: Vec<Column<u32>>,
    pub rows: Vec<Row>,
    pub notes: Vec<Notes>,
    /// In a world with rotation.
    pub turning: Vec<Turning>,
    /// With several passes a substep, since a first pass has no use for the step before it.
    pub steps: Vec<Rows<Column>>,
    /// With several passes and boxes that turn, in 2D. The vector sweeps measure a row once in a substep.
    pub manifolds: Vec<KeptManifold>,
}

impl Table {
    /// Makes room for this many rows, with no names.
    pub fn reset(&mut self, params: &Params, rows: usize) {
        self.names.clear();
        self.steps.clear();
        resize_with_slack(&mut self.names, rows);
        resize_with_slack(&mut self.parts, if params.has(HAS_HULLS) { rows } else { 0 });
        // Hertz's law has rows of its own.
        let rows = if params.has(HERTZ) { 0 } else { rows };
        resize_with_slack(&mut self.rows, rows);
        resize_with_slack(&mut self.notes, rows);
        resize_with_slack(&mut self.turning, if params.has(HAS_ROTATION) { rows } else { 0 });
        resize_with_slack(&mut self.steps, if params.passes > 1 { rows } else { 0 });
        let keeps = cfg!(dim2) && params.passes > 1 && params.has(HAS_BOXES) && params.has(HAS_ROTATION);
        resize_with_slack(&mut self.manifolds, if keeps { rows } else { 0 });
    }

    pub fn bytes(&self) -> usize {
        let Self { names, parts, rows, notes, turning, steps, manifolds } = self;
        let optional = bytes_of(parts) + bytes_of(turning) + bytes_of(steps) + bytes_of(manifolds);
        bytes_of(names) + bytes_of(rows) + bytes_of(notes) + optional
    }

    #[inline(always)]
    pub fn parts_at(&self, place: usize, lane: usize) -> u32 {
        self.parts.get(place).map_or(0, |parts| parts[lane])
    }

    #[inline(always)]
    pub fn get(&self, place: usize, lane: usize) -> HalfContact {
        let (names, row, notes) = (&self.names[place], &self.rows[place], &self.notes[place]);
        let turning =
            |row: &Turning| (row.other_impulses.get(lane), row.rolling_impulse.get(lane), row.total_moment.get(lane));
        let (others, rolling, total_moment) = self.turning.get(place).map(turning).unwrap_or_default();
        HalfContact {
            partner: names.partner[lane],
            parts: self.parts_at(place, lane),
            flags: row.flags[lane],
            impulse: Rows { first: row.first_impulse[lane], others, friction: row.friction_impulse.get(lane), rolling },
            step: self.steps.get(place).map(|steps| steps.get(lane)).unwrap_or_default(),
            mean_impulse: row.mean_impulse[lane],
            total_normal: row.total_normal[lane],
            total_friction: row.total_friction.get(lane),
            total_moment: Spin::of(total_moment),
            surface: Surface {
                friction: row.friction[lane],
                restitution: row.restitution[lane],
                speed: notes.surface_speed.get(lane),
                pole: pole_in(row.flags[lane]),
                internal_edges: notes.internal_edges[lane],
            },
            start: Start {
                partner_slot: names.slot[lane],
                body_flags: notes.body_flags[lane],
                size: row.size[lane],
                inv_mass: notes.inv_mass[lane],
                normal: notes.normal.get(lane).0.into(),
                gap: notes.gap[lane],
            },
        }
    }

    /// Writes what the solve changes.
    #[inline(always)]
    pub fn update(&mut self, place: usize, lane: usize, contact: &HalfContact) {
        let (row, &HalfContact { impulse, step, .. }) = (&mut self.rows[place], contact);
        (row.flags[lane], row.mean_impulse[lane]) = (contact.flags, contact.mean_impulse);
        (row.first_impulse[lane], row.total_normal[lane]) = (impulse.first, contact.total_normal);
        row.friction_impulse.set(lane, impulse.friction);
        row.total_friction.set(lane, contact.total_friction);
        if let Some(row) = self.turning.get_mut(place) {
            row.other_impulses.set(lane, impulse.others);
            row.rolling_impulse.set(lane, impulse.rolling);
            row.total_moment.set(lane, contact.total_moment.parts());
        }
        if let Some(steps) = self.steps.get_mut(place) {
            steps.first[lane] = step.first;
            steps.others.set(lane, step.others);
            steps.friction.set(lane, step.friction);
            steps.rolling.set(lane, step.rolling);
        }
    }

    /// Writes all but its names.
    #[inline]
    pub fn set(&mut self, place: usize, lane: usize, contact: &HalfContact) {
        self.update(place, lane, contact);
        let (row, notes) = (&mut self.rows[place], &mut self.notes[place]);
        let Surface { friction, restitution, speed, internal_edges, pole: _ } = contact.surface;
        let Start { partner_slot: _, body_flags, size, inv_mass, normal, gap } = contact.start;
        (row.friction[lane], row.restitution[lane], row.size[lane]) = (friction, restitution, size);
        notes.internal_edges[lane] = internal_edges;
        notes.surface_speed.set(lane, speed);
        (notes.body_flags[lane], notes.inv_mass[lane], notes.gap[lane]) = (body_flags, inv_mass, gap);
        notes.normal.set(lane, Each(normal.to_array()));
    }
}
