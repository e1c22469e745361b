// Keeps a body's move in a substep from taking it through anything, whatever the impulses have left undone.
// It shortens or turns the move and leaves the velocity alone. Ordinary motion never reaches its limits.

import package::buffers::entries;
import package::job::params;
import package::layout::{ENTRY_FIXED, ENTRY_PARTNER, ENTRY_PASSIVE, MAY_STOP, Proxy, SENSOR, STATIC, State, pack_entry};
import package::math::bits::has;
import package::math::geometry::{shrunk, sweep};
import package::math::vector::least;
import package::narrow_phase::pair::{Meeting, entry_at, meet, separation_at, with_surface};
import package::solver::pull::FULL;
import package::tuning::{CARRY_RATIO, FAST, GLANCE, HUGE, SINK, SINK_LIMIT, TOUCH_SLOP};

// The guard's rules, in order. Later ones overrule earlier ones.
const STOP_FOR_EQUALS = 0u;
const KEEP_DISTANCE = 1u;
const GIVE_WAY = 2u;
const SLIDE_ALONG_STATICS = 3u;
const STOP_AT_STATICS = 4u;

struct Guarded {
    stride: vec2f,
    share: f32,
}

fn carries(carrier: Proxy, carried: Proxy) -> bool {
    return (least(carrier.half) >= CARRY_RATIO * least(carried.half))
        & (CARRY_RATIO * CARRY_RATIO * carrier.inv_mass <= carried.inv_mass);
}

// How far the body's move may differ from its predicted one before this pair needs a closer look.
fn clearance(pair: Meeting, gap: f32) -> f32 {
    let closing = params.h * dot(abs(pair.velocity), vec2f(1.0));
    return select(gap + SINK * pair.size - closing, -HUGE, has(pair.other_state.intent, MAY_STOP));
}

// The move, relative to the partner, that a rule tests. Zero where the rule does not apply.
fn motion_under(rule: u32, own: Proxy, pair: Meeting, partner: u32, struck: u32, stride: vec2f) -> vec2f {
    let relative = stride - params.h * pair.other_state.velocity;
    let unyielding = has(partner, ENTRY_FIXED) | carries(pair.other, own);
    let equal = !unyielding & !carries(own, pair.other) & ((partner & ENTRY_PARTNER) != struck);
    let is_static = has(pair.other.flags, STATIC);
    let fast = FAST * pair.size;
    switch rule {
        case STOP_FOR_EQUALS: {
            return select(vec2f(), relative, equal & (length(relative) > fast));
        }
        // The partner may stop, or turn this way. Each takes half of the room, which also keeps a queue in order.
        case KEEP_DISTANCE: {
            return select(vec2f(), 2.0 * stride, equal & has(pair.other_state.intent, MAY_STOP) & (length(stride) > fast));
        }
        case GIVE_WAY: {
            return select(vec2f(), relative, unyielding & !is_static);
        }
        default: {
            return select(vec2f(), stride, is_static);
        }
    }
}

// The move that the body makes, and the share of it that its equals left. One loop serves every rule, which keeps the
// solve's code, and so its registers, small.
fn guarded(own: Proxy, state: State, struck: u32, wanted: vec2f) -> Guarded {
    var stride = wanted;
    var share = 1.0;
    var share_before_statics = 1.0;
    for (var rule = STOP_FOR_EQUALS; rule <= STOP_AT_STATICS; rule++) {
        stride *= select(1.0, share, rule == GIVE_WAY);
        for (var k = own.first; k < own.first + own.count; k++) {
            let partner = entry_at(k).partner;
            var pair = meet(own, state, partner);
            if FULL {
                pair = with_surface(own, pair, k);
            }
            let motion = motion_under(rule, own, pair, partner, struck, stride);
            if has(partner, ENTRY_PASSIVE) || all(motion == vec2f()) {
                continue;
            }
            let sink = select(SINK, SINK_LIMIT, rule == STOP_AT_STATICS);
            let time = sweep(shrunk(pair.hull, sink * pair.size), pair.delta, motion);
            let touch = separation_at(pair, pair.delta + min(time, 1.0) * motion);
            if time >= 1.0 || !touch.solid || dot(motion, touch.normal) >= -GLANCE * length(motion) {
                continue;
            }
            if rule <= KEEP_DISTANCE {
                share = select(share, min(share, time), dot(stride, touch.normal) < 0.0);
            } else if rule < STOP_AT_STATICS {
                stride -= touch.normal * dot(motion, touch.normal) * (1.0 - time);
            } else {
                share_before_statics = min(share_before_statics, time);
            }
        }
    }
    return Guarded(stride * share_before_statics, share);
}

// Marks the sensors that the body overlaps at any time in its move, which turns at `turn` if it had an impact.
fn sense(own: Proxy, state: State, turn: f32, stride: vec2f) {
    for (var k = own.first; k < own.first + own.count; k++) {
        var entry = entry_at(k);
        if !has(entry.partner, ENTRY_PASSIVE) || entry.total_impulse != 0.0 {
            continue;
        }
        let pair = meet(own, state, entry.partner);
        let hull = shrunk(pair.hull, TOUCH_SLOP * pair.size);
        let relative = stride - params.h * pair.other_state.velocity;
        let before = turn * pair.velocity;
        let overlaps = min(sweep(hull, pair.delta, before), sweep(hull, pair.delta + before, relative - before)) <= 1.0;
        if overlaps & has(own.flags | pair.other.flags, SENSOR) {
            entry.total_impulse = 1.0;
            entries[k] = pack_entry(entry);
        }
    }
}
