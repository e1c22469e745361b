//! Distance and time of impact between two shapes.
//!
//! The Minkowski sum of two circles, a circle and a box, or two parallel boxes is a box with rounded corners, so one routine serves them
//! all: it measures the offset between the centres against that shape.

use crate::cpu::math::dimension::{Spin, moment};
use crate::cpu::math::real::{Order, Real, VectorOps};
use crate::layout::CIRCLE;
use crate::space::{DIMENSIONS, Each, Vector, each};
use crate::tuning::{HUGE, TINY};

/// A box of half extent `core`, grown by `radius`.
#[derive(Clone, Copy)]
pub(crate) struct RoundedBox<R: Real = f32> {
    pub core: R::Vector,
    pub radius: R,
}

#[derive(Clone, Copy)]
pub(crate) struct Separation<R: Real = f32> {
    /// Points from the second body toward the first.
    pub normal: R::Vector,
    /// Negative when they overlap.
    pub gap: R,
    /// False where no force may act: on a covered face, or between two corners that graze.
    pub solid: R::Mask,
}

#[inline]
pub(crate) fn rounded_box_of(half: Vector, flags: u32) -> RoundedBox {
    rounded_box_with(half, flags & CIRCLE != 0)
}

#[inline(always)]
pub(crate) fn rounded_box_with<R: Real>(half: R::Vector, is_circle: R::Mask) -> RoundedBox<R> {
    let zero = half.x().constant(0.0);
    RoundedBox {
        core: R::pick_vector(is_circle, zero.on_each_axis(), half),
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

/// The signs of an offset. A zero takes another axis's sign, so that the two sides of a pair get opposite answers.
#[inline(always)]
pub(crate) fn signs<R: Real>(offset: R::Vector) -> R::Vector {
    let (axes, mut fallback) = (offset.axes(), offset.x());
    for k in 1..DIMENSIONS {
        fallback = R::pick(fallback.equals(0.0), axes[k], fallback);
    }
    R::vector(
        each!(k in DIMENSIONS => fallback.constant(1.0).copysign(R::pick(axes[k].equals(0.0), fallback, axes[k]))),
    )
}

/// The axis of a vector's greatest number, and of equal ones the last.
#[inline(always)]
pub(crate) fn greatest_axis<R: Real>(vector: R::Vector) -> R::Vector {
    let (most, zero) = (vector.max_element(), vector.x().constant(0.0));
    let (mut axis, mut left) = (Each::splat(zero), zero.constant(1.0));
    for k in (1..DIMENSIONS).rev() {
        axis[k] = R::pick(vector.axes()[k].below(most), zero, left);
        left = left - axis[k];
    }
    axis[0] = left;
    R::vector(axis)
}

/// Where `delta` lies against the shape. Two boxes are measured along one axis, even corner to corner.
#[inline(always)]
pub(crate) fn separation<R: Real>(shape: RoundedBox<R>, delta: R::Vector) -> Separation<R> {
    let outside = delta.abs() - shape.core;
    let beyond = each!(k in DIMENSIONS => outside.axes()[k].at_least(0.0));
    let (is_rounded, distance) =
        (shape.radius.above(0.0) & beyond.sum().above(beyond.max_element()), beyond.dot(beyond).sqrt().at_least(TINY));
    let direction = Each::pick(is_rounded, beyond.over(distance), greatest_axis::<R>(outside).axes());
    Separation {
        normal: R::vector(signs::<R>(delta).axes() * direction),
        gap: R::pick(is_rounded, distance, outside.max_element()) - shape.radius,
        solid: distance.above(0.0),
    }
}

/// The same for two circles, in fewer instructions. It is not solid where their centres all but coincide.
#[inline(always)]
pub(crate) fn separation_of_circles<R: Real>(radius: R, delta: R::Vector) -> Separation<R> {
    let distance = delta.length();
    let normal = R::vector(delta.axes().over(distance));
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
pub(crate) fn slabs(half: Vector, start: Vector, direction: Vector) -> (Vector, f32) {
    let all = each!(k in DIMENSIONS => slab(start[k], direction[k], half[k]));
    (all.0.map(|(entry, _)| entry).into(), Each(all.0.map(|(_, exit)| exit)).min_element())
}

/// How far a ray of unit direction goes before it meets the shape: 0 from inside, and `HUGE` if it misses.
pub(crate) fn ray_distance(shape: RoundedBox, start: Vector, direction: Vector) -> f32 {
    if shape.core == Vector::ZERO {
        return distance_to_circle(shape.radius, start, direction);
    }
    let (entries, exit) = slabs(shape.core + shape.radius, start, direction);
    let entry = entries.max_element().max(0.0);
    if entry > exit {
        return HUGE;
    }
    let point = start + direction * entry;
    let beyond = (point.abs() - shape.core).cmpge(Vector::ZERO);
    if shape.radius == 0.0 || beyond.bitmask().count_ones() < 2 {
        return entry;
    }
    let outward = signs::<f32>(point);
    #[cfg(dim2)]
    return distance_to_circle(shape.radius, start - outward * shape.core, direction);
    #[cfg(dim3)]
    distance_to_edges(shape, start * outward, direction * outward)
}

/// The same for the three rounded edges that meet at the corner where all is positive.
#[cfg(dim3)]
fn distance_to_edges(RoundedBox { core, radius }: RoundedBox, start: Vector, direction: Vector) -> f32 {
    let mut nearest = distance_to_circle(radius, start - core, direction);
    for (axis, along) in Vector::AXES.into_iter().enumerate() {
        let (across, far_corner) = (1.0 - along, core - 2.0 * along * core);
        let pace = (direction * across).length().max(TINY);
        let distance = distance_to_circle(radius, (start - core) * across, direction * across / pace);
        if distance < HUGE && pace > TINY && (start[axis] + distance / pace * direction[axis]).abs() <= core[axis] {
            nearest = nearest.min(distance / pace);
        }
        nearest = nearest.min(distance_to_circle(radius, start - far_corner, direction));
    }
    nearest
}

#[inline]
fn distance_to_circle(radius: f32, from_centre: Vector, direction: Vector) -> f32 {
    let (along, aside) = (-from_centre.dot(direction), moment(from_centre, direction));
    let chord_squared = radius * radius - aside.inner(aside);
    if chord_squared < 0.0 || along + chord_squared.sqrt() < 0.0 {
        return HUGE;
    }
    (along - chord_squared.sqrt()).at_least(0.0)
}

/// The multiple of `motion` after which `start` meets the shape: 0 from inside, and `HUGE` if it misses.
pub(crate) fn sweep(shape: RoundedBox, start: Vector, motion: Vector) -> f32 {
    let length = motion.length();
    if length < TINY {
        return if separation(shape, start).gap <= 0.0 { 0.0 } else { HUGE };
    }
    let distance = ray_distance(shape, start, motion / length);
    if distance < HUGE { distance / length } else { HUGE }
}
