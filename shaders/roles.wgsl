// Who senses, who keeps and who is told of a pair.

fn senses(sensor_flags: u32, other_flags: u32) -> bool {
    return has(sensor_flags, SENSOR) & (has(sensor_flags, SENSES_ALL) | !has(other_flags, SENSOR | STATIC));
}

// Of a pair's two entries, the owner's keeps its record and reports it.
fn owns(own_slot: u32, other_slot: u32, partner: u32) -> bool {
    return has(partner, ENTRY_FIXED) | (own_slot < other_slot);
}

fn is_watched(a: Proxy, b: Proxy) -> bool {
    return has(a.flags | b.flags | params.listen_all, LISTENS);
}
