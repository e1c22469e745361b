//! From the ids that Python uses to the library's handles.

use super::library::BodyId;
use super::library::scene::Simulation;
use crate::failure::{Failure, Result};

/// Ids and handles, in order of id. It may still list bodies that are gone, and lack those that a source has poured.
#[derive(Default)]
pub struct Directory(Vec<(u64, BodyId)>);

impl Directory {
    /// Every body, in order of id.
    pub fn all(&mut self, simulation: &Simulation) -> &[(u64, BodyId)] {
        let world = simulation.world();
        self.0.retain(|&(_, handle)| world.contains(handle));
        if self.0.len() != world.len() {
            self.0 = world.ids().filter_map(|handle| Some((simulation.id_of(handle)?, handle))).collect();
            self.0.sort_unstable();
        }
        &self.0
    }

    /// Lists bodies that have just been added, and returns their ids.
    pub fn enter(&mut self, simulation: &Simulation, handles: &[BodyId]) -> Vec<u64> {
        let ids: Vec<u64> = handles.iter().filter_map(|&handle| simulation.id_of(handle)).collect();
        self.0.extend(ids.iter().copied().zip(handles.iter().copied()));
        if self.0.len() > 2 * simulation.world().len() {
            self.all(simulation);
        }
        ids
    }

    /// The handles of the ids in the user's `argument`.
    pub fn handles(&mut self, simulation: &Simulation, argument: &str, ids: &[u64]) -> Result<Vec<BodyId>> {
        let found = self.look_up(simulation, ids).or_else(|_| {
            self.all(simulation);
            self.look_up(simulation, ids)
        });
        found.map_err(|row| {
            let id = ids[row];
            Failure::value(format!("{argument}, row {row}: body {id} is not in this world; it may have been removed"))
        })
    }

    /// The error is the first row that was not found.
    fn look_up(&self, simulation: &Simulation, ids: &[u64]) -> std::result::Result<Vec<BodyId>, usize> {
        let mut next = 0;
        let mut find = |id| {
            // Ids mostly come in runs, which need no search.
            let in_run = self.0.get(next).is_some_and(|entry| entry.0 == id);
            let index = if in_run { next } else { self.0.binary_search_by_key(&id, |entry| entry.0).ok()? };
            next = index + 1;
            Some(self.0[index].1).filter(|&handle| simulation.world().contains(handle))
        };
        ids.iter().enumerate().map(|(row, &id)| find(id).ok_or(row)).collect()
    }
}
