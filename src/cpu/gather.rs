//! One entry of a substep, whatever it turns out to be: a soft contact, an impact, or one that waits its turn.

use glam::Vec2;

use super::contact::{Load, respond};
use super::geometry::{Separation, hull_of};
use super::guard::clearance;
use super::impact::{Impact, Nomination, collide, forecast, impends, is_fast, may_wait, set_waited, waited};
use super::meeting::{Meeting, Scene, meet};
use super::real::Real;
use super::report::report_of;
use super::roles::{is_watched, owns};
use super::surface::Surface;
use crate::layout::{
    ENTRY_FIXED, ENTRY_HIT, ENTRY_PARTNER, ENTRY_PASSIVE, Entry, MAY_STOP, NONE, Params, Proxy, REPORT_HIT, Report,
    State,
};
use crate::tuning::{HUGE, SINK};

/// One entry's part of a body's sums, or those sums.
#[derive(Clone, Copy)]
pub(crate) struct Part<R: Real = f32> {
    /// The soft contact's impulse, and how it changed.
    pub impulse: R::Vec2,
    pub change: R::Vec2,
    pub clearance: R,
}

impl Part {
    pub const NOTHING: Self = Self { impulse: Vec2::ZERO, change: Vec2::ZERO, clearance: HUGE };
}

impl<R: Real> Part<R> {
    #[inline(always)]
    pub fn joined(self, other: Self) -> Self {
        let clearance = self.clearance.at_most(other.clearance);
        Self { impulse: self.impulse + other.impulse, change: self.change + other.change, clearance }
    }
}

/// What a body gathers from the entries that are not quiet.
#[derive(Clone)]
pub(crate) struct Sums {
    pub push: Vec2,
    /// The partner of a fast collision. `strike` keeps the body behind that one, so the guard need not.
    pub struck: u32,
    /// The impulse of the one collision that it may have, and the displacement that this adds.
    pub blow: Vec2,
    pub rebound: Vec2,
    pub struck_fast: bool,
    pub struck_at: f32,
    pub nomination: Nomination,
    pub has_passive: bool,
    /// It has a link, which no leash may hold back.
    pub tied: bool,
}

impl Sums {
    pub const NOTHING: Self = Self {
        push: Vec2::ZERO,
        struck: NONE,
        blow: Vec2::ZERO,
        rebound: Vec2::ZERO,
        struck_fast: false,
        struck_at: 0.0,
        nomination: Nomination::NOBODY,
        has_passive: false,
        tied: false,
    };
}

/// The body whose list is being solved.
pub(crate) struct Subject<'a> {
    pub index: u32,
    pub own: &'a Proxy,
    pub state: &'a State,
}

/// From the body's centre to the middle of where it touches a partner `delta` away.
fn toward_contact(own: &Proxy, pair: &Meeting, delta: Vec2, normal: Vec2) -> Vec2 {
    let (mine, theirs) = (hull_of(own.half, own.flags), hull_of(pair.other.half, pair.other.flags));
    let (low, high) = ((-mine.core).max(-delta - theirs.core), mine.core.min(-delta + theirs.core));
    (0.5 * (low + high)).clamp(-mine.core, mine.core) - normal * mine.radius
}

#[inline]
fn note_hit(scene: &Scene, body: &Subject, entry: &mut Entry, pair: &Meeting, impact: &Impact, hits: &mut Vec<Report>) {
    let Subject { own, state, .. } = *body;
    if impact.speed > scene.params.hit_speed
        && entry.partner & ENTRY_HIT == 0
        && owns(own.slot, pair.other.slot, entry.partner)
        && is_watched(scene.params, own.flags | pair.other.flags)
    {
        entry.partner |= ENTRY_HIT;
        let centre = own.origin + state.offset + impact.time * state.velocity;
        let point = centre + toward_contact(own, pair, pair.delta + impact.time * pair.velocity, impact.normal);
        hits.push(Report {
            normal: impact.normal,
            point,
            strength: impact.speed,
            ..report_of(scene, REPORT_HIT, own.slot, pair.other.slot)
        });
    }
}

