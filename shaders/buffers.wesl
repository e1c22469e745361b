// The storage buffers, as most passes see them. A pass gets only those that it uses, and may write only those that
// `gpu/passes.rs` lists for it. One that needs another view of a buffer declares its own.

import package::bindings::{
    BIND_CACHED_CONTACTS, BIND_COUNTS, BIND_EXTENTS, BIND_FORCES, BIND_GENERIC_JOINTS, BIND_HALF_CONTACTS, BIND_JOINTS,
    BIND_LARGE_ISLANDS, BIND_MEMBERS, BIND_MOTIONS, BIND_MOVERS, BIND_NODES, BIND_OPTIONAL_STATES, BIND_PROPERTIES,
    BIND_PROXIES, BIND_SLEEPING_CONTACTS, BIND_STARTS, BIND_STEERINGS, BIND_UPLOAD,
};
import package::frame::{IslandMember, LargeIsland};
import package::layout::{
    Extent, GenericJoint, Joint, Motion, Node, OptionalState, Properties, Proxy, Steering, StoredContact,
};
import package::math::vector::Vector;

@group(1) @binding(BIND_UPLOAD) var<storage, read_write> upload: array<u32>;
@group(1) @binding(BIND_PROPERTIES) var<storage, read_write> properties: array<Properties>;
@group(1) @binding(BIND_MOTIONS) var<storage, read_write> motions: array<Motion>;
@group(1) @binding(BIND_FORCES) var<storage, read_write> forces: array<Vector>;
@group(1) @binding(BIND_MOVERS) var<storage, read_write> movers: array<u32>;
@group(1) @binding(BIND_NODES) var<storage, read_write> nodes: array<Node>;
@group(1) @binding(BIND_EXTENTS) var<storage, read_write> extents: array<Extent>;
@group(1) @binding(BIND_CACHED_CONTACTS) var<storage, read_write> cached_contacts: array<StoredContact>;
@group(1) @binding(BIND_SLEEPING_CONTACTS) var<storage, read_write> sleeping_contacts: array<StoredContact>;
@group(1) @binding(BIND_STARTS) var<storage, read_write> starts: array<u32>;
@group(1) @binding(BIND_COUNTS) var<storage, read_write> counts: array<atomic<u32>>;
@group(1) @binding(BIND_PROXIES) var<storage, read_write> proxies: array<Proxy>;
@group(1) @binding(BIND_HALF_CONTACTS) var<storage, read_write> contact_words: array<vec4u>;
@group(1) @binding(BIND_OPTIONAL_STATES) var<storage, read_write> optional_states: array<OptionalState>;
@group(1) @binding(BIND_JOINTS) var<storage, read_write> joints: array<Joint>;
@group(1) @binding(BIND_GENERIC_JOINTS) var<storage, read_write> generic_joints: array<GenericJoint>;
@group(1) @binding(BIND_STEERINGS) var<storage, read_write> steerings: array<Steering>;
@group(1) @binding(BIND_MEMBERS) var<storage, read_write> members: array<IslandMember>;
@group(1) @binding(BIND_LARGE_ISLANDS) var<storage, read_write> large_islands: array<LargeIsland>;
