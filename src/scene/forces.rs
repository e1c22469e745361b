//! The forces of a [`Simulation`]'s last step: at each point of contact, and on each wall.

use super::Simulation;
use super::rows::lower_first;
use crate::Result;
use crate::space::{AngVector, Vector};

/// A [`ContactPoint`](crate::ContactPoint) between two ids.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ForceRow {
    /// The lower id.
    pub a: u64,
    /// The higher id.
    pub b: u64,
    /// Where they touch.
    pub position: Vector,
    /// The whole force on `a` there, friction included, as a mean over the step.
    pub force: Vector,
}

/// The [`Load`](crate::Load) on an id.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LoadRow {
    /// A static or kinematic body.
    pub id: u64,
    /// The force of its contacts, as a mean over the step.
    pub force: Vector,
    /// Their torque about its origin.
    pub torque: AngVector,
}

impl Simulation {
    /// Each point of the last step's contacts, ordered by `a` and then `b`.
    pub fn forces(&mut self) -> Result<Vec<ForceRow>> {
        let mut rows = Vec::new();
        for contact in self.world.contacts()? {
            let pair = (self.ids.id(contact.a), self.ids.id(contact.b));
            rows.extend(contact.points().iter().map(|point| {
                let (a, b, force) = lower_first(pair, point.force);
                ForceRow { a, b, position: point.position, force }
            }));
        }
        rows.sort_by_key(|row| (row.a, row.b));
        Ok(rows)
    }

    /// The load on each static or kinematic body that was touched in the last step.
    pub fn loads(&mut self) -> Result<Vec<LoadRow>> {
        let loads = self.world.loads()?.into_iter();
        let mut rows: Vec<_> =
            loads.map(|load| LoadRow { id: self.ids.id(load.body), force: load.force, torque: load.torque }).collect();
        rows.sort_unstable_by_key(|row| row.id);
        Ok(rows)
    }
}
