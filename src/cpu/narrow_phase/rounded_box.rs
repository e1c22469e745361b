//! Distance and time of impact between two shapes.
//!
//! The Minkowski sum of two circles, a circle and a box, or two parallel boxes is a box with rounded corners, so one routine serves them
//! all: it measures the offset between the centres against that shape.

use glam::{Vec2, vec2};

use crate::cpu::math::real::{Order, Real, VectorOps};
use crate::layout::CIRCLE;
use crate::tuning::{HUGE, TINY};

/// A box of half extent `core`, grown by `radius`.
#[derive(Clone, Copy)]
pub(crate) struct RoundedBox<R: Real = f32> {
    pub core: R::Vec2,
    pub radius: R,
}

#[derive(Clone, Copy)]
pub(crate) struct Separation<R: Real = f32> {
    /// Points from the second body toward the first.
    pub normal: R::Vec2,
    /// Negative when they overlap.
    pub gap: R,
    /// False where no force may act: on a covered face, or between two corners that graze.
    pub solid: R::Mask,
}

#[inline]
pub(crate) fn rounded_box_of(half: Vec2, flags: u32) -> RoundedBox {
    rounded_box_with(half, flags & CIRCLE != 0)
}

#[inline(always)]
pub(crate) fn rounded_box_with<R: Real>(half: R::Vec2, is_circle: R::Mask) -> RoundedBox<R> {
    let zero = half.x().constant(0.0);
    RoundedBox {
        core: R::vec2(R::pick(is_circle, zero, half.x()), R::pick(is_circle, zero, half.y())),
        radius: R::pick(is_circle, half.x(), zero),
    }
}

#[inline(always)]
pub(crate) fn minkowski_sum<R: Real>(a: RoundedBox<R>, b: RoundedBox<R>) -> RoundedBox<R> {
    RoundedBox { core: a.core + b.core, radius: a.radius + b.radius }
}

#[inline]
pub(crate) fn shrunk(shape: RoundedBox, by: f32) -> RoundedBox {
    RoundedBox { core: shape.core - (by - shape.radius).max(0.0), radius: (shape.radius - by).max(0.0) }
}

/// The signs of an offset. A zero takes the other axis's sign, so that the two sides of a pair get opposite answers.
#[inline(always)]
pub(crate) fn signs<R: Real>(x: R, y: R) -> R::Vec2 {
    let one = x.constant(1.0);
    R::vec2(one.copysign(R::pick(x.equals(0.0), y, x)), one.copysign(R::pick(y.equals(0.0), x, y)))
}

/// Where `delta` lies against the shape. Two boxes are measured along one axis, even corner to corner.
#[inline(always)]
pub(crate) fn separation<R: Real>(shape: RoundedBox<R>, delta: R::Vec2) -> Separation<R> {
    let outside = delta.abs() - shape.core;
    let (zero, one) = (shape.radius.constant(0.0), shape.radius.constant(1.0));
    let at_corner = shape.radius.above(0.0) & outside.min_element().above(0.0);
    let (to_corner, beside) = (outside.length().at_least(TINY), outside.x().above(outside.y()));
    let signs = signs(delta.x(), delta.y());
    Separation {
        normal: R::vec2(
            signs.x() * R::pick(at_corner, outside.x() / to_corner, R::pick(beside, one, zero)),
            signs.y() * R::pick(at_corner, outside.y() / to_corner, R::pick(beside, zero, one)),
        ),
        gap: R::pick(at_corner, to_corner, outside.max_element()) - shape.radius,
        solid: one.above(zero),
    }
}

/// The same for two circles, in fewer instructions. It is not solid where their centres all but coincide.
#[inline(always)]
pub(crate) fn separation_of_circles<R: Real>(radius: R, delta: R::Vec2) -> Separation<R> {
    let distance = delta.length();
    let normal = R::vec2(delta.x() / distance, delta.y() / distance);
    Separation { normal, gap: distance - radius, solid: distance.above(TINY) }
}

/// The distances between which a ray from `start` is within `half` of zero on one axis.
pub(crate) fn slab(start: f32, direction: f32, half: f32) -> (f32, f32) {
    if direction.abs() < TINY {
        return if start.abs() <= half { (-HUGE, HUGE) } else { (HUGE, -HUGE) };
    }
    let (a, b) = ((-half - start) / direction, (half - start) / direction);
    (a.min(b), a.max(b))
}

/// The distances at which a ray enters each axis's slab of a box, and at which it leaves the box.
pub(crate) fn slabs(half: Vec2, start: Vec2, direction: Vec2) -> (Vec2, f32) {
    let (x, y) = (slab(start.x, direction.x, half.x), slab(start.y, direction.y, half.y));
    (vec2(x.0, y.0), x.1.min(y.1))
}

/// How far a ray of unit direction goes before it meets the shape: 0 from inside, and `HUGE` if it misses.
pub(crate) fn ray_distance(shape: RoundedBox, start: Vec2, direction: Vec2) -> f32 {
    if shape.core == Vec2::ZERO {
        return distance_to_circle(shape.radius, start, direction);
    }
    let (entries, exit) = slabs(shape.core + shape.radius, start, direction);
    let entry = entries.max_element().max(0.0);
    if entry > exit {
        return HUGE;
    }
    let point = start + direction * entry;
    if shape.radius == 0.0 || (point.abs() - shape.core).min_element() < 0.0 {
        return entry;
    }
    distance_to_circle(shape.radius, start - signs(point.x, point.y) * shape.core, direction)
}

#[inline]
fn distance_to_circle(radius: f32, from_centre: Vec2, direction: Vec2) -> f32 {
    let (along, aside) = (-from_centre.dot(direction), from_centre.perp_dot(direction));
    let chord_squared = radius * radius - aside * aside;
    if chord_squared < 0.0 || along + chord_squared.sqrt() < 0.0 {
        return HUGE;
    }
    (along - chord_squared.sqrt()).at_least(0.0)
}

/// The multiple of `motion` after which `start` meets the shape: 0 from inside, and `HUGE` if it misses.
pub(crate) fn sweep(shape: RoundedBox, start: Vec2, motion: Vec2) -> f32 {
    let length = motion.length();
    if length < TINY {
        return if separation(shape, start).gap <= 0.0 { 0.0 } else { HUGE };
    }
    let distance = ray_distance(shape, start, motion / length);
    if distance < HUGE { distance / length } else { HUGE }
}
