//! Ray casts and overlap queries that answer with entities.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use shingle::{Nearest, Ray, Region, ShapeCast, Vector};

use crate::plugin::FailedStart;
use crate::{PhysicsError, Simulation};

/// Where a ray or a shape first hit, or the nearest point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The entity that was hit.
    pub entity: Entity,
    /// The point on its surface.
    pub point: Vector,
    /// The surface's outward normal there.
    pub normal: Vector,
    /// The distance from the ray's origin.
    pub distance: f32,
}

/// Casts rays and finds overlaps, among the bodies as the latest step left them, less those despawned since.
///
/// Each call sorts the world into its grid, and on the GPU waits for the device, so ask in batches. Sensors, and
/// colliders without a body, are found only by queries made `with_sensors()`.
#[derive(SystemParam)]
pub struct SpatialQuery<'w> {
    simulation: Option<ResMut<'w, Simulation>>,
    failed_start: Option<Res<'w, FailedStart>>,
}

impl SpatialQuery<'_> {
    /// The nearest hit of one ray.
    pub fn cast_ray(&mut self, ray: Ray) -> Result<Option<RayHit>, PhysicsError> {
        Ok(self.cast_rays(&[ray])?.pop().flatten())
    }

    /// The nearest hit of each ray.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>, PhysicsError> {
        self.hits(rays, shingle::World::cast_rays)
    }

    /// The first hit of each shape.
    pub fn cast_shapes(&mut self, casts: &[ShapeCast]) -> Result<Vec<Option<RayHit>>, PhysicsError> {
        self.hits(casts, shingle::World::cast_shapes)
    }

    /// The nearest point of any collider to each point.
    pub fn nearest_points(&mut self, points: &[Nearest]) -> Result<Vec<Option<RayHit>>, PhysicsError> {
        self.hits(points, shingle::World::nearest_points)
    }

    fn hits<Q>(
        &mut self,
        queries: &[Q],
        ask: impl FnOnce(&mut shingle::World, &[Q]) -> shingle::Result<Vec<Option<shingle::RayHit>>>,
    ) -> Result<Vec<Option<RayHit>>, PhysicsError> {
        let Some(simulation) = self.simulation()? else { return Ok(vec![None; queries.len()]) };
        let hits = ask(&mut simulation.world, queries).map_err(PhysicsError::of_world)?;
        let name = |shingle::RayHit { body, point, normal, distance, .. }| RayHit {
            entity: simulation.entity(body),
            point,
            normal,
            distance,
        };
        Ok(hits.into_iter().map(|hit| hit.map(name)).collect())
    }

    /// The entities in one region.
    pub fn overlap(&mut self, region: Region) -> Result<Vec<Entity>, PhysicsError> {
        Ok(self.overlaps(&[region])?.pop().unwrap_or_default())
    }

    /// The entities in each region.
    pub fn overlaps(&mut self, regions: &[Region]) -> Result<Vec<Vec<Entity>>, PhysicsError> {
        let Some(simulation) = self.simulation()? else { return Ok(vec![Vec::new(); regions.len()]) };
        let found = simulation.world.overlaps(regions).map_err(PhysicsError::of_world)?;
        Ok(found.into_iter().map(|bodies| bodies.into_iter().map(|body| simulation.entity(body)).collect()).collect())
    }

    /// `None` before the plugin starts, when there are no bodies to find.
    fn simulation(&mut self) -> Result<Option<&mut Simulation>, PhysicsError> {
        match &self.failed_start {
            Some(failed) => Err(failed.0.clone()),
            None => Ok(self.simulation.as_deref_mut()),
        }
    }
}
