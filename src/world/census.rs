//! Counts of what the world has now. They choose the solver's features and passes, so a snapshot has all that they follow from.

use super::slots::Slot;
use crate::Kind;

/// Numbers of live bodies.
#[derive(Clone, Copy, Default)]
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
}

impl Census {
    fn count(&mut self, slot: &Slot, change: isize) {
        let (free, is_box) = (slot.body.is_free_to_turn(), !slot.body.shape.is_ball());
        for (count, holds) in [
            (&mut self.free, free),
            (&mut self.free_boxes, free && is_box),
            (&mut self.turned, slot.is_turned()),
            (&mut self.rolling, slot.body.rolling_friction.sum() > 0.0),
            (&mut self.with_hulls, slot.body.shape.has_hulls()),
            (&mut self.steered, slot.body.max_acceleration > 0.0 && slot.body.get_kind() == Kind::Dynamic),
        ] {
            *count = count.wrapping_add_signed(change * isize::from(holds));
        }
    }

    pub fn add(&mut self, slot: &Slot) {
        self.count(slot, 1);
    }

    pub fn remove(&mut self, slot: &Slot) {
        self.count(slot, -1);
    }
}
