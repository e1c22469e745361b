// Where each number of a half contact lies, in the plane.

import package::buffers::contact_words;
import package::frame::CONTACT_OWNED;
import package::job::{frame, uses};
import package::layout::{HAS_BOXES, ISLANDS};
import package::math::bits::has;
import package::narrow_phase::half_contact::{HalfContact, Rows, floats_at, has_moments, set_floats};
import package::narrow_phase::pair::Surface;
import package::narrow_phase::points::PerPoint;

// Only the owner's sums over the step are ever read, so the other half often has no use for the second plane.
fn has_sums(flags: u32) -> bool {
    return uses(ISLANDS) || has_moments() || has(flags, CONTACT_OWNED);
}

fn contact_at(k: u32) -> HalfContact {
    let head = contact_words[k];
    var sums = vec4f();
    if has_sums(head.y) {
        sums = floats_at(2u * frame.pair_capacity + k);
    }
    var moments = vec4f();
    if has_moments() {
        moments = floats_at(frame.moments + k);
    }
    let normal = PerPoint(bitcast<f32>(head.z), select(0.0, moments.x, uses(HAS_BOXES)));
    return HalfContact(head.x, head.y, Rows(normal, bitcast<f32>(head.w), select(0.0, sums.w, has_moments())), sums.z, sums.x, sums.y, moments.y);
}

fn set_contact(k: u32, contact: HalfContact) {
    let impulse = contact.impulse;
    contact_words[k] = vec4u(contact.partner, contact.flags, bitcast<vec2u>(vec2f(impulse.normal.x, impulse.friction)));
    if has_sums(contact.flags) {
        set_floats(2u * frame.pair_capacity + k, vec4f(contact.total_normal, contact.total_friction, contact.mean_impulse, impulse.rolling));
    }
    if has_moments() {
        set_floats(frame.moments + k, vec4f(impulse.normal.y, contact.total_moment, 0.0, 0.0));
    }
}

// They take one vector, so the `stride` between those means nothing.
fn rows_at(place: u32, stride: u32) -> Rows {
    let floats = floats_at(place);
    return Rows(floats.xy, floats.z, floats.w);
}

fn set_rows(place: u32, stride: u32, rows: Rows) {
    set_floats(place, vec4f(rows.normal, rows.friction, rows.rolling));
}

fn surface_at(k: u32) -> Surface {
    let words = contact_words[frame.surfaces + k];
    return Surface(bitcast<f32>(words.x), bitcast<f32>(words.y), bitcast<f32>(words.z), words.w);
}

fn set_surface(k: u32, surface: Surface) {
    let floats = vec3f(surface.friction, surface.restitution, surface.speed);
    contact_words[frame.surfaces + k] = vec4u(bitcast<vec3u>(floats), surface.internal_edges);
}
