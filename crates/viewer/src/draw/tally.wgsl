// Sums the contacts' impulses on each dynamic body, notes each contact's owner, and counts the contacts.
// Reads: bodies, ranges, contacts. Writes: impulses, owners and count, which start at 0. One thread per slot,
// or per several where a dispatch cannot have that many.

@group(0) @binding(0) var<uniform> view: View;
@group(0) @binding(1) var<storage> bodies: array<ShingleBody>;
@group(0) @binding(2) var<storage> ranges: array<ShingleContactRange>;
@group(0) @binding(3) var<storage> contacts: array<ShingleContact>;
// The bits of a float, since float atomics are optional.
@group(0) @binding(4) var<storage, read_write> impulses: array<atomic<u32>>;
// The owner's slot plus 1.
@group(0) @binding(5) var<storage, read_write> owners: array<u32>;
@group(0) @binding(6) var<storage, read_write> count: atomic<u32>;

fn add_impulse(slot: u32, impulse: f32) {
    // Walls are not coloured, and thousands of threads would contend for one.
    if !shingle_is_dynamic(bodies[slot]) {
        return;
    }
    var seen = atomicLoad(&impulses[slot]);
    loop {
        let swap = atomicCompareExchangeWeak(&impulses[slot], seen, bitcast<u32>(bitcast<f32>(seen) + impulse));
        if swap.exchanged {
            break;
        }
        seen = swap.old_value;
    }
}

@compute @workgroup_size(WORKGROUP)
fn tally(@builtin(global_invocation_id) thread: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    for (var slot = thread.x; slot < view.slot_count; slot += workgroups.x * WORKGROUP) {
        tally_slot(slot);
    }
}

fn tally_slot(slot: u32) {
    if !shingle_is_alive(bodies[slot]) {
        return;
    }
    let range = ranges[slot];
    var sum = 0.0;
    var found = 0u;
    for (var k = range.first; k < range.first + range.count; k++) {
        let partner = shingle_partner(contacts[k]);
        if shingle_is_alive(bodies[partner]) {
            add_impulse(partner, contacts[k].total_impulse);
            owners[k] = slot + 1u;
            sum += contacts[k].total_impulse;
            found += 1u;
        }
    }
    if found > 0u {
        add_impulse(slot, sum);
        atomicAdd(&count, found);
    }
}
