//! Batches of characters.

use pyo3::prelude::*;

use super::library::{Character, Movement};
use super::run::Run;
use crate::columns::{Table, Values};
use crate::failure::Result;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Characters {
    velocity: Values<f32>,
    up: Option<Values<f32>>,
    max_slope: Option<Values<f32>>,
    step_height: Option<Values<f32>>,
    snap: Option<Values<f32>>,
    push_force: Option<Values<f32>>,
    drop_through: Values<bool>,
}

/// With the ids of its ground, and of the first body that stopped it.
type Moved = (Movement, [Option<u64>; 2]);

impl Characters {
    pub fn walk(&self, run: &mut Run, ids: &[u64]) -> Result<Vec<Moved>> {
        let character = |(row, body)| {
            let value = |values: &Option<Values<f32>>| values.as_ref().map(|values| values.at(row)).into_iter();
            let character = Character::new(body, self.velocity.vector_at(row));
            let character = self.up.iter().map(|up| up.vector_at(row)).fold(character, Character::up);
            let character = value(&self.max_slope).fold(character, Character::max_slope);
            let character = value(&self.step_height).fold(character, Character::step_height);
            let character = value(&self.snap).fold(character, Character::snap);
            let character = value(&self.push_force).fold(character, Character::push_force);
            if self.drop_through.at(row) { character.drop_through() } else { character }
        };
        let characters: Vec<_> = run.handles(ids)?.into_iter().enumerate().map(character).collect();
        let movements = run.simulation.move_characters(&characters)?;
        let name = |movement: Movement| {
            let bodies = [movement.ground, movement.blocked_by.first().map(|&(body, _)| body)];
            (movement, bodies.map(|body| run.simulation.id_of(body?)))
        };
        Ok(movements.into_iter().map(name).collect())
    }
}

pub fn table<'py>(py: Python<'py>, moved: &[Moved]) -> PyResult<Table<'py>> {
    let (table, each) = (Table::new(py), || moved.iter().map(|(movement, _)| movement));
    table.put_vectors("", each().map(|movement| movement.position))?;
    table.put_vectors("v", each().map(|movement| movement.velocity))?;
    table.put("grounded", each().map(Movement::is_grounded))?;
    table.put_optional_ids("ground", moved.iter().map(|(_, [ground, _])| *ground))?;
    table.put_vectors("n", each().map(|movement| movement.ground_normal))?;
    table.put_vectors("ground_v", each().map(|movement| movement.ground_velocity))?;
    table.put_optional_ids("blocked_by", moved.iter().map(|(_, [_, block])| *block))?;
    Ok(table)
}
