// Begins a job: applies its patches, and clears what the coming passes count in. One thread per patch and per bucket.

import package::bindings::{BIND_EXTENTS, BIND_MOTIONS, BIND_NODES, BIND_PROPERTIES};
import package::buffers::{movers, starts, upload};
import package::frame::{PREVIOUS_WORD, REMAINDER_WORD, ROTATION_WORD, WORKGROUP};
import package::job::{Thread, frame, params, thread_index};
import package::layout::{
    LEVELS, PATCH_ADD_TO_MOTIONS, PATCH_EXTENTS, PATCH_MOTIONS, PATCH_MOVERS, PATCH_NODES, PATCH_POSE, PATCH_PROPERTIES,
    Patch, PoseEdit,
};
import package::math::dimension::{Vector, rotate};
import package::status::{halted, status};

@group(1) @binding(BIND_PROPERTIES) var<storage, read_write> properties: array<u32>;
@group(1) @binding(BIND_MOTIONS) var<storage, read_write> motions: array<u32>;
@group(1) @binding(BIND_NODES) var<storage, read_write> nodes: array<u32>;
@group(1) @binding(BIND_EXTENTS) var<storage, read_write> extents: array<u32>;

fn patch_vector(at: u32) -> Vector {
    return bitcast<Vector>(vec2u(upload[at], upload[at + 1u]));
}

fn motion_vector(at: u32) -> Vector {
    return bitcast<Vector>(vec2u(motions[at], motions[at + 1u]));
}

fn set_motion_vector(at: u32, vector: Vector) {
    motions[at] = bitcast<u32>(vector.x);
    motions[at + 1u] = bitcast<u32>(vector.y);
}

// Takes a `PoseEdit` to the `Motion` whose first word is at `motion`.
fn pose(motion: u32, at: u32) {
    let change = PoseEdit(patch_vector(at), patch_vector(at + 2u), patch_vector(at + 4u), patch_vector(at + 6u), upload[at + 8u], upload[at + 9u]);
    let before = motion_vector(motion + ROTATION_WORD);
    let origin = select(motion_vector(motion) - rotate(before, change.old_centre), change.origin, change.sets_origin != 0u);
    let rotation = select(before, change.rotation, change.sets_rotation != 0u);
    let position = origin + rotate(rotation, change.new_centre);
    set_motion_vector(motion, position);
    set_motion_vector(motion + PREVIOUS_WORD, position);
    set_motion_vector(motion + REMAINDER_WORD, Vector(0.0));
    set_motion_vector(motion + ROTATION_WORD, rotation);
}

fn apply(change: Patch) {
    if change.action == PATCH_POSE {
        pose(change.destination, frame.first_word + change.source);
    }
    for (var k = 0u; k < change.length; k++) {
        let word = upload[frame.first_word + change.source + k];
        let at = change.destination + k;
        switch change.action {
            case PATCH_PROPERTIES: { properties[at] = word; }
            case PATCH_MOTIONS: { motions[at] = word; }
            case PATCH_ADD_TO_MOTIONS: { motions[at] = bitcast<u32>(bitcast<f32>(motions[at]) + bitcast<f32>(word)); }
            case PATCH_MOVERS: { movers[at] = word; }
            case PATCH_NODES: { nodes[at] = word; }
            case PATCH_EXTENTS: { extents[at] = word; }
            default: {}
        }
    }
}

fn reset_status() {
    status.last_job = params.job;
    atomicStore(&status.occupied_levels, 0u);
    atomicStore(&status.pair_count, 0u);
    atomicStore(&status.found_count, 0u);
    atomicStore(&status.sleeping_count, 0u);
    atomicStore(&status.present, 0u);
    atomicStore(&status.long_list_count, 0u);
    atomicStore(&status.longest_list, 0u);
    atomicStore(&status.half_contact_count, 0u);
    atomicStore(&status.cached_count, 0u);
    atomicStore(&status.seat_count, 0u);
    atomicStore(&status.large_island_count, 0u);
    atomicStore(&status.kept_row_count, 0u);
    atomicStore(&status.reports_reserved, atomicLoad(&status.report_count));
}

@compute @workgroup_size(WORKGROUP)
fn edit(thread: Thread) {
    let index = thread_index(thread);
    if halted() {
        return;
    }
    if index == 0u {
        reset_status();
    }
    if index < LEVELS {
        atomicStore(&status.reaches[index], 0u);
        atomicStore(&status.bounds[index % 4u], 0u);
    }
    if index < min(1u << params.table_bits, arrayLength(&starts)) {
        starts[index] = 0u;
    }
    if index < frame.patch_count {
        let at = frame.first_patch + 4u * index;
        apply(Patch(upload[at], upload[at + 1u], upload[at + 2u], upload[at + 3u]));
    }
}
