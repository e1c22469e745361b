//! Adding and removing bodies.

use std::collections::HashSet;

use super::World;
use crate::{Body, BodyId, Error, Result, memory};

/// About what a new body takes on its way to the backend: its handle, its patches and its place in the broadphase.
const BYTES_TO_SEND: usize = 400;

impl World {
    /// Adds a body.
    pub fn add(&mut self, body: Body) -> Result<BodyId> {
        body.validate_for(&self.settings)?;
        self.make_room(0, 1)?;
        self.make_room_for_shapes([body.shape])?;
        Ok(self.insert(0, body))
    }

    /// Adds bodies, and returns their handles in the same order. If one is refused, none is added.
    pub fn add_all(&mut self, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyId>> {
        self.add_to(0, bodies)
    }

    pub(crate) fn add_to(&mut self, world: u32, bodies: impl IntoIterator<Item = Body>) -> Result<Vec<BodyId>> {
        let bodies = bodies.into_iter();
        let mut checked = Vec::new();
        self.check_room(world, bodies.size_hint().0)?;
        memory::reserve("bodies", &mut checked, bodies.size_hint().0)?;
        for (index, body) in bodies.enumerate() {
            body.validate_among_others(&self.settings).map_err(|error| error.in_item(index))?;
            self.check_room(world, index + 1)?;
            memory::reserve("bodies", &mut checked, index + 1)?;
            checked.push(body);
        }
        self.settings.check_substeps(&checked)?;
        self.make_room(world, checked.len())?;
        self.make_room_for_shapes(checked.iter().map(Body::get_shape))?;
        Ok(checked.into_iter().map(|body| self.insert(world, body)).collect())
    }

    /// Removes a body and its links. Its contacts stop in the next step.
    pub fn remove(&mut self, body: BodyId) -> Result<()> {
        self.slots.get(body)?;
        self.oscillators.phases.remove(&body.slot);
        self.links.remove_those_of(body.slot, &mut self.slots);
        self.slots.remove(body, self.steps);
        Ok(())
    }

    /// Removes bodies. If a handle is stale or comes twice, none is removed.
    pub fn remove_all(&mut self, bodies: &[BodyId]) -> Result<()> {
        let mut seen = HashSet::with_capacity(bodies.len());
        if let Some(index) = bodies.iter().position(|&body| !self.contains(body) || !seen.insert(body)) {
            return Err(Error::StaleHandle(bodies[index]).in_item(index));
        }
        bodies.iter().try_for_each(|&body| self.remove(body))
    }

    /// The number of slots in use with this many more bodies, if the backend allows it.
    fn check_room(&self, world: u32, more: usize) -> Result<usize> {
        let needed = self.slots.needed_for(world, more);
        let limit = self.engine.get().max_bodies().saturating_sub(self.slots.dealing.records());
        if needed > limit {
            return Err(Error::Limit { what: "bodies", needed: needed as u64, limit: limit as u64 });
        }
        Ok(needed)
    }

    pub(super) fn make_room(&mut self, world: u32, more: usize) -> Result<()> {
        let (slots, unsent) = (self.check_room(world, more)?, self.slots.changed.len());
        if slots <= self.slots.all.len() {
            return Ok(());
        }
        let capacity = self.slots.all.capacity();
        memory::reserve("bodies", &mut self.slots.all, slots)
            .and_then(|()| {
                memory::check_unsent("bodies", unsent, more.max(slots - self.slots.all.len()), BYTES_TO_SEND)
            })
            .and_then(|()| self.engine.get_mut().reserve_bodies(slots + self.slots.dealing.records()))
            .inspect_err(|_| self.slots.all.shrink_to(capacity))
    }

    fn insert(&mut self, world: u32, body: Body) -> BodyId {
        let id = self.slots.insert(world, body, self.steps);
        if body.oscillation.is_some() {
            self.oscillators.set(id.slot, &body);
        }
        id
    }
}
