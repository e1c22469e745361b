// Completes `solve.wesl` for a world with links, surfaces or sleep.

import package::buffers::{joints, states};
import package::frame::LONG_LIST;
import package::job::params;
import package::layout::{ASLEEP, DYNAMIC, ENTRY_FIXED, ENTRY_HIT, ENTRY_STATIC, LINKED, PARTNER_INDEX, Proxy, State};
import package::math::bits::has;
import package::math::vector::perp_dot;
import package::solver::fast_path::Part;
import package::solver::gather::Sums;
import package::solver::joint::{span_between, tighten};
import package::solver::joint_list::{first_end, holds, next_end, place_of, side_of};
import package::status::check_loops;
import package::tuning::TINY;

const FULL = true;

// One substep of a body's ends. Returns whether it has any.
fn pull(own: Proxy, state: State, total: ptr<function, Part>, sums: ptr<function, Sums>) -> bool {
    if (own.flags & (LINKED | DYNAMIC | ASLEEP)) != (LINKED | DYNAMIC) {
        return false;
    }
    var tied = false;
    var turns = 0u;
    for (var end = first_end(own.slot); end != 0u; end = next_end(end)) {
        let place = place_of(end);
        var now = joints[place].ends[side_of(end)];
        tied |= holds(end);
        turns += 1u;
        if !holds(end) || has(now.partner, ENTRY_HIT) {
            continue;
        }
        var other = State();
        if !has(now.partner, ENTRY_STATIC) {
            other = states[now.partner & PARTNER_INDEX];
        }
        let span = span_between(now.apart, state.offset, other.offset);
        let velocity = state.velocity - other.velocity;
        // A sideways move lengthens the link too. Without that term a pendulum would run down.
        let sideways = perp_dot(velocity, span.direction);
        let rest_length = joints[place].length;
        let parting = dot(velocity, span.direction) + 0.5 * params.h * sideways * sideways / max(span.distance, rest_length + TINY);
        let inv_shares = state.inv_share + select(other.inv_share, 0.0, has(now.partner, ENTRY_FIXED));
        (*sums).push -= span.direction * tighten(place, &now, inv_shares, span.distance - rest_length, parting);

        let limit = joints[place].strength * params.h;
        let snaps = abs(now.impulse) > limit;
        now.impulse = clamp(now.impulse, -limit, limit);
        now.total_impulse += now.impulse;
        let impulse = span.direction * -now.impulse;
        (*total).change += impulse - now.applied;
        now.applied = select(impulse, vec2f(), snaps);
        now.partner |= select(0u, ENTRY_HIT, snaps);
        (*total).impulse += now.applied;
        joints[place].ends[side_of(end)] = now;
    }
    if turns > LONG_LIST {
        check_loops();
    }
    return tied;
}
