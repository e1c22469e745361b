//! The region that is searched for a body's partners: its shape, swept along its free path, with a margin.
//! The swept bound keeps a body near that region, so bodies whose regions are apart cannot pass through each other.

use crate::cpu::math::dimension::across_path;
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::math::real::{Order, Real, VectorOps};
use crate::cpu::narrow_phase::rounded_box::{minkowski_sum, rounded_box_with, separation};
use crate::layout::{CIRCLE, Params, Proxy};
use crate::space::{DIMENSIONS, Vector};
use crate::tuning::{MARGIN, MARGIN_OF_TRAVEL_LIMIT, MARGIN_PER_TRAVEL, ROUNDING};

#[derive(Clone, Copy)]
pub(crate) struct Region<R: Real = f32> {
    pub origin: R::Vector,
    pub travel: R::Vector,
    pub half: R::Vector,
    pub margin: R,
    pub is_circle: R::Mask,
}

#[inline]
pub(crate) fn margin_for(params: &Params, proxy: &Proxy) -> f32 {
    let size = proxy.size;
    let deflection = (MARGIN_PER_TRAVEL * proxy.travel.abs().max_element()).at_most(MARGIN_OF_TRAVEL_LIMIT * size);
    let curve = proxy.acceleration.abs().max_element() * params.dt * params.dt;
    MARGIN * size
        + deflection
        + curve
        + ROUNDING * (proxy.origin.abs() + proxy.travel.abs()).max_element()
        + params.skin
}

#[inline]
pub(crate) fn region_of(proxy: &Proxy) -> Region {
    let Proxy { origin, travel, half, margin, flags, .. } = *proxy;
    Region { origin, travel, half, margin, is_circle: flags & CIRCLE != 0 }
}

impl Region {
    /// The region of something that stays where it is.
    #[inline]
    pub fn still(origin: Vector, half: Vector, flags: u32) -> Self {
        Self { origin, travel: Vector::ZERO, half, margin: 0.0, is_circle: flags & CIRCLE != 0 }
    }
}

impl<R: Real> Region<R> {
    /// Centre of the box around the region.
    #[inline(always)]
    pub fn centre(&self) -> R::Vector {
        self.origin + self.travel.times(0.5)
    }

    /// Half extent of the box around the region.
    #[inline(always)]
    pub fn reach(&self) -> R::Vector {
        self.half + self.travel.abs().times(0.5) + self.margin.on_each_axis()
    }

    /// From the centre of another's box to the centre of this one's.
    #[inline(always)]
    pub fn seen_from(&self, params: &Params, other: &Self) -> R::Vector {
        nearest_image(params, (self.origin - other.origin) + (self.travel - other.travel).times(0.5))
    }
}

#[inline(always)]
pub(crate) fn boxes_meet<R: Real>(between: R::Vector, reach: R::Vector) -> R::Mask {
    let mut is_apart = between.x().abs().above(reach.x());
    for k in 1..DIMENSIONS {
        is_apart = is_apart | between.axes()[k].abs().above(reach.axes()[k]);
    }
    !is_apart
}

/// Whether two regions may meet. Every test is a separating axis, so the answer errs only toward yes.
#[inline(always)]
pub(crate) fn regions_meet<R: Real>(params: &Params, a: &Region<R>, b: &Region<R>) -> R::Mask {
    let (between, reach) = (a.seen_from(params, b), a.reach() + b.reach());
    // Regions this long may meet through more than one periodic image.
    let wraps = !reach.scaled(params.inv_period).max_element().below(0.5);

    let shape = minkowski_sum(rounded_box_with::<R>(a.half, a.is_circle), rounded_box_with(b.half, b.is_circle));
    let margins = a.margin + b.margin;
    let start = separation(shape, between - (a.travel - b.travel).times(0.5));
    let closing = (-a.travel.dot(start.normal)).at_least(0.0) + b.travel.dot(start.normal).at_least(0.0);
    let apart_along = (start.gap - closing).above(margins);

    // Across a path, which matters only when the path is long.
    let mut apart_across = apart_along;
    for axis in [across_path(a.travel, between), across_path(b.travel, between)] {
        let twist = (axis.dot(a.travel).abs() + axis.dot(b.travel).abs()) * 0.5;
        let width = shape.core.dot(axis.abs()) + (shape.radius + margins) * axis.length();
        apart_across = apart_across | between.dot(axis).abs().above(width + twist);
    }
    boxes_meet::<R>(between, reach) & (wraps | !(start.gap.above(margins) & apart_across))
}
