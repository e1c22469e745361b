//! A random shape of each kind, and its pieces as `parry3d` has them.

pub use parry3d_f64 as parry;

use parry::math::Pose;
use parry::shape::SharedShape;
use shingle::glam::{Quat, Vec3, vec3};
use shingle::{Body, Geometry, Part, Shape};

use crate::dimension::Place;
use crate::parry::Piece;
use crate::worlds::Draw;

/// The last is the mesh.
pub const KINDS_OF_SHAPE: usize = 5;
/// Those before it.
pub const SOLIDS: usize = KINDS_OF_SHAPE - 1;

/// Up to about twice `size` from its origin.
pub fn shape_of_kind(draw: &mut Draw, kind: usize, size: f32) -> Shape {
    let [a, b, c] = [(); 3].map(|()| size * draw.between(0.3, 1.0));
    match kind {
        0 => Shape::sphere(a),
        1 => Shape::cuboid(2.0 * a, 2.0 * b, 2.0 * c),
        2 => Shape::capsule(0.5 * a, 2.0 * b),
        3 => {
            let part = |kind| {
                let shape = shape_of_kind(draw, kind, 0.5 * size);
                Part::new(shape).placed(draw.vector(0.8 * size)).orientation(draw.orientation())
            };
            Shape::compound(&[0, 1, 2, 1].map(part)[draw.below(3)..]).unwrap()
        }
        _ => {
            let vertex = |k: u32| vec3(0.5 * k as f32 - 1.8, draw.between(-0.4, 0.4), 2.0 * (k % 2) as f32 - 1.0);
            let vertices: Vec<_> = (0..8).map(vertex).map(|vertex| size * vertex).collect();
            let triangles: Vec<_> = (0..1 + draw.below(6) as u32).map(|k| [k, k + 1, k + 2]).collect();
            Shape::mesh(&vertices, &triangles).unwrap()
        }
    }
}

fn pose(position: Vec3, orientation: Quat) -> Pose {
    Pose::from_parts(position.as_dvec3(), orientation.as_dquat().normalize())
}

fn pieces(shape: Shape, place: Pose) -> Vec<Piece> {
    let half = shape.half_extent().as_dvec3();
    let whole = match (shape, shape.geometry().as_deref()) {
        (Shape::Sphere { radius }, _) => SharedShape::ball(radius.into()),
        (Shape::Cuboid { .. }, _) => SharedShape::cuboid(half.x, half.y, half.z),
        (Shape::Capsule { radius, length }, _) => SharedShape::capsule_x(0.5 * f64::from(length), radius.into()),
        (_, Some(Geometry::Mesh { vertices, triangles, .. })) => {
            let corners = triangles.iter().map(|triangle| triangle.map(|index| vertices[index as usize].as_dvec3()));
            return corners.map(|[a, b, c]| (place, SharedShape::triangle(a, b, c))).collect();
        }
        (_, Some(Geometry::Compound { parts, .. })) => {
            let placed =
                |part: &Part| pieces(part.get_shape(), place * pose(part.get_position(), part.get_orientation()));
            return parts.iter().flat_map(placed).collect();
        }
        _ => unreachable!("{shape:?}"),
    };
    vec![(place, whole)]
}

pub fn pieces_of(body: &Body) -> Vec<Piece> {
    pieces(body.get_shape(), pose(body.get_position(), body.get_orientation()))
}
