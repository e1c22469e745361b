// The inertia of a body whose moments differ.

import package::buffers::{motions, properties};
import package::job::frame;
import package::layout::{CIRCLE, HAS_HULLS, Proxy, SHAPE_PARTS, SHAPE_PLACE};
import package::math::angular::{Turn, after_turn, symmetric, turned_inertia};
import package::math::bits::has;
import package::math::vector::Vector;
import package::narrow_phase::placed::shape_points;

fn tumbles(body: Proxy) -> bool {
    return !has(body.flags, CIRCLE) & (body.inv_unit_inertia > 0.0);
}

// A body's `Properties.anisotropy`, whole.
fn own_anisotropy(slot: u32) -> mat3x3f {
    var products = Vector();
    if has(properties[slot].shape, SHAPE_PARTS) {
        products = shape_points(frame.shapes + (properties[slot].shape & SHAPE_PLACE) + 2u).xyz;
    }
    return symmetric(properties[slot].anisotropy, products);
}

// The same along the world's axes.
fn anisotropy_of(body: Proxy, turn: Turn) -> mat3x3f {
    if has(COMPILED_FEATURES, HAS_HULLS) && tumbles(body) {
        return turned_inertia(own_anisotropy(body.slot), after_turn(motions[body.slot].rotation, turn));
    }
    return symmetric(Vector(1.0), Vector());
}
