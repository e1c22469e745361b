// Reads the array of shapes, whose layout is at `layout::ShapeVector`, for other programs' shaders.

fn shingle_is_capsule(body: ShingleBody) -> bool {
    return (body.shape & SHINGLE_CAPSULE) != 0u;
}

fn shingle_has_parts(body: ShingleBody) -> bool {
    return (body.shape & SHINGLE_PARTS) != 0u;
}

fn shingle_touching_parts(contact: ShingleContact, owner_slot: u32, owner: ShingleBody, partner: ShingleBody) -> vec2u {
    let major_first = vec2(contact.parts >> SHINGLE_PART_BITS, contact.parts & ((1u << SHINGLE_PART_BITS) - 1u));
    let is_major = (owner.shape & SHINGLE_CHAIN) != 0u || ((partner.shape & SHINGLE_CHAIN) == 0u && owner_slot > shingle_partner(contact));
    return select(major_first.yx, major_first, is_major);
}
