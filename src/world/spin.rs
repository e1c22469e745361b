//! What the host knows of each body's orientation without a read.

use super::slots::{ANGLE, HOME, Home, OMEGA, PROPERTIES, Slot, Slots, is_live};
use crate::space::{AngVector, NO_SPIN, Narrow, UPRIGHT, Vector, Widen, rotation_of};
use crate::{Body, Edit, Kind, Settings};

#[derive(Clone, Copy, Default)]
pub(super) struct Spin {
    /// From angular impulses, over the inertia. In 3D that is the mean.
    pub omega_change: AngVector,
    /// Steps had changed its angle by `checked`, so the description's is out of date.
    pub drifted: bool,
    /// It is kinematic, with the omega that it had as a dynamic body.
    pub coasting: bool,
    /// The value of `Slots::clock` when `drifted` was last brought up to date.
    pub checked: u64,
}

impl Slot {
    /// Whether it has, or may have, an angle or an omega, apart from what it gets by being able to turn.
    pub fn is_turned(&self) -> bool {
        self.body.orientation != UPRIGHT || self.body.omega != NO_SPIN || self.spin.drifted || self.spin.coasting
    }

    /// Whether a step may change its angle.
    fn is_turning(&self, settings: &Settings) -> bool {
        self.body.can_turn(settings) || self.body.omega != NO_SPIN || self.spin.coasting
    }

    /// Whether steps have changed its angle since that was last set.
    pub fn has_drifted(&self, settings: &Settings, clock: u64) -> bool {
        self.spin.drifted || (self.is_turning(settings) && self.spin.checked != clock)
    }

    /// Half extents that hold a mover at any angle that it may come to.
    pub fn reach(&self, settings: &Settings) -> f32 {
        let shape = self.body.shape;
        if self.is_turned() || self.is_turning(settings) {
            shape.bounding_radius()
        } else {
            shape.half_about(self.body.centre()).max_element()
        }
    }

    /// The centre and half extents of a box that holds a static.
    pub fn bounds(&self) -> (Vector, Vector) {
        let Body { shape, position, orientation, .. } = self.body;
        if self.spin.drifted {
            return (position, Vector::splat(shape.bounding_radius()));
        }
        let bounds = shape.turned_bounds(rotation_of(orientation));
        let centre = (position.widened() + bounds.centre()).narrowed();
        (centre, bounds.half_about(centre.widened() - position.widened()).narrowed())
    }

    fn set_omega(&mut self, omega: AngVector) {
        (self.body.omega, self.spin.omega_change, self.spin.coasting) = (omega, NO_SPIN, false);
        self.changed |= OMEGA;
    }
}

impl Slots {
    /// Makes a change that may start or stop a body's turning, under the settings before and after it.
    fn turn(&mut self, slot: u32, [before, after]: [&Settings; 2], change: impl FnOnce(&mut Slot)) {
        let clock = self.clock;
        self.census.remove(&self.all[slot as usize]);
        let found = self.change(slot, PROPERTIES);
        let (could_turn, could_spin, reach) =
            (found.body.can_turn(before), found.body.can_spin(before), found.reach(before));
        (found.spin.drifted, found.spin.checked) = (found.has_drifted(before, clock), clock);
        change(found);
        if could_spin && !found.body.can_spin(after) {
            found.set_omega(NO_SPIN);
        }
        found.spin.coasting |= could_turn && found.body.get_kind() == Kind::Kinematic;
        if found.reach(after) != reach {
            found.changed |= HOME;
        }
        self.census.add(&self.all[slot as usize]);
    }

    /// Gives a slot the description that follows from an edit.
    pub fn redescribe(&mut self, slot: u32, edit: Edit, settings: &Settings) {
        let shape = self.all[slot as usize].body.shape;
        self.turn(slot, [settings; 2], |found| {
            found.body = edit.describe(&found.body, settings);
            match edit {
                _ if edit.orientation().is_some() => {
                    found.spin.drifted = false;
                    found.changed |= if found.home == Home::Tree { ANGLE | HOME } else { ANGLE };
                }
                Edit::Omega(omega) => found.set_omega(omega),
                _ => {}
            }
        });
        if matches!(edit, Edit::Shape(_) | Edit::Kind(_)) {
            let body = &self.all[slot as usize].body;
            self.shapes.acquire(body.shape);
            self.shapes.release(shape);
            self.centres.set(slot as usize, body.centre());
        }
    }

    /// After rotation has been turned on or off.
    pub fn switch_rotation(&mut self, before: &Settings, after: &Settings) {
        for slot in 0..self.all.len() {
            if is_live(self.generations[slot]) && self.all[slot].body.is_free_to_turn() {
                self.turn(slot as u32, [before, after], |_| {});
            }
        }
    }
}
