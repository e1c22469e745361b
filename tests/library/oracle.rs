//! What the world should find, by looking at every body in `f64`. It shares no code with the library.

use shingle::glam::{DVec2, Vec2};
use shingle::{Body, BodyId, Contact, Kind, Shape};

/// Half the extent of a shape's box, and the radius around that.
fn outline(body: &Body) -> (DVec2, f64) {
    match body.get_shape() {
        Shape::Circle { radius } => (DVec2::ZERO, radius.into()),
        shape => (shape.half_extent().as_dvec2(), 0.0),
    }
}

/// The length that a pair's tolerances follow: the smaller body's where both yield, and else at most the larger's.
pub fn size(a: &Body, b: &Body) -> f64 {
    let yields = |body: &Body| body.get_kind() == Kind::Dynamic && body.get_static_for() == 0 && !body.is_sensor();
    let [size_a, size_b] = [a, b].map(|body| f64::from(body.get_shape().half_extent().min_element()));
    if yields(a) && yields(b) { size_a.min(size_b) } else { size_a.max(size_b) }
}

/// The distance between two outlines, negative where they overlap.
pub fn gap(a: &Body, b: &Body, period: Vec2) -> f64 {
    let mut apart = a.get_position().as_dvec2() - b.get_position().as_dvec2();
    for axis in (0..2).filter(|&axis| period[axis] > 0.0) {
        let length = f64::from(period[axis]);
        apart[axis] -= length * (apart[axis] / length).round();
    }
    let ((box_a, radius_a), (box_b, radius_b)) = (outline(a), outline(b));
    let between_boxes = if a.get_angle() == 0.0 && b.get_angle() == 0.0 {
        distance_beyond(apart.abs() - box_a - box_b)
    } else {
        let [(faces_a, corner_b), (faces_b, corner_a)] = [seen_from(a, b, -apart), seen_from(b, a, apart)];
        if faces_a.max(faces_b) > 0.0 { corner_a.min(corner_b) } else { faces_a.max(faces_b) }
    };
    between_boxes - radius_a - radius_b
}

/// The distance from a box of a point that is this far beyond its faces.
fn distance_beyond(beyond: DVec2) -> f64 {
    if beyond.max_element() > 0.0 { beyond.max(DVec2::ZERO).length() } else { beyond.max_element() }
}

/// A vector of the world along a body's own axes.
fn local(body: &Body, vector: DVec2) -> DVec2 {
    DVec2::from_angle(-f64::from(body.get_angle())).rotate(vector)
}

/// How far the other's box lies beyond a face of this one's, and the distance of its nearest corner.
fn seen_from(body: &Body, other: &Body, offset: DVec2) -> (f64, f64) {
    let (half, turn) = (outline(body).0, DVec2::from_angle(other.get_angle().into()));
    let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]]
        .map(|signs| local(body, offset + turn.rotate(DVec2::from(signs) * outline(other).0)));
    let [low, high] = [DVec2::min, DVec2::max].map(|pick| corners.into_iter().reduce(pick).unwrap());
    let nearest = corners.iter().map(|corner| distance_beyond(corner.abs() - half)).fold(f64::MAX, f64::min);
    ((low.max(-high) - half).max_element(), nearest)
}

pub fn layers_meet(a: &Body, b: &Body) -> bool {
    a.get_mask() & b.get_layer() != 0 && b.get_mask() & a.get_layer() != 0
}

pub fn can_touch(a: &Body, b: &Body) -> bool {
    let moves = |body: &Body| body.get_kind() != Kind::Static;
    layers_meet(a, b) && !a.is_sensor() && !b.is_sensor() && (moves(a) || moves(b))
}

pub fn senses(sensor: &Body, other: &Body) -> bool {
    let ordinary = !other.is_sensor() && other.get_kind() != Kind::Static;
    sensor.is_sensor() && layers_meet(sensor, other) && (ordinary || sensor.is_sensing_all())
}

/// Asserts that a step's contacts hold every pair that overlapped at its start, with its depth, and that any other
/// is near or has exchanged an impulse. Returns the number of overlaps.
pub fn assert_contacts(start: &[(BodyId, Body)], period: Vec2, contacts: &[Contact], slack: f64) -> usize {
    assert!(contacts.is_sorted_by(|x, y| (x.a, x.b) < (y.a, y.b)), "contacts repeat or are out of order");
    let mut overlaps = 0;
    for (index, (id_a, a)) in start.iter().enumerate() {
        for (id_b, b) in &start[index + 1..] {
            let (gap, size) = (gap(a, b, period), size(a, b));
            let pair = || format!("{id_a} and {id_b}, {gap} apart: {a:?}, {b:?}");
            let Ok(found) = contacts.binary_search_by_key(&(id_a, id_b), |contact| (&contact.a, &contact.b)) else {
                assert!(!can_touch(a, b) || gap > -2e-4 * size - slack, "missed {}", pair());
                continue;
            };
            let contact = contacts[found];
            assert!(can_touch(a, b), "forbidden {}", pair());
            assert!(contact.impulse > 0.0 || gap < 0.03 * size + slack, "invented {}", pair());
            assert!(contact.depth >= 0.0 && contact.normal.is_normalized(), "{contact:?} of {}", pair());
            // A static box's neighbours may cover the nearest way out of it.
            let is_tile = |body: &Body| body.get_kind() == Kind::Static && outline(body).1 == 0.0;
            let excess = f64::from(contact.depth) - (-gap).max(0.0);
            assert!(is_tile(a) || is_tile(b) || excess.abs() < 1e-3 * size + slack, "{contact:?} of {}", pair());
            overlaps += usize::from(gap < 0.0);
        }
    }
    overlaps
}

/// How far a ray goes before it enters a body that is grown by `margin`.
pub fn entry(origin: Vec2, direction: Vec2, body: &Body, margin: f64) -> Option<f64> {
    let (from, along) = (origin.as_dvec2() - body.get_position().as_dvec2(), direction.as_dvec2().normalize());
    let (from, along) = (local(body, from), local(body, along));
    let (half, radius) = outline(body);
    let (enters, leaves) = if radius > 0.0 {
        let (middle, miss) = (-from.dot(along), from.perp_dot(along));
        let half_chord = ((radius + margin).powi(2) - miss * miss).sqrt();
        (middle - half_chord, middle + half_chord)
    } else {
        let (low, high) = ((-half - margin - from) / along, (half + margin - from) / along);
        (low.min(high).max_element(), low.max(high).min_element())
    };
    (0.0 <= enters && enters <= leaves).then_some(enters)
}
