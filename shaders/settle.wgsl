// Commits what the step made of links and sleep, and puts the sleepers' records back. One thread per slot and per tie.

@group(1) @binding(BIND_PROPERTIES) var<storage, read_write> properties: array<Properties>;
@group(1) @binding(BIND_MOTIONS) var<storage, read_write> motions: array<Motion>;
@group(1) @binding(BIND_EXTENTS) var<storage, read_write> extents: array<Extent>;
@group(1) @binding(BIND_RECORDS) var<storage, read_write> records: array<CachedContact>;
@group(1) @binding(BIND_KEPT) var<storage> kept: array<CachedContact>;

// No thread writes the flags of a sleeper or of its partners in this pass.
fn keep_contacts(slot: u32) {
    let extent = extents[slot];
    let first = atomicAdd(&status.record_count, extent.count);
    extents[slot].first = first;
    for (var k = 0u; k < extent.count; k++) {
        let record = kept[extent.first + k];
        records[first + k] = record;
        let other = record.partner & PARTNER_INDEX;
        if uses(HAS_LISTENERS) && is_watched(properties[slot].flags | properties[other].flags) {
            var report = report_of(REPORT_CONTACT, slot, other);
            report.normal = unpack2x16snorm(record.normal) / max(length(unpack2x16snorm(record.normal)), TINY);
            report.depth = record.depth;
            report.strength = record.total_impulse;
            send(report);
        }
    }
}

fn settle_body(slot: u32) {
    let optional = &optional_states[slot];
    if optional.next_quiet == SLEPT_THROUGH {
        keep_contacts(slot);
        return;
    }
    if optional.next_island != 0u {
        properties[slot].flags |= ASLEEP;
        motions[slot].velocity = vec2f();
        motions[slot].previous = motions[slot].position;
    } else if optional.island != 0u {
        properties[slot].flags &= ~ASLEEP;
    }
    optional.island = optional.next_island;
    optional.quiet = optional.next_quiet;
}

fn settle_tie(place: u32, now: JointEnd) {
    let snapped = has(now.partner, ENTRY_HIT);
    joints[place].tension = select(now.impulse * params.inv_h, 0.0, snapped);
    joints[place].force = select(now.total_impulse / params.dt, 0.0, snapped);
    joints[place].take_up = now.take_up;
    joints[place].broken = u32(snapped);
}

@compute @workgroup_size(WORKGROUP)
fn settle(thread: Thread) {
    let index = thread_index(thread);
    if halted() {
        return;
    }
    if index < params.slot_count && uses(SLEEPS) {
        settle_body(index);
    }
    if index < params.joint_count && leading_side(index) != NONE {
        settle_tie(index, joints[index].ends[leading_side(index)]);
    }
}
