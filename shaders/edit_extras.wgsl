// Applies the patches that `edit.wgsl` has no bindings left for. One thread per patch.

@group(1) @binding(BIND_UPLOAD) var<storage> upload: array<u32>;
@group(1) @binding(BIND_EXTRAS) var<storage, read_write> extras: array<u32>;
@group(1) @binding(BIND_TIES) var<storage, read_write> ties: array<u32>;

@compute @workgroup_size(WORKGROUP)
fn edit_extras(thread: Thread) {
    let index = thread_index(thread);
    if index >= frame.patch_count || halted() {
        return;
    }
    let at = frame.first_patch + 4u * index;
    let change = Patch(upload[at], upload[at + 1u], upload[at + 2u], upload[at + 3u]);
    for (var k = 0u; k < change.length; k++) {
        let word = upload[frame.first_word + change.source + k];
        if change.action == PATCH_EXTRAS {
            extras[change.destination + k] = word;
        } else if change.action == PATCH_TIES {
            ties[change.destination + k] = word;
        }
    }
}
