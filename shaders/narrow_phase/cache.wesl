// Finds a pair's record of the last step.

import package::broad_phase::filter::owns;
import package::buffers::{extents, records};
import package::layout::{Entry, NONE, PARTNER_INDEX, Proxy};
import package::narrow_phase::pair::Meeting;

// The first of a run of records whose partner is not below `partner`.
fn bisect(first: u32, end: u32, partner: u32) -> u32 {
    var low = first;
    var high = end;
    while low < high {
        let middle = (low + high) / 2u;
        if (records[middle].partner & PARTNER_INDEX) < partner {
            low = middle + 1u;
        } else {
            high = middle;
        }
    }
    return low;
}

// The pair's record, or `NONE`. The body's own records are in the order of its list, so `passed` walks them once.
fn record_of(own: Proxy, pair: Meeting, entry: Entry, passed: ptr<function, u32>) -> u32 {
    let is_owner = owns(own.slot, pair.other.slot, entry.partner);
    let extent = extents[select(pair.other.slot, own.slot, is_owner)];
    let partner = select(own.slot, pair.other.slot, is_owner);
    let end = extent.first + extent.count;
    var found = extent.first + *passed;
    if is_owner {
        while found < end && (records[found].partner & PARTNER_INDEX) < partner {
            found += 1u;
        }
        *passed = found - extent.first;
    } else {
        found = bisect(extent.first, end, partner);
    }
    if found < end && (records[found].partner & PARTNER_INDEX) == partner {
        return found;
    }
    return NONE;
}
