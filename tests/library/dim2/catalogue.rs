//! A random shape of each kind, and its pieces as `parry2d` has them.

pub use parry2d_f64 as parry;

use parry::math::Pose;
use parry::shape::SharedShape;
use shingle::glam::{Vec2, vec2};
use shingle::{Body, Geometry, Part, Shape};

use crate::parry::Piece;
use crate::worlds::Draw;

/// The last is the chain.
pub const KINDS_OF_SHAPE: usize = 7;

/// Up to about twice `size` from its origin.
pub fn shape_of_kind(draw: &mut Draw, kind: usize, size: f32) -> Shape {
    let mut length = || size * draw.between(0.3, 1.0);
    let (a, b) = (length(), length());
    match kind {
        0 => Shape::circle(a),
        1 => Shape::rect(2.0 * a, 2.0 * b),
        2 => Shape::capsule(0.5 * a, 2.0 * b),
        3 | 4 => {
            let (count, centre) = (3 + draw.below(6), draw.vector(0.5 * size));
            let turn = |k| std::f32::consts::TAU * (k as f32 + draw.between(0.0, 0.5)) / count as f32;
            let points: Vec<_> =
                (0..count).map(turn).map(|angle| centre + vec2(a, b) * Vec2::from_angle(angle)).collect();
            Shape::rounded_polygon(&points, if kind == 4 { 0.3 * a } else { 0.0 }).unwrap()
        }
        5 => {
            let part = |kind| {
                let (shape, place) = (shape_of_kind(draw, kind, 0.5 * size), draw.vector(size));
                Part::new(shape).at(place.x, place.y).angle(place.x / size)
            };
            Shape::compound(&[0, 1, 2, 3, 4].map(part)[draw.below(4)..]).unwrap()
        }
        _ => {
            let points = (0..2 + draw.below(6)).map(|k| size * vec2(0.6 * k as f32 - 1.8, draw.between(-0.5, 0.5)));
            Shape::chain(&points.collect::<Vec<_>>()).unwrap()
        }
    }
}

fn pose(position: Vec2, angle: f32) -> Pose {
    Pose::new(position.as_dvec2(), angle.into())
}

fn pieces(shape: Shape, place: Pose) -> Vec<Piece> {
    let wide = |points: &[Vec2]| points.iter().map(|point| point.as_dvec2()).collect::<Vec<_>>();
    let whole = match (shape, shape.geometry().as_deref()) {
        (Shape::Circle { radius }, _) => SharedShape::ball(radius.into()),
        (Shape::Rect { width, height }, _) => SharedShape::cuboid(0.5 * f64::from(width), 0.5 * f64::from(height)),
        (Shape::Capsule { radius, length }, _) => SharedShape::capsule_x(0.5 * f64::from(length), radius.into()),
        (_, Some(Geometry::Polygon { points, radius: 0.0, .. })) => SharedShape::convex_hull(&wide(points)).unwrap(),
        (_, Some(Geometry::Polygon { points, radius, .. })) => {
            SharedShape::round_convex_hull(&wide(points), (*radius).into()).unwrap()
        }
        (_, Some(Geometry::Chain { points, .. })) => {
            return wide(points).windows(2).map(|ends| (place, SharedShape::segment(ends[0], ends[1]))).collect();
        }
        (_, Some(Geometry::Compound { parts, .. })) => {
            let placed = |part: &Part| pieces(part.get_shape(), place * pose(part.get_position(), part.get_angle()));
            return parts.iter().flat_map(placed).collect();
        }
        _ => unreachable!("{shape:?}"),
    };
    vec![(place, whole)]
}

pub fn pieces_of(body: &Body) -> Vec<Piece> {
    pieces(body.get_shape(), pose(body.get_position(), body.get_angle()))
}
