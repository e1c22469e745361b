//! Finds the faces and corners of a static box that its neighbours cover. Nothing collides with those, so a row of
//! tiles is as smooth as one box.

use glam::{Vec2, vec2};

use super::slots::Slot;
use crate::cpu::geometry::nearest_image;
use crate::cpu::region::Region;
use crate::cpu::tree::statics_near;
use crate::layout::{Node, Params, SEAM_CORNER_X, SEAM_CORNER_Y, SEAM_FACE_X, SEAM_FACE_Y};
use crate::tuning::ROUNDING;
use crate::{Body, Shape};

/// Gap or step between two tiles, in sizes, that counts as flush.
const FLUSH: f32 = 2e-3;

pub(super) fn is_tile(body: &Body) -> bool {
    matches!(body.shape, Shape::Rect { .. }) && !body.sensor
}

/// Both tiles of a pair work out the same tolerance, which is within each one's own.
fn tolerance(centre: Vec2, half: Vec2) -> Vec2 {
    FLUSH * half.min_element() + 2.0 * ROUNDING * (centre.abs() + half)
}

/// The statics whose seams a tile may affect.
pub(super) fn neighbours(params: &Params, nodes: &[Node], centre: Vec2, half: Vec2, found: &mut Vec<u32>) {
    found.extend(statics_near(params, nodes, &Region::still(centre, half + 2.0 * tolerance(centre, half), 0)));
}

/// The `SEAM_*` bits of a tile.
pub(super) fn seams_of(params: &Params, nodes: &[Node], slots: &[Slot], tile: &Body) -> u32 {
    let half = tile.shape.half_extent();
    let own_tolerance = tolerance(tile.position, half);
    let mut seams = 0;
    for (right, top) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let outward = vec2(2.0 * right as f32 - 1.0, 2.0 * top as f32 - 1.0);
        let corner = tile.position + outward * half;
        for slot in statics_near(params, nodes, &Region::still(corner, 2.0 * own_tolerance, 0)) {
            let other = &slots[slot as usize].body;
            // A neighbour covers a face only if it stops everything that the tile would.
            if !is_tile(other)
                || tile.layer & !other.layer != 0
                || tile.mask & !other.mask != 0
                || ![0, tile.group].contains(&other.group)
                || ![Vec2::ZERO, tile.one_way].contains(&other.one_way)
            {
                continue;
            }
            // The neighbour's extent, measured outward from the corner.
            let (centre, other_half) =
                (outward * nearest_image(params, other.position - corner), other.shape.half_extent());
            let (low, high) = (centre - other_half, centre + other_half);
            let slack = own_tolerance.min(tolerance(other.position, other_half));
            let covers = |across: usize, along: usize| {
                let beyond_face = low[across] <= slack[across] && high[across] > own_tolerance[across];
                let at_corner = beyond_face && high[along] >= -slack[along] && low[along] < -own_tolerance[along];
                (u32::from(at_corner), u32::from(at_corner && low[along] <= slack[along] - 2.0 * half[along]))
            };
            let ((corner_x, face_x), (corner_y, face_y)) = (covers(0, 1), covers(1, 0));
            seams |= ((corner_x * SEAM_CORNER_X) | (corner_y * SEAM_CORNER_Y)) << (right + 2 * top);
            seams |= (face_x * SEAM_FACE_X) << right | (face_y * SEAM_FACE_Y) << top;
        }
    }
    seams
}
