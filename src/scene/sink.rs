//! Regions that take dynamic bodies out of the world, but for held walls.
//!
//! A sink tests each body's path over the step, so no body is too fast for it. It is not a sensor, which would show
//! in the world's bodies and events and could not see a body whose mask is empty.

use super::area_index::AreaIndex;
use super::batch::Run;
use super::id_map::IdMap;
use super::lattice::Area;
use crate::space::{DIMENSIONS, DVector, Narrow, SPIN_AXES, Vector, Widen};
use crate::world::{Crossing, Gate};
use crate::{BodyId, Pending, Result, World};

/// The backend tests each body against this many boxes at most. More sinks than that share boxes.
const MOST_GATES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sink {
    pub area: Area,
    /// The layers that it takes, if not every body.
    pub mask: Option<u32>,
    pub drained: Drained,
}

/// What a sink has taken since the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drained {
    /// The number of bodies.
    pub count: u64,
    /// Their mass.
    pub mass: f64,
}

fn gate_around(sinks: &[Sink]) -> Gate {
    let area = (sinks.iter())
        .fold(sinks[0].area, |all, sink| Area { low: all.low.min(sink.area.low), high: all.high.max(sink.area.high) });
    let mask = sinks.iter().fold(0, |all, sink| all | sink.mask.unwrap_or(u32::MAX));
    Gate { centre: area.centre().narrowed(), half: (0.5 * area.size()).narrowed(), mask }
}

/// Queues a read of the bodies that the last step took near a sink, if there is one.
pub(super) fn request_crossings(runs: &[Run], world: &mut World) -> Result<Option<Pending<Vec<Crossing>>>> {
    if runs.iter().all(|run| run.sinks.is_empty()) {
        return Ok(None);
    }
    let gates_of =
        |Run { sinks, .. }: &Run| sinks.chunks(sinks.len().div_ceil(MOST_GATES).max(1)).map(gate_around).collect();
    world.request_crossings(&runs.iter().map(gates_of).collect::<Vec<_>>()).map(Some)
}

/// Those of these bodies that have met a sink. Each counts for the first sink that it met in the file's order.
pub(super) fn drained_bodies(
    crossings: &[Crossing],
    runs: &mut [Run],
    world: &World,
    ids: &IdMap,
) -> Result<Vec<BodyId>> {
    if crossings.is_empty() {
        return Ok(Vec::new());
    }
    let index_of = |run: &Run| {
        // Paths are cut at periodic edges, so the index need not wrap.
        let mut index = AreaIndex::new(DVector::ZERO);
        run.sinks.iter().enumerate().for_each(|(number, sink)| index.insert(sink.area, number));
        index
    };
    let indices: Vec<_> = runs.iter().map(index_of).collect();
    let period = world.settings().get_periodic();
    let mut met = Vec::new();
    for &Crossing { body: handle, from, to } in crossings {
        let Some(entry) = ids.entry(handle) else { continue };
        let (own, mut first) = (ids.world_of(handle), None);
        for (from, to) in path(from, to, period) {
            indices[own].any_near(Area { low: from.min(to), high: from.max(to) }, |number| {
                let sink: &Sink = &runs[own].sinks[number];
                if sink.mask.is_none_or(|mask| mask & entry.layer != 0) && sink.meets_segment(from, to) {
                    first = Some(number.min(first.unwrap_or(number)));
                }
                false
            });
        }
        met.extend(first.map(|number| (handle, number)));
    }
    let mut taken = Vec::new();
    for (handle, number) in met {
        let (body, Drained { count, mass }) =
            (world.description(handle)?, &mut runs[ids.world_of(handle)].sinks[number].drained);
        if !body.is_held() {
            (*count, *mass) = (count.saturating_add(1), *mass + f64::from(body.get_mass()));
            taken.push(handle);
        }
    }
    Ok(taken)
}

/// A step's path as segments. A body that wraps round a periodic edge went the short way, on both sides of the edge.
fn path(from: Vector, to: Vector, period: Vector) -> impl Iterator<Item = (DVector, DVector)> {
    let (from, to, period) = (from.widened(), to.widened(), period.widened());
    let wraps = period.cmpgt(DVector::ZERO);
    let travel = to - from - DVector::select(wraps, ((to - from) / period).round() * period, DVector::ZERO);
    let start = DVector::select(wraps, from.rem_euclid(period), from);
    std::iter::once((to - travel, to)).chain(wraps.any().then_some((start, start + travel)))
}

impl Sink {
    /// The separating axes of a segment and a box are the box's own, and the segment's normal in the plane of each two.
    fn meets_segment(&self, from: DVector, to: DVector) -> bool {
        let (along, offset, half) = (to - from, self.area.centre() - from, 0.5 * self.area.size());
        let meets_in_plane = |i: usize| {
            let j = (i + 1) % DIMENSIONS;
            (along[i] * offset[j] - along[j] * offset[i]).abs() <= along[j].abs() * half[i] + along[i].abs() * half[j]
        };
        from.min(to).cmple(self.area.high).all()
            && from.max(to).cmpge(self.area.low).all()
            && (0..SPIN_AXES).all(meets_in_plane)
    }
}
