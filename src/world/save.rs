//! Takes a world's snapshot, and fills an empty world from one.

use std::collections::HashMap;
use std::mem::offset_of;
use std::sync::Arc;

use super::force::Force;
use super::slots::{HOME, PROPERTIES, Slot, is_live, live_ids};
use super::{Pending, World};
use crate::backend::{History, Patches, Read, Task};
use crate::events::Tracker;
use crate::layout::{
    ASLEEP, Extent, Motion, OptionalState, PATCH_MOTIONS, PATCH_OPTIONAL_STATES, PATCH_PROPERTIES, Properties,
};
use crate::snapshot::additions::{Additions, BodyAdditions, SlotAdditions, StoredLink};
use crate::snapshot::stored::{Stored, StoredBody, StoredEvent, StoredSettings, name_breaks, open_pair, store_pair};
use crate::{Body, Kind, LinkId, Result, Snapshot, memory};

/// Motions to a job, so that its patches fit any device's binding.
const MOTIONS_PER_JOB: usize = 1 << 18;
/// About what saving a body or a link takes: its state as it is read, its stored form and its bytes.
const BYTES_TO_SAVE: usize = 2 * size_of::<StoredBody>() + 128;
/// About what loading one takes, or four contacts: its patches, and its state on the way to them.
const BYTES_TO_LOAD: usize = 640;

