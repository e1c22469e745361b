// Finds the dynamic bodies whose origins may have met a box in the last step. Writes: reports.

import package::buffers::{motions, movers, properties};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{DYNAMIC, NONE, SHAPE_PARTS};
import package::math::angular::carried;
import package::math::bits::has;
import package::math::periodic::nearest_image;
import package::math::vector::Vector;
import package::narrow_phase::placed::arm_to;
import package::query::probe::{found_report, probe_at, shape_in};
import package::status::{halted_earlier, send};
import package::tuning::ROUNDING;
import package::worlds::world_of;

@compute @workgroup_size(WORKGROUP)
fn find_crossings(thread: Thread) {
    if thread_index(thread) >= params.mover_count || halted_earlier() {
        return;
    }
    let slot = movers[thread_index(thread)];
    if !has(properties[slot].flags, DYNAMIC) {
        return;
    }
    let motion = &motions[slot];
    var start = (*motion).previous;
    var end = (*motion).position;
    if has(properties[slot].shape, SHAPE_PARTS) {
        let arm = arm_to(shape_in(slot), Vector(0.0));
        @if(dim2) let turn_back = (*motion).previous_angle - (*motion).angle;
        @if(dim3) let turn_back = vec4f(-(*motion).turn_x, -(*motion).turn_y, -(*motion).turn_z, (*motion).turn_w);
        start += carried(arm, turn_back);
        end += arm;
    }
    let travel = abs(nearest_image(end - start));
    let each = frame.probe_count / params.world_count;
    let first = each * world_of(slot);
    for (var query = first; query < first + each; query++) {
        let probe = probe_at(query);
        let reach = probe.core + travel;
        let slack = 4.0 * ROUNDING * (reach + abs(end) + abs(probe.origin) + params.period);
        let is_near = all(abs(nearest_image(end - probe.origin)) <= reach + slack);
        if is_near && (probe.mask == NONE || has(properties[slot].layer, probe.mask)) {
            var report = found_report(slot, query);
            report.normal = start;
            report.point = end;
            send(report);
            return;
        }
    }
}
