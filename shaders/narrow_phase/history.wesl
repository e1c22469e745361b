// Finds what the last step left of a pair.

import package::broad_phase::filter::owns;
import package::buffers::{cached_contacts, extents};
import package::frame::SHORT_LIST;
import package::layout::{NONE, PARTNER_INDEX};
import package::math::tangents::unfold_normal;
import package::math::vector::Vector;
import package::narrow_phase::pair::ContactPair;
import package::tuning::{CONTACT_TOLERANCE, TINY};

// Whether a cached contact comes before that with a partner and parts.
fn is_before(place: u32, sought: vec2u) -> bool {
    let partner = cached_contacts[place].partner & PARTNER_INDEX;
    return partner < sought.x || (partner == sought.x && cached_contacts[place].parts < sought.y);
}

// The first of a run of cached contacts that does not.
fn bisect(first: u32, end: u32, sought: vec2u) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        if is_before(middle, sought) {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// Where a pair's cached contact is, or `NONE`, and where its owner's start.
struct Recalled {
    place: u32,
    first: u32,
}

// Finds a pair's cached contact. The body's own are in the order of its list, so `passed` walks them once, but
// for a hub's, since its lanes start anywhere.
fn recalled(pair: ContactPair, name: u32, parts: u32, gap: f32, passed: ptr<function, u32>) -> Recalled {
    if gap >= CONTACT_TOLERANCE * pair.size {
        return Recalled(NONE, 0u);
    }
    let is_owner = owns(pair.own.proxy.slot, pair.other.proxy.slot, name);
    let extent = extents[select(pair.other.proxy.slot, pair.own.proxy.slot, is_owner)];
    let partner = select(pair.own.proxy.slot, pair.other.proxy.slot, is_owner);
    let end = extent.first + extent.count;
    var place = extent.first + *passed;
    if is_owner && extent.count <= SHORT_LIST {
        while place < end && is_before(place, vec2u(partner, parts)) {
            place += 1u;
        }
        *passed = place - extent.first;
    } else {
        place = bisect(extent.first, end, vec2u(partner, parts));
    }
    if place < end && (cached_contacts[place].partner & PARTNER_INDEX) == partner && cached_contacts[place].parts == parts {
        return Recalled(place, extent.first);
    }
    return Recalled(NONE, 0u);
}

fn cached_normal(packed: u32) -> Vector {
    let normal = unfold_normal(unpack2x16snorm(packed));
    return normal / max(length(normal), TINY);
}
