//! Takes a world's snapshot, and fills an empty world from one.

use std::sync::Arc;

use super::slots::{Force, HOME, PROPERTIES, Slot, live_ids};
use super::{Pending, World};
use crate::backend::{History, Patches, Read, Task};
use crate::events::Tracker;
use crate::layout::{Extent, Motion, PATCH_MOTIONS};
use crate::snapshot::stored::{Stored, StoredBody, StoredEvent, StoredSettings, open_pair, store_pair};
use crate::{Body, Result, Snapshot};

/// Motions to a job, so that its patches fit any device's binding.
const MOTIONS_PER_JOB: usize = 1 << 18;

impl World {
    /// The whole world as it is now.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.now(Self::request_snapshot)
    }

    /// Queues [`snapshot`](Self::snapshot).
    pub fn request_snapshot(&mut self) -> Result<Pending<Snapshot>> {
        let bodies = self.ids().map(|id| {
            let slot = &self.slots.all[id.slot()];
            let mut stored = StoredBody::new(&slot.body);
            (stored.born, stored.parked, stored.phase) =
                (slot.born, slot.parked, self.oscillators.phases.get(&id.slot).copied());
            stored.force = match slot.force {
                Force::None => None,
                Force::Applied(force) => Some((force.into(), false)),
                Force::Held(force) => Some((force.into(), true)),
            };
            stored
        });
        let mut stored = Stored {
            settings: StoredSettings::new(&self.settings),
            steps: 0,
            backlog: self.backlog,
            listening_to_all: self.listening_to_all,
            generations: self.slots.generations.to_vec(),
            free: self.slots.free.clone(),
            cooling: self.slots.cooling.clone(),
            bodies: bodies.collect(),
            touching: Vec::new(),
            inside: Vec::new(),
            unread: Vec::new(),
            attachments: Default::default(),
        };
        self.request(Read::MotionsAndHistory, move |answer, tracker| {
            for (id, body) in live_ids(&stored.generations).zip(&mut stored.bodies) {
                body.set_state(&answer.motions[id.slot()], answer.history.of(id.slot()));
            }
            stored.steps = tracker.step;
            stored.touching = tracker.touching.iter().map(store_pair).collect();
            stored.inside = tracker.inside.iter().map(store_pair).collect();
            stored.unread = tracker.unread.iter().map(StoredEvent::new).collect();
            Snapshot { stored }
        })
    }

    pub(super) fn load(&mut self, Snapshot { stored }: &Snapshot) -> Result<()> {
        let slot_count = stored.generations.len();
        self.check_room(slot_count)?;
        (self.steps, self.backlog, self.listening_to_all) = (stored.steps, stored.backlog, stored.listening_to_all);
        self.tracker = Tracker {
            step: stored.steps,
            touching: stored.touching.iter().map(open_pair).collect(),
            inside: stored.inside.iter().map(open_pair).collect(),
            unread: stored.unread.iter().map(StoredEvent::open).collect(),
        };
        self.slots.all = vec![Slot::new(Body::circle(1.0), 0); slot_count];
        self.slots.generations = Arc::new(stored.generations.clone());
        (self.slots.free, self.slots.cooling, self.slots.live) =
            (stored.free.clone(), stored.cooling.clone(), stored.bodies.len());

        let mut history = History { extents: vec![Extent::default(); slot_count], records: Vec::new() };
        let mut motions = Vec::with_capacity(stored.bodies.len());
        for (id, body) in live_ids(&stored.generations).zip(&stored.bodies) {
            let force = match body.force {
                None => Force::None,
                Some((force, false)) => Force::Applied(force.into()),
                Some((force, true)) => Force::Held(force.into()),
            };
            self.slots.all[id.slot()] = Slot { parked: body.parked, force, ..Slot::new(body.body(), body.born) };
            self.slots.change(id.slot, PROPERTIES | HOME);
            self.forced.extend(body.force.map(|_| id.slot));
            self.oscillators.phases.extend(body.phase.map(|phase| (id.slot, phase)));

            let first = history.records.len() as u32;
            history.records.extend(body.records());
            history.extents[id.slot()] = Extent { first, count: history.records.len() as u32 - first };
            motions.push((id.slot(), body.motion()));
        }

        let mut jobs = self.jobs_for(Task::Nothing);
        for motions in motions.chunks(MOTIONS_PER_JOB) {
            let mut patches = Patches::default();
            motions.iter().for_each(|&(slot, motion)| patches.push(PATCH_MOTIONS, slot * size_of::<Motion>(), motion));
            jobs.push(self.job(self.params(), slot_count, patches, Task::Nothing));
        }
        self.submit(jobs)?;
        self.engine.get_mut().restore(history)
    }
}
