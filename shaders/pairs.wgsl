// Finds each pair that could touch within the step, once, and counts each mover's entries.
// A mover searches the upper half of its own level, all coarser levels, and the tree of statics. One thread per mover.

@group(1) @binding(BIND_PROPERTIES) var<storage> properties: array<Properties>;
@group(1) @binding(BIND_MOTIONS) var<storage> motions: array<Motion>;
@group(1) @binding(BIND_STARTS) var<storage> starts: array<u32>;
@group(1) @binding(BIND_PROXIES) var<storage> proxies: array<Proxy>;

// What decides how two bodies pair up.
struct Party {
    // As an entry would name it.
    name: u32,
    flags: u32,
    layer: u32,
    mask: u32,
    static_for: u32,
}

// Set once the pairs are too many for any buffer, so that a crowd in one place is refused quickly.
var<private> hopeless = false;

fn party(name: u32, slot: u32) -> Party {
    let body = &properties[slot];
    return Party(name, (*body).flags, (*body).layer, (*body).mask, (*body).static_for);
}

fn stands_against(body: Party, other: Party) -> bool {
    return has(body.static_for, other.layer) & !has(other.flags, STATIC);
}

// `a` has the lower slot, or `b` is in the tree.
fn pair_up(a: Party, b: Party) {
    let a_stands = stands_against(a, b);
    let b_stands = stands_against(b, a);
    let stand_off = a_stands & b_stands & has(a.flags & b.flags, DYNAMIC);
    let sensing = has(a.flags | b.flags, SENSOR);
    let a_yields = !sensing & has(a.flags, DYNAMIC) & (!a_stands | stand_off);
    let b_yields = !sensing & has(b.flags, DYNAMIC) & (!b_stands | stand_off);
    let wanted = select(!has(a.flags & b.flags, STATIC), senses(a.flags, b.flags) | senses(b.flags, a.flags), sensing);
    if !(wanted & has(a.mask, b.layer) & has(b.mask, a.layer)) {
        return;
    }
    // A sensor's pair goes to the solid body, since only it knows its path through the substep.
    let b_owns = select(b_yields & !a_yields, !has(b.flags, SENSOR) & !has(b.name, ENTRY_STATIC), sensing);
    let owner = select(a.name, b.name, b_owns);
    let partner = select(b.name, a.name, b_owns)
        | select(ENTRY_FIXED, 0u, a_yields & b_yields)
        | select(ENTRY_PASSIVE, 0u, a_yields | b_yields);

    let number = atomicAdd(&status.pair_count, 1u);
    hopeless = number > frame.pair_limit;
    if number < frame.pair_capacity {
        drafts[number].pair_owner = owner;
        drafts[number].pair_partner = partner;
        atomicAdd(&counts[owner], 1u);
        if !has(partner, ENTRY_FIXED) {
            atomicAdd(&counts[partner], 1u);
        }
    } else {
        halt();
    }
}

// A bit for each of up to 32 places of a run whose mover is this body's to find, and whose box meets its own.
// This short loop sees most of the movers, and keeps a group's lanes together.
fn near_in(own: Proxy, same_level: bool, buckets: Buckets, first: u32, end: u32) -> u32 {
    var near = 0u;
    for (var place = first; place < end; place++) {
        let other = proxies[mover_at(place)];
        let between = nearest_image((other.origin - own.origin) + 0.5 * (other.travel - own.travel));
        let mine = !same_level | (between.y > 0.0) | ((between.y == 0.0) & (other.slot > own.slot));
        let boxes_meet = all(abs(between) <= reach_of(region_of(own)) + reach_of(region_of(other)));
        near |= u32(mine & boxes_meet & ((other.flags & buckets.key_mask) == buckets.key)) << (place - first);
    }
    return near;
}

fn try_pair(index: u32, own: Proxy, other_index: u32) {
    let other = proxies[other_index];
    // Lower slot first, so that the answer does not depend on which of the two searched.
    var a = region_of(own);
    var b = region_of(other);
    let swapped = other.slot < own.slot;
    if swapped {
        a = b;
        b = region_of(own);
    }
    if regions_meet(a, b) {
        pair_up(
            party(select(index, other_index, swapped), min(own.slot, other.slot)),
            party(select(other_index, index, swapped), max(own.slot, other.slot)),
        );
    }
}

fn search_level(index: u32, own: Proxy, level: u32) {
    let region = region_of(own);
    let same_level = level == level_in(own.flags);
    let around = reach_of(region) + reach_in(level) + region.margin;
    let below = select(around.y, region.margin, same_level);
    let span = span_of(grid_level(level), centre_of(region) - vec2f(around.x, below), centre_of(region) + around);
    for (var number = 0u; number < span.runs; number++) {
        let buckets = buckets_of(span, number);
        let end = run_end(buckets, starts[buckets.last + 1u]);
        for (var first = starts[buckets.first]; first < end && !hopeless; first += 32u) {
            for (var near = near_in(own, same_level, buckets, first, min(first + 32u, end)); near != 0u; near &= near - 1u) {
                try_pair(index, own, mover_at(first + firstTrailingBit(near)));
            }
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn find_pairs(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted_earlier() || atomicLoad(&status.pair_count) > frame.pair_limit {
        return;
    }
    let own = proxies[index];
    for (var levels = occupied_levels(level_in(own.flags)); levels != 0u; levels &= levels - 1u) {
        search_level(index, own, firstTrailingBit(levels));
    }
    var next = 0u;
    while !hopeless {
        let slot = next_static(region_of(own), &next);
        if slot == NONE {
            break;
        }
        if regions_meet(region_of(own), still_region(motions[slot].position, properties[slot].half, properties[slot].flags)) {
            pair_up(party(index, own.slot), party(slot | ENTRY_STATIC, slot));
        }
    }
    check_loops();
}
