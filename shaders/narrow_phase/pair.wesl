// The narrowphase: two bodies as one of them sees the pair, at the start of a substep.
// Every quantity is even or odd under an exchange of the two, so both sides work out the same impulse on their own.

import package::bindings::BIND_PROXIES;
import package::broad_phase::filter::is_adjusted;
import package::buffers::{entries, properties, states};
import package::job::frame;
import package::layout::{
    ENTRY_FIXED, ENTRY_PASSIVE, ENTRY_STATIC, Entry, NO_NOMINEE, PARTNER_INDEX, PackedProxy, Proxy, State, unpack_entry,
    unpack_proxy,
};
import package::math::bits::has;
import package::math::geometry::{Hull, Separation, across_seams, hull_of, hull_sum, nearest_image, separation};
import package::math::vector::least;
import package::tuning::{CORNER_SLOP, HUGE};

@group(1) @binding(BIND_PROXIES) var<storage, read_write> proxies: array<PackedProxy>;

fn proxy_at(index: u32) -> Proxy {
    return unpack_proxy(proxies[index]);
}

fn entry_at(k: u32) -> Entry {
    return unpack_entry(entries[k]);
}

struct Meeting {
    other: Proxy,
    other_state: State,
    seams: u32,
    delta: vec2f,
    velocity: vec2f,
    hull: Hull,
    size: f32,
    inv_mass: f32,
    friction: f32,
    restitution: f32,
    surface_speed: f32,
}

// A direction of a slot's own, in which bodies at the very same place part.
fn nudge(slot: u32) -> vec2f {
    return vec2f((slot * vec2u(0xC13FA9A9u, 0x91E10DA5u)) >> vec2u(8u));
}

fn meeting_of(own: Proxy, state: State, other: Proxy, other_state: State, seams: u32, size: f32) -> Meeting {
    return Meeting(
        other,
        other_state,
        seams,
        nearest_image(nearest_image(own.origin - other.origin) + (state.offset - other_state.offset)),
        state.velocity - other_state.velocity,
        hull_sum(hull_of(own.half, own.flags), hull_of(other.half, other.flags)),
        size,
        own.inv_mass + other.inv_mass,
        own.friction_root * other.friction_root,
        max(own.restitution, other.restitution),
        0.0,
    );
}

fn meet(own: Proxy, state: State, partner: u32) -> Meeting {
    let index = partner & PARTNER_INDEX;
    var other = Proxy();
    var other_state = State(vec2f(), vec2f(), NO_NOMINEE, 0.0);
    var seams = 0u;
    if has(partner, ENTRY_STATIC) {
        let body = &properties[index];
        other.origin = (*body).acceleration_or_anchor;
        other.half = (*body).half;
        other.friction_root = (*body).friction_root;
        other.restitution = (*body).restitution;
        other.flags = (*body).flags;
        other.slot = index;
        seams = (*body).seams_or_ties;
    } else {
        other = proxy_at(index);
        other_state = states[index];
    }
    let fixed = has(partner, ENTRY_FIXED);
    other.inv_mass = select(other.inv_mass, 0.0, fixed);
    other_state.inv_share = select(other_state.inv_share, 0.0, fixed);
    let size = min(least(own.half), select(least(other.half), HUGE, fixed));
    var pair = meeting_of(own, state, other, other_state, seams, size);
    pair.delta = select(pair.delta, (nudge(own.slot) - nudge(other.slot)) * (1e-12 * size), all(pair.delta == vec2f()));
    return pair;
}

// Where `surface.wesl` leaves what it decided of an entry: its seams, friction, restitution and speed, in that order.
fn surface_place(k: u32) -> u32 {
    return 2u * frame.pair_capacity + k;
}

fn with_surface(own: Proxy, bare: Meeting, k: u32) -> Meeting {
    var pair = bare;
    if is_adjusted(own.flags | pair.other.flags) && !has(entry_at(k).partner, ENTRY_PASSIVE) {
        let surface = entry_at(surface_place(k));
        pair.seams = surface.partner;
        pair.friction = surface.normal_impulse;
        pair.restitution = surface.tangent_impulse;
        pair.surface_speed = surface.total_impulse;
    }
    return pair;
}

// The pair's separation when its centres are `delta` apart.
fn separation_at(pair: Meeting, delta: vec2f) -> Separation {
    var found = separation(pair.hull, delta);
    found.solid = (pair.hull.radius > 0.0) | (least(abs(delta) - pair.hull.core) <= -CORNER_SLOP * pair.size);
    if pair.seams != 0u {
        return across_seams(found, pair.hull, delta, pair.other.half, pair.seams);
    }
    return found;
}
