// What two bodies' materials make of their pair: by the rules, or as the table of pairs says.

import package::bindings::BIND_MATERIALS;
import package::broad_phase::split::slot_named;
import package::buffers::properties;
import package::frame::WORKGROUP;
import package::hubs::{portion_of, stint_of};
import package::job::{Thread, frame, params};
import package::layout::{
    BODY_MATERIAL_VECTORS, BodyMaterial, LIMITED, PAIR_MATERIAL_VECTORS, PackedBodyMaterial, PackedPairMaterial,
    PairMaterial, unpack_body_material, unpack_pair_material,
};
import package::math::bits::has;
import package::math::vector::Vector;
import package::movers::proxy_at;
import package::narrow_phase::friction::Rolling;
import package::narrow_phase::half_contact::{partner_at, set_floats};
import package::status::{check_loops, halted};

@group(1) @binding(BIND_MATERIALS) var<storage, read_write> materials: array<vec4u>;

fn material_of(slot: u32) -> BodyMaterial {
    var stored = PackedBodyMaterial();
    if params.material_vectors > 0u {
        @unroll for (var k = 0u; k < BODY_MATERIAL_VECTORS; k++) {
            stored[k] = materials[params.pair_vectors + slot * BODY_MATERIAL_VECTORS + k];
        }
    }
    return unpack_body_material(stored);
}

fn is_held(slot: u32, flags: u32) -> bool {
    return has(flags, LIMITED) && any(material_of(slot).hold != Vector());
}

fn given_or(given: f32, ruled: f32) -> f32 {
    return select(given, ruled, given < 0.0);
}

fn mixture(own: u32, other: u32) -> PairMaterial {
    let ours = material_of(own);
    let theirs = material_of(other);
    var mixed = PairMaterial();
    mixed.friction = properties[own].friction_root * properties[other].friction_root;
    mixed.restitution = max(properties[own].restitution, properties[other].restitution);
    mixed.rolling_friction = max(properties[own].rolling_friction, properties[other].rolling_friction);
    mixed.cohesion = ours.cohesion_root * theirs.cohesion_root;
    mixed.compliance = ours.compliance + theirs.compliance;
    mixed.shear_compliance = ours.shear_compliance + theirs.shear_compliance;
    let low = min(ours.number, theirs.number);
    let high = max(ours.number, theirs.number);
    if low > 0u {
        let place = (high * (high - 1u) / 2u + low - 1u) * PAIR_MATERIAL_VECTORS;
        let given = unpack_pair_material(PackedPairMaterial(materials[place], materials[place + 1u]));
        mixed.friction = given_or(given.friction, mixed.friction);
        mixed.restitution = given_or(given.restitution, mixed.restitution);
        mixed.rolling_friction = select(given.rolling_friction, mixed.rolling_friction, given.rolling_friction < Rolling());
        mixed.cohesion = given_or(given.cohesion, mixed.cohesion);
        mixed.compliance = given_or(given.compliance, mixed.compliance);
        mixed.shear_compliance = given_or(given.shear_compliance, mixed.shear_compliance);
    }
    return mixed;
}

// Leaves each pair's friction, restitution and rolling friction where the passes that have no binding for the materials
// find them. One stint per mover.
@compute @workgroup_size(WORKGROUP)
fn mix_materials(thread: Thread) {
    let stint = stint_of(thread, !halted());
    let own = portion_of(proxy_at(stint.index), stint);
    for (var k = own.first; k < own.first + own.count; k++) {
        let mixed = mixture(own.slot, slot_named(partner_at(k)));
        set_floats(frame.mixtures + k, vec4f(mixed.friction, mixed.restitution, vec2f(mixed.rolling_friction)));
    }
    check_loops();
}
