//! Casts and overlap queries, in batches. They see every edit made before them.

mod cast;
#[cfg(feature = "scene")]
mod crossing;
mod region;

pub use cast::{Ray, RayHit, ShapeCast};
#[cfg(feature = "scene")]
pub(crate) use crossing::{Crossing, Gate};
pub use region::{Nearest, Region};

use super::{Pending, World};
use crate::backend::Read;
use crate::cpu::narrow_phase::placed::core_and_radius;
use crate::layout::{FIND_ALL, NONE, Probe, Report, WORLD_SHIFT};
use crate::space::{THIN_SHAPE, UNTURNED, Vector};
use crate::{BodyId, Error, Result, Shape};

/// The most queries in one batch. It fits the smallest device's binding.
const MAX_QUERIES: usize = 1 << 21;

pub(super) trait Query {
    /// Checks it. The probe lacks only the place of its shape.
    fn probe(&self) -> Result<Probe>;

    fn shape(&self) -> Option<Shape> {
        None
    }
}

/// A query in one world of a batch.
impl<Q: Query> Query for (u32, Q) {
    fn probe(&self) -> Result<Probe> {
        self.1.probe().map(|probe| Probe { scope: probe.scope | self.0 << WORLD_SHIFT, ..probe })
    }

    fn shape(&self) -> Option<Shape> {
        self.1.shape()
    }
}

pub(super) fn point_probe(origin: Vector, mask: u32, ignored: u32) -> Probe {
    Probe { origin, rotation: UNTURNED, mask, scope: ignored, purpose: FIND_ALL, follows: NONE, ..Probe::default() }
}

fn with_shape(probe: Probe, shape: Shape) -> Result<Probe> {
    shape.validate()?;
    if shape.is_chain() {
        return Err(Error::invalid(
            "the query's shape",
            THIN_SHAPE,
            format!("a solid one: use rays along {THIN_SHAPE}"),
        ));
    }
    let (core, radius) = core_and_radius(shape, Vector::ZERO);
    Ok(Probe { core, radius, ..probe })
}

pub(super) fn body_in(report: &Report) -> BodyId {
    BodyId { slot: report.a, generation: report.a_generation }
}

fn hits_among(reports: &[Report], count: usize) -> Vec<Option<RayHit>> {
    let mut hits = vec![None; count];
    for report in reports {
        let Report { point, normal, depth: distance, .. } = *report;
        hits[report.b as usize] =
            Some(RayHit { body: body_in(report), point, normal: normal + Vector::ZERO, distance });
    }
    hits
}

fn bodies_among(reports: &[Report], count: usize) -> Vec<Vec<BodyId>> {
    let mut found = vec![Vec::new(); count];
    reports.iter().for_each(|report| found[report.b as usize].push(body_in(report)));
    found.iter_mut().for_each(|bodies| bodies.sort_unstable());
    found
}

impl World {
    /// Queues a batch. Its shapes are in the backend's array for just this job.
    pub(super) fn request_queries<T: Send + 'static>(
        &mut self,
        queries: &[impl Query],
        read: fn(Vec<Probe>) -> Read,
        decode: impl FnOnce(&[Report], usize) -> T + Send + Sync + 'static,
    ) -> Result<Pending<T>> {
        let count = queries.len();
        if count > MAX_QUERIES {
            return Err(Error::Limit { what: "queries in a batch", needed: count as u64, limit: MAX_QUERIES as u64 });
        }
        let probes =
            queries.iter().enumerate().map(|(index, query)| query.probe().map_err(|error| error.in_item(index)));
        let (mut probes, shapes) = (probes.collect::<Result<Vec<_>>>()?, || queries.iter().filter_map(Query::shape));
        self.make_room_for_shapes(shapes())?;
        for (probe, shape) in probes.iter_mut().zip(queries).filter_map(|(probe, query)| Some((probe, query.shape()?)))
        {
            self.slots.shapes.acquire(shape);
            probe.shape = self.slots.shapes.word_of(shape);
        }
        let pending = self.request(read(probes), move |answer, _| decode(&answer.reports, count));
        shapes().for_each(|shape| self.slots.shapes.release(shape));
        pending
    }

    /// The nearest hit of one ray. Each call sorts the world into its grid, so cast many with
    /// [`cast_rays`](Self::cast_rays).
    pub fn cast_ray(&mut self, ray: Ray) -> Result<Option<RayHit>> {
        Ok(self.cast_rays(&[ray]).map_err(Error::of_only_item)?[0])
    }

    /// The nearest hit of each ray.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        self.now(|world| world.request_rays(rays))
    }

    /// Queues [`cast_rays`](Self::cast_rays).
    pub fn request_rays(&mut self, rays: &[Ray]) -> Result<Pending<Vec<Option<RayHit>>>> {
        self.request_queries(rays, Read::Casts, hits_among)
    }

    /// The first hit of each shape.
    pub fn cast_shapes(&mut self, casts: &[ShapeCast]) -> Result<Vec<Option<RayHit>>> {
        self.now(|world| world.request_shape_casts(casts))
    }

    /// Queues [`cast_shapes`](Self::cast_shapes).
    pub fn request_shape_casts(&mut self, casts: &[ShapeCast]) -> Result<Pending<Vec<Option<RayHit>>>> {
        self.request_queries(casts, Read::Casts, hits_among)
    }

    /// The point of a body that is nearest to each of these.
    pub fn nearest_points(&mut self, points: &[Nearest]) -> Result<Vec<Option<RayHit>>> {
        self.now(|world| world.request_nearest_points(points))
    }

    /// Queues [`nearest_points`](Self::nearest_points).
    pub fn request_nearest_points(&mut self, points: &[Nearest]) -> Result<Pending<Vec<Option<RayHit>>>> {
        self.request_queries(points, Read::Regions, hits_among)
    }

    /// The bodies in each region, in order.
    pub fn overlaps(&mut self, regions: &[Region]) -> Result<Vec<Vec<BodyId>>> {
        self.now(|world| world.request_overlaps(regions))
    }

    /// Queues [`overlaps`](Self::overlaps).
    pub fn request_overlaps(&mut self, regions: &[Region]) -> Result<Pending<Vec<Vec<BodyId>>>> {
        self.request_queries(regions, Read::Regions, bodies_among)
    }

    #[cfg(feature = "scene")]
    pub(crate) fn cast_rays_in(&mut self, rays: &[(u32, Ray)]) -> Result<Vec<Option<RayHit>>> {
        self.now(|world| world.request_queries(rays, Read::Casts, hits_among))
    }

    #[cfg(feature = "scene")]
    pub(crate) fn overlaps_in(&mut self, regions: &[(u32, Region)]) -> Result<Vec<Vec<BodyId>>> {
        self.now(|world| world.request_overlaps_in(regions))
    }

    #[cfg(feature = "scene")]
    pub(crate) fn request_overlaps_in(&mut self, regions: &[(u32, Region)]) -> Result<Pending<Vec<Vec<BodyId>>>> {
        self.request_queries(regions, Read::Regions, bodies_among)
    }
}
