// The distance between two hulls. `between` is from the centre of `b` to that of `a`, and `size` is the length that
// tolerances are measured in.

import package::math::angular::{rotate, unrotate};
import package::math::vector::{Vector, perp};
import package::narrow_phase::hull::{Hull, corner_of};
import package::narrow_phase::rounded_box::Separation;
import package::tuning::{CORNER_SLOP, HUGE, TINY};

// A point or a segment has the four faces of a flat box, so that some face parts it from whatever it misses.
fn face_count(hull: Hull) -> u32 {
    return select(4u, hull.count, hull.count > 2u);
}

fn face_start(hull: Hull, face: u32) -> Vector {
    let corner = select((face + 1u) / 2u, face, hull.count > 2u);
    return corner_of(hull, select(corner, 0u, corner >= hull.count));
}

// Tries each face of either hull against the other's corners. That finds the axis of least overlap, and if they are
// apart the nearest points too. Sharp hulls are measured along that axis, even corner to corner, as boxes are. The faces
// of `b` win a near tie.
fn separation_of_hulls(a: Hull, b: Hull, between: Vector, size: f32) -> Separation {
    var found = Separation(Vector(1.0, 0.0), -HUGE, true);
    var to_beat = -HUGE;
    var toward = Vector(1.0, 0.0);
    var nearest = HUGE;
    // A point adds no face to what it is measured against.
    let faces_of_b = select(face_count(b), 0u, (b.count == 1u) & (a.count > 1u));
    let faces = faces_of_b + select(face_count(a), 0u, a.count == 1u);
    var own = b;
    var other = a;
    var side = 1.0;
    var along = Vector(0.0, -1.0);
    for (var number = 0u; number < faces; number++) {
        if number == faces_of_b {
            own = a;
            other = b;
            side = -1.0;
        }
        let face = select(number - faces_of_b, number, side > 0.0);
        let start = face_start(own, face);
        let edge = face_start(own, face + 1u) - start;
        let span = length(edge);
        along = select(perp(along), edge / max(span, TINY), span > 0.0);
        // In the frame whose x axis points out of the face, and whose y axis runs along it.
        let outward = -perp(along);
        let base = unrotate(outward, unrotate(own.rotation, side * between) - start);
        let axes = rotate(unrotate(other.rotation, own.rotation), outward);
        let to_world = side * rotate(own.rotation, outward);
        var height = HUGE;
        for (var corner = 0u; corner < other.count; corner++) {
            let at = base + unrotate(axes, corner_of(other, corner));
            let off_face = Vector(at.x, at.y - clamp(at.y, 0.0, span));
            height = min(height, at.x);
            toward = select(toward, rotate(to_world, off_face), dot(off_face, off_face) < nearest);
            nearest = min(nearest, dot(off_face, off_face));
        }
        let score = height - select(0.1 * CORNER_SLOP * size, 0.0, side > 0.0);
        // Rounding can merge two of a polygon's corners.
        if score > to_beat && (span > 0.0 || own.count <= 2u) {
            found = Separation(to_world, height, true);
            to_beat = score;
        }
    }
    let radius = a.radius + b.radius;
    let apart = sqrt(nearest);
    if radius > 0.0 && found.gap > 0.0 && apart > TINY {
        found = Separation(toward / apart, apart, true);
    }
    return Separation(found.normal, found.gap - radius, true);
}
