//! Counts of what the world has now. They choose the solver's features and passes, so a snapshot has all that they follow from.

use std::collections::BTreeMap;

use super::slots::Slot;
use crate::Kind;
use crate::material::MaterialName;
use crate::settings::Settings;

/// Numbers of live bodies.
#[derive(Default)]
pub(super) struct Census {
    /// Those that torques turn once rotation is on, and those among them that are no circles.
    pub free: usize,
    pub free_boxes: usize,
    /// Those that have, or may have, an angle or an omega.
    pub turned: usize,
    /// Those with rolling or twisting friction.
    pub rolling: usize,
    /// Those that are neither circles nor boxes.
    pub with_hulls: usize,
    /// Those that are dynamic and steer.
    pub steered: usize,
    pub cohesive: usize,
    /// Those that are one-way or conveyors.
    pub surfaced: usize,
    pub loose_boxes: usize,
    /// The longest substeps that those with a modulus allow, and for each material the same at a wave speed of 1.
    longest_substeps: Tally,
    by_material: BTreeMap<MaterialName, Tally>,
}

/// How many there are of each positive number, by its bits.
#[derive(Default)]
struct Tally(BTreeMap<u32, usize>);

impl Tally {
    fn count(&mut self, number: f32, change: isize) {
        let count = self.0.entry(number.to_bits()).or_default();
        *count = count.wrapping_add_signed(change);
        if *count == 0 {
            self.0.remove(&number.to_bits());
        }
    }

    fn least(&self) -> f32 {
        self.0.keys().next().map_or(f32::INFINITY, |&bits| f32::from_bits(bits))
    }
}

impl Census {
    /// The longest substep that the stiffest pair allows, under Hertz's law.
    pub fn longest_substep(&self, settings: &Settings) -> f32 {
        let in_pairs = self.by_material.iter().map(|(&name, all)| settings.longest_substep_in_pairs(name, all.least()));
        in_pairs.fold(self.longest_substeps.least(), f32::min)
    }

    fn count(&mut self, slot: &Slot, change: isize) {
        let (free, is_box) = (slot.body.is_free_to_turn(), !slot.body.shape.is_ball());
        for (count, holds) in [
            (&mut self.free, free),
            (&mut self.free_boxes, free && is_box),
            (&mut self.turned, slot.is_turned()),
            (&mut self.rolling, slot.body.rolling_friction.sum() > 0.0),
            (&mut self.with_hulls, slot.body.shape.has_hulls()),
            (&mut self.steered, slot.body.max_acceleration > 0.0 && slot.body.get_kind() == Kind::Dynamic),
            (&mut self.surfaced, slot.body.has_surface()),
            (&mut self.cohesive, slot.body.cohesion > 0.0),
            (&mut self.loose_boxes, slot.is_loose_box()),
        ] {
            *count = count.wrapping_add_signed(change * isize::from(holds));
        }
        if let Some([at_unit_speed, own]) = slot.body.longest_substeps() {
            self.longest_substeps.count(own, change);
            if let Some(name) = slot.body.material {
                self.by_material.entry(name).or_default().count(at_unit_speed, change);
            }
        }
    }

    pub fn add(&mut self, slot: &Slot) {
        self.count(slot, 1);
    }

    pub fn remove(&mut self, slot: &Slot) {
        self.count(slot, -1);
    }
}
