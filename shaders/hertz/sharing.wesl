// What a contact bears where others touch the same surface or the same partner.
// Contacts with one part and one normal are copies, and together they act as one. The points at which two bodies touch share one damper.

import package::hertz::law::{SpringTerms, is_in_reach};
import package::hertz::springs::{SpringHead, head_at, overlap_at, spring_terms_at};
import package::layout::{CONTACT_PART, CONTACT_TOUCHED, PARTNER_FIXED, Proxy};
import package::math::bits::has;
import package::narrow_phase::half_contact::{is_passive, partner_at};
import package::tuning::{SAME_SURFACE, TINY};

// A contact's terms at an overlap, when this many of its points press.
fn shared_terms(own: Proxy, k: u32, head: SpringHead, overlap: f32, points: f32) -> SpringTerms {
    let is_fixed = has(head.partner, PARTNER_FIXED);
    var first = select(k, own.first, is_fixed);
    while first > own.first && partner_at(first - 1u) == head.partner {
        first -= 1u;
    }
    let closed = select(0.0, overlap - overlap_at(k), is_in_reach(overlap_at(k)));
    var copies = 1.0;
    var pressing = 1.0;
    for (var j = first; j < own.first + own.count && (is_fixed || partner_at(j) == head.partner); j++) {
        let other = head_at(j);
        if j != k && other.radius == 0.0 && has(other.flags, CONTACT_TOUCHED) && !is_passive(other.partner, other.flags) {
            let is_level = is_fixed && has(other.partner, PARTNER_FIXED) && dot(other.apart, head.apart) > SAME_SURFACE;
            // Those after it have yet to take this substep.
            let its_overlap = overlap_at(j) + select(0.0, closed, j > k);
            // A shallower one counts for less, so that no force jumps as it arrives.
            let weight = saturate((its_overlap + head.reach) / max(overlap + head.reach, TINY));
            copies += select(0.0, weight, is_level && !has(other.flags ^ head.flags, CONTACT_PART));
            pressing += f32((is_level || other.partner == head.partner) && its_overlap > 0.0);
        }
    }
    var terms = spring_terms_at(k, head);
    terms.stiffness /= copies;
    terms.shear_stiffness /= copies;
    terms.cohesion /= copies;
    // As a flat side lands, there is no telling how many more contacts will. So their dampers wait for a substep.
    let is_early = overlap_at(k) <= 0.0 && (points > 1.0 || copies > 1.0);
    terms.damping = select(terms.damping / sqrt(copies * pressing * max(points, 1.0)), 0.0, is_early);
    terms.roll_damping /= sqrt(copies * pressing);
    return terms;
}
