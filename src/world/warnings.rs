//! Advice about settings that do not suit the bodies.

use glam::Vec2;

use super::World;
use crate::{Body, Kind};

/// Free fall in a step, in sizes, above which piles overlap visibly at eight substeps.
const FALL_PER_STEP: f32 = 0.1;
/// The fall in a step, in sizes, that is suggested instead. It is that of the standard scenes.
const ADVISED_FALL: f32 = 0.005;
/// Height, in sizes, from which a dropped body should be able to bounce.
const DEAD_DROP: f32 = 20.0;
const STEPS_PER_SWING: f32 = 10.0;
/// Bodies in one place that make as many pairs as a pile of 10,000 has.
const CROWD: usize = 200;
/// Bodies that are looked at to find a crowd, and the fewest of them in one cell that are no accident.
const CROWD_SAMPLE: usize = 1 << 16;
const FEWEST_SAMPLED: usize = 4;

impl World {
    /// Says where the step, the restitution threshold or a period does not suit the bodies, where a crowd of them starts
    /// in one place, and why a GPU was passed over. It looks at every body, so call it after building a scene, not each
    /// frame.
    pub fn warnings(&self) -> Vec<String> {
        let settings = &self.settings;
        let bodies = || self.ids().map(|id| &self.slots.all[id.slot()].body);
        let movers = || bodies().filter(|body| body.get_kind() == Kind::Dynamic && !body.sensor);
        let (dt, gravity) = (settings.get_dt(), settings.get_gravity().length());
        let mut warnings = Vec::from_iter(self.fallback.clone());

        let mut sizes: Vec<f32> = movers().map(|body| body.shape.half_extent().min_element()).collect();
        if !sizes.is_empty() {
            let middle = sizes.len() / 2;
            let size = *sizes.select_nth_unstable_by(middle, f32::total_cmp).1;
            let step_at_eight_substeps = 8.0 * dt / settings.get_substeps() as f32;
            if gravity * step_at_eight_substeps.powi(2) > FALL_PER_STEP * size {
                let advised = (ADVISED_FALL * size / gravity).sqrt();
                warnings.push(format!(
                    "a step (dt) of {dt:.2e} s is too long for bodies {:.2e} across: they will sink into each other; \
                     try dt = {advised:.1e}",
                    2.0 * size
                ));
            }
            let (threshold, pull) =
                (settings.get_restitution_threshold(), gravity.max(9.8 * settings.get_units_per_metre()));
            if threshold * threshold > 2.0 * pull * DEAD_DROP * size && bodies().any(|body| body.restitution > 0.0) {
                warnings.push(format!(
                    "a restitution threshold of {threshold} is too high for bodies {:.2e} across: few will bounce; \
                     try restitution_threshold = {:.1e}",
                    2.0 * size,
                    (0.2 * pull * size).sqrt()
                ));
            }
        }

        let frequency = bodies().filter_map(Body::get_oscillation).map(|shake| shake.frequency).fold(0.0, f32::max);
        if frequency * dt * STEPS_PER_SWING > 1.001 {
            let advised = 0.5 / (frequency * STEPS_PER_SWING);
            warnings.push(format!(
                "a step (dt) of {dt:.2e} s is too long to follow a frequency of {frequency} Hz; try dt = {advised:.1e}"
            ));
        }
        let period = settings.get_periodic();
        if movers().any(|body| (period.cmpgt(Vec2::ZERO) & period.cmplt(4.0 * body.shape.half_extent())).any()) {
            warnings.push(
                "a body is over half a period across: it meets only the nearest image of each other body".to_owned(),
            );
        }
        warnings.extend(self.crowd().map(|(count, place)| {
            format!(
                "about {count} bodies start on top of each other at {place}: each pair of them takes time and memory, \
                 and they make {} pairs; spread them out",
                count * (count - 1) / 2
            )
        }));
        warnings
    }

    /// The size and place of the largest crowd of new bodies that all overlap, by a sample of them.
    fn crowd(&self) -> Option<(u64, Vec2)> {
        let stride = self.len().div_ceil(CROWD_SAMPLE).max(1);
        let sample = self.ids().step_by(stride).map(|id| &self.slots.all[id.slot()]);
        let new = sample.filter(|slot| slot.born == self.steps).map(|slot| &slot.body);
        let mut cells: Vec<_> = new
            .filter(|body| body.get_kind() == Kind::Dynamic && !body.sensor && body.layer & body.mask != 0)
            .map(|body| {
                // Bodies whose centres share a cell no wider than their size overlap.
                let level = body.shape.half_extent().min_element().log2().floor();
                ((level as i32, (body.position / level.exp2()).floor().as_i64vec2().to_array()), body.position)
            })
            .collect();
        cells.sort_by_key(|&(cell, _)| cell);
        let fullest = cells.chunk_by(|a, b| a.0 == b.0).max_by_key(|cell| cell.len())?;
        let count = fullest.len() * stride;
        (fullest.len() >= FEWEST_SAMPLED && count >= CROWD).then_some((count as u64, fullest[0].1))
    }
}
