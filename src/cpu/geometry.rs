//! Distance and time of impact between two shapes.
//!
//! The Minkowski sum of any two of circle and box is a box with rounded corners, so one routine serves all three
//! pairings: it measures the offset between the centres against that hull.

use glam::{Vec2, vec2};

use super::real::{Order, Real, Vector};
use crate::layout::{CIRCLE, EDGE_CORNER_X, EDGE_CORNER_Y, EDGE_FACE_X, EDGE_FACE_Y, Params};
use crate::tuning::{FLUSH, HUGE, ROUNDING, TINY};

/// Floats this large have no fraction.
const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// A box of half extent `core`, grown by `radius`.
#[derive(Clone, Copy)]
pub(crate) struct Hull<R: Real = f32> {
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
pub(crate) fn hull_of(half: Vec2, flags: u32) -> Hull {
    hull_with(half, flags & CIRCLE != 0)
}

#[inline(always)]
pub(crate) fn hull_with<R: Real>(half: R::Vec2, is_circle: R::Mask) -> Hull<R> {
    let zero = half.x().constant(0.0);
    Hull {
        core: R::vec2(R::pick(is_circle, zero, half.x()), R::pick(is_circle, zero, half.y())),
        radius: R::pick(is_circle, half.x(), zero),
    }
}

#[inline(always)]
pub(crate) fn hull_sum<R: Real>(a: Hull<R>, b: Hull<R>) -> Hull<R> {
    Hull { core: a.core + b.core, radius: a.radius + b.radius }
}

#[inline]
pub(crate) fn shrunk(hull: Hull, by: f32) -> Hull {
    Hull { core: hull.core - (by - hull.radius).max(0.0), radius: (hull.radius - by).max(0.0) }
}

/// The offset to the nearest periodic image.
#[inline(always)]
pub(crate) fn nearest_image<R: Real<Vec2 = V>, V: Vector<Real = R>>(params: &Params, delta: V) -> V {
    if params.period == Vec2::ZERO {
        return delta;
    }
    // Rounds to the nearest whole number, without the library call that `round` is on baseline x86-64.
    let across = (delta.x() * params.inv_period.x + ROUNDER) - ROUNDER;
    let up = (delta.y() * params.inv_period.y + ROUNDER) - ROUNDER;
    delta - R::vec2(across * params.period.x, up * params.period.y)
}

/// The signs of an offset. A zero takes the other axis's sign, so that the two sides of a pair get opposite answers.
#[inline(always)]
fn signs<R: Real>(x: R, y: R) -> R::Vec2 {
    let one = x.constant(1.0);
    R::vec2(one.copysign(R::pick(x.equals(0.0), y, x)), one.copysign(R::pick(y.equals(0.0), x, y)))
}

/// Where `delta` lies against the hull. Two boxes are measured along one axis, even corner to corner.
#[inline(always)]
pub(crate) fn separation<R: Real>(hull: Hull<R>, delta: R::Vec2) -> Separation<R> {
    let outside = delta.abs() - hull.core;
    let (zero, one) = (hull.radius.constant(0.0), hull.radius.constant(1.0));
    let at_corner = hull.radius.above(0.0) & outside.min_element().above(0.0);
    let (to_corner, beside) = (outside.length().at_least(TINY), outside.x().above(outside.y()));
    let signs = signs(delta.x(), delta.y());
    Separation {
        normal: R::vec2(
            signs.x() * R::pick(at_corner, outside.x() / to_corner, R::pick(beside, one, zero)),
            signs.y() * R::pick(at_corner, outside.y() / to_corner, R::pick(beside, zero, one)),
        ),
        gap: R::pick(at_corner, to_corner, outside.max_element()) - hull.radius,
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

/// The gap or step beside a tile that counts as flush.
pub(crate) fn flush_tolerance(centre: Vec2, half: Vec2) -> Vec2 {
    FLUSH * half.min_element() + 2.0 * ROUNDING * (centre.abs() + half)
}

/// Corrects a separation from a static box of half extent `half` for the faces that its neighbours cover, so that a
/// row of tiles acts as one surface.
pub(crate) fn across_seams(plain: Separation, hull: Hull, delta: Vec2, half: Vec2, seams: u32) -> Separation {
    let (right, top) = (u32::from(delta.x > 0.0), u32::from(delta.y > 0.0));
    let (beside, above) = (delta.x.abs() > half.x, delta.y.abs() > half.y);
    let covered_x = seams & EDGE_FACE_X << right != 0 || (above && seams & EDGE_CORNER_X << (right + 2 * top) != 0);
    let covered_y = seams & EDGE_FACE_Y << top != 0 || (beside && seams & EDGE_CORNER_Y << (right + 2 * top) != 0);
    if covered_x && covered_y && !beside && !above {
        // Buried past the middle of a tile, so the way out is a far face, if one is open.
        let far_gaps = -delta.abs() - hull.core - hull.radius;
        let open_x = seams & EDGE_FACE_X << (1 - right) == 0;
        let open_y = seams & EDGE_FACE_Y << (1 - top) == 0;
        let axis = if open_x && (!open_y || far_gaps.x > far_gaps.y) { Vec2::X } else { Vec2::Y };
        if open_x || open_y {
            let outward = vec2(1.0 - 2.0 * right as f32, 1.0 - 2.0 * top as f32);
            return Separation { normal: outward * axis, gap: far_gaps.dot(axis), solid: true };
        }
    }
    if covered_x == covered_y {
        return Separation { solid: plain.solid && !(covered_x && (beside || above)), ..plain };
    }
    let gaps = delta.abs() - hull.core - hull.radius;
    let (open, left_to_neighbour) = if covered_x {
        (Vec2::Y, gaps.x > 0.0 || (beside && !above))
    } else {
        (Vec2::X, gaps.y > 0.0 || (above && !beside))
    };
    if left_to_neighbour {
        return Separation { solid: false, ..plain };
    }
    Separation { normal: signs(delta.x, delta.y) * open, gap: gaps.dot(open), solid: true }
}

/// The distances between which a ray from `start` is within `half` of zero on one axis.
fn slab(start: f32, direction: f32, half: f32) -> (f32, f32) {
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

/// How far a ray of unit direction goes before it meets the hull: 0 from inside, and `HUGE` if it misses.
pub(crate) fn ray_distance(hull: Hull, start: Vec2, direction: Vec2) -> f32 {
    if hull.core == Vec2::ZERO {
        return distance_to_circle(hull.radius, start, direction);
    }
    let (entries, exit) = slabs(hull.core + hull.radius, start, direction);
    let entry = entries.max_element().max(0.0);
    if entry > exit {
        return HUGE;
    }
    let point = start + direction * entry;
    if hull.radius == 0.0 || (point.abs() - hull.core).min_element() < 0.0 {
        return entry;
    }
    distance_to_circle(hull.radius, start - signs(point.x, point.y) * hull.core, direction)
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

/// The multiple of `motion` after which `start` meets the hull: 0 from inside, and `HUGE` if it misses.
pub(crate) fn sweep(hull: Hull, start: Vec2, motion: Vec2) -> f32 {
    let length = motion.length();
    if length < TINY {
        return if separation(hull, start).gap <= 0.0 { 0.0 } else { HUGE };
    }
    let distance = ray_distance(hull, start, motion / length);
    if distance < HUGE { distance / length } else { HUGE }
}
