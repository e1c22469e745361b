//! What casts and regions share.

use crate::cpu::arrays::{Arrays, Level};
use crate::cpu::broad_phase::grid;
use crate::cpu::narrow_phase::placed::Placed;
use crate::layout::{NONE, Params, Probe, REPORT_FOUND, Report, SENSOR, WORLD_SHIFT};
use crate::space::Vector;
use crate::tuning::{ROUNDING, TOUCH_SLOP};

/// Calls `visit` with the slot of every mover of the probe's world and of a level whose centre may be in a box.
pub(super) fn movers_in(
    params: &Params,
    arrays: &Arrays,
    (probe, level): (&Probe, &Level),
    (centre, half): (Vector, Vector),
    mut visit: impl FnMut(u32),
) {
    let half = half + ROUNDING * (centre.abs() + half);
    let span = grid::span(params, probe.scope >> WORLD_SHIFT, level, centre - half, centre + half);
    for run in (0..span.runs).map(|number| grid::run(params, &arrays.starts, &span, number)) {
        let proxies = (run.begin..run.end).map(|place| &arrays.proxies[run.mover_at(place)]);
        proxies.filter(|proxy| run.holds(proxy.flags)).for_each(|proxy| visit(proxy.slot));
    }
}

pub(super) fn found(params: &Params, arrays: &Arrays, slot: u32, query: usize) -> Report {
    let a_generation = arrays.properties[slot as usize].generation;
    Report { job: params.job, kind: REPORT_FOUND, a: slot, a_generation, b: query as u32, ..Report::default() }
}

pub(super) fn admits(arrays: &Arrays, probe: &Probe, slot: u32) -> bool {
    let body = &arrays.properties[slot as usize];
    body.layer & probe.mask != 0 && body.flags & probe.scope & SENSOR == 0
}

pub(super) fn shape_in(arrays: &Arrays, slot: u32) -> Placed<'_> {
    let motion = &arrays.motions[slot as usize];
    Placed::new(&arrays.shapes, &arrays.properties[slot as usize], motion.position, motion.rotation)
}

pub(super) fn shape_of<'a>(arrays: &'a Arrays, probe: &Probe) -> Placed<'a> {
    let Probe { origin, rotation, core, radius, shape, follows, .. } = *probe;
    let centre = arrays.motions.get(follows as usize).map_or(origin, |motion| motion.position + origin);
    Placed { centre, rotation, core, radius, shape, is_balanced: false, shapes: &arrays.shapes }
}

/// The size whose tolerances just cover the rounding of these lengths.
pub(crate) fn size_of_rounding(lengths: Vector) -> f32 {
    (2.0 * ROUNDING / TOUCH_SLOP) * lengths.max_element()
}

/// The nearest point of a body that has been found so far.
#[derive(Clone, Copy)]
pub(super) struct Nearest {
    pub normal: Vector,
    pub point: Vector,
    pub distance: f32,
    pub slot: u32,
}

impl Nearest {
    pub fn within(distance: f32) -> Self {
        Self { normal: Vector::ZERO, point: Vector::ZERO, distance, slot: NONE }
    }

    pub fn or(self, other: Self) -> Self {
        if (other.distance, other.slot) < (self.distance, self.slot) { other } else { self }
    }

    pub fn report(self, params: &Params, arrays: &Arrays, query: usize) -> Option<Report> {
        let Self { normal, point, distance, slot } = self;
        (slot != NONE).then(|| Report { normal, point, depth: distance, ..found(params, arrays, slot, query) })
    }
}
