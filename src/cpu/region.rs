//! The region that is searched for a body's partners: its shape, swept along its free path, with a margin.
//! The guard keeps a body near that region, so bodies whose regions are apart cannot pass through each other.

use glam::Vec2;

use super::geometry::{hull_of, hull_sum, nearest_image, separation};
use super::order::Order;
use crate::layout::{Params, Proxy};
use crate::tuning::{MARGIN, MARGIN_OF_TRAVEL_LIMIT, MARGIN_PER_TRAVEL, ROUNDING};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Region {
    pub origin: Vec2,
    pub travel: Vec2,
    pub half: Vec2,
    pub margin: f32,
    pub flags: u32,
}

#[inline]
pub(crate) fn margin_for(params: &Params, proxy: &Proxy) -> f32 {
    let size = proxy.half.min_element();
    let deflection = (MARGIN_PER_TRAVEL * proxy.travel.abs().max_element()).at_most(MARGIN_OF_TRAVEL_LIMIT * size);
    let curve = proxy.acceleration.abs().max_element() * params.dt * params.dt;
    MARGIN * size + deflection + curve + ROUNDING * (proxy.origin.abs() + proxy.travel.abs()).max_element()
}

#[inline]
pub(crate) fn region_of(proxy: &Proxy) -> Region {
    let Proxy { origin, travel, half, margin, flags, .. } = *proxy;
    Region { origin, travel, half, margin, flags }
}

impl Region {
    /// The region of something that stays where it is.
    #[inline]
    pub fn still(origin: Vec2, half: Vec2, flags: u32) -> Self {
        Self { origin, travel: Vec2::ZERO, half, margin: 0.0, flags }
    }

    /// Centre of the box around the region.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        self.origin + 0.5 * self.travel
    }

    /// Half extent of the box around the region.
    #[inline]
    pub fn reach(&self) -> Vec2 {
        self.half + 0.5 * self.travel.abs() + self.margin
    }
}

/// Whether two regions may meet. Every test is a separating axis, so the answer errs only toward yes.
#[inline(always)]
pub(crate) fn regions_meet(params: &Params, a: &Region, b: &Region) -> bool {
    let between = nearest_image(params, (a.origin - b.origin) + 0.5 * (a.travel - b.travel));
    let reach = a.reach() + b.reach();
    if (between.x.abs() > reach.x) | (between.y.abs() > reach.y) {
        return false;
    }
    // Regions this long may meet through more than one periodic image.
    if (reach * params.inv_period).max_element() >= 0.5 {
        return true;
    }
    let hull = hull_sum(hull_of(a.half, a.flags), hull_of(b.half, b.flags));
    let margins = a.margin + b.margin;
    let start = separation(hull, between - 0.5 * (a.travel - b.travel));
    let closing = (-a.travel.dot(start.normal)).at_least(0.0) + b.travel.dot(start.normal).at_least(0.0);
    if start.gap - closing > margins {
        return false;
    }
    // Across a path, which matters only when the path is long.
    let apart_across = |travel: Vec2| {
        let axis = travel.perp();
        let width = hull.core.dot(axis.abs()) + (hull.radius + margins) * axis.length();
        between.dot(axis).abs() > width + 0.5 * a.travel.perp_dot(b.travel).abs()
    };
    start.gap <= margins || !(apart_across(a.travel) || apart_across(b.travel))
}
