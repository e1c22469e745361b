//! Walks the tree of statics.

use super::region::{Region, boxes_meet};
use crate::cpu::math::dimension::across_path;
use crate::cpu::math::periodic::nearest_image;
use crate::layout::{NONE, Node, Params};

/// Whether a region may meet a node's box: along the axes, then across the region's path.
#[inline]
fn reaches(params: &Params, region: &Region, node: &Node) -> bool {
    let between = nearest_image(params, (region.origin - node.centre) + 0.5 * region.travel);
    let reach = region.reach() + node.half;
    if !boxes_meet::<f32>(between, reach) {
        return false;
    }
    let axis = across_path(region.travel, between);
    let width = (region.half + 2.0 * region.margin + node.half).dot(axis.abs()) + 0.5 * axis.dot(region.travel).abs();
    between.dot(axis).abs() <= width || (reach * params.inv_period).max_element() >= 0.5
}

/// The slots of the statics that a region may meet.
#[inline]
pub(crate) fn statics_near<'a>(params: &'a Params, nodes: &'a [Node], region: &'a Region) -> impl Iterator<Item = u32> {
    leaves_near(params, nodes, region).map(|leaf| leaf.slot)
}

#[inline]
pub(crate) fn leaves_near<'a>(
    params: &'a Params,
    nodes: &'a [Node],
    region: &'a Region,
) -> impl Iterator<Item = &'a Node> {
    let mut next = 0;
    std::iter::from_fn(move || {
        while let Some(node) = nodes.get(next) {
            if !reaches(params, region, node) {
                next = node.skip as usize;
                continue;
            }
            next += 1;
            if node.slot != NONE {
                return Some(node);
            }
        }
        None
    })
}
