//! Finds a crowd that starts in one place, whose cost is the square of its size.

use super::is_loose;
use crate::World;
use crate::space::Vector;

/// Bodies in one place that make as many pairs as a pile of 10,000 has.
const CROWD: usize = 200;
/// Bodies that are looked at to find a crowd, and the fewest of them in one cell that are no accident.
const CROWD_SAMPLE: usize = 1 << 16;
const FEWEST_SAMPLED: usize = 4;

impl World {
    pub(super) fn crowd_warning(&self) -> Option<String> {
        let (count, place) = self.crowd()?;
        Some(format!(
            "about {count} bodies start on top of each other at {place}: each pair of them takes time and memory, \
             and they make {} pairs; spread them out",
            count * (count - 1) / 2
        ))
    }

    /// The size and place of the largest crowd of new bodies that all overlap, by a sample of them.
    fn crowd(&self) -> Option<(u64, Vector)> {
        let stride = self.len().div_ceil(CROWD_SAMPLE).max(1);
        let sample = self.ids().step_by(stride).map(|id| &self.slots.all[id.slot()]);
        let new = sample.filter(|slot| slot.born == self.steps).map(|slot| &slot.body);
        let mut cells: Vec<_> = new
            .filter(|body| is_loose(body) && body.layer & body.mask != 0)
            .map(|body| {
                // Bodies whose centres share a cell no wider than their size overlap.
                let level = body.shape.size().log2().floor();
                (
                    (level as i32, (body.position / level.exp2()).floor().to_array().map(|cell| cell as i64)),
                    body.position,
                )
            })
            .collect();
        cells.sort_by_key(|&(cell, _)| cell);
        let fullest = cells.chunk_by(|a, b| a.0 == b.0).max_by_key(|cell| cell.len())?;
        let count = fullest.len() * stride;
        (fullest.len() >= FEWEST_SAMPLED && count >= CROWD).then_some((count as u64, fullest[0].1))
    }
}
