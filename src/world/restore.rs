//! Fills an empty world from a snapshot.

use std::mem::offset_of;
use std::sync::Arc;

use super::World;
use super::force::Force;
use super::slots::{HOME, PROPERTIES, Slot, Vacancies, is_live, live_ids};
use crate::backend::{History, Patches, Task};
use crate::events::Tracker;
use crate::layout::{
    ASLEEP, Extent, Motion, OptionalState, PATCH_MOTIONS, PATCH_OPTIONAL_STATES, PATCH_PROPERTIES, Properties,
};
use crate::snapshot::base::{StoredEvent, name_breaks, open_pair};
use crate::snapshot::shapes::ShapeReader;
use crate::snapshot::sleep::SlotSleep;
use crate::space::{Vector, rotate, rotation_of};
use crate::{Body, Error, Kind, Result, Shape, Snapshot, memory};

/// Slots to a job, so that its patches fit any device's binding.
const SLOTS_PER_JOB: usize = 1 << 18;
/// About what restoring a body or a link takes, or four contacts: its patches, and its state on the way to them.
const BYTES_TO_RESTORE: usize = 720;

impl World {
    pub(super) fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Snapshot { base, sleep, links, solver, .. } = snapshot;
        let slot_count = base.generations.len();
        self.make_room(0, slot_count)?;
        memory::check("a snapshot", slot_count + solver.contacts.len() / 4 + links.all.len(), BYTES_TO_RESTORE)?;
        (self.steps, self.backlog, self.stepped_dt) = (base.steps, base.backlog, solver.stepped_dt);
        (self.listening_to_all, self.tracker) = (base.listening_to_all, tracker_of(snapshot));
        let shapes = snapshot.shapes.geometries.open().map_err(Error::Snapshot)?;
        self.make_room_for_shapes(base.bodies.iter().map(|stored| stored.body(&shapes).shape))?;
        self.restore_slots(snapshot, &shapes)?;
        self.restore_links(snapshot)?;
        self.sleep.used |= sleep.wake_all;
        self.sleep.just_restored = true;

