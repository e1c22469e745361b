// Sorts the awake dynamic bodies into small and large islands, by their pairs and joints. A body with neither is in no
// island. Each pass runs per mover: `connect` unites partners, `tally` adds each body to its root's figures, `enrol` gives
// each root seats or a number, and `take_seats` tells the members. Which they get is left to chance, and nothing depends
// on it. Writes: members, large islands, undos. Rewrites: proxies' flags.

import package::broad_phase::joint_list::{first_solved_end, holds, next_end, place_of, side_of};
import package::buffers::{joints, large_islands, members, proxies};
import package::frame::{SUM_WORDS, Seat, WORKGROUP};
import package::hubs::{portion_of, stint_of};
import package::islands::union_find::{parents, root, unite};
import package::job::{Thread, frame, params, thread_index};
import package::layout::{IN_SMALL_ISLAND, NONE, PARTNER_FIXED, PARTNER_INDEX, PARTNER_STATIC};
import package::math::bits::has;
import package::math::dimension::Twist;
import package::movers::{Undo, is_solved, proxy_at, set_undo};
import package::narrow_phase::half_contact::partner_at;
import package::status::{are_lists_built, check_loops, halt, halted, halted_earlier, status};
import package::tuning::{LONGEST_CYCLE, MOST_PASSES, PASSES_PER_BODY, SMALL_ISLAND, VISITS_PER_CYCLE};

// Stands for the number of partners of a body that a mover outside every island reads, and so must keep in time with.
const WATCHED_FROM_OUTSIDE = 1u << 30u;

fn clear_tally(index: u32) {
    atomicStore(&members[index].bodies, 0u);
    atomicStore(&members[index].greatest_inv_mass, 0u);
    atomicStore(&members[index].least_inv_mass, 0u);
    atomicStore(&members[index].bulk, 0u);
    atomicStore(&members[index].most_partners, 0u);
}

@compute @workgroup_size(WORKGROUP)
fn connect(thread: Thread) {
    let stint = stint_of(thread, !halted());
    if stint.is_idle {
        return;
    }
    let index = stint.index;
    let own = portion_of(proxy_at(index), stint);
    var partners = proxy_at(index).count;
    for (var k = own.first; k < own.first + own.count; k++) {
        let partner = partner_at(k);
        let other = partner & PARTNER_INDEX;
        // Two that yield are both solved, and the later one joins them.
        if !has(partner, PARTNER_FIXED) {
            unite(index + 1u, select(NONE, other + 1u, other < index));
        } else if !has(partner, PARTNER_STATIC) && is_solved(proxy_at(other).flags) {
            if is_solved(own.flags) {
                unite(index + 1u, other + 1u);
            } else {
                atomicMax(&members[other].most_partners, WATCHED_FROM_OUTSIDE);
            }
        }
    }
    for (var end = select(0u, first_solved_end(own), stint.leads); end != 0u; end = next_end(end)) {
        if holds(end) {
            let partner = joints[place_of(end)].ends[side_of(end)].partner;
            unite(index + 1u, select(partner + 1u, NONE, has(partner, PARTNER_FIXED)));
            partners += 1u;
        }
    }
    atomicMax(&members[index].most_partners, partners);
    check_loops();
}

// Most members find that their root has the greatest already, and skip the contended write.
@compute @workgroup_size(WORKGROUP)
fn tally(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted() {
        return;
    }
    let own = proxy_at(index);
    let first = root(index + 1u) - 1u;
    members[index].root = first;
    if !is_solved(own.flags) {
        return;
    }
    let island = &members[first];
    if atomicLoad(&island.bodies) <= SMALL_ISLAND {
        members[index].place = atomicAdd(&island.bodies, 1u);
    }
    // Positive floats order as their bits do.
    let inv_mass = bitcast<u32>(own.inv_mass);
    let bulk = bitcast<u32>(own.size * own.size / own.inv_mass);
    let partners = atomicLoad(&members[index].most_partners);
    if inv_mass > atomicLoad(&island.greatest_inv_mass) || ~inv_mass > atomicLoad(&island.least_inv_mass)
        || bulk > atomicLoad(&island.bulk) || partners > atomicLoad(&island.most_partners) {
        atomicMax(&island.greatest_inv_mass, inv_mass);
        atomicMax(&island.least_inv_mass, ~inv_mass);
        atomicMax(&island.bulk, bulk);
        atomicMax(&island.most_partners, partners);
    }
    check_loops();
}

fn is_small(first: u32) -> bool {
    return max(atomicLoad(&members[first].bodies), atomicLoad(&members[first].most_partners)) <= SMALL_ISLAND;
}

fn is_island(first: u32) -> bool {
    return (atomicLoad(&members[first].bodies) > 0u) & (atomicLoad(&members[first].most_partners) > 0u);
}

@compute @workgroup_size(WORKGROUP)
fn enrol(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted_earlier() || !are_lists_built() {
        return;
    }
    // For the islands of sleep.
    atomicStore(&parents[index], 0u);
    if !is_island(index) || members[index].root != index {
        return;
    }
    if is_small(index) {
        members[index].number = atomicAdd(&status.seat_count, atomicLoad(&members[index].bodies));
        return;
    }
    let number = atomicAdd(&status.large_island_count, 1u);
    members[index].number = number;
    if number >= frame.large_island_capacity {
        halt();
        return;
    }
    large_islands[number].bulk = bitcast<f32>(atomicLoad(&members[index].bulk));
    for (var word = 0u; word < 3u * SUM_WORDS; word++) {
        atomicStore(&large_islands[number].sums[word], 0u);
    }
}

// In an island's first cycle, and in the longest that it may take.
fn passes_for(first: u32) -> vec2u {
    let island = &members[first];
    let spread = sqrt(bitcast<f32>(atomicLoad(&island.greatest_inv_mass)) / bitcast<f32>(~atomicLoad(&island.least_inv_mass)));
    let passes = u32(min(PASSES_PER_BODY * f32(atomicLoad(&island.bodies)) * spread + 0.5, f32(MOST_PASSES)));
    let longest = u32(min(2.0 * spread + 0.5, f32(LONGEST_CYCLE)));
    return vec2u(passes, min(passes * longest, VISITS_PER_CYCLE / atomicLoad(&island.most_partners)));
}

@compute @workgroup_size(WORKGROUP)
fn take_seats(thread: Thread) {
    let index = thread_index(thread);
    if index >= params.mover_count || halted_earlier() || !are_lists_built() {
        return;
    }
    let first = members[index].root;
    let number = members[first].number;
    let undo = Undo(Twist(), select(NONE, number, is_island(first) & !is_small(first)));
    set_undo(0u, index, undo);
    set_undo(1u, index, undo);
    if !is_island(first) || !is_small(first) {
        return;
    }
    let rows = proxies[index].count;
    let first_kept = atomicAdd(&status.kept_row_count, rows);
    if first_kept + rows > frame.kept_row_capacity {
        halt();
    }
    let bulk = bitcast<f32>(atomicLoad(&members[first].bulk));
    let passes = passes_for(first);
    members[number + members[index].place].seat = Seat(index, number, atomicLoad(&members[first].bodies), passes.x, passes.y, first_kept, bulk);
    proxies[index].flags |= IN_SMALL_ISLAND;
}
