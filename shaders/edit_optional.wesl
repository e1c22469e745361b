// Applies the patches that `edit.wesl` has no bindings left for. One thread per patch.

import package::bindings::{
    BIND_GENERIC_JOINTS, BIND_JOINTS, BIND_MATERIALS, BIND_OPTIONAL_STATES, BIND_SHAPES, BIND_STEERINGS,
};
import package::buffers::upload;
import package::frame::WORKGROUP;
import package::job::{Thread, frame, thread_index};
import package::layout::{
    PATCH_GENERIC_JOINTS, PATCH_JOINTS, PATCH_MATERIALS, PATCH_OPTIONAL_STATES, PATCH_SHAPES, PATCH_STEERINGS, Patch,
};
import package::status::halted;

@group(1) @binding(BIND_OPTIONAL_STATES) var<storage, read_write> optional_states: array<u32>;
@group(1) @binding(BIND_JOINTS) var<storage, read_write> joints: array<u32>;
@group(1) @binding(BIND_GENERIC_JOINTS) var<storage, read_write> generic_joints: array<u32>;
@group(1) @binding(BIND_STEERINGS) var<storage, read_write> steerings: array<u32>;
@group(1) @binding(BIND_SHAPES) var<storage, read_write> shape_words: array<u32>;
@group(1) @binding(BIND_MATERIALS) var<storage, read_write> material_words: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn edit_optional(thread: Thread) {
    let index = thread_index(thread);
    if index >= frame.patch_count || halted() {
        return;
    }
    let at = frame.first_patch + 4u * index;
    let change = Patch(upload[at], upload[at + 1u], upload[at + 2u], upload[at + 3u]);
    for (var k = 0u; k < change.length; k++) {
        let word = upload[frame.first_word + change.source + k];
        if change.action == PATCH_OPTIONAL_STATES {
            optional_states[change.destination + k] = word;
        } else if change.action == PATCH_JOINTS {
            joints[change.destination + k] = word;
        } else if change.action == PATCH_GENERIC_JOINTS {
            generic_joints[change.destination + k] = word;
        } else if change.action == PATCH_STEERINGS {
            steerings[change.destination + k] = word;
        } else if change.action == PATCH_SHAPES {
            shape_words[change.destination + k] = word;
        } else if change.action == PATCH_MATERIALS {
            material_words[change.destination + k] = word;
        }
    }
}
