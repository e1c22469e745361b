//! What a simulation reports, with bodies named by their ids and pairs in the order that files have.

use glam::Vec2;

use super::id_map::IdMap;
use crate::{Contact, Event, EventKind, LinkId};

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateRow {
    /// The body.
    pub id: u64,
    /// Its centre.
    pub position: Vec2,
    /// Its velocity.
    pub velocity: Vec2,
}

/// A [`Contact`] between two ids.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ContactRow {
    /// The lower id.
    pub a: u64,
    /// The higher id.
    pub b: u64,
    /// The unit vector from `b` toward `a`.
    pub normal: Vec2,
    /// The overlap at the step's start.
    pub depth: f32,
    /// The normal impulse, summed over the step.
    pub impulse: f32,
}

/// An [`Event`] between two ids.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EventRow {
    /// The step in which it happened, from 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The sensor in a sensor's event, and otherwise the lower id.
    pub a: u64,
    /// The other body.
    pub b: u64,
    /// The unit vector from `b` toward `a`, or zero where there is none.
    pub normal: Vec2,
    /// The overlap at the step's start.
    pub depth: f32,
    /// The normal impulse, summed over the step.
    pub impulse: f32,
    /// Where the bodies hit.
    pub point: Vec2,
    /// The approach speed of a hit.
    pub speed: f32,
    /// The link that broke.
    pub link: Option<LinkId>,
}

impl ContactRow {
    pub(super) fn new(contact: &Contact, ids: &mut IdMap) -> Self {
        let (a, b, normal) = lower_first(ids.id(contact.a), ids.id(contact.b), contact.normal);
        Self { a, b, normal, depth: contact.depth, impulse: contact.impulse }
    }
}

impl EventRow {
    pub(super) fn new(event: &Event, ids: &mut IdMap) -> Self {
        let Event { step, kind, normal, depth, impulse, point, speed, link, .. } = *event;
        let (a, b) = (ids.id(event.a), ids.id(event.b));
        let (a, b, normal) = match kind {
            EventKind::Entered | EventKind::Left => (a, b, normal),
            _ => lower_first(a, b, normal),
        };
        Self { step, kind, a, b, normal, depth, impulse, point, speed, link }
    }
}

fn lower_first(a: u64, b: u64, normal: Vec2) -> (u64, u64, Vec2) {
    // Negating would turn a zero into −0, which files would show.
    if a < b { (a, b, normal) } else { (b, a, Vec2::ZERO - normal) }
}
