// What a small island keeps of each half contact through a substep, so that its many passes measure it once.
// Each has `KEPT_VECTORS` vectors, after the half contacts' planes.

import package::buffers::contact_words;
import package::frame::{IMPACT_VECTORS, KEPT_VECTORS, MANIFOLD_VECTORS, TERM_VECTORS, TWIST_VECTORS};
import package::job::frame;
import package::layout::{HAS_BOXES, NONE, PARTNER_INDEX};
import package::math::bits::has;
import package::math::dimension::{PackedTwist, pack_twist, unpack_twist};
import package::math::tangents::Tangential;
import package::movers::{state_at, twist_of};
import package::narrow_phase::friction::{Rolling, friction_at};
import package::narrow_phase::half_contact::{HalfContact, pole_in};
import package::narrow_phase::manifold::middle_of;
import package::narrow_phase::pair::Surface;
import package::solver::body_sweep::Measured;
import package::solver::contact::Constraint;
import package::solver::kept_vectors::{keep_manifold, keep_terms, kept_manifold, kept_masses, kept_terms};

// Where each part starts, after the manifold.
const KEPT_MASSES = MANIFOLD_VECTORS;
const KEPT_TERMS = KEPT_MASSES + TERM_VECTORS;
const KEPT_PARTNER = KEPT_TERMS + TERM_VECTORS;
const KEPT_IMPACT = KEPT_PARTNER + TWIST_VECTORS;
const KEPT_LAST_PASS = KEPT_IMPACT + IMPACT_VECTORS;

// Bits above the partner's seat.
const KEPT_SOLID = 1u << 29u;
const KEPT_SEVERAL = 1u << 30u;
// Its partner's motion is not among the states, and is kept instead.
const KEPT_DRIVEN = 1u << 31u;

fn kept_place(number: u32) -> u32 {
    return frame.kept_rows + number * KEPT_VECTORS;
}

// What a constraint's friction rows are made from, besides its manifold.
struct KeptTerms {
    size: f32,
    coefficient: f32,
    arms: Rolling,
    surface_speed: Tangential,
}

// `seat` is the partner's, or `NONE` if its motion is driven.
fn keep_rows(place: u32, measured: Measured, seat: u32) {
    let rows = measured.rows;
    keep_manifold(place, rows.manifold);
    keep_terms(place + KEPT_TERMS, KeptTerms(rows.size, rows.friction.coefficient, rows.friction.arms, rows.friction.surface_speed));
    let flags = select(seat, KEPT_DRIVEN, seat == NONE) | select(0u, KEPT_SOLID, rows.manifold.solid) | select(0u, KEPT_SEVERAL, rows.manifold.has_several);
    let stored = pack_twist(measured.other, flags);
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        contact_words[place + KEPT_PARTNER + k] = stored[k];
    }
}

// Without the restitution, which only impacts need.
fn kept_rows(place: u32, contact: HalfContact) -> Measured {
    var stored = PackedTwist();
    @unroll for (var k = 0u; k < TWIST_VECTORS; k++) {
        stored[k] = contact_words[place + KEPT_PARTNER + k];
    }
    let flags = stored[0].w;
    let manifold = kept_manifold(place, has(flags, KEPT_SEVERAL) && has(COMPILED_FEATURES, HAS_BOXES), has(flags, KEPT_SOLID));
    let terms = kept_terms(place + KEPT_TERMS);
    let surface = Surface(terms.coefficient, 0.0, terms.surface_speed, 0u);
    let friction = friction_at(manifold.normal, pole_in(contact.flags), middle_of(manifold, terms.size), surface, terms.arms);
    let rows = Constraint(manifold, friction, kept_masses(place), terms.size);
    if has(flags, KEPT_DRIVEN) {
        return Measured(rows, 0.0, unpack_twist(stored), 0u);
    }
    let other = state_at(contact.partner & PARTNER_INDEX);
    return Measured(rows, 0.0, twist_of(other), other.status);
}

fn kept_seat(place: u32) -> u32 {
    return contact_words[place + KEPT_PARTNER].w & PARTNER_INDEX;
}
