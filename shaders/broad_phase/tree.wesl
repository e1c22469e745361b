// Walks the tree of statics.

import package::broad_phase::region::{Region, reach_of};
import package::buffers::nodes;
import package::job::params;
import package::layout::{NONE, Node};
import package::math::geometry::nearest_image;
import package::math::vector::{greatest, perp, perp_dot};

// Whether a region may meet a node's box: along the axes, then across the region's path.
fn reaches_node(region: Region, node: Node) -> bool {
    let between = nearest_image((region.origin - node.centre) + 0.5 * region.travel);
    let reach = reach_of(region) + node.half;
    let width = dot(region.half + 2.0 * region.margin + node.half, abs(perp(region.travel)));
    let across = (abs(perp_dot(between, region.travel)) <= width) | (greatest(reach * params.inv_period) >= 0.5);
    return all(abs(between) <= reach) & across;
}

// The slot of the next static that a region may meet, or `NONE`. A walk starts with `next` at 0.
fn next_static(region: Region, next: ptr<function, u32>) -> u32 {
    var slot = NONE;
    while slot == NONE && *next < params.node_count {
        let node = nodes[*next];
        let reached = reaches_node(region, node);
        *next = select(node.skip, *next + 1u, reached);
        slot = select(NONE, node.slot, reached);
    }
    return slot;
}
