// The half contacts' first plane while lists are being built. Until `prepare` fills it in, three of its four words are
// free to hold the list of pairs and the keys to sort by, which so take no memory of their own.

import package::bindings::BIND_HALF_CONTACTS;
import package::job::frame;

struct PairScratch {
    partner: u32,
    // Pair number k, in place k.
    pair_owner: u32,
    pair_partner: u32,
    // The slot of one of the list's partners: in no order, until `sort_keys` has seen to a long list.
    key: u32,
}

@group(1) @binding(BIND_HALF_CONTACTS) var<storage, read_write> scratch: array<PairScratch>;

// The plane of parts is borrowed alike. After a half contact's own parts, place k has those of pair number k, and then how
// many pairs of the same two bodies come before that.
fn set_parts(k: u32, pair: u32) {
    scratch[frame.parts + k].partner = scratch[frame.parts + pair].pair_owner;
}

fn siblings_before(pair: u32) -> u32 {
    return scratch[frame.parts + pair].pair_partner;
}
