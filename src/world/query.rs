//! Ray casts and overlap queries, in batches. They see every edit made before them.

use glam::Vec2;

use super::{Pending, World};
use crate::backend::Read;
use crate::layout::{Probe, Report, SENSOR};
use crate::tuning::HUGE;
use crate::{BodyId, Error, Result, range};

/// The most queries in one batch. It fits the smallest device's binding.
const MAX_QUERIES: usize = 1 << 21;

/// A ray to cast.
///
/// It hits the first surface that it enters. So it passes out of a body that it starts inside, whatever the shape,
/// and hits one whose surface it starts on and points into, at distance 0. A ray of no length hits nothing. Rays do
/// not wrap around periodic edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Ray {
    origin: Vec2,
    direction: Vec2,
    length: f32,
    mask: u32,
    ignored: u32,
}

impl Ray {
    /// A ray that goes `length` along `direction`, which need not be a unit vector. The length may be infinite.
    pub fn new(origin: Vec2, direction: Vec2, length: f32) -> Self {
        Self { origin, direction, length, mask: u32::MAX, ignored: SENSOR }
    }

    /// A ray from one point to another.
    pub fn between(from: Vec2, to: Vec2) -> Self {
        Self::new(from, to - from, from.distance(to))
    }

    /// Hits only bodies on these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self { mask, ..self }
    }

    /// Hits sensors too.
    pub fn with_sensors(self) -> Self {
        Self { ignored: 0, ..self }
    }

    fn probe(&self) -> Result<Probe> {
        range::vector(["the ray's x", "the ray's y"], self.origin)?;
        if self.length.is_nan() || self.length < 0.0 {
            return Err(Error::invalid("the ray's length", self.length, "0 or more"));
        }
        let (origin, ignored) = (self.origin, self.ignored);
        if self.length == 0.0 {
            return Ok(Probe { origin, vector: Vec2::X, ..Probe::default() });
        }
        let Some(direction) = self.direction.as_dvec2().try_normalize() else {
            return Err(Error::invalid("the ray's direction", self.direction, "finite and not zero"));
        };
        Ok(Probe {
            origin,
            vector: direction.as_vec2(),
            reach: self.length.min(0.5 * HUGE),
            mask: self.mask,
            ignored,
            ..Probe::default()
        })
    }
}

/// Where a ray first hit. Of bodies equally near, it names the one in the lowest slot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The body that was hit.
    pub body: BodyId,
    /// The point on its surface.
    pub point: Vec2,
    /// The surface's outward normal there.
    pub normal: Vec2,
    /// The distance from the ray's origin.
    pub distance: f32,
}

/// A point, box or circle in which to look for bodies. Touching its edge counts, and it wraps around periodic
/// edges.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Region(Probe);

impl Region {
    /// The bodies that cover a point.
    pub fn point(point: Vec2) -> Self {
        Self(Probe { origin: point, rotation: Vec2::X, mask: u32::MAX, ignored: SENSOR, ..Probe::default() })
    }

    /// The bodies that overlap a circle.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self(Probe { reach: radius, ..Self::point(centre).0 })
    }

    /// The bodies that overlap a box of this full size.
    pub fn rect(centre: Vec2, size: Vec2) -> Self {
        Self(Probe { vector: 0.5 * size, ..Self::point(centre).0 })
    }

    /// Turns a box anticlockwise about its centre, by this many radians.
    pub fn angle(self, angle: f32) -> Self {
        Self(Probe { rotation: Vec2::new(libm::cosf(angle), libm::sinf(angle)), ..self.0 })
    }

    /// Finds only bodies on these layers.
    pub fn mask(self, mask: u32) -> Self {
        Self(Probe { mask, ..self.0 })
    }

    /// Finds sensors too.
    pub fn with_sensors(self) -> Self {
        Self(Probe { ignored: 0, ..self.0 })
    }

    fn probe(&self) -> Result<Probe> {
        range::vector(["the region's x", "the region's y"], self.0.origin)?;
        range::not_negative("the region's radius", self.0.reach)?;
        range::not_negative("the region's width", 2.0 * self.0.vector.x)?;
        range::not_negative("the region's height", 2.0 * self.0.vector.y)?;
        if !self.0.rotation.is_finite() {
            return Err(Error::invalid("the region's angle", "not finite", "a finite number of radians"));
        }
        Ok(self.0)
    }
}

fn probes<T>(queries: &[T], probe: fn(&T) -> Result<Probe>) -> Result<Vec<Probe>> {
    if queries.len() > MAX_QUERIES {
        return Err(Error::Limit {
            what: "queries in a batch",
            needed: queries.len() as u64,
            limit: MAX_QUERIES as u64,
        });
    }
    queries.iter().enumerate().map(|(index, query)| probe(query).map_err(|error| error.in_item(index))).collect()
}

fn body_in(report: &Report) -> BodyId {
    BodyId { slot: report.a, generation: report.a_generation }
}

impl World {
    /// The nearest hit of one ray. Each call sorts the world into its grid, so cast many with
    /// [`cast_rays`](Self::cast_rays).
    pub fn cast_ray(&mut self, ray: Ray) -> Result<Option<RayHit>> {
        ray.probe()?;
        Ok(self.cast_rays(&[ray])?[0])
    }

    /// The nearest hit of each ray.
    pub fn cast_rays(&mut self, rays: &[Ray]) -> Result<Vec<Option<RayHit>>> {
        self.now(|world| world.request_rays(rays))
    }

    /// Queues [`cast_rays`](Self::cast_rays).
    pub fn request_rays(&mut self, rays: &[Ray]) -> Result<Pending<Vec<Option<RayHit>>>> {
        let count = rays.len();
        self.request(Read::Rays(probes(rays, Ray::probe)?), move |answer, _| {
            let mut hits = vec![None; count];
            for report in &answer.reports {
                let Report { point, normal, depth: distance, .. } = *report;
                hits[report.b as usize] =
                    Some(RayHit { body: body_in(report), point, normal: normal + Vec2::ZERO, distance });
            }
            hits
        })
    }

    /// The bodies in each region, in order.
    pub fn overlaps(&mut self, regions: &[Region]) -> Result<Vec<Vec<BodyId>>> {
        self.now(|world| world.request_overlaps(regions))
    }

    /// Queues [`overlaps`](Self::overlaps).
    pub fn request_overlaps(&mut self, regions: &[Region]) -> Result<Pending<Vec<Vec<BodyId>>>> {
        let count = regions.len();
        self.request(Read::Regions(probes(regions, Region::probe)?), move |answer, _| {
            let mut found = vec![Vec::new(); count];
            answer.reports.iter().for_each(|report| found[report.b as usize].push(body_in(report)));
            found.iter_mut().for_each(|bodies| bodies.sort_unstable());
            found
        })
    }
}
