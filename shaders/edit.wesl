// Begins a job: applies its patches, and clears what the coming passes count in. One thread per patch and per bucket.

import package::bindings::{BIND_EXTENTS, BIND_MOTIONS, BIND_NODES, BIND_PROPERTIES};
import package::buffers::{movers, starts, upload};
import package::frame::{PREVIOUS_WORD, REMAINDER_WORD, ROTATION_WORD, WORKGROUP};
import package::job::{Thread, frame, params, thread_index};
import package::layout::{
    DIMENSIONS, LEVELS, PATCH_ADD_TO_MOTIONS, PATCH_EXTENTS, PATCH_MOTIONS, PATCH_MOVERS, PATCH_NODES, PATCH_POSE,
    PATCH_PROPERTIES, Patch, PoseEdit, TANGENTS,
};
import package::math::angular::{rotate, rotation_in, rotation_words};
import package::math::vector::{vector_in, vector_words};
import package::status::{halted, status};
import package::uploads::uploaded_pose_edit;
import package::worlds::bucket_count;
@if(dim3) import package::frame::OMEGA_WORD;
@if(dim3) import package::layout::{PATCH_SPIN, SpinEdit};
@if(dim3) import package::math::angular::{spin_words, symmetric, unrotate};
@if(dim3) import package::uploads::uploaded_spin_edit;

@group(1) @binding(BIND_PROPERTIES) var<storage, read_write> properties: array<u32>;
@group(1) @binding(BIND_MOTIONS) var<storage, read_write> motions: array<u32>;
@group(1) @binding(BIND_NODES) var<storage, read_write> nodes: array<u32>;
@group(1) @binding(BIND_EXTENTS) var<storage, read_write> extents: array<u32>;

const ROTATION_WORDS = 2u * TANGENTS;

// Four words of a `Motion`, of which the caller wants the first few. More words follow each field that is read.
fn motion_words(at: u32) -> vec4f {
    return bitcast<vec4f>(vec4u(motions[at], motions[at + 1u], motions[at + 2u], motions[at + 3u]));
}

fn set_motion_words(at: u32, count: u32, words: vec4f) {
    for (var k = 0u; k < count; k++) {
        motions[at + k] = bitcast<u32>(words[k]);
    }
}

// Takes a `PoseEdit` to the `Motion` whose first word is at `motion`.
fn pose(motion: u32, change: PoseEdit) {
    let before = rotation_in(motion_words(motion + ROTATION_WORD));
    let kept = vector_in(motion_words(motion)) - rotate(before, change.old_centre);
    let rotation = select(before, change.rotation, change.sets_rotation != 0u);
    let position = select(kept, change.origin, change.sets_origin != 0u) + rotate(rotation, change.new_centre);
    set_motion_words(motion, DIMENSIONS, vector_words(position));
    set_motion_words(motion + PREVIOUS_WORD, DIMENSIONS, vector_words(position));
    set_motion_words(motion + REMAINDER_WORD, DIMENSIONS, vec4f());
    set_motion_words(motion + ROTATION_WORD, ROTATION_WORDS, rotation_words(rotation));
}

@if(dim3)
fn edit_spin(motion: u32, change: SpinEdit) {
    let rotation = motion_words(motion + ROTATION_WORD);
    let gained = rotate(rotation, symmetric(change.diagonal, change.products) * unrotate(rotation, change.change));
    let omega = select(motion_words(motion + OMEGA_WORD).xyz, change.omega, change.sets_omega != 0u);
    set_motion_words(motion + OMEGA_WORD, DIMENSIONS, spin_words(gained + omega));
}

fn apply(change: Patch) {
    if change.action == PATCH_POSE {
        pose(change.destination, uploaded_pose_edit(frame.first_word + change.source));
    }
    @if(dim3)
    if change.action == PATCH_SPIN {
        edit_spin(change.destination, uploaded_spin_edit(frame.first_word + change.source));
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
    atomicStore(&status.hub_count, 0u);
    atomicStore(&status.longest_list, 0u);
    atomicStore(&status.half_contact_count, 0u);
    atomicStore(&status.cached_count, 0u);
    atomicStore(&status.contact_count, 0u);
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
        atomicStore(&status.bounds[index % (2u * DIMENSIONS)], 0u);
    }
    if index < min(bucket_count(), arrayLength(&starts)) {
        starts[index] = 0u;
    }
    if index < frame.patch_count {
        let at = frame.first_patch + 4u * index;
        apply(Patch(upload[at], upload[at + 1u], upload[at + 2u], upload[at + 3u]));
    }
}
