// Who senses, who keeps and who is told of a pair.

import package::buffers::properties;
import package::job::params;
import package::layout::{ASLEEP, DYNAMIC, LISTENS, PARTNER_FIXED, RESTLESS, Report, SENSES_ALL, SENSOR, STATIC};
import package::math::bits::has;

fn senses(sensor_flags: u32, other_flags: u32) -> bool {
    return has(sensor_flags, SENSOR) & (has(sensor_flags, SENSES_ALL) | !has(other_flags, SENSOR | STATIC));
}

// Of a pair's two halves, the owner's keeps its contact and reports it.
fn owns(own_slot: u32, other_slot: u32, partner: u32) -> bool {
    return has(partner, PARTNER_FIXED) | (own_slot < other_slot);
}

fn is_watched(flags_of_both: u32) -> bool {
    return has(flags_of_both | params.listen_all, LISTENS);
}

// Whether a body wakes the sleepers that it is near.
fn wakes_others(flags: u32) -> bool {
    return has(flags, RESTLESS) | ((flags & (DYNAMIC | ASLEEP)) == DYNAMIC);
}

fn report_of(kind: u32, a: u32, b: u32) -> Report {
    var report = Report();
    report.job = params.job;
    report.kind = kind;
    report.a = a;
    report.a_generation = properties[a].generation;
    report.b = b;
    report.b_generation = properties[b].generation;
    return report;
}
