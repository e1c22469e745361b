//! The distance between two hulls. `between` is from the centre of `b` to that of `a`, and `size`
//! is the length that tolerances are measured in.

use std::hint::select_unpredictable;

use glam::{Vec2, Vec4, vec2};

use super::hull::Hull;
use super::rounded_box::Separation;
use crate::cpu::math::dimension::unrotate;
use crate::space::Vector;
use crate::tuning::{CORNER_SLOP, HUGE, TINY};

/// Four vectors, axis by axis. This is the hottest loop of a heap of hulls, so it takes four faces at once.
#[derive(Clone, Copy)]
struct Four {
    x: Vec4,
    y: Vec4,
}

impl Four {
    #[inline(always)]
    fn of(all: [Vector; 4]) -> Self {
        Self { x: all.map(|one| one.x).into(), y: all.map(|one| one.y).into() }
    }

    #[inline(always)]
    fn splat(one: Vector) -> Self {
        Self { x: Vec4::splat(one.x), y: Vec4::splat(one.y) }
    }

    #[inline(always)]
    fn get(self, k: usize) -> Vector {
        vec2(self.x.to_array()[k], self.y.to_array()[k])
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    fn unrotate(self, other: Self) -> Self {
        Self { x: self.x * other.x + self.y * other.y, y: self.x * other.y - self.y * other.x }
    }

    #[inline(always)]
    fn rotate(self, other: Self) -> Self {
        Self { x: self.x * other.x - self.y * other.y, y: self.y * other.x + self.x * other.y }
    }
}

/// Four faces from the `first`: their starts, directions and lengths. Any past the last repeat that.
///
/// A point or a segment has the four faces of a flat box, so that some face parts it from whatever it misses.
#[inline(always)]
fn faces(corners: &[Vector], first: usize) -> (Four, Four, Vec4) {
    let last = corners.len() - 1;
    if last < 2 {
        let (start, end) = (corners[0], corners[last]);
        let length = (end - start).length();
        let along = if length > 0.0 { (end - start) / length } else { Vec2::X };
        let directions = Four::of([along, along.perp(), -along, -along.perp()]);
        return (Four::of([start, end, end, start]), directions, Vec4::new(length, 0.0, length, 0.0));
    }
    let numbers = [0, 1, 2, 3].map(|k| last.min(first + k));
    let starts = Four::of(numbers.map(|k| corners[k]));
    let edges = Four::of(numbers.map(|k| corners[select_unpredictable(k < last, k + 1, 0)])).less(starts);
    let lengths = (edges.x * edges.x + edges.y * edges.y).map(f32::sqrt);
    let along = |part: Vec4, otherwise: Vec4| Vec4::select(lengths.cmpgt(Vec4::ZERO), part / lengths, otherwise);
    (starts, Four { x: along(edges.x, Vec4::ONE), y: along(edges.y, Vec4::ZERO) }, lengths)
}

/// Tries each face of either hull against the other's corners. That finds the axis of least overlap, and if they are
/// apart the nearest points too. Sharp hulls are measured along that axis, even corner to corner, as boxes are. The faces
/// of `b` win a near tie.
pub(crate) fn separation_of_hulls(a: &Hull, b: &Hull, between: Vector, size: f32) -> Separation {
    let (mut normal, mut gap, mut to_beat, mut toward, mut nearest) = (Vec2::X, -HUGE, -HUGE, Vec2::X, HUGE);
    let (radius, (mut spare_a, mut spare_b)) = (a.radius + b.radius, Default::default());
    let (a, b) = ((a.corners(&mut spare_a), a.rotation), (b.corners(&mut spare_b), b.rotation));
    for ((own, rotation), (other, other_rotation), side, handicap) in
        [(b, a, 1.0, 0.0), (a, b, -1.0, 0.1 * CORNER_SLOP * size)]
    {
        // A point adds no face to what it is measured against.
        if own.len() == 1 && (other.len() > 1 || side < 0.0) {
            continue;
        }
        let (offset, turn) = (unrotate(rotation, side * between), unrotate(other_rotation, rotation));
        for first in (0..own.len()).step_by(4) {
            // In the frames whose x axes point out of the faces, and whose y axes run along them.
            let (starts, along, lengths) = faces(own, first);
            let outward = Four { x: along.y, y: -along.x };
            let (base, axes) = (outward.unrotate(Four::splat(offset).less(starts)), Four::splat(turn).rotate(outward));
            let (mut heights, mut squares, mut off_faces) =
                (Vec4::splat(HUGE), Vec4::splat(HUGE), Four::splat(Vec2::X));
            for &corner in other {
                let turned = axes.unrotate(Four::splat(corner));
                let (x, y) = (base.x + turned.x, base.y + turned.y);
                let y = y - y.max(Vec4::ZERO).min(lengths);
                let is_nearer = (x * x + y * y).cmplt(squares);
                (heights, squares) = (heights.min(x), squares.min(x * x + y * y));
                off_faces =
                    Four { x: Vec4::select(is_nearer, x, off_faces.x), y: Vec4::select(is_nearer, y, off_faces.y) };
            }
            if own.len() > 2 {
                // Rounding can merge two of a polygon's corners.
                heights = Vec4::select(lengths.cmpgt(Vec4::ZERO), heights, Vec4::splat(-HUGE));
            }
            let to_world = |face: usize| side * rotation.rotate(outward.get(face));
            let first_with = |all: Vec4, value| all.cmpeq(Vec4::splat(value)).bitmask().trailing_zeros() as usize % 4;
            if radius > 0.0 && squares.min_element() < nearest {
                nearest = squares.min_element();
                let face = first_with(squares, nearest);
                toward = to_world(face).rotate(off_faces.get(face));
            }
            let best = (heights - handicap).max_element();
            let face = first_with(heights - handicap, best);
            let found = (to_world(face), heights.to_array()[face], best);
            (normal, gap, to_beat) = select_unpredictable(best > to_beat, found, (normal, gap, to_beat));
        }
    }
    let distance = nearest.sqrt();
    if radius > 0.0 && gap > 0.0 && distance > TINY {
        (normal, gap) = (toward / distance, distance);
    }
    Separation { normal, gap: gap - radius, solid: true }
}
