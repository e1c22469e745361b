//! The forces of a [`Simulation`]'s last step: at each point of contact, and on each wall.

use super::Simulation;
use super::simulation::only;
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
        self.batch.forces().map(only)
    }

    /// The load on each static or kinematic body that was touched in the last step.
    pub fn loads(&mut self) -> Result<Vec<LoadRow>> {
        self.batch.loads().map(only)
    }
}
