// Finds what the last step left of a pair.

import package::broad_phase::filter::owns;
import package::buffers::{cached_contacts, extents};
import package::layout::{CachedContact, NONE, PARTNER_INDEX};
import package::math::dimension::Vector;
import package::narrow_phase::pair::ContactPair;
import package::tuning::{CONTACT_TOLERANCE, TINY};

// The first of a run of cached contacts whose partner is not below `partner`.
fn bisect(first: u32, end: u32, partner: u32) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        if (cached_contacts[middle].partner & PARTNER_INDEX) < partner {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// The pair's cached contact, or `NONE`. The body's own are in the order of its list, so `passed` walks them once.
fn recalled(pair: ContactPair, name: u32, gap: f32, passed: ptr<function, u32>) -> u32 {
    if gap >= CONTACT_TOLERANCE * pair.size {
        return NONE;
    }
    let is_owner = owns(pair.own.proxy.slot, pair.other.proxy.slot, name);
    let extent = extents[select(pair.other.proxy.slot, pair.own.proxy.slot, is_owner)];
    let partner = select(pair.own.proxy.slot, pair.other.proxy.slot, is_owner);
    let end = extent.first + extent.count;
    var place = extent.first + *passed;
    if is_owner {
        while place < end && (cached_contacts[place].partner & PARTNER_INDEX) < partner {
            place += 1u;
        }
        *passed = place - extent.first;
    } else {
        place = bisect(extent.first, end, partner);
    }
    if place < end && (cached_contacts[place].partner & PARTNER_INDEX) == partner {
        return place;
    }
    return NONE;
}

fn cached_normal(contact: CachedContact) -> Vector {
    let normal = unpack2x16snorm(contact.normal);
    return normal / max(length(normal), TINY);
}
