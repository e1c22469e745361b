//! Regions that take dynamic bodies out of the world.
//!
//! A sink tests each body's path over the step, so no body is too fast for it. It is not a sensor, which would show
//! in the world's bodies and events and could not see a body whose mask is empty.

use glam::{DVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::lattice::Area;
use super::roster::Roster;
use crate::{Kind, Result, World};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Sink {
    pub area: Area,
    /// The layers that it takes, if not every body.
    pub mask: Option<u32>,
}

/// Removes the bodies whose centres have met a sink in the last step.
pub(super) fn drain(sinks: &[Sink], world: &mut World, roster: &mut Roster) -> Result<()> {
    if sinks.is_empty() {
        return Ok(());
    }
    let period = world.settings().get_periodic();
    let mut taken = Vec::new();
    for (handle, state) in world.states()?.iter() {
        let Some(member) = roster.member(handle).filter(|member| member.kind == Kind::Dynamic) else { continue };
        let takes = |sink: &&Sink| sink.mask.is_none_or(|mask| mask & member.layer != 0);
        if sinks.iter().filter(takes).any(|sink| sink.meets(state.previous, state.position, period)) {
            taken.push(handle);
        }
    }
    world.remove_all(&taken)?;
    taken.into_iter().for_each(|handle| roster.dismiss(handle));
    Ok(())
}

impl Sink {
    /// A body that wraps round a periodic edge went the short way: its path is tested on both sides of the edge.
    fn meets(&self, from: Vec2, to: Vec2, period: Vec2) -> bool {
        let (from, to, period) = (from.as_dvec2(), to.as_dvec2(), period.as_dvec2());
        let wraps = period.cmpgt(DVec2::ZERO);
        let travel = to - from - DVec2::select(wraps, ((to - from) / period).round() * period, DVec2::ZERO);
        let start = DVec2::select(wraps, from.rem_euclid(period), from);
        self.meets_segment(to - travel, to) || (wraps.any() && self.meets_segment(start, start + travel))
    }

    /// The separating axes of a segment and a box are x, y and the segment's normal.
    fn meets_segment(&self, from: DVec2, to: DVec2) -> bool {
        let Area { low, high } = self.area;
        let normal = (to - from).perp();
        from.min(to).cmple(high).all()
            && from.max(to).cmpge(low).all()
            && normal.dot(self.area.centre() - from).abs() <= normal.abs().dot(0.5 * self.area.size())
    }
}
