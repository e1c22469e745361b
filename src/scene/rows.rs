//! What a simulation reports, with bodies named by their ids and pairs in the order that files have.

use super::id_map::IdMap;
use crate::space::{AngVector, Vector};
use crate::{Contact, Event, EventKind, JointId, LinkId};

/// Where a body is and how it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct StateRow {
    /// The body.
    pub id: u64,
    /// Its centre.
    pub position: Vector,
    /// Its velocity.
    pub velocity: Vector,
    /// Its orientation, in radians anticlockwise.
    #[cfg(dim2)]
    pub angle: f32,
    /// Its orientation.
    #[cfg(dim3)]
    pub orientation: crate::Orientation,
    /// Its angular velocity.
    pub omega: AngVector,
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
    pub normal: Vector,
    /// The overlap at the step's start.
    pub depth: f32,
    /// The normal impulse, summed over the step.
    pub impulse: f32,
    /// The whole force on `a`, friction included, as a mean over the step.
    pub force: Vector,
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
    pub normal: Vector,
    /// The overlap at the step's start.
    pub depth: f32,
    /// The normal impulse, summed over the step.
    pub impulse: f32,
    /// Where the bodies hit.
    pub point: Vector,
    /// The approach speed of a hit.
    pub speed: f32,
    /// The link that broke.
    pub link: Option<LinkId>,
    /// The joint that broke.
    pub joint: Option<JointId>,
}

impl ContactRow {
    pub(super) fn new(contact: &Contact, ids: &mut IdMap) -> Self {
        let pair = (ids.id(contact.a), ids.id(contact.b));
        let [(a, b, normal), (.., force)] = [contact.normal, contact.force].map(|on_a| lower_first(pair, on_a));
        Self { a, b, normal, depth: contact.depth, impulse: contact.impulse, force }
    }
}

impl EventRow {
    pub(super) fn order(&self) -> impl Ord + use<> {
        (self.step, self.a, self.b, self.kind, self.link, self.joint)
    }

    pub(super) fn new(event: &Event, ids: &mut IdMap) -> Self {
        let Event { step, kind, normal, depth, impulse, point, speed, link, joint, .. } = *event;
        let (a, b) = (ids.id(event.a), ids.id(event.b));
        let (a, b, normal) = match kind {
            EventKind::Entered | EventKind::Left => (a, b, normal),
            _ => lower_first((a, b), normal),
        };
        Self { step, kind, a, b, normal, depth, impulse, point, speed, link, joint }
    }
}

/// The pair in order, and a normal or a force on `a` as it is for whichever now comes first.
pub(super) fn lower_first((a, b): (u64, u64), on_a: Vector) -> (u64, u64, Vector) {
    // Negating would turn a zero into −0, which files would show.
    if a < b { (a, b, on_a) } else { (b, a, Vector::ZERO - on_a) }
}
