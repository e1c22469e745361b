//! What format 2 has after the content of format 1: links, sleep, and more settings of bodies. A file of format 1 opens
//! as if all of it were empty.
//!
//! These types are frozen, as those of format 1 are.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::stored::Stored;
use crate::layout::Joint;
use crate::{Anchor, Body, BodyId, Link, LinkKind, MAX_BODIES};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Additions {
    pub sleep: bool,
    /// The next step wakes every body.
    pub wake_all: bool,
    /// The slots, empty ones too, of which any of this is not the default, in order.
    pub slots: Vec<(u32, SlotAdditions)>,
    /// One for each place: odd where there is a link.
    pub link_generations: Vec<u32>,
    pub free_links: Vec<u32>,
    /// One for each odd generation.
    pub links: Vec<StoredLink>,
    /// The bits of a link's handle for each unread break, in order.
    pub unread_breaks: Vec<u64>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct SlotAdditions {
    pub body: BodyAdditions,
    /// For a sleeper, one more than the lowest slot in its island.
    pub island: u32,
    pub quiet: f32,
    pub disturbed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct BodyAdditions {
    one_way: [f32; 2],
    surface_speed: f32,
    group: u32,
    stays_awake: bool,
}

impl BodyAdditions {
    pub fn new(&Body { one_way, surface_speed, group, stays_awake, .. }: &Body) -> Self {
        Self { one_way: one_way.into(), surface_speed, group, stays_awake }
    }

    pub fn over(&self, body: Body) -> Body {
        let Self { one_way, surface_speed, group, stays_awake } = *self;
        Body { one_way: one_way.into(), surface_speed, group, stays_awake, ..body }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum StoredKind {
    Rod,
    Rope,
    /// Frequency and damping ratio.
    Spring(f32, f32),
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum StoredAnchor {
    Body(u64),
    Point([f32; 2]),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredLink {
    kind: StoredKind,
    a: u64,
    b: StoredAnchor,
    length: f32,
    break_force: Option<f32>,
    collides: bool,
    /// Tension, mean force and take-up.
    progress: [f32; 3],
    broken: bool,
}

impl StoredLink {
    pub fn new(&Link { kind, a, b, length, break_force, collides }: &Link, tie: &Joint) -> Self {
        let kind = match kind {
            LinkKind::Rod => StoredKind::Rod,
            LinkKind::Rope => StoredKind::Rope,
            LinkKind::Spring { frequency, damping_ratio } => StoredKind::Spring(frequency, damping_ratio),
        };
        let b = match b {
            Anchor::Body(body) => StoredAnchor::Body(body.to_bits()),
            Anchor::Point(point) => StoredAnchor::Point(point.into()),
        };
        let (progress, broken) = ([tie.tension, tie.force, tie.mean_tension], tie.broken != 0);
        Self { kind, a: a.to_bits(), b, length, break_force, collides, progress, broken }
    }

    pub fn link(&self) -> Link {
        let kind = match self.kind {
            StoredKind::Rod => LinkKind::Rod,
            StoredKind::Rope => LinkKind::Rope,
            StoredKind::Spring(frequency, damping_ratio) => LinkKind::spring(frequency, damping_ratio),
        };
        let b = match self.b {
            StoredAnchor::Body(bits) => Anchor::Body(BodyId::from_bits(bits)),
            StoredAnchor::Point(point) => Anchor::Point(point.into()),
        };
        let Self { length, break_force, collides, .. } = *self;
        Link { kind, a: BodyId::from_bits(self.a), b, length, break_force, collides }
    }

    pub fn progress(&self) -> Joint {
        let [tension, force, mean_tension] = self.progress;
        Joint { tension, force, mean_tension, broken: self.broken.into(), ..Joint::default() }
    }
}

impl Additions {
    /// Checks that they describe a possible part of that world.
    pub fn validate(&self, stored: &Stored) -> Result<(), String> {
        let require =
            |holds: bool, what: &str| if holds { Ok(()) } else { Err(format!("its {what} are inconsistent")) };
        let slots = stored.generations.len();
        require(self.slots.is_sorted_by(|a, b| a.0 < b.0), "bodies")?;
        for (slot, SlotAdditions { body, island, quiet, .. }) in &self.slots {
            body.over(Body::circle(1.0)).validate().map_err(|error| error.to_string())?;
            require(
                (*slot as usize) < slots && *island as usize <= slots && (0.0..=f32::MAX).contains(quiet),
                "sleepers",
            )?;
            require(*island == 0 || self.sleep || self.wake_all, "sleepers")?;
        }

        let generations = &self.link_generations;
        let live = generations.iter().filter(|&&generation| generation % 2 == 1).count();
        let mut vacant = HashSet::new();
        let is_vacant =
            |&place: &u32| generations.get(place as usize).is_some_and(|found| found % 2 == 0) && vacant.insert(place);
        require(generations.len() <= MAX_BODIES && live == self.links.len(), "links")?;
        require(self.free_links.iter().all(is_vacant), "links")?;
        for link in &self.links {
            link.link().validate().map_err(|error| error.to_string())?;
            let exists = |(_, id): (_, BodyId)| {
                id.generation % 2 == 1 && stored.generations.get(id.slot()) == Some(&id.generation)
            };
            require(
                link.link().bodies().all(exists)
                    && link.progress.iter().all(|number| number.abs() <= 2.0 * crate::tuning::HUGE),
                "links",
            )?;
        }
        Ok(())
    }
}
