// Moves a body at the end of a substep, as far as continuous collision lets it.

import package::buffers::properties;
import package::ccd::motion_clamp::clamp_motion;
import package::ccd::sensors::sense;
import package::ccd::swept_bound::{is_out_of_bound, share_within_bound};
import package::job::{if_turning, params, uses};
import package::layout::{
    HAS_SENSORS, LIMITED, LOADED, MAY_STOP, NONE, NO_NOMINEE, PARTNER_FIXED, PARTNER_NAME, STRAYED, State,
};
import package::math::bits::has;
import package::math::dimension::{Twist, Vector, bounded_twist, plus, response, times};
import package::math::motion::under_top_speed;
import package::math::vector::manhattan;
import package::movers::{inv_masses, is_solved};
import package::narrow_phase::collider::Collider;
import package::tuning::SINK;

// What a body gathers from its rows at the end of a substep.
struct Gathered {
    // The impulse of its impacts, and when the last of them took place.
    impact: Twist,
    struck_at: f32,
    // The partner of a fast impact, which may be held by its swept bound, or `NONE`. Then that pair's normal and size.
    chased: u32,
    chase_normal: Vector,
    chase_size: f32,
    // Mass times the move that gives no velocity: out of overlap, and that of an impact for the rest of the substep.
    push: Twist,
    // How far its move may differ from its predicted one before the motion clamp is needed.
    clearance: f32,
    has_passive: bool,
    has_joints: bool,
}

// The state after the substep, given the velocity that the passes have left.
fn integrated(own: Collider, relaxed_twist: Twist, gathered: Gathered) -> State {
    let body = own.proxy;
    var twist = relaxed_twist;
    if has(body.flags, LIMITED) && is_solved(body.flags) {
        twist.linear = under_top_speed(properties[body.slot].max_speed, twist.linear * properties[body.slot].retained);
        twist.angular *= if_turning(properties[body.slot].angular_retained);
    }
    let kick = response(inv_masses(body), gathered.impact);
    let moved = bounded_twist(plus(times(twist, params.h), response(inv_masses(body), gathered.push)));
    var displacement = moved.linear;
    if !has(gathered.chased, PARTNER_FIXED) {
        // The body follows its partner only a little way.
        let after = (params.h - gathered.struck_at) * (twist.linear + kick.linear);
        let chase = -dot(after, gathered.chase_normal);
        let room = 0.5 * SINK * gathered.chase_size;
        let lost = select(0.0, 1.0 - room / max(chase, room), chase > room);
        displacement -= lost * after;
        twist.linear -= lost * (params.h - gathered.struck_at) * body.acceleration;
    }
    twist = plus(twist, kick);

    let wanted = displacement;
    var share = 1.0;
    var flags = (own.state.status & (STRAYED | LOADED)) | NO_NOMINEE;
    if is_solved(body.flags) && (gathered.has_joints || body.count > 0u) {
        // A jointed body skips the swept bound, because clamping its move would stretch the joint.
        var may_stray = gathered.has_joints;
        if !may_stray {
            share = share_within_bound(body, own.state.offset, displacement);
        }
        displacement *= share;
        if manhattan(displacement - params.h * own.state.velocity) > gathered.clearance {
            let allowed = clamp_motion(own, gathered.chased & PARTNER_NAME, displacement);
            displacement = allowed.displacement;
            share *= allowed.share;
            may_stray = true;
        }
        flags |= select(0u, STRAYED, may_stray && is_out_of_bound(body, own.state.offset + displacement));
        // Time stands still for a body that is held, or it would gain speed without falling.
        twist.linear -= (1.0 - share) * params.h * body.acceleration;
    }
    if uses(HAS_SENSORS) && gathered.has_passive {
        sense(own, share * max(gathered.struck_at, 0.0), displacement);
    }
    flags |= select(0u, MAY_STOP, (gathered.chased != NONE) | any(displacement != wanted));
    twist = bounded_twist(twist);
    return State(own.state.offset + displacement, twist.linear, own.state.turn + moved.angular, twist.angular, flags, own.state.inv_share);
}
