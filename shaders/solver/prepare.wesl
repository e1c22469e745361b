// Readies each list for the solve: carries over last step's impulses, splits the body's mass among its contacts and
// nominates its first impact. It also reserves room for the step's reports, so that no later pass can run out.
// One thread per mover.

import package::broad_phase::filter::{is_watched, owns};
import package::buffers::{entries, next_states, records, states};
import package::frame::WORKGROUP;
import package::job::{Thread, frame, params, thread_index};
import package::layout::{ENTRY_PASSIVE, ENTRY_TOUCHED, ENTRY_WAIT, Entry, NONE, NO_NOMINEE, SENSOR, State, pack_entry};
import package::math::bits::has;
import package::narrow_phase::cache::record_of;
import package::narrow_phase::pair::{entry_at, meet, proxy_at, separation_at, with_surface};
import package::solver::contact::impulse_of;
import package::solver::impact::{Nomination, considered, forecast, impends, may_wait};
import package::status::{check_loops, halt, halted_earlier, status};
import package::tuning::{CONTACT_TOLERANCE, HUGE, MARGIN, TANGENT_STIFFNESS};

@compute @workgroup_size(WORKGROUP)
fn prepare(thread: Thread) {
    let index = thread_index(thread);
    let lists_built = atomicLoad(&status.pair_count) + atomicLoad(&status.kept_count) <= frame.pair_capacity
        && atomicLoad(&status.longest_list) <= frame.list_capacity
        && atomicLoad(&status.ran_out_of_loops) == 0u;
    if index >= params.mover_count || halted_earlier() || !lists_built {
        return;
    }
    let own = proxy_at(index);
    let state = states[index];
    // The sum of n nᵀ + κ t tᵀ over the contacts: its trace, and its traceless part (xx − yy, 2 xy).
    var trace = 0.0;
    var lean = vec2f();
    var impulse = vec2f();
    var nomination = Nomination(NO_NOMINEE, HUGE);
    var passed = 0u;
    var watched = 0u;
    for (var k = own.first; k < own.first + own.count; k++) {
        var entry = Entry(entry_at(k).partner, 0.0, 0.0, 0.0);
        let pair = with_surface(own, meet(own, state, entry.partner), k);
        let touch = separation_at(pair, pair.delta);
        let passive = has(entry.partner, ENTRY_PASSIVE);
        if touch.gap < CONTACT_TOLERANCE * pair.size {
            let found = record_of(own, pair, entry, &passed);
            if found != NONE {
                entry.partner |= ENTRY_TOUCHED | (records[found].partner & ENTRY_WAIT);
                if !passive && touch.solid {
                    let per_load = params.h / pair.inv_mass;
                    entry.normal_impulse = records[found].normal_load * per_load;
                    entry.tangent_impulse = records[found].tangent_load * per_load;
                    impulse += impulse_of(entry, touch.normal);
                }
            }
        }
        entries[k] = pack_entry(entry);
        let reported = is_watched(own.flags | pair.other.flags) | has(own.flags | pair.other.flags, SENSOR);
        watched += u32(reported & owns(own.slot, pair.other.slot, entry.partner));
        if passive {
            continue;
        }
        // A pair counts by how near it comes in this step. Smoothly, since a jump in stiffness would wake_on_edit a pile.
        let nearest = touch.gap + params.dt * min(dot(pair.velocity, touch.normal), 0.0);
        let weight = clamp(2.0 - nearest / (MARGIN * pair.size), 0.0, 1.0);
        let tangent_stiffness = select(0.0, TANGENT_STIFFNESS, pair.friction > 0.0);
        let n = touch.normal;
        trace += weight * (1.0 + tangent_stiffness);
        lean += weight * (1.0 - tangent_stiffness) * vec2f(n.x * n.x - n.y * n.y, 2.0 * n.x * n.y);
        if may_wait(entry, pair) && impends(entry, pair, touch) {
            nomination = considered(nomination, entry, pair, forecast(pair, touch));
        }
    }
    // The largest eigenvalue: the number of ways to split the mass that keeps Jacobi stable in every direction.
    let inv_share = own.inv_mass * max(0.5 * (trace + length(lean)) + state.inv_share, 1.0);
    next_states[index] = State(state.offset, state.velocity + own.inv_mass * impulse, nomination.intent, inv_share);

    // A pair gives two reports at most: a contact and a hit, or one for each of two sensors.
    if watched > 0u && atomicAdd(&status.reports_reserved, 2u * watched) + 2u * watched > frame.report_capacity {
        halt();
    }
    check_loops();
}
