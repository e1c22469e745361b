//! The faces of a tile that its neighbours cover, with which nothing collides.

use glam::{Vec2, vec2};

use super::collider::Scene;
use super::pair::ContactPair;
use super::rounded_box::{RoundedBox, Separation, signs};
use crate::layout::{
    EDGE_CORNER_X, EDGE_CORNER_Y, EDGE_FACE_X, EDGE_FACE_Y, EDGES_BOTTOM, EDGES_LEFT, EDGES_RIGHT, EDGES_TOP,
    SHAPE_HULLS,
};
use crate::space::{UNTURNED, Vector};
use crate::tuning::{FLUSH, HUGE, ROUNDING};

/// Whether a normal leans on no covered face at the corner that it points to.
pub(crate) fn is_exposed(normal: Vec2, edges: u32) -> bool {
    let (right, top) = (u32::from(normal.x > 0.0), u32::from(normal.y > 0.0));
    (normal.x == 0.0 || edges & EDGE_CORNER_X << (right + 2 * top) == 0)
        && (normal.y == 0.0 || edges & EDGE_CORNER_Y << (right + 2 * top) == 0)
}

/// The gap or step beside a tile that counts as flush.
pub(crate) fn flush_tolerance(centre: Vec2, half: Vec2) -> Vec2 {
    FLUSH * half.min_element() + 2.0 * ROUNDING * (centre.abs() + half)
}

/// Whether the faces across x and y that look toward an offset from a tile's centre are covered there.
#[inline(always)]
pub(crate) fn covered_toward(delta: Vec2, half: Vec2, edges: u32) -> [bool; 2] {
    let (right, top) = (u32::from(delta.x > 0.0), u32::from(delta.y > 0.0));
    let (beside, above) = (delta.x.abs() > half.x, delta.y.abs() > half.y);
    [
        edges & EDGE_FACE_X << right != 0 || (above && edges & EDGE_CORNER_X << (right + 2 * top) != 0),
        edges & EDGE_FACE_Y << top != 0 || (beside && edges & EDGE_CORNER_Y << (right + 2 * top) != 0),
    ]
}

/// Corrects a separation from a static box of half extent `half` for the faces that its neighbours cover, so that a
/// row of tiles acts as one surface.
pub(crate) fn across_internal_edges(
    plain: Separation,
    shape: RoundedBox,
    delta: Vec2,
    half: Vec2,
    edges: u32,
) -> Separation {
    let (right, top) = (u32::from(delta.x > 0.0), u32::from(delta.y > 0.0));
    let (beside, above) = (delta.x.abs() > half.x, delta.y.abs() > half.y);
    let [covered_x, covered_y] = covered_toward(delta, half, edges);
    if covered_x && covered_y && !beside && !above {
        // Buried past the middle of a tile, so the way out is a far face, if one is open.
        let far_gaps = -delta.abs() - shape.core - shape.radius;
        let open_x = edges & EDGE_FACE_X << (1 - right) == 0;
        let open_y = edges & EDGE_FACE_Y << (1 - top) == 0;
        let axis = if open_x && (!open_y || far_gaps.x > far_gaps.y) { Vec2::X } else { Vec2::Y };
        if open_x || open_y {
            let outward = vec2(1.0 - 2.0 * right as f32, 1.0 - 2.0 * top as f32);
            return Separation { normal: outward * axis, gap: far_gaps.dot(axis), solid: true };
        }
    }
    if covered_x == covered_y {
        return Separation { solid: plain.solid && !(covered_x && (beside || above)), ..plain };
    }
    let gaps = delta.abs() - shape.core - shape.radius;
    let (open, left_to_neighbour) = if covered_x {
        (Vec2::Y, gaps.x > 0.0 || (beside && !above))
    } else {
        (Vec2::X, gaps.y > 0.0 || (above && !beside))
    };
    if left_to_neighbour {
        return Separation { solid: false, ..plain };
    }
    Separation { normal: signs::<f32>(delta) * open, gap: gaps.dot(open), solid: true }
}

/// The box around the statics that a body passes through, measured from the body.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Opening {
    low: Vector,
    high: Vector,
}

impl Opening {
    pub const NONE: Self = Self { low: Vector::splat(HUGE), high: Vector::splat(-HUGE) };

    /// A turned box or a hull covers no face, so it uncovers none.
    pub fn widen(&mut self, scene: &Scene, pair: &ContactPair) {
        if pair.other.rotation == UNTURNED && scene.properties[pair.other.proxy.slot as usize].shape & SHAPE_HULLS == 0
        {
            let delta = pair.delta - pair.own_part().0;
            (self.low, self.high) = (self.low.min(-delta - pair.other.half), self.high.max(pair.other.half - delta));
        }
    }

    /// Clears the internal edges of a tile that lie toward the opening.
    pub fn uncover(&self, pair: &mut ContactPair) {
        if pair.surface.internal_edges == 0 || *self == Self::NONE {
            return;
        }
        let delta = pair.delta - pair.own_part().0;
        let (half, low, high) = (pair.other.half, self.low + delta, self.high + delta);
        let slack = flush_tolerance(pair.other.proxy.origin, half);
        let sides = |axis: usize, before_side, after_side| {
            let (edge, other) = (half[axis] + slack[axis], 1 - axis);
            let abreast = low[other] < half[other] - slack[other] && high[other] > slack[other] - half[other];
            let (before, after) = (low[axis] < -edge && high[axis] >= -edge, high[axis] > edge && low[axis] <= edge);
            (before_side * u32::from(abreast && before)) | (after_side * u32::from(abreast && after))
        };
        pair.surface.internal_edges &= !(sides(0, EDGES_LEFT, EDGES_RIGHT) | sides(1, EDGES_BOTTOM, EDGES_TOP));
    }
}
