//! The side of a hull that faces a contact, in the frame whose z axis is the normal. Its four corners are handled at once.

use glam::{Mat3, Vec2, Vec3, Vec4, Vec4Swizzles, vec3, vec4};

use super::hull::Hull;
use crate::tuning::{STEEPEST, TINY};

/// For each axis of a box, its sign at four corners that share no edge. Every face has each of those or its opposite, so a
/// corner keeps its number when the box tips onto another face.
const DIAGONALS: [Vec4; 3] = [vec4(1.0, 1.0, -1.0, -1.0), vec4(1.0, -1.0, 1.0, -1.0), vec4(1.0, -1.0, -1.0, 1.0)];

pub(super) struct Face {
    /// The x, y and z of its corners. A segment's ends come twice, and a triangle has the middle of an edge as well.
    pub corners: [Vec4; 3],
    /// How far a point is inside each side, as factors of x and y and a constant.
    sides: [Vec4; 3],
    /// Its z, likewise.
    plane: Vec3,
    /// Whether it is level enough for that plane to mean anything.
    pub is_level: bool,
    /// For each of a contact's points, the direction in which that is the farthest, as factors of x, y and z.
    pub directions: [Vec4; 3],
    /// Its half length, and a quarter of its area.
    pub length: f32,
    pub area: f32,
}

fn spread(middle: Vec3, along: Vec3, across: Vec3) -> [Vec4; 3] {
    [0, 1, 2].map(|k| middle[k] + along[k] * vec4(-1.0, 1.0, 1.0, -1.0) + across[k] * vec4(-1.0, -1.0, 1.0, 1.0))
}

impl Face {
    /// The one that faces most toward +z, or −z for a `side` of −1. A segment counts as a strip of this half width.
    pub fn new(hull: &Hull, (centre, axes): (Vec3, Mat3), side: f32, width: f32) -> Self {
        let rises = side * axes.row(2);
        let out = if hull.count == 2 { 2 } else { rises.abs().max_position() };
        let (u, v, sign) = ((out + 1) % 3, (out + 2) % 3, if rises[out] < 0.0 { -1.0 } else { 1.0 });
        let (along, across) = (axes.col(u) * hull.core[u], axes.col(v) * hull.core[v]);
        let middle = centre + axes.col(out) * (sign * hull.core[out]) + side * hull.radius * Vec3::Z;
        let (mut corners, mut normal) = (spread(middle, along, across), axes.col(out));
        let mut outline = corners;
        if hull.count == 2 {
            let aside = Vec3::Z.cross(axes.x_axis).normalize_or(Vec3::X);
            (outline, normal) = (spread(middle, along + width * axes.x_axis, width * aside), axes.x_axis.cross(aside));
        } else if let Some(triangle) = hull.triangle {
            let [a, b, c] = triangle.corners().map(|corner| centre + axes * corner);
            corners = [0, 1, 2].map(|k| vec4(a[k], b[k], 0.5 * (b[k] + c[k]), c[k]));
            (outline, normal) = (corners, axes * triangle.normal());
        }

        let ([xs, ys, zs], is_level) = (outline, normal.z.abs() * STEEPEST > 1.0);
        let (dx, dy) = (xs.yzwx() - xs, ys.yzwx() - ys);
        let per_length = normal.z.signum() / (dx * dx + dy * dy).map(f32::sqrt).max(Vec4::splat(TINY));
        let slope = if is_level { -normal.truncate() / normal.z } else { Vec2::ZERO };
        let scaled = |axis: usize| axes.col(axis) * if hull.core[axis] > 0.0 { 1.0 / hull.core[axis] } else { 0.0 };
        let (flips, along, across) =
            (if hull.count == 2 { Vec4::ONE } else { sign * DIAGONALS[out] }, scaled(u), scaled(v));
        Self {
            corners,
            sides: [-dy * per_length, dx * per_length, (dy * xs - dx * ys) * per_length],
            plane: slope.extend(zs.x - slope.x * xs.x - slope.y * ys.x),
            is_level,
            directions: [0, 1, 2].map(|k| flips * (DIAGONALS[u] * along[k] + DIAGONALS[v] * across[k])),
            length: hull.core[u].max(hull.core[v]),
            area: hull.core[u] * hull.core[v],
        }
    }

    pub fn corner(&self, number: usize) -> Vec3 {
        Vec3::from(self.corners.map(|axis| axis[number % 4]))
    }

    /// How far a point is inside each side.
    pub fn insets(&self, point: Vec3) -> Vec4 {
        self.sides[0] * point.x + self.sides[1] * point.y + self.sides[2]
    }

    pub fn height_at(&self, point: Vec3) -> f32 {
        self.plane.dot(vec3(point.x, point.y, 1.0))
    }
}
