// How the worlds of a batch share one set of arrays: see `layout/worlds.rs`.

import package::buffers::properties;
import package::job::params;
import package::layout::WorldParams;

fn world_of(slot: u32) -> u32 {
    if params.world_count > 1u {
        return slot / params.block % params.world_count;
    }
    return 0u;
}

// The slot that it would have in its world alone.
fn place_in_world(slot: u32) -> u32 {
    return slot / params.block / params.world_count * params.block + slot % params.block;
}

fn world_params(world: u32) -> WorldParams {
    var own = WorldParams();
    own.gravity = params.gravity;
    own.rest_speed = params.rest_speed;
    own.node_count = params.node_count;
    if params.world_count > 1u {
        let stored = &properties[params.slot_count + world];
        own.gravity = stored.acceleration;
        own.rest_speed = stored.max_speed;
        own.first_node = stored.tag_low;
        own.node_count = stored.tag_high;
    }
    return own;
}

// Those of the world that a slot is in.
fn params_around(slot: u32) -> WorldParams {
    return world_params(world_of(slot));
}

fn bucket_count() -> u32 {
    return params.world_count << params.table_bits;
}
