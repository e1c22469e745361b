// A job's constants, and a thread's place in its dispatch.

import package::frame::{Frame, WORKGROUP};
import package::layout::{HAS_ROTATION, Params};
import package::math::angular::AngVector;
import package::math::bits::has;

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<uniform> frame: Frame;
// For the solver's dispatches: how many substeps are over, and the pass to take.
@group(0) @binding(2) var<uniform> dispatch_substep: u32;
@group(0) @binding(3) var<uniform> dispatch_pass: u32;

// `COMPILED_FEATURES` is a constant of the pipeline, so a pass carries no code for the features that it leaves out.
fn uses(features: u32) -> bool {
    return has(COMPILED_FEATURES, features) && has(frame.features & COMPILED_FEATURES, features);
}

// A constant 0 in a kernel without rotation, which lets the compiler drop every angular term.
fn if_turning(value: AngVector) -> AngVector {
    return select(AngVector(), value, has(COMPILED_FEATURES, HAS_ROTATION));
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
