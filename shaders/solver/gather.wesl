// One entry of a substep, whatever it turns out to be: a soft contact, an impact, or one that waits its turn.

import package::broad_phase::filter::{is_watched, owns, report_of};
import package::buffers::entries;
import package::ccd::motion_clamp::clearance;
import package::job::params;
import package::layout::{
    ENTRY_FIXED, ENTRY_HIT, ENTRY_PARTNER, ENTRY_PASSIVE, ENTRY_WAIT, ENTRY_WAIT_SHIFT, Entry, NONE, Proxy, REPORT_HIT,
    State, pack_entry,
};
import package::math::bits::has;
import package::math::geometry::hull_of;
import package::narrow_phase::pair::{Meeting, entry_at, meet, separation_at, with_surface};
import package::solver::contact::{impulse_of, respond};
import package::solver::fast_path::Part;
import package::solver::impact::{Impact, Nomination, collide, considered, forecast, impends, is_fast, may_wait};
import package::solver::pull::FULL;
import package::status::send;
import package::tuning::{HUGE, SINK};

// What a body gathers from the entries that are not quiet.
struct Sums {
    push: vec2f,
    struck: u32,
    blow: vec2f,
    rebound: vec2f,
    struck_fast: bool,
    struck_at: f32,
    nomination: Nomination,
    has_passive: bool,
}

// From the body's centre to the middle of where it touches a partner `delta` away.
fn toward_contact(own: Proxy, pair: Meeting, delta: vec2f, normal: vec2f) -> vec2f {
    let mine = hull_of(own.half, own.flags);
    let theirs = hull_of(pair.other.half, pair.other.flags);
    let middle = 0.5 * (max(-mine.core, -delta - theirs.core) + min(mine.core, -delta + theirs.core));
    return clamp(middle, -mine.core, mine.core) - normal * mine.radius;
}

fn note_hit(own: Proxy, state: State, entry: ptr<function, Entry>, pair: Meeting, impact: Impact) {
    let partner = (*entry).partner;
    if !has(partner, ENTRY_HIT) && owns(own.slot, pair.other.slot, partner) && is_watched(own.flags | pair.other.flags) {
        (*entry).partner |= ENTRY_HIT;
        let centre = own.origin + state.offset + impact.time * state.velocity;
        var report = report_of(REPORT_HIT, own.slot, pair.other.slot);
        report.normal = impact.normal;
        report.point = centre + toward_contact(own, pair, pair.delta + impact.time * pair.velocity, impact.normal);
        report.strength = impact.speed;
        send(report);
    }
}

// Takes the collision of a pair that agrees on it.
fn strike(own: Proxy, state: State, entry: ptr<function, Entry>, pair: Meeting, impact: Impact, sums: ptr<function, Sums>) {
    let blow = collide(own, pair, impact);
    (*sums).struck = select(NONE, (*entry).partner & ENTRY_PARTNER, is_fast(pair, impact));
    (*sums).blow = blow;
    (*sums).struck_fast = is_fast(pair, impact);
    (*sums).struck_at = max(impact.time, 0.0);
    (*entry).total_impulse += dot(blow, impact.normal);

    // A struck partner may be held by its leash, so the body follows it only a little way.
    let after = (params.h - impact.time) * (state.velocity + own.inv_mass * blow);
    let chase = -dot(after, impact.normal);
    let room = 0.5 * SINK * pair.size;
    let held = !has((*entry).partner, ENTRY_FIXED) & (*sums).struck_fast & (chase > room);
    (*sums).rebound = select(1.0, room / max(chase, room), held) * after - (params.h - impact.time) * state.velocity;
}

fn gather(index: u32, own: Proxy, state: State, k: u32, sums: ptr<function, Sums>) -> Part {
    var entry = entry_at(k);
    if has(entry.partner, ENTRY_PASSIVE) {
        (*sums).has_passive = true;
        return Part(vec2f(), vec2f(), HUGE);
    }
    var pair = meet(own, state, entry.partner);
    if FULL {
        pair = with_surface(own, pair, k);
    }
    let touch = separation_at(pair, pair.delta);
    if !touch.solid {
        // The normal that its warm start was given along is gone, so that impulse stands and no more follows.
        entry.normal_impulse = 0.0;
        entry.tangent_impulse = 0.0;
    }
    let before = entry;
    var dealt_with = false;
    var hit = Impact(0.0, touch.normal, -1.0);
    if impends(entry, pair, touch) {
        let impact = forecast(pair, touch);
        var nominates = impact.time >= params.h;
        dealt_with = select(may_wait(entry, pair), entry.normal_impulse == 0.0, nominates);
        if dealt_with && !nominates {
            entry.partner += 1u << ENTRY_WAIT_SHIFT;
            let accepted = has(entry.partner, ENTRY_FIXED) | ((pair.other_state.intent & ENTRY_PARTNER) == index);
            if accepted && (state.intent & ENTRY_PARTNER) == (entry.partner & ENTRY_PARTNER) {
                strike(own, state, &entry, pair, impact, sums);
                hit = impact;
            } else {
                nominates = may_wait(entry, pair);
            }
        }
        if nominates {
            (*sums).nomination = considered((*sums).nomination, entry, pair, impact);
        }
    } else if touch.gap > 0.0 || entry.normal_impulse > 0.0 {
        entry.partner &= ~ENTRY_WAIT;
    }
    if !dealt_with && touch.solid {
        let response = respond(state.inv_share, pair, touch, before);
        entry.normal_impulse = response.normal_impulse;
        entry.tangent_impulse = response.tangent_impulse;
        (*sums).push += response.push * touch.normal;
        hit.speed = select(-1.0, -dot(pair.velocity, touch.normal), entry.normal_impulse > 0.0);
    }
    if hit.speed > params.hit_speed {
        note_hit(own, state, &entry, pair, hit);
    }
    entry.total_impulse += entry.normal_impulse;
    entries[k] = pack_entry(entry);
    let impulse = impulse_of(entry, touch.normal);
    return Part(impulse, impulse - impulse_of(before, touch.normal), clearance(pair, touch.gap));
}
