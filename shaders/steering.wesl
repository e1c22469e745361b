// Gives each steered body the acceleration that takes it to its target velocity in this step, or as much of that as it
// has. Reads: steerings, motions. Rewrites: properties' accelerations. One thread per slot.

import package::buffers::{motions, properties, steerings};
import package::frame::WORKGROUP;
import package::job::{Thread, params, thread_index};
import package::math::dimension::bounded;
import package::status::halted;
import package::worlds::params_around;

@compute @workgroup_size(WORKGROUP)
fn steer(thread: Thread) {
    let slot = thread_index(thread);
    if slot >= params.slot_count || halted() || steerings[slot].max_acceleration == 0.0 {
        return;
    }
    let steering = steerings[slot];
    let unsteered = steering.standing + params_around(slot).gravity * properties[slot].gravity_scale;
    let wanted = bounded((steering.target_velocity - motions[slot].velocity) / params.dt - unsteered);
    let share = steering.max_acceleration / max(length(wanted), steering.max_acceleration);
    properties[slot].acceleration = steering.standing + share * wanted;
}
