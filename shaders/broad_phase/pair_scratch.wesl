// The entries' buffer while lists are being built. Until `prepare` fills in the impulses, their three words are free
// to hold the list of pairs and the keys to sort by, which so take no memory of their own.

import package::bindings::{BIND_ENTRIES, BIND_NEXT_STATES};

struct PairScratch {
    partner: u32,
    // Pair number k, in draft k.
    pair_owner: u32,
    pair_partner: u32,
    // The slot of one of the list's partners: in no order, until `sort_keys` has seen to a long list.
    key: u32,
}

@group(1) @binding(BIND_ENTRIES) var<storage, read_write> scratch: array<PairScratch>;
// The movers whose lists are long, in the second array of states, which is free until `prepare`.
@group(1) @binding(BIND_NEXT_STATES) var<storage, read_write> long_lists: array<u32>;
