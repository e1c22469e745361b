// A sweep of the large islands, for the hubs that `solve` and `solve_grains` pass over. Each lane sweeps its share of the
// list. Then all have the same sums, and work out the same move. One workgroup per hub.

import package::ccd::motion_clamp::{Allowed, RULE_COUNT, before_rule, under_rule};
import package::frame::WORKGROUP;
import package::hubs::{
    first_lane_that, from_lane, is_on_hub, least_of_lanes, portion_of, stint_of, sum_of_lanes, twist_of_lanes, uniformly,
};
import package::job::{Thread, dispatch_pass, uses};
import package::layout::{ISLANDS, LOADED, NONE, PARTNER_NAME};
import package::math::bits::has;
import package::math::dimension::Twist;
import package::math::vector::{Vector, vector_in, vector_words};
import package::movers::{twist_of, with_twist};
import package::narrow_phase::collider::Collider;
import package::solver::body_sweep::{FINISHES, relaxed_twist_of, sweep_joints, sweeping};
import package::solver::integrate::{Stride, clamped_stride, has_swerved, state_after_stride, stride_of, wanted_in};
import package::solver::island_sums::add_sums_alone;
import package::solver::large_islands::{
    begin_body, duties_of_sweep, end_body, has_several_sweeps, join_island, mark_nominee, nominated, start_clock,
    started_again, sweep_contacts,
};
import package::solver::stiffness::stiffness_of_lanes;
import package::status::{check_loops, halted};

// A body has one impact at a time, so only one lane has anything to add to what is gathered of that.
fn join_sweeps(lane: u32) {
    let own = sweeping;
    sweeping.change = twist_of_lanes(lane, own.change);
    sweeping.warm = twist_of_lanes(lane, own.warm);
    sweeping.gathered.push = twist_of_lanes(lane, own.gathered.push);
    sweeping.gathered.impact = twist_of_lanes(lane, own.gathered.impact);
    sweeping.gathered.chase_row = twist_of_lanes(lane, own.gathered.chase_row);
    let rest = sum_of_lanes(lane, vec4f(own.gathered.struck_at, own.gathered.chase_size, f32(own.loaded), f32(own.gathered.has_joints)));
    sweeping.gathered.struck_at = rest.x;
    sweeping.gathered.chase_size = rest.y;
    sweeping.loaded = select(0u, LOADED, rest.z > 0.0);
    sweeping.gathered.has_joints = rest.w > 0.0;
    sweeping.gathered.chased = from_lane(lane, first_lane_that(lane, own.gathered.chased != NONE), vec4u(own.gathered.chased)).x;

    let lowest = least_of_lanes(lane, vec4f(own.gathered.clearance, own.nomination.time, 0.0, 0.0));
    let nominator = first_lane_that(lane, own.nomination.time == lowest.y);
    sweeping.gathered.clearance = lowest.x;
    sweeping.nomination.status = from_lane(lane, nominator, vec4u(own.nomination.status)).x;
    nominated = select(NONE, nominated, lane == nominator);

    if uses(ISLANDS) {
        let energies = sum_of_lanes(lane, vec4f(own.excess.slope, own.excess.stored, 0.0, 0.0));
        sweeping.excess.impulse = twist_of_lanes(lane, own.excess.impulse);
        sweeping.excess.slope = energies.x;
        sweeping.excess.stored = energies.y;
    }
    if has_several_sweeps() && dispatch_pass == 0u {
        sweeping.stiffness = stiffness_of_lanes(lane, own.stiffness);
    }
}

fn allowed_of_lane(lane: u32, giver: u32, own: Allowed) -> Allowed {
    let first = bitcast<vec4f>(from_lane(lane, giver, bitcast<vec4u>(vec4f(vector_words(own.displacement).xyz, own.share))));
    let second = bitcast<vec4f>(from_lane(lane, giver, bitcast<vec4u>(vector_words(own.carry))));
    return Allowed(vector_in(first), first.w, vector_in(second));
}

// The motion clamp, as one thread would make it. Each contact sees the move that those before it have left, and few
// change it. So the first lane that does is right, and the lanes after it walk their shares again.
fn clamp_together(lane: u32, own: Collider, struck: u32, wanted: Twist) -> Allowed {
    var allowed = Allowed(wanted.linear, 1.0, Vector(0.0));
    for (var rule = 0u; rule < RULE_COUNT; rule++) {
        allowed = before_rule(own, rule, allowed);
        for (var first = 0u; first < WORKGROUP; first++) {
            var mine = allowed;
            var differs = false;
            if lane >= first {
                mine = under_rule(own, rule, struck, wanted, allowed);
                differs = any(mine.displacement != allowed.displacement) || any(mine.carry != allowed.carry) || mine.share != allowed.share;
            }
            first = uniformly(lane, first_lane_that(lane, differs));
            allowed = allowed_of_lane(lane, first, mine);
        }
    }
    return allowed;
}

@compute @workgroup_size(WORKGROUP)
fn solve_hubs(thread: Thread) {
    let stint = stint_of(thread, !halted());
    if !is_on_hub(stint) {
        return;
    }
    start_clock(dispatch_pass);
    let island = join_island(stint.index);
    var own = begin_body(stint.index, duties_of_sweep());
    own.proxy = portion_of(own.proxy, stint);
    sweep_contacts(stint.index, own);
    if stint.leads {
        sweep_joints(own.proxy, own.state);
    }
    join_sweeps(stint.lane);
    mark_nominee();

    var state = with_twist(own.state, relaxed_twist_of(own.state));
    var stride = Stride();
    if has(sweeping.duties, FINISHES) {
        stride = stride_of(own, sweeping.masses, twist_of(state), sweeping.gathered);
    }
    if uniformly(stint.lane, u32(has_swerved)) != 0u {
        stride = clamped_stride(stride, clamp_together(stint.lane, own, sweeping.gathered.chased & PARTNER_NAME, wanted_in(stride)));
    }
    if has(sweeping.duties, FINISHES) {
        state = state_after_stride(own, stride, sweeping.gathered);
    }
    if stint.leads {
        add_sums_alone(island, end_body(stint.index, island, started_again(own.proxy, state)));
    }
    check_loops();
}
