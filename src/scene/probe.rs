//! A [`Simulation`]'s bulk measurements: in its scene's probes, and wherever the caller asks.

use serde::{Deserialize, Serialize};

use super::Simulation;
use super::simulation::only;
use crate::space::Vector;
use crate::{Field, Grid, Measurement, Result};

/// Snapshots hold this type, so it is frozen.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Probe {
    pub name: String,
    pub corners: [Vector; 2],
}

impl Probe {
    pub fn grid(&self) -> Grid {
        Grid::new(self.corners[0], self.corners[1])
    }
}

impl Simulation {
    /// Whether the scene has a `[[probe]]`.
    pub fn has_probes(&self) -> bool {
        self.batch.has_probes()
    }

    /// Each probe's name and what it measures now, in the order of the file.
    pub fn probes(&mut self) -> Result<Vec<(String, Measurement)>> {
        self.batch.probes().map(only)
    }

    /// As [`World::measure`](crate::World::measure).
    pub fn measure(&mut self, grids: &[Grid]) -> Result<Vec<Field>> {
        self.batch.world.measure(grids)
    }

    /// As [`World::totals`](crate::World::totals).
    pub fn totals(&mut self) -> Result<Measurement> {
        self.batch.world.totals()
    }
}
