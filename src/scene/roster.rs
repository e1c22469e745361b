//! The ids by which files know a world's bodies. Slots are reused; ids never are.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::{Body, BodyId, Event, Kind};

/// A living body, with as much of its description as sinks and traces need.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub handle: BodyId,
    pub id: u64,
    pub kind: Kind,
    pub layer: u32,
    /// The step count when it was added.
    born: u64,
}

/// Bodies that are gone, but that events or the last step's contacts may still name.
#[derive(Clone, Default)]
pub(super) struct Departed(BTreeMap<BodyId, Departure>);

#[derive(Clone, Copy)]
struct Departure {
    id: u64,
    /// The step count when it left. The next step's events are the last that can name it.
    step: u64,
}

impl Departed {
    /// Keeps only those that a world could still name, which has run this many steps and holds these events.
    pub fn retain_named(&mut self, steps_run: u64, unread: impl IntoIterator<Item = Event>) {
        let pairs = unread.into_iter().flat_map(|event| [event.a, event.b]);
        let named: HashSet<BodyId> = pairs.filter(|handle| self.0.contains_key(handle)).collect();
        self.0.retain(|handle, departure| departure.step >= steps_run || named.contains(handle));
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

#[derive(Default)]
pub(super) struct Roster {
    by_slot: Vec<Option<Member>>,
    pub departed: Departed,
    next_id: u64,
    /// The world's step count.
    pub step: u64,
}

/// The part of a roster that the world cannot tell.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedRoster {
    /// Each handle's bits, and its id.
    living: Vec<(u64, u64)>,
    departed: Vec<(u64, u64)>,
    next_id: u64,
}

impl SavedRoster {
    pub fn set_departed(&mut self, departed: &Departed) {
        self.departed = departed.0.iter().map(|(handle, departure)| (handle.to_bits(), departure.id)).collect();
    }
}

impl Roster {
    pub fn enrol(&mut self, handle: BodyId, body: &Body) {
        let id = self.fresh_id();
        if self.by_slot.len() <= handle.slot() {
            self.by_slot.resize(handle.slot() + 1, None);
        }
        self.by_slot[handle.slot()] =
            Some(Member { handle, id, kind: body.get_kind(), layer: body.layer, born: self.step });
    }

    pub fn redescribe(&mut self, handle: BodyId, body: &Body) {
        if let Some(member) = self.member_mut(handle) {
            (member.kind, member.layer) = (body.get_kind(), body.layer);
        }
    }

    pub fn dismiss(&mut self, handle: BodyId) {
        let Some(Member { id, born, .. }) = self.by_slot[handle.slot()].take() else { return };
        // Nothing can name a body that no step has seen.
        if born != self.step {
            self.departed.0.insert(handle, Departure { id, step: self.step });
        }
    }

    pub fn member(&self, handle: BodyId) -> Option<&Member> {
        self.by_slot.get(handle.slot())?.as_ref().filter(|member| member.handle == handle)
    }

    fn member_mut(&mut self, handle: BodyId) -> Option<&mut Member> {
        self.by_slot.get_mut(handle.slot())?.as_mut().filter(|member| member.handle == handle)
    }

    /// A plain world's snapshot can hold events of bodies that were removed before it was saved. They get new ids.
    pub fn id(&mut self, handle: BodyId) -> u64 {
        let known = self.member(handle).map(|member| member.id).or_else(|| Some(self.departed.0.get(&handle)?.id));
        known.unwrap_or_else(|| {
            let id = self.fresh_id();
            self.departed.0.insert(handle, Departure { id, step: self.step });
            id
        })
    }

    /// The departed are [set later](SavedRoster::set_departed), once the snapshot shows which still matter.
    pub fn save(&self) -> SavedRoster {
        let living = self.by_slot.iter().flatten().map(|member| (member.handle.to_bits(), member.id)).collect();
        SavedRoster { living, departed: Vec::new(), next_id: self.next_id }
    }

    /// Takes over saved ids, if they are those of exactly these members.
    pub fn renumbered(mut self, saved: SavedRoster) -> Option<Self> {
        if saved.living.len() != self.by_slot.iter().flatten().count() {
            return None;
        }
        for (handle, id) in saved.living {
            self.member_mut(BodyId::from_bits(handle))?.id = id;
        }
        let departure = |(handle, id)| (BodyId::from_bits(handle), Departure { id, step: self.step });
        let departed = Departed(saved.departed.into_iter().map(departure).collect());
        Some(Self { departed, next_id: saved.next_id, ..self })
    }

    fn fresh_id(&mut self) -> u64 {
        self.next_id += 1;
        self.next_id - 1
    }
}
