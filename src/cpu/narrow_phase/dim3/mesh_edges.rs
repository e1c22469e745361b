//! Makes a mesh act as one surface. A triangle's edge or corner acts only along normals that no neighbour stands out
//! along, and on a sphere only through the first triangle that has it. All vectors are in the mesh's frame, and `centre`
//! is from the triangle's centre to the other hull's.

use glam::Vec3;

use super::hull::{Hull, Triangle};
use super::hull_contact::Touch;
use super::hull_distance::from_triangle;
use crate::layout::{OWNS_CORNER, OWNS_EDGE};
use crate::space::{into_frame, rotate};
use crate::tuning::{CORNER_SLOP, LEAN, ROUNDING, SINK_LIMIT, TINY};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cover {
    Open,
    /// An earlier triangle has the same contact.
    Shared,
    /// A neighbour is in the way.
    Covered,
}

/// The part of a triangle that a contact is on. An edge has the number of the corner that it starts at.
enum Feature {
    Face,
    Edge(usize),
    Corner(usize),
}

fn feature_near(corners: [Vec3; 3], face: Vec3, centre: Vec3, slack: f32) -> Feature {
    let point = centre - from_triangle(corners, face, centre);
    let inset = |k: usize| face.cross((corners[(k + 1) % 3] - corners[k]).normalize()).dot(point - corners[k]);
    let (distances, insets) =
        (Vec3::from(corners.map(|corner| corner.distance(point))), Vec3::from([0, 1, 2].map(inset)));
    if distances.min_element() <= slack {
        Feature::Corner(distances.min_position())
    } else if insets.min_element() <= slack {
        Feature::Edge(insets.min_position())
    } else {
        Feature::Face
    }
}

fn feature_along(corners: [Vec3; 3], face: Vec3, normal: Vec3, lean: f32) -> Feature {
    let top = Vec3::from(corners.map(|corner| corner.dot(normal))).max_position();
    let is_level_with = |k: usize| (corners[top] - corners[k % 3]).normalize().dot(normal) <= lean;
    match () {
        () if face.cross(normal).length() <= lean => Feature::Face,
        () if is_level_with(top + 1) => Feature::Edge(top),
        () if is_level_with(top + 2) => Feature::Edge((top + 2) % 3),
        () => Feature::Corner(top),
    }
}

/// The unit vector that leads from an edge into the neighbour across it.
fn onward(triangle: &Triangle, edge: usize) -> Option<Vec3> {
    let vertices = triangle.vertices();
    let along = (vertices[(edge + 1) % 3] - vertices[edge]).normalize();
    Some((triangle.beyond(edge)? - vertices[edge]).reject_from_normalized(along).normalize_or_zero())
}

pub(super) fn cover_of(a: &Hull, b: &Hull, centre: Vec3, normal: Vec3, size: f32) -> Cover {
    let Some(triangle) = &b.triangle else { return Cover::Open };
    let (corners, face) = (triangle.corners(), triangle.normal());
    let slack = LEAN * size + 2.0 * ROUNDING * (centre.abs() + b.core + b.arm.abs()).max_element();
    // Twice as wide, so that what one triangle leaves to another is taken.
    let lean = if a.count == 1 { 2.0 * slack / size.max(TINY) } else { 2.0 * LEAN };
    let feature = if a.count == 1 {
        feature_near(corners, face, centre, slack)
    } else {
        feature_along(corners, face, normal, lean)
    };
    let (bit, is_covered) = match feature {
        Feature::Face => return Cover::Open,
        Feature::Edge(k) => (OWNS_EDGE << k, onward(triangle, k).is_some_and(|onward| onward.dot(normal) > lean)),
        Feature::Corner(k) => {
            let stands_out = |other: Vec3| (other - triangle.vertices()[k]).normalize().dot(normal) > lean;
            (OWNS_CORNER << k, triangle.around(k).any(stands_out))
        }
    };
    match () {
        () if is_covered => Cover::Covered,
        () if a.count == 1 && !triangle.owns(bit) => Cover::Shared,
        () => Cover::Open,
    }
}

/// Whether `a` only reaches a triangle by sinking through its neighbour, as a box on top of a cliff does the inside of
/// the wall. A plank that reaches over a step to the floor does not, though its centre is past the step's face.
pub(super) fn is_behind_edge(a: &Hull, b: &Hull, centre: Vec3, touch: &Touch, size: f32) -> bool {
    let Some(triangle) = &b.triangle else { return false };
    let (corners, normal) = (triangle.corners(), into_frame(b.rotation, touch.normal));
    (0..3).any(|k| {
        let Some(onward) = onward(triangle, k).filter(|onward| onward.dot(normal) > 4.0 * LEAN) else { return false };
        let (along, start) = ((corners[(k + 1) % 3] - corners[k]).normalize(), corners[k]);
        // Across the neighbour and across the contact, each toward the triangle.
        let [wall, inward] = [onward, normal].map(|way| {
            let across = way.cross(along);
            if across.dot(corners[(k + 2) % 3] - start) < 0.0 { -across } else { across }
        });
        let reach = into_frame(a.rotation, rotate(b.rotation, wall)).abs().dot(a.core) + a.radius;
        let rise = triangle.beyond(k).map_or(0.0, |far| (far - triangle.vertices()[k]).dot(normal));
        let is_under_neighbour = |(arm, gap): (Vec3, f32)| {
            inward.dot(centre - start + into_frame(b.rotation, arm)) <= CORNER_SLOP * size && gap < 0.5 * rise
        };
        wall.dot(centre - start) + reach < SINK_LIMIT * a.size && touch.points(true).into_iter().any(is_under_neighbour)
    })
}
