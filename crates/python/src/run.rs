//! What an engine's lock guards.

use std::path::PathBuf;

use shingle::glam::Vec2;
use shingle::picture::Colouring;
use shingle::scene::Simulation;
use shingle::{BodyId, Edit, State};

use crate::columns::Values;
use crate::directory::Directory;
use crate::failure::Result;
use crate::queries;

pub struct Run {
    pub simulation: Simulation,
    pub colouring: Colouring,
    pub directory: Directory,
    /// The tables that its scene read.
    pub imports: Vec<PathBuf>,
}

impl Run {
    pub fn new(simulation: Simulation, colouring: Colouring) -> Self {
        Self { simulation, colouring, directory: Directory::default(), imports: Vec::new() }
    }

    pub fn handles(&mut self, ids: &[u64]) -> Result<Vec<BodyId>> {
        self.directory.handles(&self.simulation, "ids", ids)
    }

    /// One vector of each of these bodies, or of all, with x and y by turns.
    pub fn vectors(&mut self, ids: Option<Values<u64>>, vector: fn(&State) -> Vec2) -> Result<Vec<f32>> {
        let handles = match ids {
            Some(Values(ids)) => self.handles(&ids)?,
            None => self.directory.all(&self.simulation).iter().map(|&(_, handle)| handle).collect(),
        };
        Ok(self.simulation.states_of(&handles)?.iter().flat_map(|state| vector(state).to_array()).collect())
    }

    pub fn sleepers(&mut self) -> Result<Vec<u64>> {
        let handles = self.simulation.sleepers()?;
        Ok(queries::sorted_ids(&self.simulation, &handles))
    }

    pub fn push(&mut self, ids: &[u64], vectors: &Values<f32>, edit: fn(Vec2) -> Edit) -> Result<()> {
        let handles = self.handles(ids)?.into_iter().enumerate();
        let edits: Vec<_> = handles.map(|(row, handle)| (handle, edit(vectors.vector_at(row)))).collect();
        Ok(self.simulation.edit_all(&edits)?)
    }
}
