//! The distance between two hulls. `between` is from the centre of `b` to that of `a`, and `size`
//! is the length that tolerances are measured in.

use glam::{Vec2, vec2};

use super::hull::Hull;
use super::rounded_box::Separation;
use crate::cpu::math::dimension::unrotate;
use crate::space::Vector;
use crate::tuning::{CORNER_SLOP, HUGE, TINY};

/// A point or a segment has the four faces of a flat box, so that some face parts it from whatever it misses.
fn face_count(hull: &Hull) -> usize {
    if hull.count > 2 { hull.count } else { 4 }
}

fn face_start(hull: &Hull, face: usize) -> Vector {
    // This is the hottest loop of a heap of hulls, and a remainder would be a division.
    hull.corner(if hull.count > 2 {
        face * usize::from(face < hull.count)
    } else {
        face.div_ceil(2) & (hull.count - 1)
    })
}

/// Tries each face of either hull against the other's corners. That finds the axis of least overlap, and if they are
/// apart the nearest points too. Sharp hulls are measured along that axis, even corner to corner, as boxes are. The faces
/// of `b` win a near tie.
pub(crate) fn separation_of_hulls(a: &Hull, b: &Hull, between: Vector, size: f32) -> Separation {
    let (mut normal, mut gap, mut to_beat, mut toward, mut nearest) = (Vec2::X, -HUGE, -HUGE, Vec2::X, HUGE);
    for (own, other, side, handicap) in [(b, a, 1.0, 0.0), (a, b, -1.0, 0.1 * CORNER_SLOP * size)] {
        // A point adds no face to what it is measured against.
        if own.count == 1 && (other.count > 1 || side < 0.0) {
            continue;
        }
        let (offset, turn) = (unrotate(own.rotation, side * between), unrotate(other.rotation, own.rotation));
        let mut along = Vec2::NEG_Y;
        for face in 0..face_count(own) {
            let start = face_start(own, face);
            let edge = face_start(own, face + 1) - start;
            let length = edge.length();
            along = if length > 0.0 { edge / length } else { along.perp() };
            // In the frame whose x axis points out of the face, and whose y axis runs along it.
            let (outward, mut height) = (-along.perp(), HUGE);
            let (base, axes) = (unrotate(outward, offset - start), turn.rotate(outward));
            let to_world = side * own.rotation.rotate(outward);
            for corner in 0..other.count {
                let at = base + unrotate(axes, other.corner(corner));
                let off_face = vec2(at.x, at.y - at.y.max(0.0).min(length));
                height = height.min(at.x);
                if off_face.length_squared() < nearest {
                    (nearest, toward) = (off_face.length_squared(), to_world.rotate(off_face));
                }
            }
            if height - handicap > to_beat {
                (normal, gap, to_beat) = (to_world, height, height - handicap);
            }
        }
    }
    let (radius, distance) = (a.radius + b.radius, nearest.sqrt());
    if radius > 0.0 && gap > 0.0 && distance > TINY {
        (normal, gap) = (toward / distance, distance);
    }
    Separation { normal, gap: gap - radius, solid: true }
}