/// Takes the collision of a pair that agrees on it.
fn strike(params: &Params, body: &Subject, entry: &mut Entry, pair: &Meeting, impact: &Impact, sums: &mut Sums) {
    let Subject { own, state, .. } = *body;
    sums.blow = collide(params, own, pair, impact);
    (sums.struck_fast, sums.struck_at) = (is_fast(params, pair, impact), impact.time.max(0.0));
    sums.struck = if sums.struck_fast { entry.partner & ENTRY_PARTNER } else { NONE };
    entry.total_impulse += sums.blow.dot(impact.normal);

    // A struck partner may be held by its leash, so the body follows it only a little way.
    let after = (params.h - impact.time) * (state.velocity + own.inv_mass * sums.blow);
    let (chase, room) = (-after.dot(impact.normal), 0.5 * SINK * pair.size);
    let followed =
        if entry.partner & ENTRY_FIXED == 0 && sums.struck_fast && chase > room { room / chase } else { 1.0 };
    sums.rebound = followed * after - (params.h - impact.time) * state.velocity;
}

/// Handles a pair that impends. Returns whether it is dealt with, or else a soft contact after all.
#[inline]
fn as_impact(
    scene: &Scene,
    body: &Subject,
    entry: &mut Entry,
    (pair, touch): (&Meeting, &Separation),
    sums: &mut Sums,
    hits: &mut Vec<Report>,
) -> bool {
    let params = scene.params;
    let impact = forecast(params, pair, touch);
    if impact.time >= params.h {
        sums.nomination.consider(params, entry, pair, &impact);
        return entry.normal_impulse == 0.0;
    }
    if !may_wait(entry, pair) {
        return false;
    }
    set_waited(entry, waited(entry) + 1);
    let accepted = entry.partner & ENTRY_FIXED != 0 || pair.other_state.intent & ENTRY_PARTNER == body.index;
    if accepted && body.state.intent & ENTRY_PARTNER == entry.partner & ENTRY_PARTNER {
        strike(params, body, entry, pair, &impact, sums);
        note_hit(scene, body, entry, pair, &impact, hits);
    } else if may_wait(entry, pair) {
        sums.nomination.consider(params, entry, pair, &impact);
    }
    true
}

#[inline(never)]
pub(crate) fn gather(
    scene: &Scene,
    body: &Subject,
    (entry, surface): (&mut Entry, Surface),
    sums: &mut Sums,
    hits: &mut Vec<Report>,
) -> Part {
    if entry.partner & ENTRY_PASSIVE != 0 {
        sums.has_passive = true;
        return Part::NOTHING;
    }
    let params = scene.params;
    let mut pair = meet(scene, body.own, body.state, entry.partner);
    pair.set_surface(surface);
    let touch = pair.separation_at(pair.delta);
    if !touch.solid {
        // The normal that its warm start was given along is gone, so that impulse stands and no more follows.
        (entry.normal_impulse, entry.tangent_impulse) = (0.0, 0.0);
    }
    let before = Load::of(entry);
    let mut dealt_with = false;
    if impends(params, entry.normal_impulse, &pair, &touch) {
        dealt_with = as_impact(scene, body, entry, (&pair, &touch), sums, hits);
    } else if touch.gap > 0.0 || entry.normal_impulse > 0.0 {
        set_waited(entry, 0);
    }
    if !dealt_with && touch.solid {
        let response = respond(params, body.state.inv_share + pair.other_state.inv_share, &pair, &touch, before);
        (entry.normal_impulse, entry.tangent_impulse) = (response.load.normal, response.load.tangent);
        sums.push += response.push * touch.normal;
        if entry.normal_impulse > 0.0 {
            let impact = Impact { time: 0.0, normal: touch.normal, speed: -pair.velocity.dot(touch.normal) };
            note_hit(scene, body, entry, &pair, &impact, hits);
        }
    }
    entry.total_impulse += entry.normal_impulse;
    let impulse = Load::of(entry).along(touch.normal);
    Part {
        impulse,
        change: impulse - before.along(touch.normal),
        clearance: if pair.other_state.intent & MAY_STOP != 0 { -HUGE } else { clearance(params, &pair, touch.gap) },
    }
}
