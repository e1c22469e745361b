// Decides, once in a step, what a pair with a one-way body, a conveyor or a hook makes of its contact. The user's
// `contact_hook` is joined on after this file. Rewrites: entries. One thread per mover.

// The normal where the pair touches, or where its free paths meet.
fn normal_of(own: Proxy, pair: Meeting) -> vec2f {
    let travel = own.travel - pair.other.travel;
    let time = sweep(pair.hull, pair.delta, travel);
    return separation_at(pair, pair.delta + select(0.0, time, time <= 1.0) * travel).normal;
}

// Finiteness is judged by the bits, which no compiler assumes away.
fn within(value: f32, low: f32, high: f32, otherwise: f32) -> f32 {
    return select(otherwise, clamp(value, low, high), (bitcast<u32>(value) & 0x7F800000u) != 0x7F800000u);
}

fn extra_of(body: Proxy) -> Extra {
    if has(body.flags, SURFACED) {
        return extras[body.slot];
    }
    return Extra();
}

fn stops(side: vec2f, outward: vec2f, lands: bool) -> bool {
    return all(side == vec2f()) | (lands & (dot(side, outward) > ONE_WAY_COSINE));
}

fn tag_of(slot: u32) -> vec2u {
    return vec2u(properties[slot].tag_low, properties[slot].tag_high);
}

fn decide(own: Proxy, pair: Meeting, gap: f32, ongoing: bool, k: u32) {
    let normal = normal_of(own, pair);
    let mine = extra_of(own);
    let theirs = extra_of(pair.other);
    let lands = ongoing | (-gap < ONE_WAY_DEPTH * pair.size);
    let given = ShingleHookContact(
        tag_of(min(own.slot, pair.other.slot)),
        tag_of(max(own.slot, pair.other.slot)),
        select(-normal, normal, own.slot < pair.other.slot),
        max(-gap, 0.0),
        ongoing,
        stops(mine.one_way, -normal, lands) & stops(theirs.one_way, normal, lands),
        pair.friction,
        pair.restitution,
        mine.surface_speed + theirs.surface_speed,
    );
    var contact = given;
    contact_hook(&contact);
    entries[k].partner |= select(ENTRY_REFUSED, 0u, contact.enabled);
    entries[surface_place(k)] = Entry(
        0u,
        within(contact.friction, 0.0, SPEED_BOUND, given.friction),
        within(contact.restitution, 0.0, 1.0, given.restitution),
        within(contact.surface_speed, -SPEED_BOUND, SPEED_BOUND, given.surface_speed),
    );
}

@compute @workgroup_size(WORKGROUP)
fn adjust(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxies[index];
    var passed = 0u;
    for (var k = own.first; k < own.first + own.count; k++) {
        let entry = entries[k];
        let pair = meet(own, states[index], entry.partner);
        if !has(entry.partner, ENTRY_PASSIVE) && is_adjusted(own.flags | pair.other.flags) {
            let gap = separation_at(pair, pair.delta).gap;
            decide(own, pair, gap, gap < CONTACT_TOLERANCE * pair.size && record_of(own, pair, entry, &passed) != NONE, k);
        }
    }
    check_loops();
}
