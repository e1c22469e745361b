// Marks the sensors that a body overlaps at any time in a substep's move.

import package::layout::{CONTACT_SENSED, PARTNER_PASSIVE, SENSOR};
import package::math::bits::has;
import package::math::dimension::Twist;
import package::narrow_phase::collider::{Collider, partner_now};
import package::narrow_phase::half_contact::{flags_at, partner_at, parts_at, set_flags};
import package::narrow_phase::pair::{pair_of, pair_outline, relative_move, relative_velocity, sweep_pair};
import package::tuning::TOUCH_SLOP;

// The move bends after the time `bend`, if the body had an impact.
fn sense(own: Collider, bend: f32, moved: Twist) {
    for (var k = own.proxy.first; k < own.proxy.first + own.proxy.count; k++) {
        let partner = partner_at(k);
        if !has(partner, PARTNER_PASSIVE) || has(flags_at(k), CONTACT_SENSED) {
            continue;
        }
        let pair = pair_of(own, partner_now(partner), partner, parts_at(k, partner));
        let before = bend * relative_velocity(pair);
        let after = relative_move(pair, moved) - before;
        let depth = TOUCH_SLOP * pair.size;
        let outline = pair_outline(pair);
        let time = min(sweep_pair(pair, outline, depth, pair.delta, before), sweep_pair(pair, outline, depth, pair.delta + before, after));
        if time <= 1.0 && has(own.proxy.flags | pair.other.proxy.flags, SENSOR) {
            set_flags(k, flags_at(k) | CONTACT_SENSED);
        }
    }
}
