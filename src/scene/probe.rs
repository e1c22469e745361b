//! A [`Simulation`]'s bulk measurements: in its scene's probes, and wherever the caller asks.

use serde::{Deserialize, Serialize};

use super::Simulation;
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
        !self.probes.is_empty()
    }

    /// Each probe's name and what it measures now, in the order of the file.
    pub fn probes(&mut self) -> Result<Vec<(String, Measurement)>> {
        if !self.has_probes() {
            return Ok(Vec::new());
        }
        let fields = self.world.measure(&self.probes.iter().map(Probe::grid).collect::<Vec<_>>())?;
        Ok(self.probes.iter().zip(fields).map(|(probe, field)| (probe.name.clone(), field.cells[0])).collect())
    }

    /// As [`World::measure`](crate::World::measure).
    pub fn measure(&mut self, grids: &[Grid]) -> Result<Vec<Field>> {
        self.world.measure(grids)
    }

    /// As [`World::totals`](crate::World::totals).
    pub fn totals(&mut self) -> Result<Measurement> {
        self.world.totals()
    }
}
