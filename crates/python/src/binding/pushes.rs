//! Forces, impulses and their turning twins, as the library's edits.

use pyo3::prelude::*;

use super::library::scene::Batch;
use super::library::{BodyId, Edit};
use crate::columns::Values;
use crate::failure::Result;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Push {
    amount: Values<f32>,
    offset: Option<Values<f32>>,
    turns: bool,
    at_once: bool,
}

impl Push {
    /// Gives each body its row.
    pub fn apply(&self, batch: &mut Batch, handles: &[BodyId]) -> Result<()> {
        let Self { amount, offset, turns, at_once } = self;
        let edit = |row| match (turns, at_once, offset) {
            (true, false, _) => Edit::Torque(amount.vector_at(row)),
            (true, true, _) => Edit::AngularImpulse(amount.vector_at(row)),
            (false, false, None) => Edit::Force(amount.vector_at(row)),
            (false, true, None) => Edit::Impulse(amount.vector_at(row)),
            (false, false, Some(offset)) => Edit::ForceAt(amount.vector_at(row), offset.vector_at(row)),
            (false, true, Some(offset)) => Edit::ImpulseAt(amount.vector_at(row), offset.vector_at(row)),
        };
        let edits: Vec<_> = handles.iter().enumerate().map(|(row, &handle)| (handle, edit(row))).collect();
        Ok(batch.edit_all(&edits)?)
    }
}
