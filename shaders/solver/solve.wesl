// One substep: each mover gathers the impulses of its own list, and moves.
// Reads: states. Rewrites: entries. Writes: next states, reports of hits. One thread per mover.

import package::buffers::{next_states, properties, states};
import package::ccd::motion_clamp::{guarded, sense};
import package::ccd::swept_bound::{is_off_leash, share_within_leash};
import package::frame::{LONG_LIST, WORKGROUP};
import package::job::{Thread, frame, params, thread_index};
import package::layout::{ASLEEP, DYNAMIC, LIMITED, MAY_STOP, NONE, NO_NOMINEE, STRAYED, State};
import package::math::bits::has;
import package::narrow_phase::pair::proxy_at;
import package::solver::fast_path::{Part, joined, solve_quiet};
import package::solver::gather::{Sums, gather};
import package::solver::impact::Nomination;
import package::solver::integrate::{bounded, under_top_speed};
import package::solver::pull::{FULL, pull};
import package::status::{check_loops, halted};
import package::tuning::HUGE;

@compute @workgroup_size(WORKGROUP)
fn solve(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxy_at(index);
    if FULL && has(own.flags, ASLEEP) && own.count == 0u {
        return;
    }
    let state = states[index];
    var sums = Sums(vec2f(), NONE, vec2f(), vec2f(), false, 0.0, Nomination(NO_NOMINEE, HUGE), false);
    var total = Part(vec2f(), vec2f(), HUGE);
    let end = own.first + own.count;
    for (var first = own.first; first < end; first += 32u) {
        for (var left = solve_quiet(own, state, first, min(first + 32u, end), &total); left != 0u; left &= left - 1u) {
            total = joined(total, gather(index, own, state, first + firstTrailingBit(left), &sums));
        }
    }
    let tied = pull(own, state, &total, &sums);

    var velocity = state.velocity + own.inv_mass * total.change;
    if has(own.flags, LIMITED) {
        velocity = under_top_speed(properties[own.slot].max_speed, velocity * properties[own.slot].retained);
    }
    var stride = bounded(params.h * velocity + sums.rebound + own.inv_mass * sums.push);
    velocity += own.inv_mass * sums.blow;

    let wanted = stride;
    var share = 1.0;
    var strayed = state.intent & STRAYED;
    if has(own.flags, DYNAMIC) && (tied || own.count > 0u) {
        // No leash may hold a link back.
        if !tied {
            share = share_within_leash(own, state.offset, stride);
        }
        stride *= share;
        if dot(abs(stride - params.h * state.velocity), vec2f(1.0)) > total.clearance {
            let allowed = guarded(own, state, sums.struck, stride);
            stride = allowed.stride;
            share *= allowed.share;
            strayed |= select(0u, STRAYED, is_off_leash(own, state.offset + stride));
        }
        strayed |= select(0u, STRAYED, tied && is_off_leash(own, state.offset + stride));
        // Time stands still for a body that is held, or it would gain speed without falling.
        velocity -= (1.0 - share) * params.h * own.acceleration;
    }
    if sums.has_passive {
        sense(own, state, share * sums.struck_at, stride);
    }
    if frame.last_substep == 0u {
        velocity += params.h * own.acceleration + own.inv_mass * total.impulse;
    }
    let intent = sums.nomination.intent | strayed | select(0u, MAY_STOP, sums.struck_fast | any(stride != wanted));
    next_states[index] = State(state.offset + stride, bounded(velocity), intent, state.inv_share);
    if own.count > LONG_LIST {
        check_loops();
    }
}
