//! The distance between two hulls. `between` is from the centre of `b` to that of `a`, and `size` is the length that
//! tolerances are measured in. Only `b` may be a triangle.

use glam::{Mat3, Vec3};

use super::hull::Hull;
use super::rounded_box::Separation;
use crate::space::{into_frame, rotate};
use crate::tuning::{CORNER_SLOP, CROSSING, HUGE, TINY};

/// From the nearest point of a triangle with this normal to a point.
pub(super) fn from_triangle(corners: [Vec3; 3], normal: Vec3, point: Vec3) -> Vec3 {
    let (mut nearest, mut is_over_face) = (Vec3::splat(1.0 / TINY), true);
    for k in 0..3 {
        let (edge, offset) = (corners[(k + 1) % 3] - corners[k], point - corners[k]);
        let from_edge = offset - edge * (offset.dot(edge) / edge.length_squared()).clamp(0.0, 1.0);
        nearest = if from_edge.length_squared() < nearest.length_squared() { from_edge } else { nearest };
        is_over_face &= normal.cross(edge).dot(offset) > 0.0;
    }
    // The nearest edge's plane is the truest, on a sliver.
    if is_over_face { normal * normal.dot(nearest) } else { nearest }
}

// Where each kind of candidate for the normal starts, after the faces of `b`.
const FACES_OF_A: usize = 3;
const EDGE_PAIRS: usize = 6;
const CORNERS_OF_A: usize = 15;
const CORNERS_OF_B: usize = 23;

/// A bit for each candidate that two such hulls need.
fn candidates(a: &Hull, b: &Hull) -> u32 {
    let edges = |hull: &Hull| [0, 0b1, 0b111][hull.count.min(3) - 1];
    let faces = (if b.count == 3 { 0b1 } else { 0b111 }) | if a.count == 8 { 0b111 << FACES_OF_A } else { 0 };
    let pairs = (edges(b) * (0b1001001 & [0, 0b1, !0][a.count.min(3) - 1])) << EDGE_PAIRS;
    let corners = |hull: &Hull, is_needed: bool| if is_needed { (1 << hull.count) - 1 } else { 0 };
    let is_round = (a.count == 1 && b.count < 8) || a.radius + b.radius > 0.0;
    let of_a = corners(a, is_round && (b.count > 1 || a.count == 1));
    faces | pairs | of_a << CORNERS_OF_A | corners(b, is_round && a.count > 1) << CORNERS_OF_B
}

/// The gap is the greatest along any direction, and only a few can have that: a face's normal, the cross product of two
/// edges, and the line from a corner to its nearest point. Sharp hulls leave out the last kind, even corner to corner, as
/// boxes do in 2D. Of those, the faces of `b` win a near tie, and then those of `a`.
pub(crate) fn separation_of_hulls(a: &Hull, b: &Hull, between: Vec3, size: f32) -> Separation {
    // In the frame of `b`.
    let (centre, axes) = (into_frame(b.rotation, between), Mat3::from_quat(b.rotation.conjugate() * a.rotation));
    let triangle = b.triangle.map(|triangle| (triangle.corners(), triangle.normal()));
    let handicap = if a.radius + b.radius > 0.0 { 0.0 } else { 0.1 * CORNER_SLOP * size };
    let (mut normal, mut gap, mut to_beat, mut left) = (Vec3::X, -HUGE, -HUGE, candidates(a, b));
    while left != 0 {
        let number = left.trailing_zeros() as usize;
        left &= left - 1;
        let (axis, shortest, handicaps) = match number {
            ..FACES_OF_A => (triangle.map_or(Vec3::AXES[number], |(_, normal)| normal), 0.0, 0.0),
            FACES_OF_A..EDGE_PAIRS => (axes.col(number - FACES_OF_A), 0.0, 1.0),
            EDGE_PAIRS..CORNERS_OF_A => {
                let (ours, k) = ((number - EDGE_PAIRS) / 3, (number - EDGE_PAIRS) % 3);
                let edge =
                    triangle.map_or(Vec3::AXES[k], |(corners, _)| (corners[(k + 1) % 3] - corners[k]).normalize());
                (axes.col(ours).cross(edge), CROSSING, 2.0)
            }
            CORNERS_OF_A..CORNERS_OF_B => {
                let corner = centre + axes * a.corner(number - CORNERS_OF_A);
                let from_box = corner - corner.clamp(-b.core, b.core);
                (
                    triangle.map_or(from_box, |(corners, normal)| from_triangle(corners, normal, corner)),
                    TINY * TINY,
                    0.0,
                )
            }
            CORNERS_OF_B.. => {
                let corner = axes.transpose() * (b.corner(number - CORNERS_OF_B) - centre);
                (axes * (corner.clamp(-a.core, a.core) - corner), TINY * TINY, 0.0)
            }
        };
        if axis.length_squared() <= shortest {
            continue;
        }
        let (axis, reach_of_b) = (axis.normalize(), b.core.dot(axis.normalize().abs()));
        let along = |(corners, _): ([Vec3; 3], Vec3)| Vec3::from(corners.map(|corner| corner.dot(axis)));
        let heights = triangle.map_or(Vec3::new(-reach_of_b, 0.0, reach_of_b), along);
        let (above, below) = (centre.dot(axis) - heights.max_element(), heights.min_element() - centre.dot(axis));
        let apart = above.max(below) - (axes.transpose() * axis).abs().dot(a.core);
        if apart - handicaps * handicap > to_beat {
            (normal, gap, to_beat) = (if above >= below { axis } else { -axis }, apart, apart - handicaps * handicap);
        }
    }
    Separation { normal: rotate(b.rotation, normal), gap: gap - (a.radius + b.radius), solid: true }
}
