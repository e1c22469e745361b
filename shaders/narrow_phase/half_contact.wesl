// One body's half of a pair that could touch within the step.
//
// The buffer is a row of planes, each with a vector of four words for every half contact. Every world has the first
// two, and `frame` says where the others lie, in the worlds that need them.

import package::buffers::contact_words;
import package::job::{frame, uses};
import package::layout::{
    CONTACT_POLE, CONTACT_POLE_SHIFT, CONTACT_REFUSED, CONTACT_WAIT_SHIFT, CONTACT_WEIGHT, HAS_BOXES, HAS_HOOK,
    HAS_HULLS, HAS_MATERIAL_PAIRS, HAS_ROLLING_FRICTION, HAS_ROTATION, HAS_SURFACES, PARTNER_HULLS, PARTNER_PASSIVE,
    SURFACED,
};
import package::math::angular::AngVector;
import package::math::bits::has;
import package::math::tangents::Tangential;
import package::narrow_phase::collider::{Collider, partner_now};
import package::narrow_phase::friction::rolling_in;
import package::narrow_phase::pair::{ContactPair, pair_of};
import package::narrow_phase::planes::surface_at;
import package::narrow_phase::points::{PerPoint, sum_of_points};

// A number for each of a contact's rows. Both halves have the same, but for `rolling`, which is opposite.
struct Rows {
    // At each point.
    normal: PerPoint,
    friction: Tangential,
    rolling: AngVector,
}

struct HalfContact {
    // `PARTNER_*` bits.
    partner: u32,
    // `CONTACT_*` bits.
    flags: u32,
    // Per substep.
    impulse: Rows,
    // The running mean of the normal impulses together.
    mean_impulse: f32,
    // Sums over the step so far.
    total_normal: f32,
    total_friction: Tangential,
    // As `CachedContact.moment`.
    total_moment: AngVector,
}

fn rows_less(a: Rows, b: Rows) -> Rows {
    return Rows(a.normal - b.normal, a.friction - b.friction, a.rolling - b.rolling);
}

fn scaled_rows(rows: Rows, factor: f32) -> Rows {
    return Rows(rows.normal * factor, rows.friction * factor, rows.rolling * factor);
}

fn are_all_zero(rows: Rows) -> bool {
    return all(rows.normal == PerPoint()) & all(rows.friction == Tangential()) & all(rows.rolling == AngVector());
}

fn load_of(rows: Rows) -> f32 {
    return sum_of_points(rows.normal);
}

fn floats_at(place: u32) -> vec4f {
    return bitcast<vec4f>(contact_words[place]);
}

fn set_floats(place: u32, floats: vec4f) {
    contact_words[place] = bitcast<vec4u>(floats);
}

fn has_moments() -> bool {
    return uses(HAS_BOXES | HAS_ROLLING_FRICTION) && uses(HAS_ROTATION);
}

fn partner_at(k: u32) -> u32 {
    return contact_words[k].x;
}

// As `CachedContact.parts`.
fn parts_at(k: u32, partner: u32) -> u32 {
    if has(COMPILED_FEATURES, HAS_HULLS) && has(partner, PARTNER_HULLS) {
        return contact_words[frame.parts + k].x;
    }
    return 0u;
}

fn flags_at(k: u32) -> u32 {
    return contact_words[k].y;
}

fn set_flags(k: u32, flags: u32) {
    let head = contact_words[k];
    contact_words[k] = vec4u(head.x, flags, head.zw);
}

// Whether it exchanges no impulse.
fn is_passive(partner: u32, flags: u32) -> bool {
    return has(partner, PARTNER_PASSIVE) | has(flags, CONTACT_REFUSED);
}

fn is_loaded(contact: HalfContact) -> bool {
    return load_of(contact.impulse) > 0.0;
}

// The pole that a half contact's flags have, or a cached contact's partner.
fn pole_in(word: u32) -> u32 {
    return (word & CONTACT_POLE) >> CONTACT_POLE_SHIFT;
}

fn weight_in(flags: u32) -> f32 {
    return f32(flags & CONTACT_WEIGHT) * (1.0 / f32(CONTACT_WEIGHT));
}

fn waited(contact: HalfContact) -> u32 {
    return contact.flags >> CONTACT_WAIT_SHIFT;
}

fn is_adjusted(flags_of_both: u32) -> bool {
    return uses(HAS_HOOK | HAS_MATERIAL_PAIRS) || (uses(HAS_SURFACES) && has(flags_of_both, SURFACED));
}

// A pair with what `surface.wesl` decided of it.
fn with_surface(bare: ContactPair, k: u32, partner: u32) -> ContactPair {
    var pair = bare;
    if is_adjusted(pair.own.proxy.flags | pair.other.proxy.flags) && !has(partner, PARTNER_PASSIVE) {
        pair.surface = surface_at(k);
        if uses(HAS_MATERIAL_PAIRS) {
            pair.own.proxy.rolling_friction = rolling_in(floats_at(frame.mixtures + k).zw);
            pair.other.proxy.rolling_friction = pair.own.proxy.rolling_friction;
        }
    }
    return pair;
}

fn pair_at(own: Collider, k: u32, partner: u32) -> ContactPair {
    return with_surface(pair_of(own, partner_now(partner), partner, parts_at(k, partner)), k, partner);
}
