// The solve's hot loop. Most entries of a substep are quiet: a soft contact between two movers, with no impact, seam,
// push or hit. Taking those first, in a short loop with no branches, keeps a group's lanes together.

import package::broad_phase::filter::is_adjusted;
import package::buffers::{entries, states};
import package::ccd::motion_clamp::clearance;
import package::job::params;
import package::layout::{ENTRY_FIXED, ENTRY_PASSIVE, ENTRY_WAIT, Entry, PARTNER_INDEX, Proxy, State, pack_entry};
import package::math::bits::has;
import package::math::vector::least;
import package::narrow_phase::pair::{entry_at, meeting_of, proxy_at, separation_at};
import package::solver::contact::{impulse_of, respond};
import package::solver::impact::impends;
import package::solver::pull::FULL;

// One entry's part of a body's sums.
struct Part {
    impulse: vec2f,
    change: vec2f,
    clearance: f32,
}

fn joined(a: Part, b: Part) -> Part {
    return Part(a.impulse + b.impulse, a.change + b.change, min(a.clearance, b.clearance));
}

// Solves the quiet entries among up to 32 from `first`, and returns a bit for each of the others.
fn solve_quiet(own: Proxy, state: State, first: u32, end: u32, total: ptr<function, Part>) -> u32 {
    var left = 0u;
    for (var k = first; k < end; k++) {
        let before = entry_at(k);
        let plain = !has(before.partner, ENTRY_FIXED | ENTRY_PASSIVE | ENTRY_WAIT);
        let index = select(0u, before.partner & PARTNER_INDEX, plain);
        let other = proxy_at(index);
        let pair = meeting_of(own, state, other, states[index], 0u, min(least(own.half), least(other.half)));
        let touch = separation_at(pair, pair.delta);
        let response = respond(state.inv_share, pair, touch, before);
        let quiet = plain
            & !(FULL && is_adjusted(own.flags | other.flags))
            & touch.solid
            & !impends(before, pair, touch)
            & (response.push == 0.0)
            & (-dot(pair.velocity, touch.normal) <= params.hit_speed)
            & any(pair.delta != vec2f());
        if quiet {
            let after = Entry(
                before.partner, response.normal_impulse, response.tangent_impulse, before.total_impulse + response.normal_impulse,
            );
            entries[k] = pack_entry(after);
            let impulse = impulse_of(after, touch.normal);
            *total = joined(*total, Part(impulse, impulse - impulse_of(before, touch.normal), clearance(pair, touch.gap)));
        }
        left |= u32(!quiet) << (k - first);
    }
    return left;
}
