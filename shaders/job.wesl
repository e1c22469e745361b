// A job's constants, and a thread's place in its dispatch.

import package::frame::{Frame, WORKGROUP};
import package::layout::Params;
import package::math::bits::has;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<uniform> frame: Frame;

// `COMPILED_FEATURES` is a constant of the pipeline, so a pass carries no code for the features that it leaves out.
fn uses(features: u32) -> bool {
    return has(COMPILED_FEATURES, features) && has(params.features & COMPILED_FEATURES, features);
}

struct Thread {
    @builtin(workgroup_id) group: vec3u,
    @builtin(num_workgroups) groups: vec3u,
    @builtin(local_invocation_index) lane: u32,
}

// A dispatch past the limit of one dimension spills into the others.
fn group_index(thread: Thread) -> u32 {
    return (thread.group.z * thread.groups.y + thread.group.y) * thread.groups.x + thread.group.x;
}

fn thread_index(thread: Thread) -> u32 {
    return group_index(thread) * WORKGROUP + thread.lane;
}
