// Keeps a body's move in a substep from taking it through a partner. It shortens or turns the move and leaves the
// velocity alone. Ordinary motion never reaches its limits.

import package::ccd::swept_bound::share_within_bound;
import package::layout::{LINKED, MAY_STOP, PARTNER_FIXED, PARTNER_NAME, Proxy, STATIC};
import package::math::angular::{AngVector, rotate, swing, unrotate};
import package::math::bits::has;
import package::math::dimension::Twist;
import package::math::motion::has_parts;
import package::math::vector::Vector;
import package::narrow_phase::collider::{Collider, has_corners, inscribed};
import package::narrow_phase::half_contact::{flags_at, is_passive, pair_at, partner_at};
import package::narrow_phase::pair::{
    ContactPair, has_hulls, outline_turn, own_part, pair_outline, relative_move, separation_at, sweep_pair,
    with_own_inscribed,
};
import package::tuning::{CARRY_RATIO, FAST, GLANCE, SINK, SINK_LIMIT};

// The rules, in order. Later ones overrule earlier ones.
const STOP_FOR_EQUALS = 0u;
const KEEP_DISTANCE = 1u;
const GIVE_WAY = 2u;
const SLIDE_ALONG_STATICS = 3u;
const STOP_AT_MOVERS = 4u;
// A box's core is its inscribed circle.
const STOP_CORE_AT_MOVERS = 5u;
const STOP_AT_STATICS = 6u;
const STOP_CORE_AT_STATICS = 7u;
const RULE_COUNT = 8u;

// The move that the body makes, and the share of it that its equals left.
struct Allowed {
    displacement: Vector,
    share: f32,
    // The part of the move that its partners' own moves force.
    carry: Vector,
}

fn carries(carrier: Proxy, load: Proxy) -> bool {
    return (carrier.size >= CARRY_RATIO * load.size) & (CARRY_RATIO * CARRY_RATIO * carrier.inv_mass <= load.inv_mass);
}

// The move of the body's point that is nearest to the partner's centre.
fn nearest_move(pair: ContactPair, wanted: Twist) -> Vector {
    let part = own_part(pair);
    let nearest = part.arm + rotate(pair.own.rotation, clamp(unrotate(pair.own.rotation, -pair.delta), -part.half, part.half));
    return wanted.linear + swing(wanted.angular, nearest);
}

// The move, against the pair's outline, that a rule tests. Zero where the rule does not apply.
fn motion_under(rule: u32, pair: ContactPair, partner: u32, struck: u32, wanted: Twist, nearest: Vector) -> Vector {
    let relative = relative_move(pair, wanted);
    let unyielding = has(partner, PARTNER_FIXED) | carries(pair.other.proxy, pair.own.proxy);
    let equal = !unyielding & !carries(pair.own.proxy, pair.other.proxy) & ((partner & PARTNER_NAME) != struck);
    let is_static = has(pair.other.proxy.flags, STATIC);
    let fast = FAST * pair.size;
    switch rule {
        case STOP_FOR_EQUALS: {
            return select(Vector(0.0), relative, equal & (length(relative) > fast));
        }
        // The partner may stop, or turn this way. Each takes half of the room, which also keeps a queue in order.
        case KEEP_DISTANCE: {
            return select(Vector(0.0), 2.0 * nearest, equal & has(pair.other.state.status, MAY_STOP) & (length(nearest) > fast));
        }
        case GIVE_WAY, STOP_AT_MOVERS, STOP_CORE_AT_MOVERS: {
            return select(Vector(0.0), relative, unyielding & !is_static);
        }
        case SLIDE_ALONG_STATICS, STOP_AT_STATICS, STOP_CORE_AT_STATICS, default: {
            return select(Vector(0.0), relative, is_static);
        }
    }
}

// What becomes of the move before a rule's first contact.
fn before_rule(own: Collider, rule: u32, so_far: Allowed) -> Allowed {
    var displacement = so_far.displacement * select(1.0, so_far.share, rule == GIVE_WAY);
    if rule == STOP_AT_MOVERS && !has(own.proxy.flags, LINKED) {
        // Only being carried may take it out of its swept bound, where it could meet a mover that its list lacks.
        let free = displacement - so_far.carry;
        displacement -= free * (1.0 - share_within_bound(own.proxy, own.state.offset + so_far.carry, free));
    }
    return Allowed(displacement, so_far.share, so_far.carry);
}

// One loop serves every rule, which keeps the solver's code, and so its registers, small.
// `struck` names the partner of a fast impact, which has kept the body behind it already.
fn under_rule(body: Collider, rule: u32, struck: u32, wanted: Twist, so_far: Allowed) -> Allowed {
    var own = body;
    let is_for_core = (rule == STOP_CORE_AT_MOVERS) | (rule == STOP_CORE_AT_STATICS);
    if is_for_core {
        if !has_corners(body) {
            return so_far;
        }
        own = inscribed(body);
    }
    var displacement = so_far.displacement;
    var share = so_far.share;
    var carry = so_far.carry;
    for (var k = own.proxy.first; k < own.proxy.first + own.proxy.count; k++) {
        let partner = partner_at(k);
        var pair = pair_at(own, k, partner);
        if has_hulls(pair) {
            pair = pair_at(body, k, partner);
            if is_for_core {
                pair.hulls = with_own_inscribed(pair.hulls);
            }
        }
        let moved = Twist(displacement, wanted.angular * select(1.0, share, rule >= GIVE_WAY));
        let nearest = nearest_move(pair, moved);
        let motion = motion_under(rule, pair, partner, struck, moved, nearest);
        if is_passive(partner, flags_at(k)) || all(motion == Vector(0.0)) {
            continue;
        }
        let outline = pair_outline(pair);
        let time = sweep_pair(pair, outline, select(SINK, SINK_LIMIT, rule >= STOP_AT_MOVERS) * pair.size, pair.delta, motion);
        let touch = separation_at(pair, outline, pair.delta + min(time, 1.0) * motion);
        if time >= 1.0 || !touch.solid || dot(motion, touch.normal) >= -GLANCE * length(motion) {
            continue;
        }
        if rule <= KEEP_DISTANCE {
            share = select(share, min(share, time), dot(nearest, touch.normal) < 0.0);
        } else if rule <= SLIDE_ALONG_STATICS {
            let outward = rotate(outline_turn(pair), touch.normal);
            carry += outward * max(-dot(relative_move(pair, Twist(carry, AngVector())), touch.normal), 0.0);
            displacement -= outward * dot(motion, touch.normal) * (1.0 - time);
        } else if rule == STOP_CORE_AT_STATICS && has_parts(body.proxy) {
            // Holding one part back could take another through, so the whole move and turn are cut short.
            displacement *= time;
            share *= time;
        } else {
            displacement -= rotate(outline_turn(pair), motion) * (1.0 - time);
        }
    }
    return Allowed(displacement, share, carry);
}

fn clamp_motion(body: Collider, struck: u32, wanted: Twist) -> Allowed {
    var allowed = Allowed(wanted.linear, 1.0, Vector(0.0));
    for (var rule = STOP_FOR_EQUALS; rule < RULE_COUNT; rule++) {
        allowed = under_rule(body, rule, struck, wanted, before_rule(body, rule, allowed));
    }
    return allowed;
}
