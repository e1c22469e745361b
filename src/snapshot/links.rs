//! The section of links, with a place for each joint. `joints.rs` has the rest of those.

use serde::{Deserialize, Serialize};

use super::base::{Base, is_slot_table};
use super::sections::{Section, require};
use crate::dynamics::Connection;
use crate::layout::Joint;
use crate::space::Vector;
use crate::tuning::HUGE;
use crate::{Anchor, BodyId, Link, LinkKind};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Links {
    /// One for each slot: odd where there is a link.
    pub generations: Vec<u32>,
    pub free: Vec<u32>,
    /// One for each odd generation.
    pub all: Vec<StoredLink>,
    /// The stored handle for each unread break, in order.
    pub unread_breaks: Vec<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum StoredKind {
    Rod,
    Rope,
    /// Frequency and damping ratio.
    Spring(f32, f32),
    Joint,
}

impl StoredKind {
    fn of(kind: LinkKind) -> Self {
        match kind {
            LinkKind::Rod => Self::Rod,
            LinkKind::Rope => Self::Rope,
            LinkKind::Spring { frequency, damping_ratio } => Self::Spring(frequency, damping_ratio),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum StoredAnchor {
    Body(u64),
    Point(Vector),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredLink {
    kind: StoredKind,
    a: u64,
    b: StoredAnchor,
    length: f32,
    break_force: Option<f32>,
    collides: bool,
    /// Its tension in the last substep, its mean pull over the step, and the running mean of its tension.
    forces: [f32; 3],
    broken: bool,
}

impl StoredLink {
    pub fn new(connection: &Connection, joint: &Joint) -> Self {
        let (kind, length, break_force) = match *connection {
            Connection::Link(Link { kind, length, break_force, .. }) => (StoredKind::of(kind), length, break_force),
            Connection::Joint(joint) => (StoredKind::Joint, 0.0, joint.break_force),
        };
        let ((a, b), collides) = (connection.ends(), connection.collides());
        let b = match b {
            Anchor::Body(body) => StoredAnchor::Body(body.to_bits()),
            Anchor::Point(point) => StoredAnchor::Point(point),
        };
        let (forces, broken) = ([joint.tension, joint.force, joint.mean_tension], joint.broken != 0);
        Self { kind, a: a.to_bits(), b, length, break_force, collides, forces, broken }
    }

    pub(super) fn is_joint(&self) -> bool {
        self.kind == StoredKind::Joint
    }

    /// For a joint, a rod that has what the two have in common.
    pub(super) fn link(&self) -> Link {
        let kind = match self.kind {
            StoredKind::Rod | StoredKind::Joint => LinkKind::Rod,
            StoredKind::Rope => LinkKind::Rope,
            StoredKind::Spring(frequency, damping_ratio) => LinkKind::spring(frequency, damping_ratio),
        };
        let b = match self.b {
            StoredAnchor::Body(bits) => Anchor::Body(BodyId::from_bits(bits)),
            StoredAnchor::Point(point) => Anchor::Point(point),
        };
        let Self { length, break_force, collides, .. } = *self;
        Link { break_force, collides, ..Link::new(kind, BodyId::from_bits(self.a), b, length) }
    }

    pub fn solved(&self) -> Joint {
        let [tension, force, mean_tension] = self.forces;
        Joint { tension, force, mean_tension, broken: self.broken.into(), ..Joint::default() }
    }

    /// Format 2 has a length in place of the running mean, and a spring's whole pull where now only its damper's is kept.
    #[cfg(dim2)]
    pub(super) fn migrate_from_format_2(&mut self) {
        let [tension, force, _] = self.forces;
        let tension = if matches!(self.kind, StoredKind::Spring(..)) { 0.0 } else { tension };
        self.forces = [tension, force, tension];
    }
}

impl Section for Links {
    const TAG: [u8; 4] = *b"LINK";

    fn validate(&self, base: &Base) -> Result<(), String> {
        require(is_slot_table(&self.generations, self.all.len(), &self.free), "links")?;
        let exists =
            |(_, id): (_, BodyId)| id.generation % 2 == 1 && base.generations.get(id.slot()) == Some(&id.generation);
        for link in &self.all {
            let is_bounded = link.forces.iter().all(|force| force.abs() <= 2.0 * HUGE);
            require(Connection::Link(link.link()).bodies().all(exists) && is_bounded, "links")?;
        }
        Ok(())
    }
}
