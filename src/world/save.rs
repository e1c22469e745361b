//! Takes a world's snapshot. The host's part is copied when it is asked for, and the backend's when that arrives.

use std::collections::{BTreeSet, HashMap};

use super::slots::{Slot, live_ids};
use super::{Pending, World};
use crate::backend::{Answer, Read};
use crate::dynamics::Connection;
use crate::events::Tracker;
use crate::layout::OptionalState;
use crate::snapshot::base::{Base, StoredBody, StoredEvent, StoredSettings, store_break, store_pair};
use crate::snapshot::joints::{Joints, StoredGeneric};
use crate::snapshot::links::{Links, StoredLink};
use crate::snapshot::materials::{Materials, StoredMaterial};
use crate::snapshot::options::{BodyOptions, Options};
use crate::snapshot::rotation::{AngularProperties, BodyRotation, Rotation};
use crate::snapshot::sections::{BySlot, by_slot};
use crate::snapshot::shapes::{ShapeWriter, Shapes};
use crate::snapshot::sleep::{Sleep, SlotSleep};
use crate::snapshot::solver::{ContactLoads, Solver};
use crate::snapshot::steering::{BodySteering, Steerings};
use crate::{Result, Settings, Snapshot, memory};

/// About what saving a body or a link takes: its state as it is read, its stored form and its bytes.
const BYTES_TO_SAVE: usize = 2 * (size_of::<StoredBody>() + size_of::<BodyRotation>()) + 128;

impl World {
    /// The whole world as it is now.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.now(Self::request_snapshot)
    }

    /// Queues [`snapshot`](Self::snapshot).
    pub fn request_snapshot(&mut self) -> Result<Pending<Snapshot>> {
        // Sending an edit is what marks its body for waking.
        self.flush()?;
        memory::check("a snapshot", self.slots.all.len() + self.links.all.len(), BYTES_TO_SAVE)?;
        let (mut snapshot, links) = (self.hosts_part(), (self.links.all.clone(), self.links.generic.clone()));
        let (dropped, may_sleep) = (self.tracker.dropped, self.sleep.used);
        self.request(Read::Everything, move |answer, tracker| {
            add_motions_and_contacts(&mut snapshot, &answer);
            add_events(&mut snapshot, tracker);
            snapshot.sleep.wake_all |= may_sleep && tracker.dropped != dropped;
            snapshot.sleep.slots = with_islands(snapshot.sleep.slots, &answer.optional_states);
            add_links(&mut snapshot, &links, &answer);
            snapshot
        })
    }

    /// Its sections of sleep and rotation still have an entry for every slot and every body.
    fn hosts_part(&self) -> Snapshot {
        let living = || self.ids().map(|id| (id.slot, &self.slots.all[id.slot()]));
        let mut shapes = ShapeWriter::default();
        let base = Base {
            settings: StoredSettings::new(&self.settings),
            backlog: self.backlog,
            listening_to_all: self.listening_to_all,
            generations: self.slots.generations.to_vec(),
            free: self.slots.vacancies[0].free.clone(),
            pending_free: self.slots.pending_free.clone(),
            bodies: living().map(|(slot, found)| self.stored_body(slot, found, &mut shapes)).collect(),
            ..Base::default()
        };
        let Settings { sleep, rotation, passes, islands, .. } = self.settings;
        let edits = self.slots.all.iter().map(|slot| SlotSleep { edited: slot.edited, ..SlotSleep::default() });
        let rotations = living().map(|(slot, found)| (slot, self.stored_rotation(found)));
        Snapshot {
            base,
            options: Options(by_slot(living().map(|(slot, found)| (slot, BodyOptions::new(&found.body))))),
            sleep: Sleep { enabled: sleep, wake_all: self.sleep.wake_all, slots: (0..).zip(edits).collect() },
            links: Links {
                generations: self.links.generations.clone(),
                free: self.links.free.clone(),
                ..Links::default()
            },
            rotation: Rotation { enabled: rotation, bodies: rotations.collect() },
            solver: Solver { passes, islands, stepped_dt: self.stepped_dt, contacts: Vec::new() },
            joints: Joints::default(),
            steerings: Steerings(by_slot(living().map(|(slot, found)| (slot, BodySteering::new(&found.body))))),
            materials: Materials::new(
                &self.settings,
                by_slot(living().map(|(slot, found)| (slot, StoredMaterial::new(&found.body)))),
            ),
            shapes: Shapes { geometries: shapes.geometries, parts: Vec::new() },
        }
    }

    fn stored_body(&self, slot: u32, found: &Slot, shapes: &mut ShapeWriter) -> StoredBody {
        let mut stored = StoredBody::new(&found.body, shapes);
        (stored.born, stored.stays_in_grid, stored.force) = (found.born, found.stays_in_grid, found.force.store());
        stored.phase = self.oscillators.phases.get(&slot).copied();
        stored
    }

    fn stored_rotation(&self, found: &Slot) -> BodyRotation {
        BodyRotation {
            properties: AngularProperties::new(&found.body),
            given_omega: found.body.omega,
            torque: found.torque.store(),
            drifted: found.has_drifted(&self.settings, self.slots.clock),
            coasting: found.spin.coasting,
            motion: None,
        }
    }
}

fn add_motions_and_contacts(Snapshot { base, rotation, solver, shapes, .. }: &mut Snapshot, answer: &Answer) {
    for ((id, body), (_, rotation)) in live_ids(&base.generations).zip(&mut base.bodies).zip(&mut rotation.bodies) {
        let (motion, contacts) = (&answer.motions[id.slot()], answer.history.of(id.slot()));
        body.set_state(motion, contacts);
        rotation.set_motion(motion);
        shapes
            .parts
            .extend(by_slot((solver.contacts.len() as u32..).zip(contacts.iter().map(|contact| contact.parts))));
        solver.contacts.extend(contacts.iter().map(ContactLoads::new));
    }
    rotation.bodies = by_slot(std::mem::take(&mut rotation.bodies));
}

fn add_links(
    Snapshot { links, joints, .. }: &mut Snapshot,
    (connections, generic): &(Vec<Option<Connection>>, BTreeSet<u32>),
    answer: &Answer,
) {
    for (place, connection) in
        connections.iter().enumerate().filter_map(|(place, found)| Some((place, found.as_ref()?)))
    {
        links.all.push(StoredLink::new(connection, &answer.joints[place]));
        if generic.contains(&(place as u32)) {
            joints.0.push((place as u32, StoredGeneric::new(connection, &answer.generic_joints[place])));
        }
    }
}

fn add_events(Snapshot { base, links, .. }: &mut Snapshot, tracker: &Tracker) {
    base.steps = tracker.step;
    base.touching = tracker.touching.iter().map(store_pair).collect();
    base.inside = tracker.inside.iter().map(store_pair).collect();
    base.unread = tracker.unread.iter().map(StoredEvent::new).collect();
    links.unread_breaks = tracker.unread.iter().filter_map(|event| store_break(event.link, event.joint)).collect();
}

/// Islands are renamed, since the names that a backend gave depend on its grid.
fn with_islands(mut slots: BySlot<SlotSleep>, optional_states: &[OptionalState]) -> BySlot<SlotSleep> {
    let mut names = HashMap::from([(0, 0)]);
    for ((slot, sleep), optional) in slots.iter_mut().zip(optional_states) {
        (sleep.island, sleep.rest_time) = (*names.entry(optional.island).or_insert(*slot + 1), optional.quiet);
    }
    by_slot(slots)
}
