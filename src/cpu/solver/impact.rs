//! Impacts: bodies that meet at speed collide with their true masses, at the moment they touch.
//!
//! Each body nominates its earliest coming impact, and a pair collides when both agree. The others keep their
//! approach speed and wait their turn, so no energy is made, however many bodies meet at once.

use crate::cpu::math::dimension::{AngVector, Spin, Twist, Vector};
use crate::cpu::math::real::Real;
use crate::cpu::narrow_phase::collider::Scene;
use crate::cpu::narrow_phase::friction::FrictionRows;
use crate::cpu::narrow_phase::half_contact::HalfContact;
use crate::cpu::narrow_phase::manifold::{Manifold, ManifoldPoint};
use crate::cpu::narrow_phase::pair::ContactPair;
use crate::layout::{LINKED, MAY_STOP, NO_NOMINEE, PARTNER_FIXED, PARTNER_HULLS, PARTNER_NAME, Params, Tangential};
use crate::space::{NO_SPIN, SPIN_FRICTIONS, TANGENTS, each};
use crate::tuning::{CORNER_SLOP, CREEP, FAST, HUGE, MAX_WAIT, SIMULTANEOUS, SINK};

#[derive(Clone, Copy)]
pub(crate) struct Impact {
    /// From the start of the substep: negative if it is overdue, and `HUGE` if the bodies miss.
    pub time: f32,
    pub speed: f32,
    pub normal: Vector,
    pub point: ManifoldPoint,
}

impl Impact {
    /// What a unit of its impulse does to the body.
    #[inline(always)]
    pub fn row(&self) -> Twist {
        Twist { linear: self.normal, angular: self.point.normal_levers.own }
    }

    /// Its place in the order of impacts. Of those that are overdue, the one that has waited longest is first.
    /// A chain has no thickness, so it goes ahead of whatever rests behind it.
    #[inline(always)]
    pub fn due(&self, params: &Params, contact: &HalfContact) -> f32 {
        let is_wall = contact.partner & (PARTNER_FIXED | PARTNER_HULLS) == PARTNER_FIXED | PARTNER_HULLS;
        let time = if self.time < 0.0 { self.time - contact.waited() as f32 * params.h } else { self.time };
        if is_wall { time - 2.0 * SIMULTANEOUS * params.h } else { time }
    }
}

/// A body's earliest coming impact so far.
#[derive(Clone, Copy)]
pub(crate) struct Nomination {
    /// As `State::status` has it.
    pub status: u32,
    pub time: f32,
    pub parts: u32,
}

impl Nomination {
    pub const NOBODY: Self = Self { status: NO_NOMINEE, time: HUGE, parts: 0 };

    /// Lists are in slot order, so a tie falls the same way for both bodies.
    #[inline]
    pub fn consider(&mut self, params: &Params, contact: &HalfContact, impact: &Impact) {
        let time = impact.due(params, contact);
        if time < self.time.min(2.0 * params.h) && contact.waited() < MAX_WAIT {
            let may_stop = if is_fast(params, contact.start.size, impact.speed) { MAY_STOP } else { 0 };
            *self = Self { status: contact.partner & PARTNER_NAME | may_stop, time, parts: contact.parts };
        }
    }
}

/// How a body shares its mass among simultaneous impacts.
#[derive(Clone, Copy)]
pub(crate) struct Sharing {
    /// Each gets its mass over this.
    pub ways: f32,
    pub impacts: f32,
}

impl Sharing {
    pub const ALONE: Self = Self { ways: 1.0, impacts: 1.0 };
}

#[inline(always)]
pub(crate) fn is_fast<R: Real>(params: &Params, size: R, speed: R) -> R::Mask {
    (speed * params.h).above(size * FAST)
}

#[inline(always)]
pub(crate) fn bounces<R: Real>(params: &Params, restitution: R, speed: R) -> R::Mask {
    restitution.above(0.0) & speed.above(params.bounce_speed)
}

/// Whether a pair that approaches, and bears no load, is to collide. A slow, dull one does only if it `is_alone`.
#[inline(always)]
pub(crate) fn collides<R: Real>(params: &Params, size: R, restitution: R, speed: R, is_alone: R::Mask) -> R::Mask {
    bounces(params, restitution, speed) | is_fast(params, size, speed) | is_alone
}

/// Slower than this, a pair of this size does not count as approaching.
#[inline(always)]
pub(crate) fn least_approach<R: Real>(params: &Params, size: R, rest_speed: R) -> R {
    size * (CREEP * params.inv_h) + rest_speed
}

#[inline(always)]
fn point_approach<R: Real>(params: &Params, least: R, gap: R, speed: R) -> R {
    R::pick(speed.above(least) & gap.below(speed * (2.0 * params.h)), speed, speed.constant(0.0))
}

/// The greatest speed of the points that may land within two substeps, judged by the plane between the bodies, or 0.
#[inline(always)]
pub(crate) fn approach<R: Real>(
    params: &Params,
    manifold: &Manifold<R>,
    least: R,
    own: Twist<R>,
    other: Twist<R>,
) -> R {
    let mut most = point_approach(params, least, manifold.first.gap, -manifold.parting(&manifold.first, own, other));
    for point in manifold.other_points() {
        most = point_approach(params, least, point.gap, -manifold.parting(point, own, other)).at_least(most);
    }
    most
}

