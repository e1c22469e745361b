//! Finds the faces and corners of a static box that its neighbours cover. Nothing collides with those, so a row of
//! tiles is as smooth as one box.

use glam::{Vec2, vec2};

use super::slots::{PROPERTIES, Slot, Slots};
use super::statics::Statics;
use crate::Body;
use crate::cpu::broad_phase::region::Region;
use crate::cpu::broad_phase::tree::statics_near;
use crate::cpu::math::periodic::nearest_image;
use crate::cpu::narrow_phase::internal_edges::flush_tolerance;
use crate::layout::{EDGE_CORNER_X, EDGE_CORNER_Y, EDGE_FACE_X, EDGE_FACE_Y, NONE, Node, Params};
use crate::tuning::ONE_WAY_COSINE;

/// More tiles than this over one point are a heap and no tiling. They cover nothing, which bounds a tile's cost.
const DEEPEST_TILING: usize = 16;

/// Marks the faces that are covered now, given the worlds, centres and half extents of the tiles that came or went.
pub(super) fn update_internal_edges(
    params: &Params,
    statics: &Statics,
    slots: &mut Slots,
    mut changed: Vec<(u32, Vec2, Vec2)>,
) {
    changed.sort_by_key(|tile| tile.0);
    for tiles in changed.chunk_by(|a, b| a.0 == b.0) {
        let nodes = statics.nodes(tiles[0].0);
        for slot in affected(params, nodes, tiles) {
            let found = &slots.all[slot as usize];
            let internal_edges =
                if found.is_tile() { internal_edges_of(params, nodes, &slots.all, &found.body) as u16 } else { 0 };
            if internal_edges != found.internal_edges {
                slots.change(slot, PROPERTIES).internal_edges = internal_edges;
            }
        }
    }
}

/// The statics whose internal edges may have changed.
fn affected(params: &Params, nodes: &[Node], changed: &[(u32, Vec2, Vec2)]) -> Vec<u32> {
    let mut found = Vec::new();
    for &(_, centre, half) in changed {
        found.extend(statics_near(
            params,
            nodes,
            &Region::still(centre, half + 2.0 * flush_tolerance(centre, half), 0),
        ));
        if found.len() > nodes.len() {
            return nodes.iter().map(|node| node.slot).filter(|&slot| slot != NONE).collect();
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// Whether a neighbour stops everything that the tile's face with this normal would. A hook is asked in each step.
fn stands_in(neighbour: &Slot, tile: &Body, normal: Vec2) -> bool {
    let other = &neighbour.body;
    // In a row of one-way tiles, the faces between them stop nothing in any case.
    let in_one_row = || other.one_way == tile.one_way && normal.dot(tile.one_way.normalize()).abs() <= ONE_WAY_COSINE;
    tile.layer & !other.layer == 0
        && tile.mask & !other.mask == 0
        && [0, tile.group].contains(&other.group)
        && (other.one_way == Vec2::ZERO || in_one_row())
        && neighbour.passing_links == 0
}

/// The `EDGE_*` bits of a tile.
fn internal_edges_of(params: &Params, nodes: &[Node], slots: &[Slot], tile: &Body) -> u32 {
    let half = tile.shape.half_extent();
    let tolerance = flush_tolerance(tile.position, half);
    let mut internal_edges = 0;
    for (right, top, across) in (0..8).map(|bits| (bits & 1, bits >> 1 & 1, bits >> 2)) {
        let (outward, along) = (vec2(2.0 * right as f32 - 1.0, 2.0 * top as f32 - 1.0), 1 - across);
        let (corner, normal) = (tile.position + outward * half, outward * Vec2::AXES[across]);
        // Whatever covers this face at this corner holds the point just beyond the one and just short of the other.
        let point = Region::still(corner + (2.0 * normal - outward) * tolerance, 0.25 * tolerance, 0);
        let over_point = statics_near(params, nodes, &point).map(|slot| &slots[slot as usize]);
        let (mut covered, mut over_point) = (0, over_point.filter(|slot| slot.is_tile()));
        for neighbour in over_point.by_ref().take(DEEPEST_TILING) {
            // The neighbour's extent, measured outward from the corner.
            let (place, other_half) = (neighbour.body.position, neighbour.body.shape.half_extent());
            let centre = outward * nearest_image(params, place - corner);
            let (low, high) = (centre - other_half, centre + other_half);
            // Both tiles of a pair work out the same slack.
            let slack = tolerance.min(flush_tolerance(place, other_half));
            let beyond_face = low[across] <= slack[across] && high[across] > tolerance[across];
            let at_corner = high[along] >= -slack[along] && low[along] < -tolerance[along];
            if beyond_face && at_corner && stands_in(neighbour, tile, normal) {
                covered |= [EDGE_CORNER_X, EDGE_CORNER_Y][across] << (right + 2 * top);
                if low[along] <= slack[along] - 2.0 * half[along] {
                    covered |= [EDGE_FACE_X << right, EDGE_FACE_Y << top][across];
                }
            }
        }
        internal_edges |= if over_point.next().is_none() { covered } else { 0 };
    }
    internal_edges
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, World};

    #[test]
    fn a_tile_looks_at_no_more_neighbours_than_a_tiling_has() {
        let covered_beside = |neighbour: Body, count| {
            let mut world = World::builder().backend(Backend::Cpu).build().unwrap();
            world.add_all([0.0, 1.0].map(|x| Body::rect(1.0, 1.0).at(x, 0.0).fixed())).unwrap();
            world.add_all(std::iter::repeat_n(neighbour.at(1.0, 0.0).fixed(), count)).unwrap();
            world.wait().unwrap();
            world.slots.all[0].internal_edges != 0
        };
        let tile = Body::rect(1.0, 1.0);
        assert!(covered_beside(tile, DEEPEST_TILING - 1) && !covered_beside(tile, DEEPEST_TILING));
        assert!(covered_beside(tile.sensor(), 100) && covered_beside(Body::circle(0.5), 100));
    }
}
