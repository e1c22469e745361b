//! What a program that may wait asks of a running [`Simulation`], by handle.

use super::Simulation;
use crate::{BodyId, Character, Movement, Nearest, Ray, RayHit, Region, Result, ShapeCast, State};

impl Simulation {
    /// The id of a handle's body, if it is still in the world.
    pub fn id_of(&self, body: BodyId) -> Option<u64> {
        self.batch.ids.entry(body).map(|entry| entry.id)
    }

    /// As [`World::states_of`](crate::World::states_of).
    pub fn states_of(&mut self, bodies: &[BodyId]) -> Result<Vec<State>> {
        self.batch.world.states_of(bodies)
    }

    /// As [`World::cast_rays`](crate::World::cast_rays).
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        self.batch.world.cast_rays(rays)
    }

    /// As [`World::cast_shapes`](crate::World::cast_shapes).
    pub fn cast_shapes(&mut self, casts: &[ShapeCast]) -> Result<Vec<Option<RayHit>>> {
        self.batch.world.cast_shapes(casts)
    }

    /// As [`World::nearest_points`](crate::World::nearest_points).
    pub fn nearest_points(&mut self, points: &[Nearest]) -> Result<Vec<Option<RayHit>>> {
        self.batch.world.nearest_points(points)
    }

    /// As [`World::move_characters`](crate::World::move_characters).
    pub fn move_characters(&mut self, characters: &[Character]) -> Result<Vec<Movement>> {
        self.batch.world.move_characters(characters)
    }

    /// As [`World::overlaps`](crate::World::overlaps).
    pub fn overlaps(&mut self, regions: &[Region]) -> Result<Vec<Vec<BodyId>>> {
        self.batch.world.overlaps(regions)
    }

    /// As [`World::occupants`](crate::World::occupants).
    pub fn occupants(&mut self, sensor: BodyId) -> Result<Vec<BodyId>> {
        self.batch.world.occupants(sensor)
    }
}
