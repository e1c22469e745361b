//! Regions that take dynamic bodies out of the world.
//!
//! A sink tests each body's path over the step, so no body is too fast for it. It is not a sensor, which would show
//! in the world's bodies and events and could not see a body whose mask is empty.

use glam::{DVec2, Vec2};

use super::area_index::AreaIndex;
use super::id_map::IdMap;
use super::lattice::Area;
use crate::{BodyId, Kind, Result, World};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Sink {
    pub area: Area,
    /// The layers that it takes, if not every body.
    pub mask: Option<u32>,
}

/// The bodies whose centres have met a sink in the last step.
pub(super) fn drained_bodies(sinks: &[Sink], world: &mut World, ids: &IdMap) -> Result<Vec<BodyId>> {
    if sinks.is_empty() {
        return Ok(Vec::new());
    }
    // Paths are cut at periodic edges, so the index need not wrap.
    let mut index = AreaIndex::new(DVec2::ZERO);
    sinks.iter().for_each(|sink| index.insert(sink.area, sink));
    let period = world.settings().get_periodic();
    let mut taken = Vec::new();
    for (handle, state) in world.states()?.iter() {
        let Some(entry) = ids.entry(handle).filter(|entry| entry.kind == Kind::Dynamic) else { continue };
        let is_taken = path(state.previous, state.position, period).any(|(from, to)| {
            index.any_near(Area { low: from.min(to), high: from.max(to) }, |sink| {
                sink.mask.is_none_or(|mask| mask & entry.layer != 0) && sink.meets_segment(from, to)
            })
        });
        if is_taken {
            taken.push(handle);
        }
    }
    Ok(taken)
}

/// A step's path as segments. A body that wraps round a periodic edge went the short way, on both sides of the edge.
fn path(from: Vec2, to: Vec2, period: Vec2) -> impl Iterator<Item = (DVec2, DVec2)> {
    let (from, to, period) = (from.as_dvec2(), to.as_dvec2(), period.as_dvec2());
    let wraps = period.cmpgt(DVec2::ZERO);
    let travel = to - from - DVec2::select(wraps, ((to - from) / period).round() * period, DVec2::ZERO);
    let start = DVec2::select(wraps, from.rem_euclid(period), from);
    std::iter::once((to - travel, to)).chain(wraps.any().then_some((start, start + travel)))
}

impl Sink {
    /// The separating axes of a segment and a box are x, y and the segment's normal.
    fn meets_segment(&self, from: DVec2, to: DVec2) -> bool {
        let Area { low, high } = self.area;
        let normal = (to - from).perp();
        from.min(to).cmple(high).all()
            && from.max(to).cmpge(low).all()
            && normal.dot(self.area.centre() - from).abs() <= normal.abs().dot(0.5 * self.area.size())
    }
}