        // With sleep off, filling the world wakes nobody.
        self.settings.sleep = false;
        let mut jobs = self.jobs_for(Task::Nothing);
        (self.settings.sleep, self.sleep.wake_all) = (sleep.enabled, sleep.wake_all);
        for slots in sleep.slots.chunks(SLOTS_PER_JOB) {
            jobs.push(self.job(self.params(), slot_count, self.sleep_patches(slots), Task::Nothing));
        }
        for motions in motions_of(snapshot).chunks(SLOTS_PER_JOB) {
            let mut patches = Patches::default();
            motions.iter().for_each(|&(slot, motion)| patches.push(PATCH_MOTIONS, slot * size_of::<Motion>(), motion));
            jobs.push(self.job(self.params(), slot_count, patches, Task::Nothing));
        }
        self.submit(jobs)?;
        self.engine.get_mut().restore(history_of(snapshot))
    }

    fn restore_slots(
        &mut self,
        Snapshot { base, options, sleep, rotation, steerings, materials, .. }: &Snapshot,
        shapes: &ShapeReader,
    ) -> Result<()> {
        let slots = &mut self.slots;
        slots.all.resize(base.generations.len(), Slot::new(Body::new(Shape::ball(1.0)), 0));
        slots.generations = Arc::new(base.generations.clone());
        slots.vacancies[0] = Vacancies { free: base.free.clone(), used: base.generations.len() as u32 };
        (slots.pending_free, slots.live) = (base.pending_free.clone(), base.bodies.len());
        for (id, stored) in live_ids(&base.generations).zip(&base.bodies) {
            let force = Force::open(stored.force);
            slots.all[id.slot()] =
                Slot { stays_in_grid: stored.stays_in_grid, force, ..Slot::new(stored.body(shapes), stored.born) };
            slots.change(id.slot, PROPERTIES | HOME);
            self.oscillators.phases.extend(stored.phase.map(|phase| (id.slot, phase)));
        }
        for (slot, stored) in &options.0 {
            let found = &mut slots.all[*slot as usize];
            found.body = stored.over(found.body);
        }
        for (slot, stored) in &steerings.0 {
            let found = &mut slots.all[*slot as usize];
            found.body = stored.over(found.body);
        }
        for (slot, stored) in &materials.bodies {
            let found = &mut slots.all[*slot as usize];
            found.body = stored.over(found.body)?;
        }
        for (slot, stored) in &rotation.bodies {
            let found = &mut slots.all[*slot as usize];
            (found.body, found.torque) = (stored.over(found.body), Force::open(stored.torque));
            (found.spin.drifted, found.spin.coasting) = (stored.drifted, stored.coasting);
        }
        for &(slot, SlotSleep { edited, .. }) in &sleep.slots {
            slots.change(slot, PROPERTIES).edited = edited;
            slots.edited.extend(edited.then_some(slot));
        }
        for id in live_ids(&base.generations) {
            slots.admit(id.slot());
            // What is stored is its centre.
            let (body, centre) = (&mut slots.all[id.slot()].body, slots.centres.of(id.slot()));
            if centre != Vector::ZERO {
                body.position -= rotate(rotation_of(body.orientation), centre);
            }
            self.forced.extend(slots.all[id.slot()].is_forced().then_some(id.slot));
        }
        let bodies = || live_ids(&base.generations).map(|id| &slots.all[id.slot()].body);
        bodies().try_for_each(|body| body.validate_for_law(&self.settings))?;
        self.settings.check_substeps(bodies())
    }

    fn restore_links(&mut self, Snapshot { links, joints, .. }: &Snapshot) -> Result<()> {
        self.make_room_for_links(links.generations.len(), !joints.0.is_empty())?;
        (self.links.generations, self.links.free) = (links.generations.clone(), links.free.clone());
        self.links.all.resize(links.generations.len(), None);
        for (place, connection, solved) in joints.with(links) {
            self.links.put(place, connection, solved, &mut self.slots);
        }
        Ok(())
    }

    fn sleep_patches(&self, slots: &[(u32, SlotSleep)]) -> Patches {
        let mut patches = Patches::default();
        for (slot, saved) in slots.iter().filter(|_| self.sleep.used).map(|(slot, saved)| (*slot as usize, saved)) {
            let (found, generation) = (&self.slots.all[slot], self.slots.generations[slot]);
            let place = slot * size_of::<OptionalState>() + offset_of!(OptionalState, island);
            patches.push(PATCH_OPTIONAL_STATES, place, [saved.island, saved.rest_time.to_bits()]);
            if saved.island != 0 && !saved.edited && is_live(generation) && found.body.get_kind() == Kind::Dynamic {
                let place = slot * size_of::<Properties>() + offset_of!(Properties, flags);
                patches.push(PATCH_PROPERTIES, place, found.flags(generation) | ASLEEP);
            }
        }
        patches
    }
}

fn tracker_of(Snapshot { base, links, .. }: &Snapshot) -> Tracker {
    let mut unread: Vec<_> = base.unread.iter().map(StoredEvent::open).collect();
    name_breaks(unread.iter_mut().map(|event| (event.kind, &mut event.link, &mut event.joint)), &links.unread_breaks);
    let [touching, inside] = [&base.touching, &base.inside].map(|pairs| pairs.iter().map(open_pair).collect());
    Tracker { step: base.steps, dropped: 0, touching, inside, unread }
}

/// Each body's slot and motion.
fn motions_of(Snapshot { base, rotation, .. }: &Snapshot) -> Vec<(usize, Motion)> {
    let mut turned = rotation.bodies.iter().peekable();
    let motions = live_ids(&base.generations).zip(&base.bodies).map(|(id, body)| {
        let rotation = turned.next_if(|(slot, _)| *slot == id.slot);
        (id.slot(), rotation.map_or(body.motion(), |(_, rotation)| rotation.over_motion(body.motion())))
    });
    motions.collect()
}

fn history_of(Snapshot { base, solver, shapes, .. }: &Snapshot) -> History {
    let mut extents = vec![Extent::default(); base.generations.len()];
    let mut first = 0;
    for (id, body) in live_ids(&base.generations).zip(&base.bodies) {
        let count = body.contacts().count() as u32;
        extents[id.slot()] = Extent { first, count };
        first += count;
    }
    let mut records = Vec::with_capacity(solver.contacts.len());
    records.extend(solver.contacts.iter().zip(base.contacts()).map(|(loads, contact)| loads.over(contact)));
    shapes.parts.iter().for_each(|&(contact, parts)| records[contact as usize].parts = parts);
    History { extents, records }
}
