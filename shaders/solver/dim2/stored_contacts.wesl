// Where a cached contact lies, in the plane: whole, in one place. `first` is where its owner's start.

import package::buffers::{cached_contacts, sleeping_contacts};
import package::layout::CachedContact;
import package::status::status;

// Takes room for a body's contacts, and returns the place of the first.
fn take_room(count: u32) -> u32 {
    return atomicAdd(&status.cached_count, count);
}

fn cached_at(first: u32, place: u32) -> CachedContact {
    return cached_contacts[place];
}

fn set_cached(first: u32, place: u32, cached: CachedContact) {
    cached_contacts[place] = cached;
}

// Keeps a sleeper's contact while the step writes the others'.
fn set_aside(first: u32, place: u32) {
    sleeping_contacts[place] = cached_contacts[place];
}

// Brings contact `k` of those back, from the list that started at `old_first`.
fn put_back(old_first: u32, first: u32, k: u32) {
    cached_contacts[first + k] = sleeping_contacts[old_first + k];
}