/// When and how an approaching pair collides, judged by its true shapes. Points that land together act as one
/// between them.
pub(crate) fn forecast(scene: &Scene, pair: &ContactPair, now: &Manifold) -> Impact {
    let params = scene.params;
    let least = least_approach(params, pair.size, params.around(scene.properties, pair.own.proxy.slot).rest_speed);
    let (own, other, velocity) = (pair.own.state.twist(), pair.other.state.twist(), pair.velocity());
    let miss = Impact { time: HUGE, speed: 0.0, normal: now.normal, point: now.first };
    let (mut swept, mut manifold) = (0.0, *now);
    // The sweep leaves out the smaller box's spin, which is what lands a slow one.
    let tips = now.others.is_some() && !is_fast(params, pair.size, velocity.length());
    if (now.gap() > 0.0 && !tips) || !now.solid {
        // Boxes have to meet by more than a graze of their corners.
        let inset = if pair.is_sharp() { 2.0 * CORNER_SLOP * pair.size } else { 0.0 };
        swept = pair.sweep(inset, pair.delta, velocity);
        if swept < 2.0 * params.h || now.others.is_none() && swept < HUGE {
            manifold = pair.manifold_at(pair.delta + swept * velocity);
        } else if now.others.is_some() && velocity.dot(now.normal) * -2.0 * params.h < now.gap() {
            swept = 0.0;
        } else {
            return miss;
        }
    }
    let landing = |point: ManifoldPoint| {
        let speed = -manifold.parting(&point, own, other);
        let time = ((point.gap - swept * velocity.dot(manifold.normal)) / speed).max(-params.h);
        (manifold.solid && speed > least).then_some((time, speed, point))
    };
    let landings = || manifold.points().filter_map(landing);
    let time = landings().fold(HUGE, |earliest, (time, ..)| earliest.min(time));
    let together = landings().filter(|landing| landing.0 - time < SIMULTANEOUS * params.h);
    let sums = together.map(|(_, speed, point)| (1.0, speed, point)).reduce(|a, b| (a.0 + b.0, a.1 + b.1, a.2 + b.2));
    let Some((count, speed, point)) = sums else { return miss };
    let impact = Impact { time, speed: speed / count, normal: manifold.normal, point: point * (1.0 / count) };
    #[cfg(dim3)]
    if manifold.others.is_some() && time < 2.0 * params.h {
        return super::flat_landing::on_whole_mesh(params, pair, impact);
    }
    impact
}

/// The time at which a collision takes effect. Turning back at any time but the substep's middle moves a body against
/// its springs with no work done, so a linked one bounces as near the middle as its size allows. The duller the
/// collision, the nearer it keeps to its true time, or the bodies would stop short of each other.
#[inline]
pub(crate) fn time_taken(params: &Params, pair: &ContactPair, impact: &Impact) -> f32 {
    let restitution = pair.surface.restitution;
    if (pair.own.proxy.flags | pair.other.proxy.flags) & LINKED == 0 || !bounces(params, restitution, impact.speed) {
        return impact.time;
    }
    let (time, leeway) = (impact.time.max(0.0), SINK * pair.size / impact.speed);
    time + restitution * (0.5 * params.h - time).clamped(leeway)
}

/// The impulse that stops the approach, and what a unit of it does to the body.
pub(crate) fn stopping(pair: &ContactPair, impact: &Impact, (own, other): (Sharing, Sharing)) -> (f32, Twist) {
    let levers = impact.point.normal_levers;
    let compliance = pair.own.inv_masses().compliance(levers.own) * own.ways
        + pair.other.inv_masses().compliance(levers.other) * other.ways;
    (impact.speed / compliance, impact.row())
}

/// What a collision does to this body.
pub(crate) struct Blow {
    pub on_body: Twist,
    pub normal: f32,
    pub friction: Tangential,
    pub rolling: AngVector,
}

pub(crate) fn collide(params: &Params, pair: &ContactPair, impact: &Impact, sharing: (Sharing, Sharing)) -> Blow {
    let ((mut normal, row), restitution) = (stopping(pair, impact, sharing), pair.surface.restitution);
    if bounces(params, restitution, impact.speed) {
        // The velocity is that of the substep's middle. Bouncing at the speed of the moment keeps a ball's height.
        let falling = -(pair.own.proxy.acceleration - pair.other.proxy.acceleration).dot(impact.normal);
        let at_impact = 1.0 + falling * (impact.time - 0.5 * params.h) / impact.speed;
        normal *= ((1.0 + restitution) * at_impact.min(2.0)).max(1.0);
    }

    // Each kind of friction acts on what the impulses before it leave, so none can add energy.
    let rows = FrictionRows::at(impact.normal, &impact.point, &pair.surface, pair.rolling_arms());
    let (masses, levers) = ([pair.own.inv_masses(), pair.other.inv_masses()], impact.point.normal_levers);
    let shares = [(masses[0], sharing.0.impacts), (masses[1], sharing.1.impacts)];
    let (mut own, mut other) = (pair.own.state.twist(), pair.other.state.twist());
    let spun = |side: usize, moment: AngVector| masses[side].unit_inertia * masses[side].linear * moment;
    own.angular += spun(0, normal * levers.own);
    other.angular += spun(1, normal * levers.other);
    let friction = (-rows.sliding(own, other)).over(rows.compliance(shares)).within(rows.coefficient * normal);
    let (mut on_body, mut rolling) = (row * normal + rows.on_body(friction), NO_SPIN);
    if rows.resists_spin() {
        let on_other = each!(k in TANGENTS => friction[k] * rows.levers[k].other).sum();
        let spin = (own.angular + spun(0, rows.on_body(friction).angular)) - (other.angular + spun(1, on_other));
        let (parts, compliance) = (rows.parts_of(-spin), rows.spin_compliance(shares));
        rolling = Spin::of(rows.limited(each!(k in SPIN_FRICTIONS => parts[k].over(compliance[k])), normal));
        on_body.angular += rolling;
    }
    Blow { on_body, normal, friction, rolling }
}
