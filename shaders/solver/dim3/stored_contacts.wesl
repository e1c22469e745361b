// Where each number of a cached contact lies, in space: see `StoredContact`.

import package::buffers::{cached_contacts, sleeping_contacts};
import package::layout::{CONTACT_HAS_REST, CachedContact, StoredContact};
import package::math::angular::AngVector;
import package::math::bits::has;
import package::narrow_phase::planes::has_means;
import package::status::status;

// The place of the second half of a contact, among those that start at `first`.
fn rest_place(first: u32, place: u32) -> u32 {
    return 2u * first - 1u - place;
}

// Takes room for a body's contacts, and returns the place of the first.
fn take_room(count: u32) -> u32 {
    let rests = select(0u, count, has_means());
    return atomicAdd(&status.cached_count, count + rests) + rests;
}

fn cached_at(first: u32, place: u32) -> CachedContact {
    let stored = cached_contacts[place];
    var rest = StoredContact();
    if has(stored.partner, CONTACT_HAS_REST) {
        rest = cached_contacts[rest_place(first, place)];
    }
    return CachedContact(
        bitcast<vec3f>(vec3u(rest.partner, rest.parts, rest.normal)), stored.partner & ~CONTACT_HAS_REST,
        AngVector(rest.tangent_load, rest.normal_load), stored.normal_load, AngVector(rest.friction_impulse, rest.total_impulse),
        stored.total_impulse, stored.tangent_load, stored.friction_impulse, stored.depth, stored.normal, rest.depth, stored.parts,
    );
}

fn set_cached(first: u32, place: u32, cached: CachedContact) {
    cached_contacts[place] = StoredContact(
        cached.partner | select(0u, CONTACT_HAS_REST, has_means()), cached.parts, cached.normal, cached.depth,
        cached.tangent_load, cached.friction_impulse, cached.normal_load, cached.total_impulse,
    );
    if has_means() {
        let others = bitcast<vec3u>(cached.other_loads);
        cached_contacts[rest_place(first, place)] = StoredContact(
            others.x, others.y, others.z, cached.mean_load, cached.rolling_load.xy, cached.moment.xy, cached.rolling_load.z, cached.moment.z,
        );
    }
}

// Keeps a sleeper's contact while the step writes the others'.
fn set_aside(first: u32, place: u32) {
    sleeping_contacts[place] = cached_contacts[place];
    if has(cached_contacts[place].partner, CONTACT_HAS_REST) {
        sleeping_contacts[rest_place(first, place)] = cached_contacts[rest_place(first, place)];
    }
}

// Brings contact `k` of those back, from the list that started at `old_first`.
fn put_back(old_first: u32, first: u32, k: u32) {
    var stored = sleeping_contacts[old_first + k];
    if !has_means() {
        stored.partner &= ~CONTACT_HAS_REST;
    }
    cached_contacts[first + k] = stored;
    if has(stored.partner, CONTACT_HAS_REST) {
        cached_contacts[rest_place(first, first + k)] = sleeping_contacts[rest_place(old_first, old_first + k)];
    }
}
