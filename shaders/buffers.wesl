// The storage buffers, as most passes see them. A pass gets only those that it uses, and may write only those that
// `gpu/passes.rs` lists for it. One that needs another view of a buffer declares its own.

import package::bindings::{
    BIND_COUNTS, BIND_ENTRIES, BIND_EXTENTS, BIND_FORCES, BIND_JOINTS, BIND_KEPT, BIND_MOTIONS, BIND_MOVERS,
    BIND_NEXT_STATES, BIND_NODES, BIND_OPTIONAL_STATES, BIND_PROPERTIES, BIND_PROXIES, BIND_RECORDS, BIND_STARTS,
    BIND_STATES, BIND_UPLOAD,
};
import package::layout::{
    CachedContact, Extent, Joint, Motion, Node, OptionalState, PackedEntry, Properties, Proxy, State,
};

@group(1) @binding(BIND_UPLOAD) var<storage, read_write> upload: array<u32>;
@group(1) @binding(BIND_PROPERTIES) var<storage, read_write> properties: array<Properties>;
@group(1) @binding(BIND_MOTIONS) var<storage, read_write> motions: array<Motion>;
@group(1) @binding(BIND_FORCES) var<storage, read_write> forces: array<vec2f>;
@group(1) @binding(BIND_MOVERS) var<storage, read_write> movers: array<u32>;
@group(1) @binding(BIND_NODES) var<storage, read_write> nodes: array<Node>;
@group(1) @binding(BIND_EXTENTS) var<storage, read_write> extents: array<Extent>;
@group(1) @binding(BIND_RECORDS) var<storage, read_write> records: array<CachedContact>;
@group(1) @binding(BIND_KEPT) var<storage, read_write> kept: array<CachedContact>;
@group(1) @binding(BIND_STARTS) var<storage, read_write> starts: array<u32>;
@group(1) @binding(BIND_COUNTS) var<storage, read_write> counts: array<atomic<u32>>;
@group(1) @binding(BIND_PROXIES) var<storage, read_write> proxies: array<Proxy>;
@group(1) @binding(BIND_STATES) var<storage, read_write> states: array<State>;
@group(1) @binding(BIND_NEXT_STATES) var<storage, read_write> next_states: array<State>;
@group(1) @binding(BIND_ENTRIES) var<storage, read_write> entries: array<PackedEntry>;
@group(1) @binding(BIND_OPTIONAL_STATES) var<storage, read_write> optional_states: array<OptionalState>;
@group(1) @binding(BIND_JOINTS) var<storage, read_write> joints: array<Joint>;
