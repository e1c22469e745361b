// Moves a body at the end of a substep, as far as continuous collision lets it.

import package::buffers::properties;
import package::ccd::motion_clamp::{Allowed, clamp_motion};
import package::ccd::sensors::sense;
import package::ccd::swept_bound::{is_out_of_bound, share_of_turn, share_within_bound};
import package::job::{if_turning, params, uses};
import package::layout::{
    CIRCLE, HAS_ROTATION, HAS_SENSORS, LIMITED, LOADED, MAY_STOP, NONE, NO_NOMINEE, PARTNER_FIXED, PARTNER_NAME, Proxy,
    STRAYED, State,
};
import package::math::angular::{AngVector, further, spin_size};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist, bounded_twist, plus, power, response, times};
import package::math::motion::{has_parts, under_top_speed};
import package::math::vector::{Vector, manhattan};
import package::movers::is_solved;
import package::narrow_phase::collider::{Collider, accelerations};
import package::tuning::SINK;
@if(dim3) import package::layout::HAS_HULLS;
@if(dim3) import package::math::angular::swung;
@if(dim3) import package::narrow_phase::gyroscopic::precessed;
@if(dim3) import package::narrow_phase::inertia::tumbles;

// What a body gathers from its rows at the end of a substep.
struct Gathered {
    // The impulse of its impacts, and when the last of them took place.
    impact: Twist,
    struck_at: f32,
    // The partner of a fast impact, which may be held by its swept bound, or `NONE`. Then that impact's row and size.
    chased: u32,
    chase_row: Twist,
    chase_size: f32,
    // Mass times the move that gives no velocity: out of overlap, and that of an impact for the rest of the substep.
    push: Twist,
    // How far its move may differ from its predicted one before the motion clamp is needed.
    clearance: f32,
    has_passive: bool,
    has_joints: bool,
}

// The part of a motion that can be held. A circle's spin takes it nowhere.
fn held(body: Proxy, motion: Twist) -> Twist {
    return Twist(motion.linear, select(if_turning(motion.angular), AngVector(), has(body.flags, CIRCLE)));
}

// Whether a move has needed the motion clamp.
var<private> has_swerved: bool;

// A substep's move, before the motion clamp or after it.
struct Stride {
    twist: Twist,
    // The move that nothing holds back, and the part of its turn and of the body's acceleration that can be.
    moved: Twist,
    turn: AngVector,
    acceleration: Twist,
    @if(dim3) precession: AngVector,
    // What it makes of that move, and the share of that turn.
    displacement: Vector,
    share: f32,
    may_stray: bool,
}

fn can_be_held(body: Proxy, gathered: Gathered) -> bool {
    return is_solved(body.flags) && (gathered.has_joints || body.count > 0u);
}

// Takes the velocity that the passes have left, and sets `has_swerved`.
fn stride_of(own: Collider, masses: InvMass, relaxed_twist: Twist, gathered: Gathered) -> Stride {
    let body = own.proxy;
    var twist = relaxed_twist;
    if has(body.flags, LIMITED) && is_solved(body.flags) {
        twist.linear = under_top_speed(properties[body.slot].max_speed, twist.linear * properties[body.slot].retained);
        twist.angular *= select(0.0, properties[body.slot].angular_retained, has(COMPILED_FEATURES, HAS_ROTATION));
    }
    let kick = response(masses, gathered.impact);
    var moved = bounded_twist(plus(times(twist, params.h), response(masses, gathered.push)));
    // Time stands still for a body that is held, or it would gain speed without falling.
    let acceleration = held(body, accelerations(body, masses));
    if !has(gathered.chased, PARTNER_FIXED) {
        // The body follows its partner only a little way.
        let after = times(held(body, plus(twist, kick)), params.h - gathered.struck_at);
        let chase = -power(after, gathered.chase_row);
        let room = 0.5 * SINK * gathered.chase_size;
        let lost = select(0.0, 1.0 - room / max(chase, room), chase > room);
        moved = plus(moved, times(after, -lost));
        twist = plus(twist, times(acceleration, -lost * (params.h - gathered.struck_at)));
    }
    twist = plus(twist, kick);
    @if(dim3)
    var precession = AngVector();
    @if(dim3)
    if has(COMPILED_FEATURES, HAS_HULLS) && tumbles(body) {
        let omega = bounded_twist(twist).angular;
        let later = precessed(body.slot, own.rotation, omega, params.h);
        moved.angular += params.h * (later.middle - omega);
        precession = later.end - omega;
        twist.angular = omega;
    }

    var displacement = moved.linear;
    var share = 1.0;
    let turn = held(body, moved).angular;
    has_swerved = false;
    if can_be_held(body, gathered) {
        // A jointed body skips the swept bound, because clamping its move would stretch the joint.
        if !gathered.has_joints {
            share = share_within_bound(body, own.state.offset, displacement);
            if any(turn != AngVector()) {
                share = min(share, share_of_turn(body, own.half, own.state.turn, turn));
            }
        }
        displacement *= share;
        var swerve = manhattan(displacement - params.h * own.state.velocity);
        if has_parts(body) {
            // A turn carries its parts about.
            swerve += spin_size(share * turn - params.h * own.state.omega) * length(own.half);
        }
        has_swerved = swerve > gathered.clearance;
    }
    @if(dim2) return Stride(twist, moved, turn, acceleration, displacement, share, gathered.has_joints);
    @if(dim3) return Stride(twist, moved, turn, acceleration, precession, displacement, share, gathered.has_joints);
}

fn wanted_in(stride: Stride) -> Twist {
    return Twist(stride.displacement, stride.share * stride.turn);
}

fn clamped_stride(wanted: Stride, allowed: Allowed) -> Stride {
    var stride = wanted;
    stride.displacement = allowed.displacement;
    stride.share *= allowed.share;
    stride.may_stray = true;
    return stride;
}

fn state_after_stride(own: Collider, stride: Stride, gathered: Gathered) -> State {
    let offset = own.state.offset + stride.displacement;
    var twist = stride.twist;
    var flags = (own.state.status & (STRAYED | LOADED)) | NO_NOMINEE;
    if can_be_held(own.proxy, gathered) {
        flags |= select(0u, STRAYED, stride.may_stray && is_out_of_bound(own.proxy, offset));
        twist = plus(twist, times(stride.acceleration, (stride.share - 1.0) * params.h));
    }
    if uses(HAS_SENSORS) && gathered.has_passive {
        sense(own, stride.share * max(gathered.struck_at, 0.0), wanted_in(stride));
    }
    flags |= select(0u, MAY_STOP, (gathered.chased != NONE) | any(stride.displacement != stride.moved.linear) | (stride.share < 1.0));
    let made = stride.moved.angular - (1.0 - stride.share) * stride.turn;
    @if(dim3)
    if has(COMPILED_FEATURES, HAS_HULLS) && tumbles(own.proxy) {
        // It precesses only for as long as it turns, or it would not keep its angular momentum.
        twist.angular = swung(twist.angular + stride.share * stride.precession, made);
    }
    twist = bounded_twist(twist);
    return State(offset, twist.linear, further(own.state.turn, made), twist.angular, flags, own.state.inv_share);
}

// The state after the substep.
fn integrated(own: Collider, masses: InvMass, relaxed_twist: Twist, gathered: Gathered, may_clamp: bool) -> State {
    var stride = stride_of(own, masses, relaxed_twist, gathered);
    if may_clamp && has_swerved {
        stride = clamped_stride(stride, clamp_motion(own, gathered.chased & PARTNER_NAME, wanted_in(stride)));
    }
    return state_after_stride(own, stride, gathered);
}
