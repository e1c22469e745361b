//! What an interactive program does to a running [`Simulation`]. It names bodies by their handles, and never waits.

use super::Simulation;
use crate::interop::{DrawBuffers, DrawSource};
use crate::{Body, BodyId, Edit, Pending, Region, Result, State};

impl Simulation {
    /// As [`World::add_all`](crate::World::add_all). Each body takes the next id.
    pub fn add_all(&mut self, bodies: &[Body]) -> Result<Vec<BodyId>> {
        self.batch.add_all(0, bodies)
    }

    /// As [`World::remove_all`](crate::World::remove_all).
    pub fn remove_all(&mut self, bodies: &[BodyId]) -> Result<()> {
        self.batch.remove_all(bodies)
    }

    /// As [`World::edit_all`](crate::World::edit_all).
    pub fn edit_all(&mut self, edits: &[(BodyId, Edit)]) -> Result<()> {
        self.batch.edit_all(edits)
    }

    /// As [`World::request_overlaps`](crate::World::request_overlaps).
    pub fn request_overlaps(&mut self, regions: &[Region]) -> Result<Pending<Vec<Vec<BodyId>>>> {
        self.batch.world.request_overlaps(regions)
    }

    /// As [`World::request_states_of`](crate::World::request_states_of).
    pub fn request_states_of(&mut self, bodies: &[BodyId]) -> Result<Pending<Vec<State>>> {
        self.batch.world.request_states_of(bodies)
    }

    /// As [`World::try_take`](crate::World::try_take).
    pub fn try_take<T>(&mut self, pending: &mut Pending<T>) -> Result<Option<T>> {
        self.batch.world.try_take(pending)
    }

    /// Takes in what the backend has finished, and drops its events, which would otherwise pile up unread.
    pub fn discard_events(&mut self) -> Result<()> {
        self.batch.runs[0].unread_events.clear();
        self.batch.world.events_so_far().map(drop)
    }

    /// As [`DrawSource::buffers`].
    pub fn draw_buffers(&mut self, source: &mut DrawSource) -> Result<DrawBuffers> {
        source.buffers(&mut self.batch.world)
    }
}
