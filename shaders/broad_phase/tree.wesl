// Walks the tree of statics.

import package::broad_phase::region::{Region, reach_of};
import package::buffers::nodes;
import package::job::params;
import package::layout::{NONE, Node};
import package::math::periodic::nearest_image;
import package::math::tangents::across_path;
import package::math::vector::{Vector, greatest};
import package::worlds::world_params;

fn node_with(centre: Vector, half: Vector, skip: u32, slot: u32) -> Node {
    var node = Node();
    node.centre = centre;
    node.half = half;
    node.skip = skip;
    node.slot = slot;
    return node;
}

// Whether a region may meet a node's box: along the axes, then across the region's path.
fn reaches_node(region: Region, node: Node) -> bool {
    let between = nearest_image((region.origin - node.centre) + 0.5 * region.travel);
    let reach = reach_of(region) + node.half;
    let axis = across_path(region.travel, between);
    let width = dot(region.half + 2.0 * region.margin + node.half, abs(axis)) + 0.5 * abs(dot(axis, region.travel));
    let across = (abs(dot(between, axis)) <= width) | (greatest(reach * params.inv_period) >= 0.5);
    return all(abs(between) <= reach) & across;
}

// Where a walk is in a world's tree.
struct TreeWalk {
    first: u32,
    count: u32,
    next: u32,
}

fn walk_of(world: u32) -> TreeWalk {
    let own = world_params(world);
    return TreeWalk(own.first_node, own.node_count, 0u);
}

// The next leaf that a region may meet, whose slot is `NONE` at the end.
fn next_static(region: Region, walk: ptr<function, TreeWalk>) -> Node {
    var node = node_with(Vector(0.0), Vector(0.0), 0u, NONE);
    while node.slot == NONE && (*walk).next < (*walk).count {
        node = nodes[(*walk).first + (*walk).next];
        let reached = reaches_node(region, node);
        (*walk).next = select(node.skip, (*walk).next + 1u, reached);
        node.slot = select(NONE, node.slot, reached);
    }
    return node;
}
