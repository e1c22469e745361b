// A body as a pair sees it, at the start of a substep.

import package::buffers::{motions, properties};
import package::job::{params, uses};
import package::layout::{CIRCLE, HAS_HULLS, HAS_ROTATION, NO_NOMINEE, PARTNER_INDEX, PARTNER_STATIC, Proxy, State};
import package::math::angular::{AngVector, NO_TURN, Rotation, Turn, UNTURNED, after_turn, further};
import package::math::bits::has;
import package::math::dimension::{InvMass, Twist};
import package::math::motion::starting_twist;
import package::math::vector::Vector;
import package::movers::{clock, is_solved, proxy_at, state_at};
import package::narrow_phase::friction::Rolling;
import package::narrow_phase::placed::{Placed, placed};
@if(dim3) import package::narrow_phase::inertia::{anisotropy_of, tumbles};

// The state of every static.
fn still() -> State {
    return State(Vector(0.0), Vector(0.0), NO_TURN, AngVector(), NO_NOMINEE, 0.0);
}

struct Collider {
    proxy: Proxy,
    state: State,
    // Of the shape itself.
    half: Vector,
    rotation: Rotation,
}

fn is_circle(body: Collider) -> bool {
    return has(body.proxy.flags, CIRCLE);
}

// The proxy of a partner, as a half contact names it. A static gets one as if it were a mover.
fn proxy_of(partner: u32) -> Proxy {
    let index = partner & PARTNER_INDEX;
    if !has(partner, PARTNER_STATIC) {
        return proxy_at(index);
    }
    var proxy = Proxy();
    proxy.origin = motions[index].position;
    proxy.half = properties[index].half;
    proxy.size = properties[index].size;
    proxy.friction_root = properties[index].friction_root;
    proxy.restitution = properties[index].restitution;
    proxy.rolling_friction = select(Rolling(), properties[index].rolling_friction, has(COMPILED_FEATURES, HAS_ROTATION));
    proxy.flags = properties[index].flags;
    proxy.slot = index;
    return proxy;
}

// Whether a partner's state is in the array of states.
fn is_swept(partner: u32, proxy: Proxy) -> bool {
    return !has(partner, PARTNER_STATIC) & is_solved(proxy.flags);
}

// The state of a partner that nothing pushes. It is a closed form, so that islands need not keep in time with it.
fn driven_state(partner: u32, proxy: Proxy) -> State {
    if has(partner, PARTNER_STATIC) {
        return still();
    }
    let time = f32(clock.substep) * params.h;
    let started = starting_twist(proxy.slot);
    return State(
        motions[proxy.slot].remainder + time * (started.linear + 0.5 * (time + params.h) * proxy.acceleration),
        started.linear + (time + params.h) * proxy.acceleration,
        further(NO_TURN, time * started.angular),
        started.angular,
        NO_NOMINEE,
        0.0,
    );
}

fn state_of(partner: u32, proxy: Proxy) -> State {
    if is_swept(partner, proxy) {
        return state_at(partner & PARTNER_INDEX);
    }
    return driven_state(partner, proxy);
}

fn collider(proxy: Proxy, state: State) -> Collider {
    if has(proxy.flags, CIRCLE) || !uses(HAS_ROTATION) {
        return Collider(proxy, state, proxy.half, UNTURNED);
    }
    return Collider(proxy, state, properties[proxy.slot].half, after_turn(motions[proxy.slot].rotation, state.turn));
}

// Whether it is a box that may be turning, or may have hulls.
fn has_corners(body: Collider) -> bool {
    return uses(HAS_ROTATION | HAS_HULLS) && !has(body.proxy.flags, CIRCLE);
}

// The largest circle in a box. No turn takes that into anything, as it may a corner.
fn inscribed(body: Collider) -> Collider {
    var proxy = body.proxy;
    proxy.flags |= CIRCLE;
    return Collider(proxy, body.state, Vector(proxy.size), UNTURNED);
}

// Its whole shape, as that is turned, at the place where its step began.
fn whole_shape(body: Collider) -> Placed {
    return placed(body.proxy.slot, body.proxy.origin, body.rotation);
}

fn mover(index: u32) -> Collider {
    return collider(proxy_at(index), state_at(index));
}

fn partner_now(partner: u32) -> Collider {
    let proxy = proxy_of(partner);
    return collider(proxy, state_of(partner, proxy));
}

// Where it was when the step began, with no velocity.
fn partner_at_start(partner: u32) -> Collider {
    let proxy = proxy_of(partner);
    var state = still();
    state.offset = select(motions[proxy.slot].remainder, Vector(0.0), has(partner, PARTNER_STATIC));
    return collider(proxy, state);
}

// Its inverse mass matrix, once it has made this turn.
fn inv_masses(proxy: Proxy, turn: Turn) -> InvMass {
    @if(dim2) return InvMass(proxy.inv_mass, proxy.inv_unit_inertia);
    @if(dim3) return InvMass(proxy.inv_mass, anisotropy_of(proxy, turn) * proxy.inv_unit_inertia);
}

// The host knows a torque only over the mean inertia, since it does not know how the body is turned.
fn accelerations(proxy: Proxy, masses: InvMass) -> Twist {
    @if(dim3)
    if tumbles(proxy) {
        return Twist(proxy.acceleration, masses.unit_inertia * (1.0 / proxy.inv_unit_inertia) * proxy.angular_acceleration);
    }
    return Twist(proxy.acceleration, proxy.angular_acceleration);
}
