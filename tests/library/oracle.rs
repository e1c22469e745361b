//! What the world should find, by looking at every body in `f64`. It shares no code with the library.

use shingle::{Body, BodyId, Contact, DIMENSIONS, Kind, Shape};

use crate::dimension::*;

/// Half the extent of a shape's box, and the radius around that.
fn outline(body: &Body) -> (DVector, f64) {
    let half = body.get_shape().half_extent();
    if body.get_shape() == Shape::ball(half.x) { (DVector::ZERO, half.x.into()) } else { (half.wide(), 0.0) }
}

/// The length that a pair's tolerances follow: the smaller body's where both yield, and else at most the larger's.
pub fn size(a: &Body, b: &Body) -> f64 {
    let yields = |body: &Body| body.get_kind() == Kind::Dynamic && body.get_static_for() == 0 && !body.is_sensor();
    let [size_a, size_b] = [a, b].map(|body| f64::from(body.get_shape().half_extent().min_element()));
    if yields(a) && yields(b) { size_a.min(size_b) } else { size_a.max(size_b) }
}

/// The distance between two outlines, negative where they overlap.
pub fn gap(a: &Body, b: &Body, period: Vector) -> f64 {
    let mut apart = a.get_position().wide() - b.get_position().wide();
    for axis in (0..DIMENSIONS).filter(|&axis| period[axis] > 0.0) {
        let length = f64::from(period[axis]);
        apart[axis] -= length * (apart[axis] / length).round();
    }
    let ((box_a, radius_a), (box_b, radius_b)) = (outline(a), outline(b));
    let beyond =
        match [(a, box_a), (b, box_b)].map(|(body, half)| (half != DVector::ZERO).then(|| orientation_of(body))) {
            [Some(first), Some(second)] if first != second => {
                return crate::parry::gap(&a.placed(apart.narrow()), &b.placed(Vector::ZERO));
            }
            [Some(_), _] => local(a, apart).abs() - box_a - box_b,
            _ => local(b, apart).abs() - box_b,
        };
    distance_beyond(beyond) - radius_a - radius_b
}

/// The distance from a box of a point that is this far beyond its faces.
fn distance_beyond(beyond: DVector) -> f64 {
    if beyond.max_element() > 0.0 { beyond.max(DVector::ZERO).length() } else { beyond.max_element() }
}

/// A vector of the world along a body's own axes.
fn local(body: &Body, vector: DVector) -> DVector {
    into_frame(orientation_of(body), vector)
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
pub fn assert_contacts(start: &[(BodyId, Body)], period: Vector, contacts: &[Contact], slack: f64) -> usize {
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
pub fn entry(origin: Vector, direction: Vector, body: &Body, margin: f64) -> Option<f64> {
    let (from, along) = (origin.wide() - body.get_position().wide(), direction.wide().normalize());
    let (from, along) = (local(body, from), local(body, along));
    let (half, radius) = outline(body);
    let (enters, leaves) = if radius > 0.0 {
        let (middle, miss) = (-from.dot(along), from.reject_from_normalized(along).length());
        let half_chord = ((radius + margin).powi(2) - miss * miss).sqrt();
        (middle - half_chord, middle + half_chord)
    } else {
        let (low, high) = ((-half - margin - from) / along, (half + margin - from) / along);
        (low.min(high).max_element(), low.max(high).min_element())
    };
    (0.0 <= enters && enters <= leaves).then_some(enters)
}
