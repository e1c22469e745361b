//! What an interactive program does to a running [`Simulation`]. It names bodies by their handles.

use super::Simulation;
use crate::interop::{DrawBuffers, DrawSource};
use crate::{Body, BodyId, Edit, Pending, Region, Result, State};

impl Simulation {
    /// As [`step_by`](Self::step_by), with the same results, but it stops where that would wait for sinks or sources. It
    /// returns the number of steps that it has queued, which is 0 while the GPU has yet to answer for an earlier one.
    ///
    /// The last step's sinks and sources act in a later call of this, with any number of steps. Until then, reads show the
    /// bodies as the step left them, and `step_by`, [`wait`](Self::wait), a snapshot or an edit first waits for them.
    /// This waits only if its own steps take over eight submits, or for a stage that changes a part of a body's motion.
    pub fn try_step_by(&mut self, steps: u32) -> Result<u32> {
        let mut queued = 0;
        while self.batch.try_settle()? {
            self.begin_wanted_snapshot()?;
            if queued == steps || !self.has_caught_up() {
                break;
            }
            queued += self.batch.queue_steps(if self.batch.has_traffic() { 1 } else { steps - queued })?;
        }
        Ok(queued)
    }

    /// Whether every step is known to have run, and its sinks and sources have acted. `try_step_by(0)` brings that up to date.
    pub fn has_caught_up(&self) -> bool {
        self.batch.is_settled() && self.world().steps() == self.world().steps_so_far()
    }

    /// As [`World::add_all`](crate::World::add_all). Each body takes the next id.
    pub fn add_all(&mut self, bodies: &[Body]) -> Result<Vec<BodyId>> {
        self.batch.settle()?;
        self.batch.add_all(0, bodies)
    }

    /// As [`World::remove_all`](crate::World::remove_all).
    pub fn remove_all(&mut self, bodies: &[BodyId]) -> Result<()> {
        self.batch.settle()?;
        self.batch.remove_all(bodies)
    }

    /// As [`World::edit_all`](crate::World::edit_all).
    pub fn edit_all(&mut self, edits: &[(BodyId, Edit)]) -> Result<()> {
        self.batch.settle()?;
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
