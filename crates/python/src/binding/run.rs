//! What an engine's lock guards.

use std::path::PathBuf;

use super::directory::Directory;
use super::library::picture::Colouring;
use super::library::scene::{Batch, Simulation};
use super::library::{BodyId, State};
use super::queries;
use crate::columns::Values;
use crate::components::Components;
use crate::failure::Result;

pub struct Run {
    pub simulation: Simulation,
    pub colouring: Colouring,
    pub directory: Directory,
    /// The tables and meshes that its scene read.
    pub imports: Vec<PathBuf>,
}

impl Run {
    pub fn new(simulation: Simulation, colouring: Colouring) -> Self {
        Self { simulation, colouring, directory: Directory::default(), imports: Vec::new() }
    }

    pub fn handles(&mut self, ids: &[u64]) -> Result<Vec<BodyId>> {
        self.directory.handles(&self.simulation, "ids", ids)
    }

    /// Some numbers of each of these bodies, or of all, one body after another.
    pub fn read<V: Components>(&mut self, ids: Option<Values<u64>>, value: fn(&State) -> V) -> Result<Vec<f32>> {
        let handles = match ids {
            Some(Values(ids)) => self.handles(&ids)?,
            None => self.directory.all(&self.simulation).iter().map(|&(_, handle)| handle).collect(),
        };
        let mut numbers = Vec::with_capacity(handles.len() * V::COUNT);
        for state in self.simulation.states_of(&handles)? {
            numbers.extend_from_slice(value(&state).components());
        }
        Ok(numbers)
    }

    pub fn sleepers(&mut self) -> Result<Vec<u64>> {
        let handles = self.simulation.sleepers()?;
        Ok(queries::sorted_ids(&self.simulation, &handles))
    }
}

impl AsMut<Batch> for Run {
    fn as_mut(&mut self) -> &mut Batch {
        self.simulation.as_mut()
    }
}
