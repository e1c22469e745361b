//! What a program that may wait asks of a running [`Simulation`], by handle.

use super::Simulation;
use crate::{BodyId, Ray, RayHit, Region, Result, State};

impl Simulation {
    /// The id of a handle's body, if it is still in the world.
    pub fn id_of(&self, body: BodyId) -> Option<u64> {
        self.ids.entry(body).map(|entry| entry.id)
    }

    /// As [`World::states_of`](crate::World::states_of).
    pub fn states_of(&mut self, bodies: &[BodyId]) -> Result<Vec<State>> {
        self.world.states_of(bodies)
    }

    /// As [`World::cast_rays`](crate::World::cast_rays).
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        self.world.cast_rays(rays)
    }

    /// As [`World::overlaps`](crate::World::overlaps).
    pub fn overlaps(&mut self, regions: &[Region]) -> Result<Vec<Vec<BodyId>>> {
        self.world.overlaps(regions)
    }

    /// As [`World::occupants`](crate::World::occupants).
    pub fn occupants(&mut self, sensor: BodyId) -> Result<Vec<BodyId>> {
        self.world.occupants(sensor)
    }
}
