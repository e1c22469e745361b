// One body's half of a pair that could touch within the step.
//
// The buffer is a row of planes, each with a vector of four words for every half contact. Every world has the first
// two, and `frame` says where the others lie, in the worlds that need them.

import package::buffers::contact_words;
import package::job::{frame, if_turning, uses};
import package::layout::{
    CONTACT_REFUSED, CONTACT_WAIT_SHIFT, CONTACT_WEIGHT, HAS_BOXES, HAS_HOOK, HAS_HULLS, HAS_ROLLING_FRICTION,
    HAS_ROTATION, HAS_SURFACES, PARTNER_HULLS, PARTNER_PASSIVE, SURFACED,
};
import package::math::bits::has;
import package::narrow_phase::collider::{Collider, partner_now};
import package::narrow_phase::pair::{ContactPair, Surface, pair_of};

// A number for each of a contact's rows. Both halves have the same, but for `rolling`, which is opposite.
struct Rows {
    first: f32,
    second: f32,
    friction: f32,
    rolling: f32,
}

struct HalfContact {
    // `PARTNER_*` bits.
    partner: u32,
    // `CONTACT_*` bits.
    flags: u32,
    // Per substep.
    impulse: Rows,
    // The running mean of the two normal impulses together.
    mean_impulse: f32,
    // Sums over the step so far.
    total_normal: f32,
    total_friction: f32,
    // As `CachedContact.moment`.
    total_moment: f32,
}

fn vector_of(rows: Rows) -> vec4f {
    return vec4f(rows.first, rows.second, rows.friction, rows.rolling);
}

fn rows_of(vector: vec4f) -> Rows {
    return Rows(vector.x, vector.y, vector.z, vector.w);
}

fn scaled_rows(rows: Rows, factor: f32) -> Rows {
    return rows_of(vector_of(rows) * factor);
}

fn load_of(rows: Rows) -> f32 {
    return rows.first + rows.second;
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

fn contact_at(k: u32) -> HalfContact {
    let head = contact_words[k];
    let sums = floats_at(2u * frame.pair_capacity + k);
    var moments = vec4f();
    if has_moments() {
        moments = floats_at(frame.moments + k);
    }
    let impulse = Rows(bitcast<f32>(head.z), select(0.0, moments.x, uses(HAS_BOXES)), bitcast<f32>(head.w), if_turning(sums.w));
    return HalfContact(head.x, head.y, impulse, sums.z, sums.x, sums.y, moments.y);
}

fn set_contact(k: u32, contact: HalfContact) {
    contact_words[k] = vec4u(contact.partner, contact.flags, bitcast<vec2u>(vec2f(contact.impulse.first, contact.impulse.friction)));
    set_floats(2u * frame.pair_capacity + k, vec4f(contact.total_normal, contact.total_friction, contact.mean_impulse, contact.impulse.rolling));
    if has_moments() {
        set_floats(frame.moments + k, vec4f(contact.impulse.second, contact.total_moment, 0.0, 0.0));
    }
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

fn weight_in(flags: u32) -> f32 {
    return f32(flags & CONTACT_WEIGHT) * (1.0 / f32(CONTACT_WEIGHT));
}

fn waited(contact: HalfContact) -> u32 {
    return contact.flags >> CONTACT_WAIT_SHIFT;
}

fn is_adjusted(flags_of_both: u32) -> bool {
    return uses(HAS_HOOK) || (uses(HAS_SURFACES) && has(flags_of_both, SURFACED));
}

fn set_surface(k: u32, surface: Surface) {
    let floats = vec3f(surface.friction, surface.restitution, surface.speed);
    contact_words[frame.surfaces + k] = vec4u(bitcast<vec3u>(floats), surface.internal_edges);
}

// A pair with what `surface.wesl` decided of it.
fn with_surface(bare: ContactPair, k: u32, partner: u32) -> ContactPair {
    var pair = bare;
    if is_adjusted(pair.own.proxy.flags | pair.other.proxy.flags) && !has(partner, PARTNER_PASSIVE) {
        let words = contact_words[frame.surfaces + k];
        pair.surface = Surface(bitcast<f32>(words.x), bitcast<f32>(words.y), bitcast<f32>(words.z), words.w);
    }
    return pair;
}

fn pair_at(own: Collider, k: u32, partner: u32) -> ContactPair {
    return with_surface(pair_of(own, partner_now(partner), partner, parts_at(k, partner)), k, partner);
}