impl World {
    /// The whole world as it is now.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.now(Self::request_snapshot)
    }

    /// Queues [`snapshot`](Self::snapshot).
    pub fn request_snapshot(&mut self) -> Result<Pending<Snapshot>> {
        // Edits become disturbances as they are sent.
        self.flush()?;
        memory::check("a snapshot", self.slots.all.len() + self.links.all.len(), BYTES_TO_SAVE)?;
        let bodies = self.ids().map(|id| {
            let slot = &self.slots.all[id.slot()];
            let mut stored = StoredBody::new(&slot.body);
            (stored.born, stored.parked, stored.phase) =
                (slot.born, slot.parked, self.oscillators.phases.get(&id.slot).copied());
            stored.force = slot.force.store();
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
        let mut additions = Additions {
            sleep: self.settings.sleep,
            wake_all: self.sleep.wake_all,
            link_generations: self.links.generations.clone(),
            free_links: self.links.free.clone(),
            ..Additions::default()
        };
        let (slots, links) = (self.slot_additions(), self.links.all.clone());
        let (dropped, may_sleep) = (self.tracker.dropped, self.sleep.used);
        self.request(Read::Everything, move |answer, tracker| {
            additions.wake_all |= may_sleep && tracker.dropped != dropped;
            additions.slots = with_sleep(slots, &answer.optional_states);
            let links = links.iter().zip(&answer.joints);
            additions.links = links.filter_map(|(link, tie)| Some(StoredLink::new(link.as_ref()?, tie))).collect();
            additions.unread_breaks =
                tracker.unread.iter().filter_map(|event| event.link).map(LinkId::to_bits).collect();
            for (id, body) in live_ids(&stored.generations).zip(&mut stored.bodies) {
                body.set_state(&answer.motions[id.slot()], answer.history.of(id.slot()));
            }
            stored.steps = tracker.step;
            stored.touching = tracker.touching.iter().map(store_pair).collect();
            stored.inside = tracker.inside.iter().map(store_pair).collect();
            stored.unread = tracker.unread.iter().map(StoredEvent::new).collect();
            Snapshot { stored, additions }
        })
    }

    /// What the host knows of each slot's additions.
    fn slot_additions(&self) -> Vec<SlotAdditions> {
        let of = |(slot, &generation): (&Slot, _)| SlotAdditions {
            body: if is_live(generation) { BodyAdditions::new(&slot.body) } else { BodyAdditions::default() },
            disturbed: slot.disturbed,
            ..SlotAdditions::default()
        };
        self.slots.all.iter().zip(self.slots.generations.iter()).map(of).collect()
    }

    fn load_additions(&mut self, additions: &Additions) -> Result<()> {
        for (slot, SlotAdditions { body, disturbed, .. }) in &additions.slots {
            let found = self.slots.change(*slot, PROPERTIES);
            (found.body, found.disturbed) = (body.over(found.body), *disturbed);
            self.slots.disturbed.extend(disturbed.then_some(*slot));
        }
        let generations = &additions.link_generations;
        self.make_room_for_links(generations.len())?;
        (self.links.generations, self.links.free) = (generations.clone(), additions.free_links.clone());
        self.links.all.resize(generations.len(), None);
        for (place, link) in live_ids(generations).zip(&additions.links) {
            self.links.put(place.slot, link.link(), link.progress(), &mut self.slots);
        }
        self.sleep.used |= additions.wake_all;
        self.sleep.just_restored = true;
        Ok(())
    }

    fn sleep_patches(&self, slots: &[(u32, SlotAdditions)]) -> Patches {
        let mut patches = Patches::default();
        for (slot, saved) in slots.iter().filter(|_| self.sleep.used).map(|(slot, saved)| (*slot as usize, saved)) {
            let (found, generation) = (&self.slots.all[slot], self.slots.generations[slot]);
            let place = slot * size_of::<OptionalState>() + offset_of!(OptionalState, island);
            patches.push(PATCH_OPTIONAL_STATES, place, [saved.island, saved.quiet.to_bits()]);
            if saved.island != 0 && !saved.disturbed && is_live(generation) && found.body.get_kind() == Kind::Dynamic {
                let place = slot * size_of::<Properties>() + offset_of!(Properties, flags);
                patches.push(PATCH_PROPERTIES, place, found.flags(generation) | ASLEEP);
            }
        }
        patches
    }

    pub(super) fn load(&mut self, Snapshot { stored, additions }: &Snapshot) -> Result<()> {
        let slot_count = stored.generations.len();
        self.make_room(slot_count)?;
        let records: usize = stored.bodies.iter().map(|body| body.records().count()).sum();
        memory::check("a snapshot", slot_count + records / 4 + additions.links.len(), BYTES_TO_LOAD)?;
        (self.steps, self.backlog, self.listening_to_all) = (stored.steps, stored.backlog, stored.listening_to_all);
        self.tracker = Tracker {
            step: stored.steps,
            dropped: 0,
            touching: stored.touching.iter().map(open_pair).collect(),
            inside: stored.inside.iter().map(open_pair).collect(),
            unread: stored.unread.iter().map(StoredEvent::open).collect(),
        };
        name_breaks(
            self.tracker.unread.iter_mut().map(|event| (event.kind, &mut event.link)),
            &additions.unread_breaks,
        );
        self.slots.all.resize(slot_count, Slot::new(Body::circle(1.0), 0));
        self.slots.generations = Arc::new(stored.generations.clone());
        (self.slots.free, self.slots.cooling, self.slots.live) =
            (stored.free.clone(), stored.cooling.clone(), stored.bodies.len());

        let mut history =
            History { extents: vec![Extent::default(); slot_count], records: Vec::with_capacity(records) };
        let mut motions = Vec::with_capacity(stored.bodies.len());
        for (id, body) in live_ids(&stored.generations).zip(&stored.bodies) {
            let force = Force::open(body.force);
            self.slots.all[id.slot()] = Slot { parked: body.parked, force, ..Slot::new(body.body(), body.born) };
            self.slots.change(id.slot, PROPERTIES | HOME);
            self.forced.extend(body.force.map(|_| id.slot));
            self.oscillators.phases.extend(body.phase.map(|phase| (id.slot, phase)));

            let first = history.records.len() as u32;
            history.records.extend(body.records());
            history.extents[id.slot()] = Extent { first, count: history.records.len() as u32 - first };
            motions.push((id.slot(), body.motion()));
        }

        self.load_additions(additions)?;
        live_ids(&stored.generations).for_each(|id| self.slots.census.add(&self.slots.all[id.slot()]));

        // With sleep off, filling the world disturbs nobody.
        self.settings.sleep = false;
        let mut jobs = self.jobs_for(Task::Nothing);
        (self.settings.sleep, self.sleep.wake_all) = (additions.sleep, additions.wake_all);
        for slots in additions.slots.chunks(MOTIONS_PER_JOB) {
            jobs.push(self.job(self.params(), slot_count, self.sleep_patches(slots), Task::Nothing));
        }
        for motions in motions.chunks(MOTIONS_PER_JOB) {
            let mut patches = Patches::default();
            motions.iter().for_each(|&(slot, motion)| patches.push(PATCH_MOTIONS, slot * size_of::<Motion>(), motion));
            jobs.push(self.job(self.params(), slot_count, patches, Task::Nothing));
        }
        self.submit(jobs)?;
        self.engine.get_mut().restore(history)
    }
}

/// The slots that have anything to add. Islands are renamed, since the names that a backend gave depend on its grid.
fn with_sleep(mut slots: Vec<SlotAdditions>, optional_states: &[OptionalState]) -> Vec<(u32, SlotAdditions)> {
    let mut names = HashMap::from([(0, 0)]);
    for ((name, slot), optional) in (1..).zip(&mut slots).zip(optional_states) {
        (slot.island, slot.quiet) = (*names.entry(optional.island).or_insert(name), optional.quiet);
    }
    (0..).zip(slots).filter(|(_, slot)| *slot != SlotAdditions::default()).collect()
}
