// What casts and regions share. `QUERY_LANES` threads take each query, so that a long ray or a large region does not fall
// to one.

import package::broad_phase::filter::report_of;
import package::broad_phase::grid::{Span, grid_level, span_of};
import package::buffers::{motions, properties};
import package::frame::{PROBE_WORDS, QUERY_LANES, WORKGROUP};
import package::job::frame;
import package::layout::{NONE, Probe, REPORT_FOUND, Report, SENSOR, WORLD_SHIFT};
import package::math::bits::has;
import package::math::vector::Vector;
import package::narrow_phase::placed::{Placed, placed};
import package::status::send;
import package::tuning::ROUNDING;
import package::uploads::uploaded_probe;

fn probe_at(query: u32) -> Probe {
    return uploaded_probe(frame.first_probe + PROBE_WORDS * query);
}

fn world_in(probe: Probe) -> u32 {
    return probe.scope >> WORLD_SHIFT;
}

fn span_around(probe: Probe, level: u32, centre: Vector, half: Vector) -> Span {
    let widened = half + ROUNDING * (abs(centre) + half);
    return span_of(world_in(probe), grid_level(level), centre - widened, centre + widened);
}

fn found_report(slot: u32, query: u32) -> Report {
    var report = report_of(REPORT_FOUND, slot, slot);
    report.b = query;
    report.b_generation = 0u;
    return report;
}

fn admits(probe: Probe, slot: u32) -> bool {
    return has(properties[slot].layer, probe.mask) & !has(properties[slot].flags, probe.scope & SENSOR);
}

fn shape_in(slot: u32) -> Placed {
    return placed(slot, motions[slot].position, motions[slot].rotation);
}

fn shape_of(probe: Probe) -> Placed {
    var centre = probe.origin;
    if probe.follows != NONE {
        centre += motions[probe.follows].position;
    }
    return Placed(centre, probe.rotation, probe.core, probe.radius, probe.shape, false);
}

// The nearest point of a body that has been found so far.
struct Nearest {
    normal: Vector,
    point: Vector,
    reach: f32,
    slot: u32,
}

fn nothing_within(reach: f32) -> Nearest {
    return Nearest(Vector(0.0), Vector(0.0), reach, NONE);
}

fn nearer(a: Nearest, b: Nearest) -> Nearest {
    if b.reach < a.reach || (b.reach == a.reach && b.slot < a.slot) {
        return b;
    }
    return a;
}

var<workgroup> nearest_of_lane: array<Nearest, WORKGROUP>;

// Reports the nearest that any of a query's threads has found. Every thread of the workgroup calls it.
fn send_nearest(own: Nearest, lane: u32, query: u32) {
    nearest_of_lane[lane] = own;
    workgroupBarrier();
    var nearest = own;
    for (var other = 1u; other < QUERY_LANES && lane % QUERY_LANES == 0u; other++) {
        nearest = nearer(nearest, nearest_of_lane[lane + other]);
    }
    if nearest.slot != NONE && lane % QUERY_LANES == 0u {
        var report = found_report(nearest.slot, query);
        report.normal = nearest.normal;
        report.point = nearest.point;
        report.depth = nearest.reach;
        send(report);
    }
}
