//! The section of sleep.

use serde::{Deserialize, Serialize};

use super::base::Base;
use super::sections::{BySlot, Section, require};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sleep {
    pub enabled: bool,
    /// The next step wakes every body.
    pub wake_all: bool,
    /// Empty slots are among them, since a removal wakes the neighbours.
    pub slots: BySlot<SlotSleep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SlotSleep {
    /// For a sleeper, one more than the lowest slot in its island.
    pub island: u32,
    /// Seconds for which it has been at rest.
    pub rest_time: f32,
    /// It has been edited since the last step.
    pub edited: bool,
}

impl Section for Sleep {
    const TAG: [u8; 4] = *b"SLEP";

    fn validate(&self, base: &Base) -> Result<(), String> {
        let last_island = if self.enabled || self.wake_all { base.generations.len() } else { 0 };
        let is_possible =
            |slot: &SlotSleep| slot.island as usize <= last_island && (0.0..=f32::MAX).contains(&slot.rest_time);
        require(base.has_slots(&self.slots) && self.slots.iter().all(|(_, slot)| is_possible(slot)), "sleepers")
    }
}
