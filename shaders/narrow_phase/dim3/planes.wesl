// Where each number of a half contact lies, in space.

import package::buffers::contact_words;
import package::job::{frame, uses};
import package::layout::{HAS_BOXES, ISLANDS};
import package::math::angular::{AngVector, spin_words};
import package::math::vector::{Vector, vector_words};
import package::narrow_phase::half_contact::{HalfContact, Rows, floats_at, has_moments, set_floats};
import package::narrow_phase::pair::Surface;
import package::narrow_phase::points::{PerPoint, other_points};

fn has_means() -> bool {
    return has_moments() || uses(ISLANDS);
}

fn has_other_points() -> bool {
    return has_moments() && uses(HAS_BOXES);
}

fn contact_at(k: u32) -> HalfContact {
    let head = contact_words[k];
    let friction = floats_at(2u * frame.pair_capacity + k);
    let impulse = Rows(PerPoint(bitcast<f32>(head.z), Vector()), friction.xy, AngVector());
    var contact = HalfContact(head.x, head.y, impulse, 0.0, bitcast<f32>(head.w), friction.zw, AngVector());
    if has_means() {
        let means = floats_at(frame.means + k);
        contact.impulse.rolling = means.xyz;
        contact.mean_impulse = means.w;
    }
    if has_moments() {
        contact.total_moment = floats_at(frame.moments + k).xyz;
    }
    if has_other_points() {
        contact.impulse.normal = PerPoint(impulse.normal.x, floats_at(frame.other_points + k).xyz);
    }
    return contact;
}

fn set_contact(k: u32, contact: HalfContact) {
    let impulse = contact.impulse;
    contact_words[k] = vec4u(contact.partner, contact.flags, bitcast<vec2u>(vec2f(impulse.normal.x, contact.total_normal)));
    set_floats(2u * frame.pair_capacity + k, vec4f(impulse.friction, contact.total_friction));
    if has_means() {
        set_floats(frame.means + k, vec4f(impulse.rolling, contact.mean_impulse));
    }
    if has_moments() {
        set_floats(frame.moments + k, spin_words(contact.total_moment));
    }
    if has_other_points() {
        set_floats(frame.other_points + k, vector_words(other_points(impulse.normal)));
    }
}

// They take up to three vectors, `stride` apart.
fn rows_at(place: u32, stride: u32) -> Rows {
    let head = floats_at(place);
    var rows = Rows(PerPoint(head.x, Vector()), head.zw, AngVector());
    if has_moments() {
        rows.rolling = floats_at(place + stride).xyz;
    }
    if has_other_points() {
        rows.normal = floats_at(place + 2u * stride);
    }
    return rows;
}

fn set_rows(place: u32, stride: u32, rows: Rows) {
    set_floats(place, vec4f(rows.normal.x, 0.0, rows.friction));
    if has_moments() {
        set_floats(place + stride, spin_words(rows.rolling));
    }
    if has_other_points() {
        set_floats(place + 2u * stride, rows.normal);
    }
}

fn surface_at(k: u32) -> Surface {
    let floats = floats_at(frame.surfaces + k);
    return Surface(floats.x, floats.y, floats.zw, 0u);
}

fn set_surface(k: u32, surface: Surface) {
    set_floats(frame.surfaces + k, vec4f(surface.friction, surface.restitution, surface.speed));
}
